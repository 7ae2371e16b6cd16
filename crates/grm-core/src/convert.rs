//! To and from the matrices of faer and nalgebra.

use base::memory::{self, OutOfMemory};

use crate::Triangle;

/// Programs round the two halves of a symmetric matrix apart by less than this share of its
/// largest entry.
const ROUNDING: f64 = 1e-6;

/// Why another library's matrix is no [`Triangle`]. Rows and columns are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum ConvertError {
    /// It has these numbers of rows and columns.
    #[error("a relationship matrix is square, and this is {0} × {1}")]
    NotSquare(usize, usize),
    /// This entry is infinite or NaN.
    #[error("the entry ({0}, {1}) is not a finite number")]
    NotFinite(usize, usize),
    /// This entry is not its mirror image's.
    #[error("the entries ({0}, {1}) and ({1}, {0}) differ; a relationship matrix is symmetric")]
    NotSymmetric(usize, usize),
    /// The copy does not fit.
    #[error("the matrix {0}")]
    Memory(#[from] OutOfMemory),
}

fn triangle(
    (n, columns): (usize, usize),
    entry: impl Fn(usize, usize) -> f64 + Sync,
) -> Result<Triangle, ConvertError> {
    if n != columns {
        return Err(ConvertError::NotSquare(n, columns));
    }
    let cells = || (0..n).flat_map(|j| (0..n).map(move |i| (i, j)));
    if let Some((i, j)) = cells().find(|&(i, j)| !entry(i, j).is_finite()) {
        return Err(ConvertError::NotFinite(i, j));
    }
    let limit = ROUNDING * cells().map(|(i, j)| entry(i, j).abs()).fold(0.0, f64::max);
    match cells().find(|&(i, j)| i > j && (entry(i, j) - entry(j, i)).abs() > limit) {
        Some((i, j)) => Err(ConvertError::NotSymmetric(i, j)),
        None => Ok(Triangle::from_fn(n, entry)?),
    }
}

fn require_square(n: usize) -> Result<(), OutOfMemory> {
    memory::require(2.0 * Triangle::bytes(n))
}

#[cfg(feature = "faer")]
impl Triangle {
    /// The square matrix, for faer. Needs the feature `faer`.
    /// ```
    /// use grm_core::{Triangle, faer};
    ///
    /// let square = faer::mat![[1.0, 0.5], [0.5, 2.0]];
    /// let triangle = Triangle::from_faer(square.as_ref())?;
    /// assert_eq!(triangle.values(), [1.0, 0.5, 2.0]);
    /// assert_eq!(triangle.to_faer()?, square);
    /// # Ok::<(), grm_core::ConvertError>(())
    /// ```
    pub fn to_faer(&self) -> Result<faer::Mat<f64>, OutOfMemory> {
        require_square(self.n())?;
        Ok(faer::Mat::from_fn(self.n(), self.n(), |i, j| self.get(i, j)))
    }

    /// The lower triangle of a symmetric matrix. Needs the feature `faer`.
    pub fn from_faer(square: faer::MatRef<f64>) -> Result<Self, ConvertError> {
        triangle(square.shape(), |i, j| square[(i, j)])
    }
}

#[cfg(feature = "nalgebra")]
impl Triangle {
    /// The square matrix, for nalgebra. Needs the feature `nalgebra`.
    /// ```
    /// use grm_core::{Triangle, nalgebra};
    ///
    /// let square = nalgebra::DMatrix::from_row_slice(2, 2, &[1.0, 0.5, 0.5, 2.0]);
    /// let triangle = Triangle::from_nalgebra(&square)?;
    /// assert_eq!(triangle.values(), [1.0, 0.5, 2.0]);
    /// assert_eq!(triangle.to_nalgebra()?, square);
    /// # Ok::<(), grm_core::ConvertError>(())
    /// ```
    pub fn to_nalgebra(&self) -> Result<nalgebra::DMatrix<f64>, OutOfMemory> {
        require_square(self.n())?;
        Ok(nalgebra::DMatrix::from_vec(self.n(), self.n(), self.to_square()?))
    }

    /// The lower triangle of a symmetric matrix or view. Needs the feature `nalgebra`.
    pub fn from_nalgebra<R: nalgebra::Dim, C: nalgebra::Dim>(
        square: &nalgebra::Matrix<f64, R, C, impl nalgebra::RawStorage<f64, R, C> + Sync>,
    ) -> Result<Self, ConvertError> {
        triangle(square.shape(), |i, j| square[(i, j)])
    }
}

#[test]
fn only_a_finite_symmetric_square_converts() {
    let rounded = |i: usize, j: usize| (i + j) as f64 + 1e-9 * i as f64;
    assert_eq!(triangle((3, 3), rounded), Ok(Triangle::from_fn(3, rounded).unwrap()));
    assert_eq!(triangle((2, 3), rounded), Err(ConvertError::NotSquare(2, 3)));
    assert_eq!(triangle((2, 2), |i, _| i as f64), Err(ConvertError::NotSymmetric(1, 0)));
    let holed = |i, j| if i < j { f64::NAN } else { 1.0 };
    assert_eq!(triangle((2, 2), holed), Err(ConvertError::NotFinite(0, 1)));
}
