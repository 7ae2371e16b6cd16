//! The sum, for each row, over the clades in which two of its haplotypes meet.
//!
//! Hundreds of rows meet in a large clade, and nearly the same ones in its next version. So a clade
//! hands its value on to an earlier one with a like list, and adds only to the rows that differ.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::dag::NONE;
use crate::gram::kernel::Program;
use crate::gram::lanes::{Lanes, WIDTH};
use crate::gram::simd::vectorised;
use crate::gram::slots::{Slots, hand_down};
use crate::gram::tile::Tile;
use crate::rows::Rows;

/// A row, and whether a clade has it where the earlier one does not, or the reverse.
type Change = (u32, bool);

pub struct Meetings {
    turns: Vec<Turn>,
    changes: Vec<Change>,
    /// The values that are on their way at one time.
    pub slots: usize,
}

#[derive(Clone, Default)]
struct Turn {
    changes: std::ops::Range<usize>,
    /// The slot of what later clades have handed on.
    inherited: u32,
    /// For the earlier clade, the slot of what it has so far and the slot for that plus this value.
    handed: Option<[u32; 2]>,
}

impl Meetings {
    pub fn new(program: &Program, rows: &Rows) -> Self {
        let lists = Lists::new(program, rows);
        let (mut turns, mut changes) = (vec![Turn::default(); program.clades()], Vec::new());
        let (mut earlier, mut last_met) = (vec![NONE; turns.len()], vec![NONE; rows.len()]);
        let (mut best, mut other) = (Vec::new(), Vec::new());
        for (clade, turn) in turns.iter_mut().enumerate() {
            let list = lists.at(clade);
            difference(list, &[], &mut best);
            let candidates =
                list.iter().step_by(list.len() / 3 + 1).map(|&row| last_met[row as usize]);
            for candidate in candidates.filter(|&candidate| candidate != NONE) {
                // Handing on costs as much as two changes.
                if best.len() > 2 && candidate != earlier[clade] {
                    difference(list, lists.at(candidate as usize), &mut other);
                    if other.len() + 2 < best.len() {
                        (best, other, earlier[clade]) = (other, best, candidate);
                    }
                }
            }
            list.iter().for_each(|&row| last_met[row as usize] = clade as u32);
            turn.changes = changes.len()..changes.len() + best.len();
            changes.extend_from_slice(&best);
        }
        let mut slots = Slots::new(turns.len());
        for (clade, (turn, earlier)) in turns.iter_mut().zip(earlier).enumerate().rev() {
            turn.inherited = slots.take(clade);
            turn.handed = (earlier != NONE).then(|| slots.hand_to(earlier));
        }
        Self { turns, changes, slots: slots.count() }
    }

    /// Sees to it that twice `value` reaches each row before `end` for each of its meetings in `clade`.
    /// The clades come from last to first, and the first of `slots` holds zeros.
    #[inline(always)]
    pub fn add(
        &self,
        clade: usize,
        value: &Lanes,
        end: usize,
        slots: &mut [Lanes],
        tile: &mut Tile,
    ) {
        let Turn { changes, inherited, handed } = &self.turns[clade];
        if changes.is_empty() && handed.is_none() {
            return;
        }
        let mut total = value.scaled(2.0);
        total += &slots[*inherited as usize];
        if let &Some(handed) = handed {
            hand_down(slots, handed, &total);
        }
        for &(row, gained) in
            self.changes[changes.clone()].iter().take_while(|change| (change.0 as usize) < end)
        {
            tile.add(row as usize, &total.scaled(if gained { 1.0 } else { -1.0 }));
        }
    }
}

/// What turns the rising list `old` into `new`, by rising row.
fn difference(mut new: &[u32], mut old: &[u32], changes: &mut Vec<Change>) {
    changes.clear();
    while let ([a, new_rest @ ..], [b, old_rest @ ..]) = (new, old) {
        match a.cmp(b) {
            Ordering::Less => changes.push((*a, true)),
            Ordering::Greater => changes.push((*b, false)),
            Ordering::Equal => {}
        }
        (new, old) = (if a <= b { new_rest } else { new }, if b <= a { old_rest } else { old });
    }
    changes.extend(new.iter().map(|&row| (row, true)).chain(old.iter().map(|&row| (row, false))));
}

/// For each clade, the rows that have a haplotype in each of its two parts: in rising order, and
/// once for each such pair. A pair in any clade meets in exactly one clade at or below it.
struct Lists {
    starts: Vec<usize>,
    rows: Vec<u32>,
}

impl Lists {
    fn new(program: &Program, rows: &Rows) -> Self {
        let dag = program.dag();
        let in_band = |counts: &mut Vec<_>, first: usize| {
            let mut found = Vec::new();
            vectorised!({
                super::count(dag, rows, first..rows.len().min(first + WIDTH), counts);
                for (clade, &[a, b]) in (dag.leaves() as u32..).zip(&dag.children) {
                    let (a, b) = (&counts[a as usize], &counts[b as usize]);
                    let mut both = (0..WIDTH).fold(0_u32, |bits, lane| {
                        bits | u32::from(a[lane].min(b[lane]) > 0) << lane
                    });
                    while both != 0 {
                        let lane = both.trailing_zeros() as usize;
                        let pairs = usize::from(a[lane]) * usize::from(b[lane]);
                        found.extend(std::iter::repeat_n((clade, (first + lane) as u32), pairs));
                        both &= both - 1;
                    }
                }
            });
            found
        };
        let found: Vec<_> =
            (0..rows.len()).into_par_iter().step_by(WIDTH).map_init(Vec::new, in_band).collect();
        let mut starts = vec![0; program.clades() + 2];
        found.iter().flatten().for_each(|&(clade, _)| starts[clade as usize + 2] += 1);
        (1..starts.len()).for_each(|clade| starts[clade] += starts[clade - 1]);
        let mut rows = vec![0; starts[starts.len() - 1]];
        for (clade, row) in found.into_iter().flatten() {
            let next = &mut starts[clade as usize + 1];
            rows[*next] = row;
            *next += 1;
        }
        Self { starts, rows }
    }

    fn at(&self, clade: usize) -> &[u32] {
        &self.rows[self.starts[clade]..self.starts[clade + 1]]
    }
}
