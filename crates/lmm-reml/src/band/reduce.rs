//! Householder reduction of a symmetric matrix to a band.

use base::simd::vectorised;
use base::{Cancelled, Progress};
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::traits::ComplexField;
use faer::traits::math_utils::{from_f64, one};
use faer::{Accum, Mat, MatMut, MatRef, Par};

use super::{Row, WIDTH};
use crate::algebra::{Square, add_product, add_scaled, dot, product, threads, view_mut};

/// The reflections that are applied to variants together.
const GROUP: usize = 4 * WIDTH;

/// Successive reflections I - vv′ of the last rows of a block, as I - V T V′.
pub struct Reflector<T> {
    vectors: Mat<T>,
    triangle: Mat<T>,
}

impl Reflector<f64> {
    fn new(vectors: MatRef<f64>) -> Self {
        let mut inverse = product(vectors.transpose(), vectors);
        (0..inverse.nrows()).for_each(|i| inverse[(i, i)] = 1.0);
        let mut triangle = Mat::zeros(inverse.nrows(), inverse.nrows());
        invert_lower_triangular(triangle.as_mut(), inverse.as_ref(), Par::Seq);
        Self { vectors: vectors.to_owned(), triangle }
    }

    pub fn single(&self) -> Reflector<f32> {
        let round = |m: &Mat<f64>| Mat::from_fn(m.nrows(), m.ncols(), |i, j| m[(i, j)] as f32);
        Reflector { vectors: round(&self.vectors), triangle: round(&self.triangle) }
    }
}

impl<T: ComplexField<Canonical = T>> Reflector<T> {
    pub fn apply(&self, block: &mut [T], columns: usize) {
        let (vectors, triangle) = (self.vectors.as_ref(), self.triangle.as_ref());
        let start = block.len() - vectors.nrows() * columns;
        // Transposed, the block's rows are the contiguous columns that the kernels want.
        let mut block = view_mut(&mut block[start..], columns).transpose_mut();
        let mut inner = Mat::zeros(columns, vectors.ncols());
        let mut mixed = inner.clone();
        matmul(inner.as_mut(), Accum::Replace, block.as_ref(), vectors, one(), Par::Seq);
        matmul(
            mixed.as_mut(),
            Accum::Replace,
            inner.as_ref(),
            triangle.transpose(),
            one(),
            Par::Seq,
        );
        matmul(
            block.as_mut(),
            Accum::Add,
            mixed.as_ref(),
            vectors.transpose(),
            from_f64(-1.0),
            Par::Seq,
        );
    }
}

/// The band, and the reflections that lead to it.
pub fn reduce(
    mut matrix: Square,
    progress: Progress,
) -> Result<(Vec<Row>, Vec<Reflector<f64>>), Cancelled> {
    let n = matrix.n;
    let mut rows = vec![[0.0; WIDTH + 1]; n];
    for first in (0..n).step_by(WIDTH) {
        progress.report("decomposing", 1.0 - (1.0 - first as f64 / n as f64).powi(3))?;
        let end = n.min(first + WIDTH);
        let panel = matrix.columns_mut(first..end);
        vectorised(
            #[inline(always)]
            || eliminate(panel, first, &mut rows),
        );
        if end < n {
            let (done, rest) = matrix.view_mut().subrows_mut(end, n - end).split_at_col_mut(end);
            reflect_both_sides(rest, &Reflector::new(done.as_ref().subcols(first, WIDTH)));
        }
    }
    let reflected = n.saturating_sub(WIDTH);
    let group = |first| {
        let rows = reflected - first;
        Reflector::new(matrix.view().submatrix(n - rows, first, rows, GROUP.min(rows)))
    };
    Ok((rows, (0..reflected).step_by(GROUP).map(group).collect()))
}

/// Clears a panel of columns below the band. What is left of each goes to `rows`, and its
/// reflection's vector takes its place.
#[inline(always)]
fn eliminate(panel: &mut [f64], first: usize, rows: &mut [Row]) {
    let n = rows.len();
    for (j, start) in (first..).zip((0..panel.len()).step_by(n)) {
        let (column, later) = panel[start..].split_at_mut(n);
        let edge = n.min(j + WIDTH);
        let (inside, vector) = column.split_at_mut(edge);
        (j..edge).for_each(|i| rows[i][WIDTH + j - i] = inside[i]);
        inside.fill(0.0);
        let norm = dot(vector, vector).sqrt();
        // What is this small is rounding error, whose square has lost its precision.
        if norm < 1e-140 {
            vector.fill(0.0);
            continue;
        }
        rows[edge][0] = -norm.copysign(vector[0]);
        vector[0] -= rows[edge][0];
        let scale = (norm * vector[0].abs()).sqrt().recip();
        vector.iter_mut().for_each(|entry| *entry *= scale);
        for other in later.chunks_exact_mut(n) {
            let along = dot(vector, &other[edge..]);
            add_scaled(&mut other[edge..], -along, vector);
        }
    }
}

/// Replaces the lower triangle of A by that of HAH′, which is A - VW′ - WV′.
fn reflect_both_sides(mut lower: MatMut<f64>, reflector: &Reflector<f64>) {
    use BlockStructure::{Rectangular, StrictTriangularUpper, TriangularLower};
    let (n, vectors, triangle) =
        (lower.nrows(), reflector.vectors.as_ref(), reflector.triangle.as_ref());
    let mixed = product(vectors, triangle.transpose());
    let mut update = Mat::zeros(n, 3 * WIDTH);
    let mut w = update.as_mut().subcols_mut(WIDTH, WIDTH);
    for (half, shape) in
        [(lower.as_ref(), TriangularLower), (lower.as_ref().transpose(), StrictTriangularUpper)]
    {
        triangular::matmul(
            w.as_mut(),
            Rectangular,
            Accum::Add,
            half,
            shape,
            mixed.as_ref(),
            Rectangular,
            1.0,
            threads(n),
        );
    }
    let inner = product(mixed.transpose(), w.as_ref());
    add_product(w, -0.5, vectors, inner.as_ref());
    // With V on both sides of W, [V W] and [W V] are both in place.
    [0, 2 * WIDTH]
        .into_iter()
        .for_each(|at| update.as_mut().subcols_mut(at, WIDTH).copy_from(vectors));
    let [left, right] = [0, WIDTH].map(|at| update.as_ref().subcols(at, 2 * WIDTH));
    triangular::matmul(
        lower.as_mut(),
        TriangularLower,
        Accum::Add,
        left,
        Rectangular,
        right.transpose(),
        Rectangular,
        -1.0,
        threads(n),
    );
}
