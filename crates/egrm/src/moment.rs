//! Sums of the form Σ w (x + o)(x + o)ᵀ: a Gram matrix, and terms of rank one for the offsets.

use std::ops::Range;

use base::Progress;
use base::memory::OutOfMemory;
use grm_core::{Interrupted, Trapezoid};
use rayon::prelude::*;

use crate::dag::Dag;
use crate::gram::{self, Workspace};
use crate::rows::Rows;

/// Each leaf has the value `slope·x + offset` in a clade, and a row has the sum over its leaves.
pub struct Moment {
    pub gram: Trapezoid,
    /// For each row, Σ w·slope·offset·x.
    linear: Vec<f64>,
    /// Σ w·offset².
    constant: f64,
}

impl Moment {
    /// The rows `band` of a sum that has `rows` in all.
    pub fn new(rows: usize, band: Range<usize>) -> Result<Self, OutOfMemory> {
        Ok(Self { gram: Trapezoid::zeros(band)?, linear: vec![0.0; rows], constant: 0.0 })
    }

    /// Adds the clades of `dag`, where `line` gives the slope and offset for a frequency.
    pub fn add(
        &mut self,
        mut dag: Dag,
        line: impl Fn(f64) -> (f64, f64),
        rows: &Rows,
        workspace: &mut Workspace,
        progress: Progress,
    ) -> Result<(), Interrupted> {
        let mut values = vec![1.0; dag.weights.len()];
        dag.sum_up(&mut values, |a, b| a + b);
        let mut constant = 0.0;
        for (value, weight) in values.iter_mut().zip(&mut dag.weights) {
            let (slope, offset) = line(*value / rows.leaves() as f64);
            constant += *weight * offset * offset;
            (*value, *weight) = (*weight * slope * offset, *weight * slope * slope);
        }
        self.constant += constant;
        dag.sum_down(&mut values, |a, b| a + b);
        for (leaf, value) in values[..rows.leaves()].iter().enumerate() {
            self.linear[rows.row_of(leaf)] += value;
        }
        gram::add(&mut self.gram, &dag, rows, workspace, progress)
    }

    /// The sum over `total`, with each row and column divided by the root of its ploidy.
    pub fn mean(mut self, rows: &Rows, total: f64) -> Trapezoid {
        let roots: Vec<_> = (0..rows.len()).map(|row| rows.ploidy(row).sqrt()).collect();
        let inverses: Vec<_> = roots.iter().map(|root| 1.0 / root).collect();
        let side =
            |(linear, root): (&f64, &f64)| (linear / root + 0.5 * self.constant * root) / total;
        let sides: Vec<_> = self.linear.iter().zip(&roots).map(side).collect();
        self.gram.bands_mut(32).into_par_iter().for_each(|mut band| {
            for i in band.rows.clone() {
                let (root, side, scale) = (roots[i], sides[i], inverses[i] / total);
                let others = roots.iter().zip(&sides).zip(&inverses);
                for (entry, ((other_root, other_side), inverse)) in
                    band.row_mut(i).iter_mut().zip(others)
                {
                    *entry = *entry * scale * inverse + (side * other_root + root * other_side);
                }
            }
        });
        self.gram
    }
}

/// The line of `x - p`.
pub fn centred(frequency: f64) -> (f64, f64) {
    (1.0, -frequency)
}
