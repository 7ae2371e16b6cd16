//! A symmetric matrix, stored as its lower triangle.

use std::ops::Range;

use base::memory::{self, OutOfMemory};
use rayon::prelude::*;

/// A symmetric matrix in half the memory: the lower triangle with the diagonal, row by row, so
/// that `(i, j ≤ i)` is entry `i(i+1)/2 + j`. This is the order of GCTA's files.
#[derive(Debug, Clone, PartialEq)]
pub struct Triangle {
    n: usize,
    values: Vec<f64>,
}

/// Consecutive rows of a [`Triangle`], for one thread to change.
#[derive(Debug)]
pub struct Band<'a> {
    /// The rows.
    pub rows: Range<usize>,
    values: &'a mut [f64],
}

impl Band<'_> {
    /// The entries `(i, 0..=i)` of a row of the band.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[Triangle::entries(i) - Triangle::entries(self.rows.start)..][..=i]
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
        memory::require(Self::bytes(n))?;
        Ok(Self { n, values: memory::zeroed(Self::entries(n))? })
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
        self.n
    }

    /// The entry `(i, j)`, on either side of the diagonal.
    pub fn get(&self, i: usize, j: usize) -> f64 {
        self.row(i.max(j))[i.min(j)]
    }

    /// The entries `(i, 0..=i)`.
    pub fn row(&self, i: usize) -> &[f64] {
        &self.values[Self::entries(i)..][..=i]
    }

    /// The entries `(i, 0..=i)`, to change.
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[Self::entries(i)..][..=i]
    }

    /// All the stored entries.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// All the stored entries, to change.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// The matrix cut into bands of `height` rows; the last may be lower.
    pub fn bands_mut(&mut self, height: usize) -> Vec<Band<'_>> {
        let (n, mut rest) = (self.n, &mut self.values[..]);
        let band = |start: usize| {
            let end = n.min(start + height);
            let values;
            (values, rest) =
                std::mem::take(&mut rest).split_at_mut(Self::entries(end) - Self::entries(start));
            Band { rows: start..end, values }
        };
        (0..n).step_by(height).map(band).collect()
    }

    /// Replaces each entry `(i, j ≤ i)` by `change(i, j, entry)`, in parallel.
    pub fn update(&mut self, change: impl Fn(usize, usize, f64) -> f64 + Sync) {
        self.bands_mut(32).into_par_iter().for_each(|mut band| {
            for i in band.rows.clone() {
                for (j, value) in band.row_mut(i).iter_mut().enumerate() {
                    *value = change(i, j, *value);
                }
            }
        });
    }

    /// Fills `out` with whole rows of the square matrix, `n` entries each, from row `first` on.
    pub fn square_rows(&self, first: usize, out: &mut [f64]) {
        let n = self.n;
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
        let mut square = memory::zeroed(self.n * self.n)?;
        let bands = square.par_chunks_mut((64 * self.n).max(1)).enumerate();
        bands.for_each(|(band, out)| self.square_rows(64 * band, out));
        Ok(square)
    }
}
