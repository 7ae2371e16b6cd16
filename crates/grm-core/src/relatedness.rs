//! The trait of everything that defines a covariance over named samples.

use base::memory::OutOfMemory;
use base::{Cancelled, Progress};
use samples::Samples;

use crate::{Kind, Matrix};

/// Why a dense matrix was not finished.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Interrupted {
    /// It does not fit.
    #[error("the matrix {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A symmetric matrix K over named samples, which need not exist in memory.
pub trait Relatedness: Sync {
    /// The samples, in row order.
    fn samples(&self) -> &Samples;

    /// What K holds.
    fn kind(&self) -> Kind;

    /// How much genome K averages over, as [`Matrix::weight`] says it.
    fn weight(&self) -> Option<f64> {
        None
    }

    /// K, if it is in memory already.
    fn stored(&self) -> Option<&Matrix> {
        None
    }

    /// K times a block of vectors. `block` and the result have a row of `columns` values for
    /// each sample.
    ///
    /// # Panics
    /// If `block` has another size.
    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64>;

    /// K in full.
    fn dense(&self, progress: Progress) -> Result<Matrix, Interrupted>;
}

impl Relatedness for Matrix {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn kind(&self) -> Kind {
        self.kind
    }

    fn weight(&self) -> Option<f64> {
        self.weight
    }

    fn stored(&self) -> Option<&Matrix> {
        Some(self)
    }

    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        self.values.multiply(block, columns)
    }

    fn dense(&self, _: Progress) -> Result<Matrix, Interrupted> {
        base::memory::require(crate::Triangle::bytes(self.values.n()))?;
        Ok(self.clone())
    }
}
