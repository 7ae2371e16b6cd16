//! Cholesky's factor of a dense covariance.

use std::sync::OnceLock;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::{Accum, Mat, MatRef, Par};
use grm_core::Triangle;

use crate::algebra::{SINGLE_PRECISION_ROWS, Square, column_dots, single, threads, view_mut};
use crate::{Error, Factor, Weighted};

/// Single precision is used while no variance is more than this many times its pivot.
const WELL_CONDITIONED: f64 = 100.0;

pub struct Cholesky {
    lower: Square,
    /// The least share of a row's variance that the earlier rows leave unexplained.
    pub least_pivot: f64,
    single: OnceLock<Mat<f32>>,
}

impl Cholesky {
    pub fn new(mut lower: Square) -> Result<Self, Error> {
        let (n, threads) = (lower.n, threads(lower.n));
        let variances: Vec<_> = (0..n).map(|j| lower.column(j)[j]).collect();
        let mut scratch =
            MemBuffer::new(cholesky_in_place_scratch::<f64>(n, threads, Default::default()));
        let stack = MemStack::new(&mut scratch);
        cholesky_in_place(lower.view_mut(), Default::default(), threads, stack, Default::default())
            .map_err(|_| Error::NotPositive)?;
        let pivots = (0..n).map(|j| lower.column(j)[j].powi(2) / variances[j]);
        Ok(Self { least_pivot: pivots.fold(1.0, f64::min), lower, single: OnceLock::new() })
    }

    pub fn of(small: MatRef<f64>) -> Result<Self, Error> {
        Self::new(Square::lower(small.nrows(), |i, j| small[(i, j)])?)
    }

    /// L⁻¹.
    pub fn inverse_root(&self) -> Result<Square, Error> {
        let mut inverse = Square::zeros(self.lower.n)?;
        invert_lower_triangular(inverse.view_mut(), self.lower.view(), threads(self.lower.n));
        Ok(inverse)
    }

    /// The upper triangle of V⁻¹, whose columns are laid out as a [`Triangle`]'s rows are.
    pub fn into_inverse(self) -> Result<Square, Error> {
        let (root, mut inverse) = (self.inverse_root()?, self.lower);
        matmul(
            inverse.view_mut(),
            BlockStructure::TriangularUpper,
            Accum::Replace,
            root.view().transpose(),
            BlockStructure::TriangularUpper,
            root.view(),
            BlockStructure::TriangularLower,
            1.0,
            threads(root.n),
        );
        Ok(inverse)
    }

    /// The whole of a small V⁻¹.
    pub fn into_small_inverse(self) -> Result<Mat<f64>, Error> {
        let upper = self.into_inverse()?;
        Ok(Mat::from_fn(upper.n, upper.n, |i, j| upper.column(i.max(j))[i.min(j)]))
    }
}

impl Factor for Cholesky {
    fn log_det(&self) -> f64 {
        (0..self.lower.n).map(|j| 2.0 * self.lower.column(j)[j].ln()).sum()
    }

    fn solve(&self, block: &mut [f64], columns: usize) {
        let lower = self.lower.view();
        solve_lower_triangular_in_place(lower, view_mut(block, columns), Par::Seq);
        solve_upper_triangular_in_place(lower.transpose(), view_mut(block, columns), Par::Seq);
    }

    fn squares(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let (n, lower) = (self.lower.n, self.lower.view());
        if n < SINGLE_PRECISION_ROWS || self.least_pivot * WELL_CONDITIONED < 1.0 {
            let mut half = block.to_vec();
            solve_lower_triangular_in_place(lower, view_mut(&mut half, columns), Par::Seq);
            return column_dots(&half, &half, columns);
        }
        // In units of the first entry, so that any scale of V is within single precision's range.
        let unit = lower[(0, 0)];
        let lower =
            self.single.get_or_init(|| Mat::from_fn(n, n, |i, j| (lower[(i, j)] / unit) as f32));
        let mut half = single(block);
        solve_lower_triangular_in_place(lower.as_ref(), view_mut(&mut half, columns), Par::Seq);
        column_dots(&half, &half, columns).iter().map(|sum| sum / (unit * unit)).collect()
    }
}

impl Weighted for Triangle {
    fn factor_with(&self, variance: f64, residuals: &[f64]) -> Result<Box<dyn Factor>, Error> {
        crate::error::ensure(
            residuals.len() == self.n(),
            "the matrix needs a row for each record",
        )?;
        let entry = |i, j| variance * self.row(i)[j] + if i == j { residuals[i] } else { 0.0 };
        Ok(Box::new(Cholesky::new(Square::lower(self.n(), entry)?)?))
    }
}
