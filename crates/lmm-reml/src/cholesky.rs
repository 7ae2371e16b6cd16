//! Cholesky's factor of a dense covariance.

use std::sync::OnceLock;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::linalg::triangular_solve::{
    solve_lower_triangular_in_place, solve_upper_triangular_in_place,
};
use faer::traits::ComplexField;
use faer::traits::math_utils::one;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use grm_core::Triangle;

use crate::algebra::{SINGLE_PRECISION_ROWS, Square, column_dots, single, threads, view_mut};
use crate::{Error, Factor, SparseSquare, Weighted};

/// Single precision is used while no variance is more than this many times its pivot.
const WELL_CONDITIONED: f64 = 100.0;

/// With one carrier in this many samples, looking up their pairs in V⁻¹ takes half the time of a solve.
const SAMPLES_FOR_EACH_CARRIER: usize = 12;

pub struct Cholesky {
    lower: Square,
    /// The least share of a row's variance that the earlier rows leave unexplained.
    pub least_pivot: f64,
    /// The factor and the upper triangle of V⁻¹, in single precision and in [units](Self::unit).
    single: OnceLock<Mat<f32>>,
    single_inverse: OnceLock<Mat<f32>>,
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
        let (least_pivot, [single, single_inverse]) =
            (pivots.fold(1.0, f64::min), Default::default());
        Ok(Self { lower, least_pivot, single, single_inverse })
    }

    pub fn of(small: MatRef<f64>) -> Result<Self, Error> {
        Self::new(Square::lower(small.nrows(), |i, j| small[(i, j)])?)
    }

    /// Replaces a block by L⁻ᵀ times it.
    pub fn solve_upper(&self, block: &mut [f64], columns: usize) {
        let upper = self.lower.view().transpose();
        solve_upper_triangular_in_place(upper, view_mut(block, columns), Par::Seq);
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
        square(inverse.view_mut(), root.view());
        Ok(inverse)
    }

    /// The same to about six digits, in half the time, where single precision is safe.
    pub fn into_rough_inverse(mut self) -> Result<Square, Error> {
        if !self.suits_single_precision() {
            return self.into_inverse();
        }
        let (n, unit, rounded) = (self.lower.n, self.unit(), self.rounded_inverse()?);
        for j in 0..n {
            let column =
                self.lower.columns_mut(j..j + 1).iter_mut().zip(&rounded.col_as_slice(j)[..=j]);
            column.for_each(|(place, &value)| *place = f64::from(value) / (unit * unit));
        }
        Ok(self.lower)
    }

    fn suits_single_precision(&self) -> bool {
        self.lower.n >= SINGLE_PRECISION_ROWS && self.least_pivot * WELL_CONDITIONED >= 1.0
    }

    fn unit(&self) -> f64 {
        self.lower.column(0)[0]
    }

    /// L in [units](Self::unit) of its first entry, so that any scale of V is within range.
    fn rounded(&self) -> Mat<f32> {
        let (lower, scale) = (self.lower.view(), self.unit().recip());
        Mat::from_fn(self.lower.n, self.lower.n, |i, j| (lower[(i, j)] * scale) as f32)
    }

    fn rounded_inverse(&self) -> Result<Mat<f32>, Error> {
        let n = self.lower.n;
        base::memory::require(Square::bytes(n))?;
        let (mut rounded, mut root) = (self.rounded(), Mat::zeros(n, n));
        invert_lower_triangular(root.as_mut(), rounded.as_ref(), threads(n));
        square(rounded.as_mut(), root.as_ref());
        Ok(rounded)
    }

    /// The whole of a small V⁻¹.
    pub fn into_small_inverse(self) -> Result<Mat<f64>, Error> {
        let upper = self.into_inverse()?;
        Ok(Mat::from_fn(upper.n, upper.n, |i, j| upper.column(i.max(j))[i.min(j)]))
    }
}

/// Sets the upper triangle of R′R, for a lower triangular R.
fn square<T: ComplexField<Canonical = T>>(upper: MatMut<T>, root: MatRef<T>) {
    use BlockStructure::{TriangularLower as Lower, TriangularUpper as Upper};
    let threads = threads(root.nrows());
    matmul(upper, Upper, Accum::Replace, root.transpose(), Upper, root, Lower, one(), threads);
}

impl Factor for Cholesky {
    fn log_det(&self) -> f64 {
        (0..self.lower.n).map(|j| 2.0 * self.lower.column(j)[j].ln()).sum()
    }

    fn solve(&self, block: &mut [f64], columns: usize) {
        solve_lower_triangular_in_place(self.lower.view(), view_mut(block, columns), Par::Seq);
        self.solve_upper(block, columns);
    }

    fn squares(&self, block: &[f64], columns: usize) -> Vec<f64> {
        if !self.suits_single_precision() {
            let mut half = block.to_vec();
            solve_lower_triangular_in_place(
                self.lower.view(),
                view_mut(&mut half, columns),
                Par::Seq,
            );
            return column_dots(&half, &half, columns);
        }
        let (lower, unit) = (self.single.get_or_init(|| self.rounded()), self.unit());
        let mut half = single(block);
        solve_lower_triangular_in_place(lower.as_ref(), view_mut(&mut half, columns), Par::Seq);
        column_dots(&half, &half, columns).iter().map(|sum| sum / (unit * unit)).collect()
    }

    fn most_carriers(&self) -> usize {
        self.lower.n / SAMPLES_FOR_EACH_CARRIER
    }

    fn sparse_square(&self) -> Option<SparseSquare<'_>> {
        // Not `get_or_init`: a thread that waits for the product may steal a task that asks again.
        if self.suits_single_precision() && self.single_inverse.get().is_none() {
            _ = self.single_inverse.set(self.rounded_inverse().ok()?);
        }
        let (inverse, unit) = (self.single_inverse.get()?, self.unit());
        Some(Box::new(move |carriers| {
            let of_carrier = |(place, &(j, value)): (usize, &(usize, f64))| {
                let column = inverse.col_as_slice(j);
                let above =
                    carriers[..place].iter().map(|&(i, other)| other * f64::from(column[i]));
                value * (2.0 * above.fold(0.0, f64::algebraic_add) + value * f64::from(column[j]))
            };
            carriers.iter().enumerate().map(of_carrier).sum::<f64>() / (unit * unit)
        }))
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
