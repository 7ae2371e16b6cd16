//! What the optimiser and the association tests need to know of a covariance.
//!
//! A *block* has a row of `columns` values for each sample, so that variants lie side by side.

use crate::Error;
use crate::algebra::column_dots;

/// g′V⁻¹g, from the rising rows at which g is not 0 and its values there.
pub type SparseSquare<'a> = Box<dyn Fn(&[(usize, f64)]) -> f64 + Sync + 'a>;

/// A positive definite matrix V, ready to solve with.
pub trait Factor: Send + Sync {
    /// ln |V|.
    fn log_det(&self) -> f64;

    /// Replaces a block B by V⁻¹B.
    fn solve(&self, block: &mut [f64], columns: usize);

    /// g′V⁻¹g for each column g of a block of variants. Tests spend their time here, and half a
    /// solve is usually enough.
    fn squares(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let mut solved = block.to_vec();
        self.solve(&mut solved, columns);
        column_dots(block, &solved, columns)
    }

    /// The most rows of a variant for which [`sparse_square`](Self::sparse_square) is the quicker.
    fn most_carriers(&self) -> usize {
        0
    }

    /// The same square for sparse variants, if there is a way to it. The first call may be slow.
    fn sparse_square(&self) -> Option<SparseSquare<'_>> {
        None
    }
}

/// The matrices V = ratio × K + I of a positive semi-definite K.
///
/// Each variant gets its own ratio in a [refit](crate::association::RefitTest), yet V is only
/// asked for at the few ratios of a [`Lattice`](crate::Lattice), each for many variants at once.
/// ```
/// use lmm_reml::{Covariance, Design, Diagonal, Error, Factor, Lattice, RATIOS};
///
/// /// A star-shaped tree, with a length for each tip.
/// struct Star(Vec<f64>);
///
/// impl Covariance for Star {
///     fn rows(&self) -> usize {
///         self.0.len()
///     }
///
///     fn factor(&self, ratio: f64) -> Result<Box<dyn Factor>, Error> {
///         Ok(Box::new(Diagonal(self.0.iter().map(|length| ratio * length + 1.0).collect())))
///     }
/// }
///
/// let lattice = Lattice::new(Star(vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0]), RATIOS)?;
/// let fit = lattice.fit(&Design::intercept(6)?, &[-1.0, 0.0, 1.0, -9.0, 0.0, 9.0])?;
/// assert!(fit.ratio > 10.0);
/// # Ok::<(), Error>(())
/// ```
pub trait Covariance: Send + Sync {
    /// The number of samples.
    fn rows(&self) -> usize;

    /// V at a ratio of 0 or more, in the basis that [`rotate`](Self::rotate) leads to.
    fn factor(&self, ratio: f64) -> Result<Box<dyn Factor>, Error>;

    /// Takes a block to an orthonormal basis in which V is simple. By default it stays as it is.
    fn rotate(&self, _block: &mut [f64], _columns: usize) {}

    /// The same for variants, which need only single precision.
    fn rotate_variants(&self, block: &mut [f64], columns: usize) {
        self.rotate(block, columns);
    }
}

/// The matrices V = variance × K + D for any positive diagonal D, which a
/// [logistic model](crate::association::LogisticTest) needs.
pub trait Weighted {
    /// V, in the samples' own basis. `residuals` is the diagonal of D.
    fn factor_with(&self, variance: f64, residuals: &[f64]) -> Result<Box<dyn Factor>, Error>;
}

/// The covariance of independent samples, by their variances.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagonal(pub Vec<f64>);

impl Factor for Diagonal {
    fn log_det(&self) -> f64 {
        self.0.iter().map(|variance| variance.ln()).sum()
    }

    fn solve(&self, block: &mut [f64], columns: usize) {
        for (row, variance) in block.chunks_exact_mut(columns).zip(&self.0) {
            let precision = variance.recip();
            row.iter_mut().for_each(|value| *value *= precision);
        }
    }

    fn most_carriers(&self) -> usize {
        self.0.len()
    }

    fn sparse_square(&self) -> Option<SparseSquare<'_>> {
        let precisions: Vec<_> = self.0.iter().map(|variance| variance.recip()).collect();
        Some(Box::new(move |carriers| {
            let terms = carriers.iter().map(|&(row, value)| value * value * precisions[row]);
            terms.fold(0.0, f64::algebraic_add)
        }))
    }
}
