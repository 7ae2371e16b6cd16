//! A GRM in the making: the sums over the variants so far.

use std::ops::Range;

use genotypes::Block;
use grm_core::{Kind, Section, Trapezoid};
use rayon::prelude::*;
use samples::Samples;

use crate::coding::Coding;
use crate::gaps::{Gaps, is_missing};
use crate::kernel::Poll;
use crate::patterns::Sheet;
use crate::tally::Tally;
use crate::{Error, Part, bytes, direct, kernel};

/// The variants that are summed in single precision before they join the double-precision matrix:
/// two full runs of [`Gaps`].
pub const BLOCK: usize = 16_382;

pub struct Sum {
    pub part: Part,
    products: Trapezoid,
    variants: usize,
    divisor: f64,
    varies: bool,
    pairwise: bool,
    /// For each pair, the variants at which both are missing.
    neither: Tally,
    /// For each sample, the variants at which it is.
    missing: Vec<usize>,
}

impl Sum {
    /// The sums of `rows`, among `n` samples.
    pub fn new(part: Part, n: usize, rows: Range<usize>, pairwise: bool) -> Result<Self, Error> {
        let (products, neither) = (Trapezoid::zeros(rows.clone())?, Tally::lower(rows));
        let (variants, divisor, missing) = (0, 0.0, vec![0; n]);
        Ok(Self { part, products, variants, divisor, varies: false, pairwise, neither, missing })
    }

    pub fn add(&mut self, block: &Block, codings: &[Coding], poll: Poll) -> Result<(), Error> {
        self.variants += codings.len();
        self.divisor += codings.iter().map(|coding| coding.share).sum::<f64>();
        let others = bytes::add_products(block, codings, &mut self.products, poll)?;
        let others = direct::add_products(block, others, &mut self.products, poll)?;
        let sheets = Sheet::of(block, &others);
        self.varies |= others.len() < codings.len() || !sheets.is_empty();
        let calls: Vec<_> = sheets.par_iter().map(|sheet| sheet.calls_from(block)).collect();
        kernel::add_products(pulp::Arch::new(), &sheets, &calls, &mut self.products, poll)?;
        if self.pairwise {
            let gaps = Gaps::new(block, codings.iter().map(|coding| coding.variant));
            gaps.count(is_missing, &mut [&mut self.neither])?;
            gaps.count_each(&mut self.missing);
        }
        Ok(())
    }

    /// Divides the sums, and multiplies each sample's row and column by its scale.
    pub fn finish(self, samples: &Samples, scales: &[f64]) -> Result<Section, Error> {
        let Self { part, mut products, variants, divisor, varies, neither, missing, .. } = self;
        if !varies {
            let place = if part == Part::Whole { String::new() } else { format!(" of {part}") };
            return Err(Error::NoVariation(place));
        }
        let section = |values| Section::new(samples.clone(), values, Kind::Grm, Some(divisor));
        if missing.iter().all(|&missing| missing == 0) {
            products.update(|i, j, sum| sum * (scales[i] * scales[j] / divisor));
            return Ok(section(products));
        }
        if let Some(row) = missing.iter().position(|&missing| missing == variants) {
            return Err(Error::NoCalls(samples[row].clone()));
        }
        let mut weights: Vec<f32> = base::memory::zeroed(products.values().len())?;
        let mut rest = &mut weights[..];
        let rows = products.rows().map_while(|i| rest.split_off_mut(..=i));
        let rows: Vec<_> = products.bands_mut(1).into_iter().zip(rows).collect();
        let unshared = rows.into_par_iter().filter_map(|(mut band, weights)| {
            let i = band.rows.start;
            let mut both = vec![0; i + 1];
            neither.row(i, &mut both);
            for (j, (sum, weight)) in band.row_mut(i).iter_mut().zip(&mut *weights).enumerate() {
                let shared = variants + both[j] as usize - missing[i] - missing[j];
                let divisor = divisor * (shared as f64 / variants as f64);
                (*sum, *weight) = (*sum * (scales[i] * scales[j] / divisor), divisor as f32);
            }
            Some((i, weights.iter().position(|&weight| weight == 0.0)?))
        });
        if let Some((i, j)) = unshared.min() {
            return Err(Error::NothingShared(samples[j].clone(), samples[i].clone()));
        }
        Ok(section(products).with_pair_weights(weights))
    }
}
