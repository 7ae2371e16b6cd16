//! Which branches count, and how much.

use std::ops::Range;

use arg_core::Request;

use crate::Error;

/// Beyond this, a handful of clades would decide the whole matrix.
const LARGEST_ALPHA: f64 = 5.0;
const MOST_EPOCHS: usize = 1000;

/// Which branches count, and how much. The default is the paper's eGRM.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// A clade of frequency p is weighted by (p(1-p))^α.
    pub alpha: f64,
    /// Rising times. There is a matrix for the epoch from each to the next.
    pub epochs: Vec<f64>,
    /// Only clades whose minor frequency is in this range count.
    pub minor_frequency: Range<f64>,
    /// Only clades whose minor count is in this range count.
    pub minor_count: Range<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            alpha: -1.0,
            epochs: Request::ALL_TIME.to_vec(),
            minor_frequency: 0.0..f64::INFINITY,
            minor_count: 0.0..f64::INFINITY,
        }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(-LARGEST_ALPHA..=LARGEST_ALPHA).contains(&self.alpha) {
            return Err(Error::Options(format!(
                "α must be from -{LARGEST_ALPHA} to {LARGEST_ALPHA}"
            )));
        }
        if !(2..=MOST_EPOCHS + 1).contains(&self.epochs.len())
            || !self.epochs.is_sorted_by(|a, b| a < b)
        {
            return Err(Error::Options(format!(
                "give rising times that bound 1 to {MOST_EPOCHS} epochs"
            )));
        }
        Ok(())
    }

    pub(crate) fn epoch_count(&self) -> usize {
        self.epochs.len() - 1
    }

    /// The minor counts that pass both limits, among `haplotypes`.
    pub(crate) fn minor_counts(&self, haplotypes: usize) -> Range<u32> {
        let passes = |&count: &u32| {
            self.minor_count.contains(&f64::from(count))
                && self.minor_frequency.contains(&(f64::from(count) / haplotypes as f64))
        };
        let mut passing = (1..=haplotypes as u32 / 2).filter(passes);
        passing.next().map_or(0..0, |least| least..passing.next_back().unwrap_or(least) + 1)
    }

    /// (p(1-p))^α for each size of clade. Monomorphic clades get 0.
    pub(crate) fn scales(&self, haplotypes: usize) -> Vec<f64> {
        let n = haplotypes as f64;
        let scale = |size: usize| (size as f64 * (n - size as f64) / (n * n)).powf(self.alpha);
        (0..=haplotypes)
            .map(|size| if size % haplotypes == 0 { 0.0 } else { scale(size) })
            .collect()
    }
}
