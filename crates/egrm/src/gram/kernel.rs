//! The product of the Gram matrix with a block of unit columns.
//!
//! Going up, a clade needs only a byte for each column. Going down it needs a row of floats, from
//! its first parent's turn until its own. Rows are kept in slots that are used again, so about one
//! tree's worth is live however many clades there are.

use std::ops::Range;

use super::lanes::{Counts, Lanes, WIDTH};
use crate::dag::Dag;
use crate::rows::Rows;

/// The slot that always holds zeros.
const ZEROS: u32 = 0;

/// One clade's turn on the way down.
struct Step {
    /// What its parents have handed down.
    inherited: u32,
    /// For each child, the slot of what it has so far and the slot for that plus this clade's row.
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
        let (mut slot_of, mut free, mut slots) = (vec![ZEROS; dag.weights.len()], Vec::new(), 1);
        let step = |(inner, children): (usize, &[u32; 2])| {
            let inherited = slot_of[dag.leaves() + inner];
            free.extend(Some(inherited).filter(|&slot| slot != ZEROS));
            let children = children.map(|child| {
                let from = slot_of[child as usize];
                if from == ZEROS {
                    slot_of[child as usize] = free.pop().unwrap_or_else(|| {
                        slots += 1;
                        slots - 1
                    });
                }
                [from, slot_of[child as usize]]
            });
            Step { inherited, children }
        };
        let steps = dag.children.iter().enumerate().rev().map(step).collect();
        slot_of.truncate(dag.leaves());
        Self { dag, steps, leaf_slots: slot_of, slots: slots as usize }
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

    /// The pass up: counts in each clade the leaves of each of `columns`.
    #[inline(always)]
    pub fn count(&self, rows: &Rows, columns: Range<usize>, counts: &mut Vec<Counts>) {
        counts.resize(self.clades().max(counts.len()), [0; WIDTH]);
        counts[..rows.leaves()].fill([0; WIDTH]);
        for (lane, column) in columns.enumerate() {
            counts[rows.leaves_of(column)].iter_mut().for_each(|leaf| leaf[lane] = 1);
        }
        self.dag.sum_up(
            counts,
            #[inline(always)]
            |mut a, b| {
                for lane in 0..WIDTH {
                    a[lane] = a[lane].wrapping_add(b[lane]);
                }
                a
            },
        );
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
        for (clade, step) in (self.leaf_slots.len()..self.clades()).rev().zip(&self.steps) {
            let mut row = own(clade);
            row += &slots[step.inherited as usize];
            for [from, to] in step.children {
                let mut sum = slots[from as usize];
                sum += &row;
                slots[to as usize] = sum;
            }
            visit(clade, &row);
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
        counts: &[Counts],
        slots: &mut [Lanes],
        mut emit: impl FnMut(usize, &Lanes),
    ) {
        self.descend(
            slots,
            #[inline(always)]
            |clade| {
                let (weight, counts) = (self.dag.weights[clade], &counts[clade]);
                Lanes::from_fn(|lane| weight * f64::from(counts[lane]))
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
