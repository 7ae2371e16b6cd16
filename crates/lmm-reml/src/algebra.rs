//! Small numerical tools. A *block* is a slice with a row of `columns` values for each record.

use base::memory::{self, OutOfMemory};
pub use base::simd::dot;
use faer::{Mat, MatMut, MatRef, Par};
pub use grm_core::linalg::{add_product, product};
use rayon::prelude::*;

/// From this many rows on, variants go through the N² step of a test in single precision, which
/// is twice as quick and moves an effect by about a millionth of its standard error.
pub const SINGLE_PRECISION_ROWS: usize = 512;

/// The caller's pool, for a matrix of `rows` rows if that is worth sharing out.
pub fn threads(rows: usize) -> Par {
    if rows < 256 || rayon::current_num_threads() == 1 { Par::Seq } else { Par::rayon(0) }
}

pub fn view<T>(block: &[T], columns: usize) -> MatRef<'_, T> {
    MatRef::from_row_major_slice(block, block.len() / columns, columns)
}

pub fn view_mut<T>(block: &mut [T], columns: usize) -> MatMut<'_, T> {
    let rows = block.len() / columns;
    MatMut::from_row_major_slice_mut(block, rows, columns)
}

pub fn to_block(matrix: MatRef<f64>) -> Vec<f64> {
    matrix.row_iter().flat_map(|row| row.iter().copied()).collect()
}

/// The block that has these columns.
pub fn interleave(columns: &[Vec<f64>]) -> Vec<f64> {
    let rows = columns.first().map_or(0, Vec::len);
    (0..rows).flat_map(|row| columns.iter().map(move |column| column[row])).collect()
}

pub fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn column(block: &[f64], columns: usize, at: usize) -> Vec<f64> {
    block[at..].iter().step_by(columns).copied().collect()
}

pub fn single(block: &[f64]) -> Vec<f32> {
    block.iter().map(|&value| value as f32).collect()
}

#[inline(always)]
pub fn add_scaled(sum: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum = sum.algebraic_add(factor.algebraic_mul(*value));
    }
}

/// The inner product of each column of one block with the same column of another.
pub fn column_dots<T: Copy + Into<f64>>(a: &[T], b: &[T], columns: usize) -> Vec<f64> {
    let mut sums = vec![0.0; columns];
    for (a, b) in a.chunks_exact(columns).zip(b.chunks_exact(columns)) {
        for ((sum, &a), &b) in sums.iter_mut().zip(a).zip(b) {
            *sum += a.into() * b.into();
        }
    }
    sums
}

/// A small matrix times a vector.
pub fn apply(matrix: MatRef<f64>, vector: &[f64]) -> Vec<f64> {
    matrix.row_iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}

/// `outer` `inner` `outer`ᵀ.
pub fn sandwich(outer: MatRef<f64>, inner: MatRef<f64>) -> Mat<f64> {
    product(product(outer, inner).as_ref(), outer.transpose())
}

/// The mean of independent draws, and its standard error; 0 if there is one draw.
pub fn mean_and_error(draws: &[f64]) -> (f64, f64) {
    let count = draws.len() as f64;
    let mean = draws.iter().sum::<f64>() / count;
    let squares: f64 = draws.iter().map(|draw| (draw - mean).powi(2)).sum();
    (mean, (squares / (count * (count - 1.0).max(1.0))).sqrt())
}

/// Where a function that is negative at `below` and positive at `above` is zero, by Newton's
/// method kept between them. The function gives its value and slope.
pub fn root(
    (mut below, mut above): (f64, f64),
    start: f64,
    function: impl Fn(f64) -> (f64, f64),
) -> f64 {
    let mut x = start;
    for _ in 0..200 {
        let (value, slope) = function(x);
        *(if value < 0.0 { &mut below } else { &mut above }) = x;
        let newton = x - value / slope;
        let next =
            if (newton - below) * (newton - above) <= 0.0 { newton } else { below.midpoint(above) };
        if (next - x).abs() <= 1e-10 * (1.0 + x.abs()) {
            return next;
        }
        x = next;
    }
    x
}

/// A large square matrix, column by column, of which mostly the lower triangle is used.
pub struct Square {
    pub n: usize,
    values: Vec<f64>,
}

impl Square {
    pub fn bytes(n: usize) -> f64 {
        8.0 * (n as f64).powi(2)
    }

    pub fn zeros(n: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { n, values: memory::zeroed(n * n)? })
    }

    /// The matrix whose entry `(i, j ≤ i)` is `entry(i, j)`.
    pub fn lower(
        n: usize,
        entry: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Result<Self, OutOfMemory> {
        // The entries mostly come from rows, so several columns are filled at a time.
        const WIDTH: usize = 16;
        let mut square = Self::zeros(n)?;
        let fill = |(stripe, values): (usize, &mut [f64])| {
            let first = stripe * WIDTH;
            for i in first..n {
                (first..(i + 1).min(first + WIDTH))
                    .for_each(|j| values[(j - first) * n + i] = entry(i, j));
            }
        };
        match threads(n) {
            Par::Seq => square.values.chunks_mut(WIDTH * n.max(1)).enumerate().for_each(fill),
            _ => square.values.par_chunks_mut(WIDTH * n).enumerate().for_each(fill),
        }
        Ok(square)
    }

    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_column_major_slice(&self.values, self.n, self.n)
    }

    pub fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_column_major_slice_mut(&mut self.values, self.n, self.n)
    }

    pub fn column(&self, j: usize) -> &[f64] {
        &self.values[j * self.n..][..self.n]
    }

    pub fn columns_mut(&mut self, columns: std::ops::Range<usize>) -> &mut [f64] {
        &mut self.values[columns.start * self.n..columns.end * self.n]
    }
}
