//! Variants as blocks of numbers, with the covariates taken out.

use base::simd::vectorised;
use genotypes::{Block, MISSING};

use super::Untestable;
use crate::algebra::{add_product, column_dots, interleave, product, view, view_mut};
use crate::error::ensure;
use crate::{Design, Error};

/// A variant that keeps less than this share of its variance, given the covariates, is collinear.
const COLLINEAR: f64 = 1e-8;

/// A batch has a multiple of this many variants. Narrower products take other kernels, whose rounding
/// would make a variant's result depend on its neighbours.
const NARROWEST: usize = 32;

/// The variants in a batch: enough for quick matrix products, in at most 64 MB where that can be.
pub fn batch(samples: usize) -> usize {
    NARROWEST * ((1 << 18) / samples.max(1)).clamp(1, 9)
}

/// The size of the batches that share these variants evenly among the threads.
pub fn even_batch(samples: usize, variants: usize) -> usize {
    let batches = variants.div_ceil(batch(samples)).next_multiple_of(rayon::current_num_threads());
    variants.div_ceil(batches.max(1)).max(1).next_multiple_of(NARROWEST)
}

/// The variants of a batch, repeated to fill it.
pub fn padded(variants: &[usize]) -> Vec<usize> {
    variants.iter().copied().cycle().take(variants.len().next_multiple_of(NARROWEST)).collect()
}

/// The dosage that each call of a variant stands for. A missing one is the mean.
pub fn of_calls(block: &Block, at: usize) -> [f64; 4] {
    let [none, one, two, _] = block.counts()[at].calls.map(f64::from);
    let unit = if block.variants()[at].haploid { 0.5 } else { 1.0 };
    [0.0, 1.0, 2.0, (one + 2.0 * two) / (none + one + two).max(1.0)].map(|dosage| unit * dosage)
}

pub fn decode(block: &Block, variants: &[usize]) -> Vec<f64> {
    let width = variants.len();
    let each = variants.iter().map(|&at| of_calls(block, at));
    let (units, means): (Vec<f64>, Vec<f64>) = each.map(|[_, one, _, mean]| (one, mean)).unzip();
    let mut dosages = vec![0.0; block.samples() * width];
    // Half a word of calls converts in vectors where a whole one does not.
    for (half, rows) in dosages.chunks_mut(16 * width).enumerate() {
        let calls_of = |&at| (block.calls(at).words()[half / 2] >> (half % 2 * 32)) as u32;
        let calls: Vec<u32> = variants.iter().map(calls_of).collect();
        vectorised(
            #[inline(always)]
            || {
                for (sample, row) in rows.chunks_exact_mut(width).enumerate() {
                    for (((place, calls), unit), &mean) in
                        row.iter_mut().zip(&calls).zip(&units).zip(&means)
                    {
                        let call = (calls >> (2 * sample) & 3) as i32;
                        *place =
                            if call == i32::from(MISSING) { mean } else { unit * f64::from(call) };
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
