//! Variants in groups, and the samples of each group by their pattern of calls.
//!
//! Samples with the same calls at a group's variants get the same sum over them, so that sum is
//! worked out once for each pattern and then looked up. A group takes variants until it has
//! too many patterns: about four if they are common and unlinked, and dozens if they are rare.
//! A missing call is just a fourth value.

use genotypes::Block;
use rayon::prelude::*;

use crate::coding::Coding;

/// The groups of a sheet, and the patterns of a group: their tables fit in the first-level cache.
pub const GROUPS: usize = 8;
pub const PATTERNS: usize = 80;
/// The samples whose calls fill a `u32`.
pub const STRIP: usize = 16;
/// The variants that one thread groups at a time.
const RUN: usize = 1024;

/// Up to [`GROUPS`] groups, which a kernel takes together.
pub struct Sheet {
    /// Each sample's pattern in each group.
    pub patterns: Vec<[u8; GROUPS]>,
    pub members: Vec<Member>,
    pub steps: Vec<Step>,
}

/// A variant of a group. Before the group's first, all samples have pattern 0.
pub struct Member {
    pub coding: Coding,
    pub group: usize,
    /// The commonest call, whose samples keep their pattern.
    pub common: u8,
    /// The number of its [`Step`]s, which follow those of the member before it.
    pub steps: usize,
}

/// The samples of pattern `from` that have `call` now have pattern `to`. That is a new pattern, or
/// the same one if nobody else is left in it.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: u8,
    pub to: u8,
    pub call: u8,
}

impl Sheet {
    /// The sheets of the variants that add anything.
    pub fn of(block: &Block, codings: &[Coding]) -> Vec<Self> {
        let calls = |coding: &Coding| block.counts()[coding.variant].calls;
        let mut codings: Vec<_> =
            codings.iter().filter(|coding| coding.varies(calls(coding))).collect();
        // Variants of like frequency share patterns best. The sort is stable, to keep linked ones near.
        codings.sort_by_key(|coding| {
            let calls = calls(coding);
            (block.samples() - calls[usize::from(commonest(calls))] as usize + 1).ilog2()
        });
        let run = |codings: &[&Coding]| {
            let mut grouper = Grouper::new(block.samples());
            codings.iter().for_each(|coding| grouper.add(block, coding));
            grouper.done.into_iter().chain([grouper.group])
        };
        let groups: Vec<_> = codings.par_chunks(RUN).flat_map_iter(run).collect();
        groups.into_par_iter().chunks(GROUPS).map(Self::join).collect()
    }

    fn join(groups: Vec<Group>) -> Self {
        let patterns = vec![[0; GROUPS]; groups[0].patterns.len()];
        let mut sheet = Self { patterns, members: Vec::new(), steps: Vec::new() };
        for (index, group) in groups.into_iter().enumerate() {
            sheet.patterns.iter_mut().zip(group.patterns).for_each(|(all, own)| all[index] = own);
            sheet.members.extend(group.members.into_iter().map(|m| Member { group: index, ..m }));
            sheet.steps.extend(group.steps);
        }
        sheet
    }

    /// Each member with its steps.
    #[inline(always)]
    pub fn walk(&self) -> impl Iterator<Item = (&Member, &[Step])> {
        let mut steps = &self.steps[..];
        self.members
            .iter()
            .map(move |member| (member, steps.split_off(..member.steps).unwrap_or(&[])))
    }

    /// For each strip of samples, each member's packed calls.
    pub fn calls_from(&self, block: &Block) -> Vec<u32> {
        let rows: Vec<_> =
            self.members.iter().map(|m| block.calls(m.coding.variant).words()).collect();
        let mut calls = Vec::with_capacity(block.samples().div_ceil(STRIP) * rows.len());
        for strip in 0..block.samples().div_ceil(STRIP) {
            calls.extend(rows.iter().map(|words| (words[strip / 2] >> (strip % 2 * 32)) as u32));
        }
        calls
    }

    /// The same when the block is gone, by undoing the steps.
    pub fn calls_from_patterns(&self) -> Vec<u32> {
        let mut calls = vec![0; self.patterns.len().div_ceil(STRIP) * self.members.len()];
        // For each final pattern, the one that it came from.
        let mut origins = [std::array::from_fn::<u8, PATTERNS, _>(|pattern| pattern as u8); GROUPS];
        for (index, (member, steps)) in
            self.walk().collect::<Vec<_>>().into_iter().enumerate().rev()
        {
            let mut undo: [_; PATTERNS] = std::array::from_fn(|same| (same as u8, member.common));
            steps.iter().for_each(|step| undo[usize::from(step.to)] = (step.from, step.call));
            let undone = origins[member.group].map(|pattern| undo[usize::from(pattern)]);
            origins[member.group] = undone.map(|(from, _)| from);
            let call = |patterns: &[u8; GROUPS]| undone[usize::from(patterns[member.group])].1;
            for (strip, samples) in self.patterns.chunks(STRIP).enumerate() {
                let word =
                    samples.iter().rfold(0, |word, sample| word << 2 | u32::from(call(sample)));
                calls[strip * self.members.len() + index] = word;
            }
        }
        calls
    }
}

fn commonest(calls: [u32; 4]) -> u8 {
    (0..4).rev().max_by_key(|&call| calls[usize::from(call)]).unwrap_or(0)
}

struct Group {
    patterns: Vec<u8>,
    /// The samples of each pattern.
    sizes: Vec<u32>,
    members: Vec<Member>,
    steps: Vec<Step>,
}

impl Group {
    fn new(samples: usize) -> Self {
        let (patterns, sizes) = (vec![0; samples], vec![samples as u32]);
        Self { patterns, sizes, members: Vec::new(), steps: Vec::new() }
    }
}

struct Grouper {
    done: Vec<Group>,
    group: Group,
    limit: usize,
    /// The samples without the commonest call, each as 4 × its row + its call.
    others: Vec<u32>,
    /// Their number, and then their new pattern, by 4 × pattern + call; and the keys in use.
    by_key: [u32; 1024],
    keys: Vec<u16>,
}

impl Grouper {
    fn new(samples: usize) -> Self {
        Self {
            done: Vec::new(),
            group: Group::new(samples),
            // With few samples, a large table would cost more to fill than it saves.
            limit: (samples / 6).clamp(16, PATTERNS),
            others: vec![0; samples],
            by_key: [0; _],
            keys: vec![0; 4 * PATTERNS + 1],
        }
    }

    fn add(&mut self, block: &Block, coding: &Coding) {
        let (common, mut len) = (commonest(block.counts()[coding.variant].calls), 0);
        block.calls(coding.variant).for_each_other(common, |sample, call| {
            self.others[len] = 4 * sample as u32 + u32::from(call);
            len += 1;
        });
        while !self.try_add(coding, common, len) {
            self.done.push(std::mem::replace(&mut self.group, Group::new(block.samples())));
        }
    }

    /// Adds a variant with `len` others, unless that makes too many patterns.
    fn try_add(&mut self, coding: &Coding, common: u8, len: usize) -> bool {
        let Self { group, by_key, keys, .. } = self;
        let (others, patterns) = (&self.others[..len], &mut group.patterns[..]);
        let key = |pattern: u8, other: u32| 4 * usize::from(pattern) + other as usize % 4;
        let mut used = 0;
        for &other in others {
            let key = key(patterns[other as usize / 4], other);
            keys[used] = key as u16;
            used += usize::from(by_key[key] == 0);
            by_key[key] += 1;
        }
        let (keys, first) = (&keys[..used], group.steps.len());
        for &key in keys {
            let (from, count) = (usize::from(key / 4), by_key[usize::from(key)]);
            let to = if count == group.sizes[from] { from } else { group.sizes.len() };
            if to == self.limit {
                // The group is finished, so its sizes no longer matter.
                group.steps.truncate(first);
                by_key.fill(0);
                return false;
            }
            if to != from {
                group.sizes[from] -= count;
                group.sizes.push(count);
            }
            group.steps.push(Step { from: from as u8, to: to as u8, call: key as u8 % 4 });
            by_key[usize::from(key)] = to as u32;
        }
        for &other in others {
            let pattern = &mut patterns[other as usize / 4];
            *pattern = by_key[key(*pattern, other)] as u8;
        }
        keys.iter().for_each(|&key| by_key[usize::from(key)] = 0);
        group.members.push(Member { coding: *coding, group: 0, common, steps: used });
        true
    }
}
