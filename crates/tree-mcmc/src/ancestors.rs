//! Cutting a tree into independent blocks, by drawing the states at some of its nodes.
//!
//! Going up, a node is a *cut* once it has enough leaves below it, where an earlier cut counts as one
//! leaf. A block hangs from one side of a cut. No move inside a block makes or unmakes a cut, so the
//! choice of blocks needs no correction in the moves' acceptance.

use rand::RngExt;
use rand_distr::{Binomial, Gamma, Poisson};
use rustc_hash::FxHashMap;

use crate::clock::ClockTree;
use crate::likelihood::Pruning;
use crate::process::{CATEGORIES, Process, Transitions};
use crate::{Generator, Sites};

/// The most leaves of a block, the cut above it included: a column has four bits for each.
pub const MOST_LEAVES: usize = 32;

/// A node of a block.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    /// Its number in the tree.
    pub node: usize,
    /// The place of its parent among the members, and which child it is.
    pub parent: usize,
    pub side: usize,
    /// For a leaf, where its mask lies in a column.
    pub shift: Option<u32>,
}

/// Sites that look alike at the leaves of a block, and have one rate.
#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub masks: u128,
    pub weight: u64,
}

/// A part of the tree with its data.
pub struct Block {
    /// In preorder. The first is the cut above; above the root it is no node, and allows every state.
    pub members: Vec<Member>,
    /// For each category of rate.
    pub columns: [Vec<Column>; CATEGORIES],
}

/// The number of sites with each class at a block's top node, each category, and each state of the cut above.
type Tally = Vec<u64>;

pub struct Ancestors<'a, const S: usize> {
    pub sites: &'a Sites,
    pub tree: &'a ClockTree,
    pub process: &'a Process<S>,
    pub pruning: &'a Pruning<S>,
}

/// Sites that have shared every draw down to some member.
#[derive(Clone, Copy)]
struct Lot {
    weight: u64,
    next: usize,
    masks: u128,
    classes: [u32; 2 * MOST_LEAVES],
    states: [u8; 2 * MOST_LEAVES],
}

impl<const S: usize> Ancestors<'_, S> {
    /// The sites of each pattern. Constant sites that were omitted are drawn: given those, the others
    /// need no correction.
    pub fn weights(&self, rng: &mut Generator) -> Vec<u64> {
        let mut weights = self.sites.weights.clone();
        if self.sites.only_snps {
            let chances = self.pruning.constants(self.sites, self.tree, self.process);
            let variable = Gamma::new(self.sites.count() as f64, 1.0).expect("some site varies");
            let trials = rng.sample(variable) / (1.0 - chances.iter().sum::<f64>());
            for (weight, chance) in weights.iter_mut().zip(chances) {
                *weight = Poisson::new(trials * chance).map_or(0, |count| rng.sample(count) as u64);
            }
        }
        weights
    }

    /// The blocks of fewer than `leaves` leaves that have a node to move.
    pub fn blocks(&self, weights: &[u64], leaves: usize, rng: &mut Generator) -> Vec<Block> {
        let (tree, categories) = (self.tree, self.process.rates.len());
        let (mut sizes, mut is_cut) = (vec![1; tree.ages.len()], vec![false; tree.ages.len()]);
        for &node in &self.pruning.repeats.order {
            let size = tree.children[node].map(|child| sizes[child]).iter().sum();
            (sizes[node], is_cut[node]) = if size < leaves { (size, false) } else { (1, true) };
        }
        // Invariant sites say nothing of the tree, and drop out here.
        let mut tally = vec![0; weights.len() * categories * S];
        for (pattern, &weight) in weights.iter().enumerate() {
            let ([a, b, c, d], fixed) =
                self.pruning.shares(self.sites, tree, self.process, pattern);
            split(weight, [a, b, c, d, fixed], rng, |category, weight| {
                if category < categories {
                    tally[(pattern * categories + category) * S] = weight;
                }
            });
        }
        let (mut waiting, mut blocks) = (vec![(usize::MAX, 0, tally)], Vec::new());
        while let Some((cut, side, tally)) = waiting.pop() {
            let members = self.members(cut, side, &is_cut);
            let columns = self.descend(&members, &tally, &mut waiting, rng);
            blocks.extend((members.len() > 2).then_some(Block { members, columns }));
        }
        blocks
    }

    fn members(&self, cut: usize, side: usize, is_cut: &[bool]) -> Vec<Member> {
        let top = self.tree.children.get(cut).map_or(self.tree.root, |children| children[side]);
        let mut members = vec![Member { node: cut, parent: 0, side: 0, shift: Some(0) }];
        let (mut waiting, mut shifts) = (vec![(top, 0, side)], (4..).step_by(4));
        while let Some((node, parent, side)) = waiting.pop() {
            let is_leaf = node < self.tree.tips() || is_cut[node];
            if !is_leaf {
                waiting.extend(
                    [0, 1].map(|side| (self.tree.children[node][side], members.len(), side)),
                );
            }
            members.push(Member {
                node,
                parent,
                side,
                shift: if is_leaf { shifts.next() } else { None },
            });
        }
        members
    }

    /// Draws the states down to the block's cuts, leaves their tallies `waiting`, and returns its columns.
    fn descend(
        &self,
        members: &[Member],
        tally: &Tally,
        waiting: &mut Vec<(usize, usize, Tally)>,
        rng: &mut Generator,
    ) -> [Vec<Column>; CATEGORIES] {
        let (tree, repeats, categories) =
            (self.tree, &self.pruning.repeats, self.process.rates.len());
        let (tips, is_root) = (tree.tips(), members[1].node == tree.root);
        // Only the cuts and the nodes above them need a state.
        let (mut is_drawn, mut tallies) =
            (vec![false; members.len()], vec![[const { Tally::new() }; 2]; members.len()]);
        for (place, member) in members.iter().enumerate().skip(1).rev() {
            if member.shift.is_some() && member.node >= tips {
                is_drawn[place] = true;
                tallies[place] = tree.children[member.node]
                    .map(|child| vec![0; repeats.classes[child].len() * categories * S]);
            }
            is_drawn[member.parent] |= is_drawn[place];
        }
        let age =
            |place: usize| tree.ages.get(members[place].node).copied().unwrap_or(f64::INFINITY);
        let (mut all, mut lots, mut seen) =
            (<[Vec<Column>; CATEGORIES]>::default(), Vec::new(), FxHashMap::default());
        for (category, columns) in all.iter_mut().enumerate().take(categories) {
            let branch = |place: usize| {
                self.process.transitions(category, age(members[place].parent) - age(place))
            };
            let branches: Vec<Option<Transitions<S>>> = (0..members.len())
                .map(|place| (place > 0 && is_drawn[place]).then(|| branch(place)))
                .collect();
            let mut lot = Lot { weight: 0, next: 0, masks: 0, classes: [0; _], states: [0; _] };
            seen.clear();
            for (class, by_state) in
                repeats.classes[members[1].node].clone().zip(tally.chunks_exact(categories * S))
            {
                for (state, &weight) in by_state[category * S..][..S]
                    .iter()
                    .enumerate()
                    .filter(|&(_, &weight)| weight > 0)
                {
                    (lot.weight, lot.next, lot.masks) =
                        (weight, 1, if is_root { 15 } else { 1 << state });
                    (lot.classes[1], lot.states[0]) = (class as u32, state as u8);
                    loop {
                        for place in lot.next..members.len() {
                            let Member { node, parent, side, shift } = members[place];
                            if place > 1 {
                                lot.classes[place] =
                                    repeats.parts[lot.classes[parent] as usize][side];
                            }
                            let class = lot.classes[place] as usize;
                            let Some(branch) = &branches[place] else {
                                lot.masks |= shift.map_or(0, |shift| {
                                    u128::from(repeats.parts[class][0]) << shift
                                });
                                continue;
                            };
                            let (from, mut chances) = (
                                usize::from(lot.states[parent]),
                                self.pruning.below(class, category),
                            );
                            (0..S).for_each(|to| chances[to] *= branch[to][from]);
                            // The last state that is drawn stays in `lot`, and the others wait.
                            let (whole, masks, mut is_first) = (lot.weight, lot.masks, true);
                            split(whole, chances, rng, |state, weight| {
                                if !std::mem::take(&mut is_first) {
                                    lots.push(lot);
                                }
                                (lot.weight, lot.next, lot.states[place]) =
                                    (weight, place + 1, state as u8);
                                let Some(shift) = shift else { return };
                                lot.masks = masks | 1 << state << shift;
                                for side in [0, 1] {
                                    let own = repeats.parts[class][side] as usize
                                        - repeats.classes[tree.children[node][side]].start;
                                    tallies[place][side]
                                        [(own * categories + category) * S + state] += weight;
                                }
                            });
                        }
                        let column = *seen.entry(lot.masks).or_insert_with(|| {
                            columns.push(Column { masks: lot.masks, weight: 0 });
                            columns.len() - 1
                        });
                        columns[column].weight += lot.weight;
                        let Some(next) = lots.pop() else { break };
                        lot = next;
                    }
                }
            }
        }
        for (member, sides) in members.iter().zip(tallies) {
            let is_needed = |(side, tally): &(usize, Tally)| {
                !tally.is_empty() && tree.children[member.node][*side] >= tips
            };
            waiting.extend(
                sides
                    .into_iter()
                    .enumerate()
                    .filter(is_needed)
                    .map(|(side, tally)| (member.node, side, tally)),
            );
        }
        all
    }
}

/// Shares `trials` out in proportion to `chances`, and names each outcome that gets any.
#[inline(always)]
fn split<const N: usize>(
    mut trials: u64,
    mut chances: [f64; N],
    rng: &mut Generator,
    mut give: impl FnMut(usize, u64),
) {
    while trials > 0 {
        let likeliest =
            (1..N).fold(0, |best, next| if chances[next] > chances[best] { next } else { best });
        let own = std::mem::take(&mut chances[likeliest]);
        let others: f64 = chances.iter().sum();
        let rest = if others > 0.0 { binomial(trials, others / (others + own), rng) } else { 0 };
        if rest < trials {
            give(likeliest, trials - rest);
        }
        trials = rest;
    }
}

/// Nearly every draw is 0, which one uniform number shows. That number also places the first success.
#[inline(always)]
fn binomial(trials: u64, chance: f64, rng: &mut Generator) -> u64 {
    let uniform: f64 = rng.random();
    if uniform >= trials as f64 * chance {
        return 0;
    }
    let failures = if trials == 1 { 0 } else { ((-uniform).ln_1p() / (-chance).ln_1p()) as u64 };
    match trials.saturating_sub(failures) {
        left @ (0 | 1) => left,
        left => 1 + Binomial::new(left - 1, chance).map_or(0, |rest| rng.sample(rest)),
    }
}

#[test]
fn splits_are_multinomial() {
    let mut rng = <Generator as rand::SeedableRng>::seed_from_u64(1);
    for trials in [1, 3, 1000] {
        let (chances, rounds, mut sums) = ([0.2, 0.0, 0.7, 0.099, 0.001], 40_000.0, [[0.0; 2]; 5]);
        for _ in 0..rounds as usize {
            split(trials, chances.map(|chance| 5.0 * chance), &mut rng, |outcome, n| {
                sums[outcome] = [sums[outcome][0] + n as f64, sums[outcome][1] + (n * n) as f64];
            });
        }
        for ([sum, squares], chance) in sums.into_iter().zip(chances) {
            let (mean, variance) =
                (trials as f64 * chance, trials as f64 * chance * (1.0 - chance));
            assert!((sum / rounds - mean).abs() <= 4.0 * (variance / rounds).sqrt());
            assert!(
                chance < 0.01
                    || ((squares / rounds - (sum / rounds).powi(2)) / variance - 1.0).abs() < 0.06
            );
        }
    }
}
