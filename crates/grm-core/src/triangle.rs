//! A symmetric matrix, stored as its lower triangle.

use std::ops::{Deref, DerefMut};

use base::memory::{self, OutOfMemory};
use rayon::prelude::*;

use crate::Trapezoid;

/// A symmetric matrix in half the memory: the lower triangle with the diagonal, row by row, so
/// that `(i, j ≤ i)` is entry `i(i+1)/2 + j`. This is the order of GCTA's files. It is the
/// [`Trapezoid`] of all rows, and has that type's methods.
#[derive(Debug, Clone, PartialEq)]
pub struct Triangle(pub(crate) Trapezoid);

impl Deref for Triangle {
    type Target = Trapezoid;

    #[inline]
    fn deref(&self) -> &Trapezoid {
        &self.0
    }
}

impl DerefMut for Triangle {
    fn deref_mut(&mut self) -> &mut Trapezoid {
        &mut self.0
    }
}

impl Triangle {
    /// The number of entries in the first `rows` rows.
    pub const fn entries(rows: usize) -> usize {
        rows * (rows + 1) / 2
    }

    /// The bytes that a matrix of `n` rows takes.
    pub fn bytes(n: usize) -> f64 {
        4.0 * n as f64 * (n as f64 + 1.0)
    }

    /// The `n` × `n` matrix of zeros.
    pub fn zeros(n: usize) -> Result<Self, OutOfMemory> {
        Trapezoid::zeros(0..n).map(Self)
    }

    /// The matrix whose entry `(i, j ≤ i)` is `entry(i, j)`.
    pub fn from_fn(
        n: usize,
        entry: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Result<Self, OutOfMemory> {
        let mut matrix = Self::zeros(n)?;
        matrix.update(|i, j, _| entry(i, j));
        Ok(matrix)
    }

    /// The number of rows.
    pub fn n(&self) -> usize {
        self.rows().end
    }

    /// The entry `(i, j)`, on either side of the diagonal.
    pub fn get(&self, i: usize, j: usize) -> f64 {
        self.row(i.max(j))[i.min(j)]
    }

    /// The entries `(i, 0..=i)`.
    #[inline]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.values()[Self::entries(i)..][..=i]
    }

    /// All the stored entries.
    #[inline]
    pub fn values(&self) -> &[f64] {
        self.0.values()
    }

    /// Fills `out` with whole rows of the square matrix, `n` entries each, from row `first` on.
    pub fn square_rows(&self, first: usize, out: &mut [f64]) {
        let n = self.n();
        // Sixteen rows at a time read two cache lines of each later row.
        for (out, first) in out.chunks_mut(16 * n).zip((first..).step_by(16)) {
            let height = out.len() / n;
            for (row, i) in out.chunks_exact_mut(n).zip(first..) {
                row[..=i].copy_from_slice(self.row(i));
            }
            for j in first + 1..n {
                let column = &self.row(j)[first..j.min(first + height)];
                for (row, &value) in out.chunks_exact_mut(n).zip(column) {
                    row[j] = value;
                }
            }
        }
    }

    /// The square matrix, row by row.
    pub fn to_square(&self) -> Result<Vec<f64>, OutOfMemory> {
        let mut square = memory::zeroed(self.n() * self.n())?;
        let bands = square.par_chunks_mut((64 * self.n()).max(1)).enumerate();
        bands.for_each(|(band, out)| self.square_rows(64 * band, out));
        Ok(square)
    }
}
