//! Tests of one variant at a time, given covariates and a random effect.
//!
//! ```
//! use lmm_reml::Design;
//! use lmm_reml::association::{Method, Untestable, mixed};
//!
//! let sibs = grm_core::Triangle::from_fn(8, |i, j| 0.5 * (f64::from(i / 2 == j / 2) + f64::from(i == j)))?;
//! let heights = [160.0, 163.0, 171.0, 169.0, 181.0, 178.0, 162.0, 172.0];
//! let test = mixed(sibs, Design::intercept(8)?, &heights, Method::Linear, base::Progress::NONE)?;
//!
//! // Two variants, side by side.
//! let dosages = [0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 0.0, 1.0].map(|dosage| [dosage, 1.0]);
//! let outcomes = test.test(dosages.concat(), 2)?;
//! assert!(outcomes[0].is_ok_and(|found| found.beta > 8.0 && found.p_value.value() < 1e-3));
//! assert_eq!(outcomes[1], Err(Untestable::Constant));
//! # Ok::<(), lmm_reml::Error>(())
//! ```

mod carriers;
mod dosages;
mod linear;
mod logistic;
mod quasi;
mod refit;
mod saddlepoint;

use std::ops::Range;

use base::Progress;
use genotypes::Block;
use grm_core::Triangle;
use rayon::prelude::*;

use crate::error::ensure;
use crate::{Band, Design, Diagonal, Error, Lattice, PValue, RATIOS, Weighted};
pub use linear::LinearTest;
pub use logistic::LogisticTest;
pub use refit::{Refit, RefitTest};

/// The effect of one copy of an allele.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Association {
    /// The change in the trait, or in the log odds.
    pub beta: f64,
    /// Its standard error.
    pub standard_error: f64,
    /// Of Wald's test in a linear model, and of the score test in a logistic one.
    pub p_value: PValue,
    /// What a [`RefitTest`] adds.
    pub refit: Option<Refit>,
}

/// Why a variant has no test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Untestable {
    /// All samples with a call have the same one.
    Constant,
    /// The covariates predict it.
    Collinear,
}

impl Untestable {
    /// The reason in a word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::Collinear => "collinear",
        }
    }
}

/// What became of a variant.
pub type Outcome = Result<Association, Untestable>;

/// A fitted null model, against which variants are tested.
pub trait Test: Send + Sync {
    /// The number of samples.
    fn samples(&self) -> usize;

    /// Tests a block that has a row of `variants` finite dosages for each sample, on one thread.
    fn test(&self, dosages: Vec<f64>, variants: usize) -> Result<Vec<Outcome>, Error>;

    /// The tests of those variants that are quicker to do from their few carriers, in parallel.
    fn test_carriers(&self, _block: &Block, variants: Range<usize>) -> Vec<Option<Association>> {
        vec![None; variants.len()]
    }

    /// Tests genotypes, in parallel. A missing call counts as the mean, and a haploid one as 0 or 1.
    fn test_genotypes(&self, block: &Block, variants: Range<usize>) -> Result<Vec<Outcome>, Error> {
        ensure(variants.end <= block.len(), "the variants must be in the block")?;
        ensure(block.samples() == self.samples(), "the block needs a call for each sample")?;
        let is_constant = |at: usize| {
            block.counts()[at].calls[..3].iter().filter(|&&count| count > 0).count() < 2
        };
        let quick = |(at, found): (usize, Option<Association>)| {
            if is_constant(at) { Some(Err(Untestable::Constant)) } else { found.map(Ok) }
        };
        let found = variants.clone().zip(self.test_carriers(block, variants.clone()));
        let outcomes: Vec<_> = found.map(quick).collect();
        let left: Vec<_> =
            variants.zip(&outcomes).filter(|(_, done)| done.is_none()).map(|(at, _)| at).collect();
        let batch = |variants: &[usize]| {
            let padded = dosages::padded(variants);
            let mut outcomes = self.test(dosages::decode(block, &padded), padded.len())?;
            outcomes.truncate(variants.len());
            Ok(outcomes)
        };
        let batches = left.par_chunks(dosages::even_batch(self.samples(), left.len())).map(batch);
        let mut others = batches.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten();
        Ok(outcomes.into_iter().filter_map(|done| done.or_else(|| others.next())).collect())
    }
}

/// How many variants of this many samples keep all threads busy in [`Test::test_genotypes`].
pub fn block_len(samples: usize) -> usize {
    4 * rayon::current_num_threads() * dosages::batch(samples)
}

/// Which test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// A [`LinearTest`] at the null model's variance ratio.
    Linear,
    /// A [`RefitTest`].
    Refit,
    /// A [`LogisticTest`] of values that are 0 or 1.
    Logistic,
}

/// Fits the null model with a random effect that has this matrix, whose scale does not matter.
pub fn mixed(
    mut matrix: Triangle,
    design: Design,
    values: &[f64],
    method: Method,
    progress: Progress,
) -> Result<Box<dyn Test>, Error> {
    ensure(matrix.n() == design.records(), "the matrix needs a row for each record")?;
    crate::gls::Regression::new(&design, values)?;
    standardise(&mut matrix)?;
    if method == Method::Logistic {
        return Ok(Box::new(LogisticTest::new(Some(&matrix), design, values, progress)?));
    }
    let lattice = Lattice::new(Band::new(&matrix, progress)?, RATIOS)?;
    if method == Method::Refit {
        return Ok(Box::new(RefitTest::new(lattice, design, values)?));
    }
    let (ratio, shift) = (lattice.fit(&design, values)?.ratio, lattice.covariance().shift());
    drop(lattice);
    // Solving with Cholesky's factor takes half as long as rotating a variant to the band's basis.
    let factor = matrix.factor_with(ratio, &vec![1.0 + ratio * shift; matrix.n()])?;
    Ok(Box::new(LinearTest::new(factor, design, values)?))
}

/// Fits the null model with no random effect: ordinary linear or logistic regression.
pub fn plain(design: Design, values: &[f64], method: Method) -> Result<Box<dyn Test>, Error> {
    let identity = Box::new(Diagonal(vec![1.0; design.records()]));
    match method {
        Method::Linear => Ok(Box::new(LinearTest::new(identity, design, values)?)),
        Method::Logistic => Ok(Box::new(LogisticTest::new(None, design, values, Progress::NONE)?)),
        Method::Refit => Err(Error::Invalid("only a mixed model has a ratio to refit".into())),
    }
}

/// Centres the rows and columns, as GEMMA does, and makes the mean diagonal 1.
fn standardise(matrix: &mut Triangle) -> Result<(), Error> {
    let n = matrix.n();
    let means = matrix.multiply(&vec![(n as f64).recip(); n], 1);
    let mean = means.iter().sum::<f64>() / n as f64;
    let diagonal = (0..n).map(|i| matrix.get(i, i)).sum::<f64>() / n as f64;
    let scale = crate::stack::checked_scale("the matrix", diagonal - mean, diagonal)?.recip();
    matrix.update(|i, j, entry| (entry - means[i] - means[j] + mean) * scale);
    Ok(())
}

/// The genomic inflation factor: the median χ² over its expectation. It reorders the p-values.
pub fn inflation(p_values: &mut [PValue]) -> Option<f64> {
    let last = p_values.len().checked_sub(1)?;
    let mut statistic = |rank| {
        p_values.select_nth_unstable_by(rank, |a, b| a.ln().total_cmp(&b.ln())).1.deviate().powi(2)
    };
    let median = statistic(last / 2).midpoint(statistic(last.div_ceil(2)));
    Some(median / PValue::from_ln(0.5_f64.ln()).deviate().powi(2))
}
