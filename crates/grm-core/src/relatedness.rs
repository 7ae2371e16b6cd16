//! The trait of everything that defines a covariance over named samples.

use base::memory::OutOfMemory;
use base::{Cancelled, Progress};
use rayon::prelude::*;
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

    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        const HEIGHT: usize = 16;
        let n = self.values.n();
        assert_eq!(block.len(), n * columns, "the block needs one row for each sample");
        let vector = |column| block.iter().skip(column).step_by(columns).copied().collect();
        let vectors: Vec<Vec<f64>> = (0..columns).map(vector).collect();
        let mut product = vec![0.0; block.len()];
        let bands = product.par_chunks_mut(HEIGHT * columns.max(1)).enumerate();
        bands.for_each_init(Vec::new, |rows, (band, out)| {
            rows.resize(out.len() / columns * n, 0.0);
            self.values.square_rows(HEIGHT * band, rows);
            for (row, out) in rows.chunks_exact(n).zip(out.chunks_exact_mut(columns)) {
                for (vector, out) in vectors.iter().zip(out) {
                    *out = row
                        .iter()
                        .zip(vector)
                        .fold(0.0, |sum: f64, (k, x)| sum.algebraic_add(k * x));
                }
            }
        });
        product
    }

    fn dense(&self, _: Progress) -> Result<Matrix, Interrupted> {
        base::memory::require(crate::Triangle::bytes(self.values.n()))?;
        Ok(self.clone())
    }
}
