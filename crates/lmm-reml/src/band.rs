//! A dense matrix in band form, in which each variance ratio costs O(N).
//!
//! Reduction to a band is the first stage of a two-stage eigensolver (Bischof, Lang and Sun 2000).
//! It is all matrix products, and so several times quicker than reduction to tridiagonal form.

mod factor;
mod reduce;

use std::sync::OnceLock;

use base::Progress;
use grm_core::Triangle;

use crate::algebra::{SINGLE_PRECISION_ROWS, Square, single};
use crate::{Covariance, Error, Factor};
use factor::BandFactor;
use reduce::Reflector;

/// The diagonals below the main one.
const WIDTH: usize = 32;

/// The entries `(i, i - WIDTH..=i)`, with zeros before the first column.
type Row = [f64; WIDTH + 1];

/// A symmetric matrix K as QBQ′, with Q orthogonal and B a band. It takes 4N³/3 operations.
///
/// As a [`Covariance`] it stands for K + [`shift`](Self::shift) × I. Up to a factor, that has the
/// same positive definite matrices V as K has, so a slightly indefinite K needs no repair.
/// ```
/// use lmm_reml::{Band, Covariance};
///
/// let siblings = grm_core::Triangle::from_fn(2, |i, j| if i == j { 1.0 } else { 0.5 })?;
/// let band = Band::new(&siblings, base::Progress::NONE)?;
/// assert!((band.factor(2.0)?.log_det() - 8_f64.ln()).abs() < 1e-12);
/// # Ok::<(), lmm_reml::Error>(())
/// ```
pub struct Band {
    rows: Vec<Row>,
    shift: f64,
    reflectors: Vec<Reflector<f64>>,
    single: OnceLock<Vec<Reflector<f32>>>,
}

impl Band {
    /// Reduces a matrix.
    pub fn new(matrix: &Triangle, progress: Progress) -> Result<Self, Error> {
        base::memory::require(1.5 * Square::bytes(matrix.n()))?;
        Self::of(Square::lower(matrix.n(), |i, j| matrix.row(i)[j])?, progress)
    }

    pub(crate) fn of(lower: Square, progress: Progress) -> Result<Self, Error> {
        let (rows, reflectors) = reduce::reduce(lower, progress)?;
        Ok(Self { shift: least_shift(&rows)?, rows, reflectors, single: OnceLock::new() })
    }

    /// The size of K's most negative eigenvalue, to 1%; 0 if it has none beyond rounding.
    pub fn shift(&self) -> f64 {
        self.shift
    }

    /// B times a vector.
    pub(crate) fn multiply(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for (i, row) in self.rows.iter().enumerate() {
            product[i] += row[WIDTH] * vector[i];
            for (j, entry) in (0..i).rev().zip(row[..WIDTH].iter().rev()) {
                product[i] += entry * vector[j];
                product[j] += entry * vector[i];
            }
        }
        product
    }
}

fn least_shift(rows: &[Row]) -> Result<f64, Error> {
    let scale = rows.iter().map(|row| row[WIDTH].abs()).sum::<f64>() / rows.len() as f64;
    let suffices = |shift| BandFactor::new(rows, 1.0, shift).is_some();
    let (mut low, mut high) = (1e-9 * scale, 10.0 * scale);
    if rows.iter().flatten().all(|&entry| entry == 0.0) || suffices(low) {
        return Ok(0.0);
    }
    if !suffices(high) {
        return Err(Error::NotPositive);
    }
    while high > 1.01 * low {
        let middle = low * (high / low).sqrt();
        *(if suffices(middle) { &mut high } else { &mut low }) = middle;
    }
    Ok(high)
}

impl Covariance for Band {
    fn rows(&self) -> usize {
        self.rows.len()
    }

    fn factor(&self, ratio: f64) -> Result<Box<dyn Factor>, Error> {
        let factor = BandFactor::new(&self.rows, ratio, 1.0 + ratio * self.shift);
        Ok(Box::new(factor.ok_or(Error::NotPositive)?))
    }

    fn rotate(&self, block: &mut [f64], columns: usize) {
        self.reflectors.iter().for_each(|reflector| reflector.apply(block, columns));
    }

    fn rotate_variants(&self, block: &mut [f64], columns: usize) {
        if self.rows.len() < SINGLE_PRECISION_ROWS {
            return self.rotate(block, columns);
        }
        let reflectors =
            self.single.get_or_init(|| self.reflectors.iter().map(Reflector::single).collect());
        let mut rounded = single(block);
        reflectors.iter().for_each(|reflector| reflector.apply(&mut rounded, columns));
        block.iter_mut().zip(rounded).for_each(|(place, value)| *place = value.into());
    }
}
