//! The dense algebra that several crates need, on `faer`. Its generic code is slow to compile, and
//! these plain functions have it compiled once.

pub use faer;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, self_adjoint_evd, self_adjoint_evd_scratch};
use faer::{Accum, Col, Mat, MatMut, MatRef, Par};

/// An eigensolver did not converge, which takes entries that are not finite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the matrix has no eigenvalues; check that all its entries are finite")]
pub struct NoEigenvalues;

/// Adds `factor` times `left` times `right` to `sum`, on one thread.
#[inline(never)]
pub fn add_product(sum: MatMut<f64>, factor: f64, left: MatRef<f64>, right: MatRef<f64>) {
    faer::linalg::matmul::matmul(sum, Accum::Add, left, right, factor, Par::Seq);
}

/// `left` times `right`, on one thread.
pub fn product(left: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    add_product(product.as_mut(), 1.0, left, right);
    product
}

/// The rising eigenvalues, and their unit vectors as columns, of the symmetric matrix that has this
/// lower triangle.
/// ```
/// use grm_core::linalg::{eigen, faer};
///
/// let (values, _) = eigen(faer::mat![[2.0, 0.0], [1.0, 2.0]].as_ref(), faer::Par::Seq)?;
/// assert!((values[0] - 1.0).abs() < 1e-12 && (values[1] - 3.0).abs() < 1e-12);
/// # Ok::<(), grm_core::linalg::NoEigenvalues>(())
/// ```
#[inline(never)]
pub fn eigen(lower: MatRef<f64>, threads: Par) -> Result<(Vec<f64>, Mat<f64>), NoEigenvalues> {
    let (n, settings) = (lower.nrows(), Default::default());
    let (mut values, mut vectors) = (Col::zeros(n), Mat::zeros(n, n));
    let scratch = self_adjoint_evd_scratch::<f64>(n, ComputeEigenvectors::Yes, threads, settings);
    self_adjoint_evd(
        lower,
        values.as_diagonal_mut(),
        Some(vectors.as_mut()),
        threads,
        MemStack::new(&mut MemBuffer::new(scratch)),
        settings,
    )
    .map_err(|_| NoEigenvalues)?;
    Ok((values.iter().copied().collect(), vectors))
}
