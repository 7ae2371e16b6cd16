//! The score of a variant from its carriers: the samples that lack its commonest call.
//!
//! Every design has an intercept, so the commonest call can be taken from all dosages. That leaves
//! a vector that is 0 but for the carriers.

use std::ops::Range;

use base::simd::vectorised;
use genotypes::Block;
use rayon::prelude::*;

use super::{Association, dosages};
use crate::Factor;
use crate::gls::{Gls, Score};

/// Where the covariates leave less than this share of g′V⁻¹g, the difference would lose digits. Such
/// a variant is left to the tests of whole columns, which take the covariates out first.
const LEAST_LEFT: f64 = 0.1;

const LANES: usize = 4;

/// What `judge` makes of the score of each variant for which this way is quick and exact.
pub fn test(
    null: &Gls,
    factor: &dyn Factor,
    block: &Block,
    variants: Range<usize>,
    judge: impl Fn(Score) -> Option<Association> + Sync,
) -> Vec<Option<Association>> {
    let commonest = |at: usize| {
        let calls = block.counts()[at].calls;
        let call = (0..3).max_by_key(|&call| calls[call])?;
        (block.samples() - calls[call] as usize <= factor.most_carriers()).then_some(call)
    };
    let is_wanted = variants.clone().any(|at| commonest(at).is_some());
    let Some(square) = is_wanted.then(|| factor.sparse_square()).flatten() else {
        return vec![None; variants.len()];
    };
    let weights = lanes_of(null);
    let test = |buffer: &mut Vec<(usize, f64)>, at: usize| {
        let buffer = &mut buffer[..];
        let (common, dosages) = (commonest(at)?, dosages::of_calls(block, at));
        let (values, mut len) = (dosages.map(|dosage| dosage - dosages[common]), 0);
        vectorised(
            #[inline(always)]
            || {
                block.calls(at).for_each_other(common as u8, |sample, call| {
                    buffer[len] = (sample, values[usize::from(call)]);
                    len += 1;
                })
            },
        );
        let carriers = &buffer[..len];
        let cross: Vec<_> = weights.iter().flat_map(|rows| sum(rows, carriers)).collect();
        let square = square(carriers);
        Some(null.score(square, |column| cross[column]))
            .filter(|score| score.information > LEAST_LEFT * square)
            .and_then(&judge)
    };
    variants.into_par_iter().map_init(|| vec![(0, 0.0); factor.most_carriers()], test).collect()
}

/// The [weights](Gls::weights) of each sample, [`LANES`] columns at a time.
fn lanes_of(null: &Gls) -> Vec<Vec<[f64; LANES]>> {
    let weights = null.weights();
    let entry = |i, j| if j < weights.ncols() { weights[(i, j)] } else { 0.0 };
    let rows =
        |first| (0..weights.nrows()).map(move |i| std::array::from_fn(|j| entry(i, first + j)));
    (0..weights.ncols()).step_by(LANES).map(|first| rows(first).collect()).collect()
}

/// The carriers' rows, each times its value.
fn sum(rows: &[[f64; LANES]], carriers: &[(usize, f64)]) -> [f64; LANES] {
    vectorised(
        #[inline(always)]
        || {
            let add = |sums: &mut [f64; LANES], &(sample, value): &(usize, f64)| {
                *sums = std::array::from_fn(|lane| sums[lane] + value * rows[sample][lane]);
            };
            // With two sums, one need not wait for the other's last step.
            let ([mut even, mut odd], (pairs, last)) = ([[0.0; LANES]; 2], carriers.as_chunks());
            for [first, second] in pairs {
                add(&mut even, first);
                add(&mut odd, second);
            }
            last.iter().for_each(|carrier| add(&mut even, carrier));
            std::array::from_fn(|lane| even[lane] + odd[lane])
        },
    )
}
