//! Variants as blocks of numbers, with the covariates taken out.

use std::ops::Range;

use base::simd::vectorised;
use genotypes::{Block, MISSING};

use super::Untestable;
use crate::algebra::{add_product, column_dots, interleave, product, view, view_mut};
use crate::error::ensure;
use crate::{Design, Error};

/// A variant that keeps less than this share of its variance, given the covariates, is collinear.
const COLLINEAR: f64 = 1e-8;

/// The variants in a batch: enough for quick matrix products, in at most 64 MB where that can be.
pub fn batch(samples: usize) -> usize {
    32 * ((1 << 18) / samples.max(1)).clamp(1, 9)
}

pub fn decode(block: &Block, variants: Range<usize>) -> Vec<f64> {
    let width = variants.len();
    let unit = |at: usize| if block.variants()[at].haploid { 0.5 } else { 1.0 };
    let mean = |at: usize| {
        let [none, one, two, _] = block.counts()[at].calls.map(f64::from);
        (one + 2.0 * two) / (none + one + two).max(1.0)
    };
    let (units, means): (Vec<f64>, Vec<f64>) =
        variants.clone().map(|at| (unit(at), mean(at))).unzip();
    let mut dosages = vec![0.0; block.samples() * width];
    // Half a word of calls converts in vectors where a whole one does not.
    for (half, rows) in dosages.chunks_mut(16 * width).enumerate() {
        let calls_of = |at| (block.calls(at).words()[half / 2] >> (half % 2 * 32)) as u32;
        let calls: Vec<u32> = variants.clone().map(calls_of).collect();
        vectorised(
            #[inline(always)]
            || {
                for (sample, row) in rows.chunks_exact_mut(width).enumerate() {
                    for (((place, calls), unit), &mean) in
                        row.iter_mut().zip(&calls).zip(&units).zip(&means)
                    {
                        let call = (calls >> (2 * sample) & 3) as i32;
                        *place =
                            unit * if call == i32::from(MISSING) { mean } else { f64::from(call) };
                    }
                }
            },
        );
    }
    dosages
}

/// Replaces each variant by its residual on the design, which changes no test. Returns the sum of
/// squares of each that can be tested.
pub fn adjust(
    design: &Design,
    dosages: &mut [f64],
    variants: usize,
) -> Result<Vec<Result<f64, Untestable>>, Error> {
    let fits = variants > 0 && dosages.len() == design.records() * variants;
    ensure(fits, "the variants need a row of dosages for each sample")?;
    let (basis, effects) = (interleave(&design.basis), design.basis.len());
    let basis = view(&basis, effects);
    let along = product(view(dosages, variants).transpose(), basis);
    add_product(
        view_mut(dosages, variants).transpose_mut(),
        -1.0,
        along.as_ref(),
        basis.transpose(),
    );
    let left = column_dots(dosages, dosages, variants);
    ensure(left.iter().all(|left| left.is_finite()), "the dosages must be finite")?;
    let judge = |(at, left): (usize, f64)| {
        let centred = left + (1..effects).map(|j| along[(at, j)].powi(2)).sum::<f64>();
        match () {
            () if centred <= 1e-18 * along[(at, 0)].powi(2) => Err(Untestable::Constant),
            () if left <= COLLINEAR * centred => Err(Untestable::Collinear),
            () => Ok(left),
        }
    };
    Ok(left.into_iter().enumerate().map(judge).collect())
}
