//! The product of the Gram matrix with a block of unit columns.
//!
//! Going up, a clade needs only two bits for each column. Going down it needs a row of floats, from
//! its first parent's turn until its own. Rows are kept in slots that are used again, so about one
//! tree's worth is live however many clades there are. A change of tree makes a chain of clades, each
//! the child of the next, and along it the row stays in registers.

use std::ops::Range;

use super::lanes::{Lanes, WIDTH};
use super::slots::{Slots, ZEROS, hand_down};
use crate::dag::Dag;
use crate::rows::Rows;

/// The child that takes its parent's row without a slot.
const NEXT: [u32; 2] = [ZEROS; 2];

/// The most leaves of a column that one pass can count.
pub const COPIES: usize = 3;

/// For each column of a pass, two bits that say how many of its leaves a clade holds.
pub type Packed = [u8; WIDTH / 4];

/// The four counts in each byte. Looking them up is faster than converting them.
#[repr(align(64))]
struct Unpacked([[f64; 4]; 256]);

static UNPACKED: Unpacked = {
    let (mut table, mut index) = ([[0.0; 4]; 256], 0);
    while index < 4 * 256 {
        table[index / 4][index % 4] = ((index / 4) >> (index % 4 * 2) & 3) as f64;
        index += 1;
    }
    Unpacked(table)
};

/// One clade's turn on the way down.
struct Step {
    /// What its parents have handed down.
    inherited: u32,
    /// For each child, the slot of what it has so far and the slot for that plus this clade's row.
    /// The second is [`NEXT`] if the next turn is that child's.
    children: [[u32; 2]; 2],
}

/// Clades with their slots assigned.
pub struct Program {
    dag: Dag,
    /// From the last clade to the first that is not a leaf.
    steps: Vec<Step>,
    leaf_slots: Vec<u32>,
    slots: usize,
}

impl Program {
    pub fn new(dag: Dag) -> Self {
        let mut slots = Slots::new(dag.weights.len());
        let step = |(inner, &[a, b]): (usize, &[u32; 2])| {
            let clade = dag.leaves() + inner;
            let (inherited, first) = (slots.take(clade), slots.hand_to(a.min(b)));
            let is_next = inner > 0 && a.max(b) as usize == clade - 1;
            Step {
                inherited,
                children: [first, if is_next { NEXT } else { slots.hand_to(a.max(b)) }],
            }
        };
        let steps = dag.children.iter().enumerate().rev().map(step).collect();
        let leaf_slots = (0..dag.leaves()).map(|leaf| slots.take(leaf)).collect();
        Self { dag, steps, leaf_slots, slots: slots.count() }
    }

    pub fn dag(&self) -> &Dag {
        &self.dag
    }

    /// The number of clades, leaves included.
    pub fn clades(&self) -> usize {
        self.dag.weights.len()
    }

    /// The rows that a pass down needs.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The pass up: counts in each clade the [`COPIES`] leaves of each column from its `first` on.
    pub fn count(
        &self,
        rows: &Rows,
        columns: Range<usize>,
        first: usize,
        counts: &mut Vec<Packed>,
    ) {
        counts.resize(self.clades().max(counts.len()), Packed::default());
        counts[..rows.leaves()].fill(Packed::default());
        for (lane, column) in columns.enumerate() {
            for leaf in rows.leaves_of(column).skip(first).take(COPIES) {
                counts[leaf][lane / 4] = 1 << (lane % 4 * 2);
            }
        }
        self.dag
            .sum_up(counts, |a, b| (u64::from_le_bytes(a) + u64::from_le_bytes(b)).to_le_bytes());
    }

    /// The pass down: shows `visit` each clade with the sum of `own` over it and all above it.
    #[inline(always)]
    pub fn descend(
        &self,
        slots: &mut [Lanes],
        mut own: impl FnMut(usize) -> Lanes,
        mut visit: impl FnMut(usize, &Lanes),
    ) {
        slots[ZEROS as usize] = Lanes::ZERO;
        let mut row = Lanes::ZERO;
        for (clade, step) in (self.leaf_slots.len()..self.clades()).rev().zip(&self.steps) {
            row += &own(clade);
            row += &slots[step.inherited as usize];
            visit(clade, &row);
            hand_down(slots, step.children[0], &row);
            if step.children[1][1] != ZEROS {
                hand_down(slots, step.children[1], &row);
                row = Lanes::ZERO;
            }
        }
        for (leaf, &slot) in self.leaf_slots.iter().enumerate() {
            let mut row = own(leaf);
            row += &slots[slot as usize];
            visit(leaf, &row);
        }
    }

    /// Gives `emit` each leaf's row of the Gram matrix, for the columns that were counted.
    #[inline(always)]
    pub fn multiply(
        &self,
        counts: &[Packed],
        slots: &mut [Lanes],
        mut emit: impl FnMut(usize, &Lanes),
    ) {
        let (weights, counts) = (&self.dag.weights[..], &counts[..self.clades()]);
        self.descend(
            slots,
            #[inline(always)]
            |clade| {
                let (weight, bytes) = (weights[clade], &counts[clade]);
                Lanes::from_fn(|lane| weight * UNPACKED.0[usize::from(bytes[lane / 4])][lane % 4])
            },
            #[inline(always)]
            |clade, row| {
                if clade < self.leaf_slots.len() {
                    emit(clade, row);
                }
            },
        );
    }
}
