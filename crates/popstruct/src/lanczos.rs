//! The largest eigenpairs of a symmetric operator: block Lanczos with full reorthogonalisation and
//! thick restarts (Wu and Simon 2000).

use base::simd::dot;
use base::{Progress, memory};
use grm_core::linalg::faer::{Mat, MatRef, Par};
use grm_core::linalg::{add_product, eigen, product};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::covariance::Covariance;

/// The kernels multiply this many vectors in the time of one.
const WIDTH: usize = 8;
const MOST_PRODUCTS: usize = 5000;

/// An eigenvalue below this share of the largest counts as 0, as single precision cannot tell it
/// from that.
pub const NEGLIGIBLE: f64 = 1e-6;

/// Falling eigenvalues, and their unit vectors as columns.
pub struct Eigenpairs {
    pub values: Vec<f64>,
    pub vectors: Mat<f64>,
}

/// The `count` largest, each with ‖Kv - λv‖ at most `tolerance` λ.
pub fn largest(
    covariance: &Covariance,
    count: usize,
    tolerance: f64,
    progress: Progress,
) -> Result<Eigenpairs, Error> {
    // More steps cost nothing with few samples, and make all six printed digits right.
    let tolerance = if covariance.n() <= 1000 { tolerance.min(1e-8) } else { tolerance };
    let found = with_width(covariance, count, WIDTH, tolerance, progress)?;
    // A block finds at most its width in copies of one eigenvalue, so more may have been missed.
    let is_repeated = |run: &[f64]| run[0] - run[WIDTH - 1] <= 1e-3 * run[0];
    match count > WIDTH && found.values.windows(WIDTH).any(is_repeated) {
        true => with_width(covariance, count, count.next_multiple_of(WIDTH), tolerance, progress),
        false => Ok(found),
    }
}

fn with_width(
    covariance: &Covariance,
    count: usize,
    width: usize,
    tolerance: f64,
    progress: Progress,
) -> Result<Eigenpairs, Error> {
    let (n, kept) = (covariance.n(), count + 4 * width.max(count / 8));
    let capacity = kept + 10 * width.max(count / 10);
    if n <= 2 * capacity {
        memory::require(40.0 * n as f64 * n as f64)?;
        let whole = covariance.multiply(Mat::identity(n, n).as_ref());
        return falling(whole.as_ref(), count.min(n));
    }
    memory::require(8.0 * n as f64 * (capacity + kept + 6 * width) as f64)?;
    let mut basis = Basis::new(n, capacity);
    let (mut next, mut worst, mut unchecked) = (Mat::zeros(n, width), f64::INFINITY, 0);
    let mut scale: f64 = 0.0;
    for _ in 0..MOST_PRODUCTS {
        progress.report("PCA", worst.ln() / tolerance.ln())?;
        basis.extend(next, scale);
        let (size, newest) = (basis.size, basis.size - width);
        next = covariance.multiply(basis.vectors.subcols(newest, width));
        let couplings = basis.project_out(&mut next);
        basis.projected.submatrix_mut(newest, 0, width, size).copy_from(couplings.transpose());
        scale = scale.max(couplings.norm_max());
        // With many components, solving the small problem at each step would take most of the time.
        unchecked += width;
        let is_full = size + width > capacity;
        if size < count || (unchecked < size / 16 && !is_full) {
            continue;
        }
        unchecked = 0;
        let ritz = falling(basis.projected.submatrix(0, 0, size, size), kept.min(size))?;
        let residuals = product(next.as_ref(), ritz.vectors.submatrix(newest, 0, width, count));
        let relative = |k: usize| {
            let norm = residuals.col(k).norm_l2();
            if norm == 0.0 { 0.0 } else { norm / ritz.values[k].abs().max(NEGLIGIBLE * scale) }
        };
        worst = (0..count).map(relative).fold(0.0, f64::max);
        if worst <= tolerance {
            let vectors = product(basis.spanned(), ritz.vectors.subcols(0, count));
            return Ok(Eigenpairs { values: ritz.values[..count].to_vec(), vectors });
        }
        if is_full {
            basis.restart(&ritz);
        }
    }
    Err(Error::NotConverged { products: MOST_PRODUCTS, residual: worst })
}

fn falling(lower: MatRef<f64>, count: usize) -> Result<Eigenpairs, Error> {
    let (values, vectors) = eigen(lower, Par::Seq)?;
    let vectors = vectors.reverse_cols().subcols(0, count).to_owned();
    Ok(Eigenpairs { values: values.into_iter().rev().take(count).collect(), vectors })
}

/// Takes from `block` its parts along orthonormal `vectors`, and returns their sizes.
pub fn project_out(vectors: MatRef<f64>, block: &mut Mat<f64>) -> Mat<f64> {
    let parts = product(vectors.transpose(), block.as_ref());
    add_product(block.as_mut(), -1.0, vectors, parts.as_ref());
    parts
}

/// Orthonormal vectors V, and the lower triangle of VᵀKV.
struct Basis {
    vectors: Mat<f64>,
    projected: Mat<f64>,
    size: usize,
    rng: ChaCha8Rng,
}

impl Basis {
    fn new(n: usize, capacity: usize) -> Self {
        let (vectors, projected) = (Mat::zeros(n, capacity), Mat::zeros(capacity, capacity));
        Self { vectors, projected, size: 0, rng: ChaCha8Rng::seed_from_u64(0) }
    }

    fn spanned(&self) -> MatRef<'_, f64> {
        self.vectors.subcols(0, self.size)
    }

    fn project_out(&self, block: &mut Mat<f64>) -> Mat<f64> {
        project_out(self.spanned(), block)
    }

    /// Adds a block that has been projected once. A second projection, after the columns have been
    /// brought to unit length, removes what rounding left of the basis in them.
    fn extend(&mut self, mut block: Mat<f64>, scale: f64) {
        self.orthonormalise(&mut block, 1e-11 * scale);
        self.project_out(&mut block);
        self.orthonormalise(&mut block, 0.0);
        self.vectors.subcols_mut(self.size, block.ncols()).copy_from(&block);
        self.size += block.ncols();
    }

    /// A column with nothing new in it, as where the rank is low, gives way to a random one.
    fn orthonormalise(&mut self, block: &mut Mat<f64>, negligible: f64) {
        for index in 0..block.ncols() {
            let mut column = block.col_as_slice(index).to_vec();
            for earlier in (0..index).map(|earlier| block.col_as_slice(earlier)) {
                let part = dot(earlier, &column);
                column.iter_mut().zip(earlier).for_each(|(value, other)| *value -= part * other);
            }
            if dot(&column, &column).sqrt() <= negligible {
                column.fill_with(|| self.rng.random_range(-1.0..1.0));
            }
            let inverse = dot(&column, &column).sqrt().recip();
            let places = block.col_as_slice_mut(index).iter_mut();
            places.zip(column).for_each(|(place, value)| *place = value * inverse);
        }
    }

    /// Keeps only the best vectors so far.
    fn restart(&mut self, ritz: &Eigenpairs) {
        let best = product(self.spanned(), ritz.vectors.as_ref());
        self.size = best.ncols();
        self.vectors.subcols_mut(0, self.size).copy_from(&best);
        self.projected.fill(0.0);
        (0..self.size).for_each(|k| self.projected[(k, k)] = ritz.values[k]);
    }
}
