//! The centred covariance that a matrix of relatedness or of distances stands for.

use base::simd::dot;
use grm_core::linalg::faer::{Mat, MatRef};
use grm_core::{Kind, Matrix, Relatedness};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A matrix is centred if its mean row sum is above this share of its mean diagonal. Missing calls
/// leave GCTA's GRM with slightly negative sums, and PLINK decomposes it as it is.
const UNCENTRED: f64 = 0.01;

/// The random vectors that estimate a trace.
const PROBES: usize = 24;

/// What was done to the matrix before it was decomposed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// Nothing, as its rows sum to about 0.
    None,
    /// The means of its rows and columns were taken out.
    Centred,
    /// It holds squared distances, as a mean TMRCA does, so it was centred and multiplied by -½.
    SquaredDistances,
    /// Its diagonal is 0 and the rest is not negative. These distances were squared first.
    Distances,
}

pub struct Covariance<'a> {
    relatedness: &'a dyn Relatedness,
    pub treatment: Treatment,
}

/// Vectors of ±1, and their products with a covariance.
pub struct Probes {
    pub vectors: Mat<f64>,
    pub products: Mat<f64>,
}

/// Whether a matrix holds distances and not similarities.
pub fn holds_distances(matrix: &Matrix) -> bool {
    let values = matrix.values();
    matrix.kind == Kind::Unknown
        && (0..values.n()).all(|i| values.get(i, i) == 0.0)
        && values.values().iter().all(|&value| value >= 0.0)
}

/// Columns of ±1, the same on every run.
pub fn signs(n: usize, columns: usize, stream: u64) -> Mat<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(stream);
    Mat::from_fn(n, columns, |_, _| if rng.random() { 1.0 } else { -1.0 })
}

pub fn centre(columns: &mut Mat<f64>) {
    for column in 0..columns.ncols() {
        let column = columns.col_as_slice_mut(column);
        let mean = column.iter().sum::<f64>() / column.len() as f64;
        column.iter_mut().for_each(|value| *value -= mean);
    }
}

pub fn by_rows(columns: MatRef<f64>) -> Vec<f64> {
    (0..columns.nrows()).flat_map(|row| columns.row(row).iter().copied()).collect()
}

impl<'a> Covariance<'a> {
    pub fn new(relatedness: &'a dyn Relatedness, treatment: Treatment) -> Self {
        Self { relatedness, treatment }
    }

    /// Centres a similarity if it needs that.
    pub fn of_similarity(relatedness: &'a dyn Relatedness) -> Self {
        let plain = Self::new(relatedness, Treatment::None);
        let mut vectors = signs(plain.n(), 8, 0);
        vectors.col_as_slice_mut(0).fill(1.0);
        let products = plain.multiply(vectors.as_ref());
        let form = |column| dot(vectors.col_as_slice(column), products.col_as_slice(column));
        let trace = plain.trace().unwrap_or_else(|| (1..8).map(form).sum::<f64>() / 7.0);
        // KING's rows sum to anything, and are never centred.
        match form(0) > UNCENTRED * trace || relatedness.kind() == Kind::King {
            true => Self::new(relatedness, Treatment::Centred),
            false => plain,
        }
    }

    pub fn n(&self) -> usize {
        self.relatedness.samples().len()
    }

    /// What the matrix is multiplied by.
    pub fn factor(&self) -> f64 {
        if matches!(self.treatment, Treatment::None | Treatment::Centred) { 1.0 } else { -0.5 }
    }

    pub fn multiply(&self, vectors: MatRef<f64>) -> Mat<f64> {
        let (mut vectors, columns, factor) = (vectors.to_owned(), vectors.ncols(), self.factor());
        let centre = if self.treatment == Treatment::None { |_: &mut _| () } else { centre };
        centre(&mut vectors);
        let product = self.relatedness.multiply(&by_rows(vectors.as_ref()), columns);
        let mut product = Mat::from_fn(self.n(), columns, |i, j| factor * product[i * columns + j]);
        centre(&mut product);
        product
    }

    /// The trace, if the matrix is in memory.
    pub fn trace(&self) -> Option<f64> {
        let values = self.relatedness.stored()?.values();
        let diagonal: f64 = (0..self.n()).map(|i| values.get(i, i)).sum();
        let mean_row = match self.treatment {
            Treatment::None => 0.0,
            _ => (2.0 * values.values().iter().sum::<f64>() - diagonal) / self.n() as f64,
        };
        Some(self.factor() * (diagonal - mean_row))
    }

    /// The size of the eigenvalues that rounding leaves when a constant matrix is centred.
    pub fn noise(&self) -> f64 {
        let corner = self.relatedness.stored().map_or(0.0, |matrix| matrix.values().get(0, 0));
        1e-13 * self.n() as f64 * corner.abs()
    }

    pub fn probes(&self) -> Probes {
        let vectors = signs(self.n(), PROBES, 1);
        Probes { products: self.multiply(vectors.as_ref()), vectors }
    }
}
