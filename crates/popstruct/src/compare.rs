//! How alike two matrices are.

use base::memory;
use base::words::{count, examples};
use grm_core::{Matrix, Triangle};
use rayon::prelude::*;

use crate::Error;

/// The agreement of two matrices over the pairs of different samples that both have.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Comparison {
    /// The samples that both have.
    pub samples: usize,
    /// Pearson's correlation.
    pub pearson: f64,
    /// Spearman's correlation. Entries that agree in single precision tie, and share their mean rank.
    pub spearman: f64,
    /// The slope of the regression of the second matrix's entries on the first's.
    pub slope: f64,
    /// Its intercept.
    pub intercept: f64,
}

/// Compares the entries off the diagonal, matching samples by ID. It needs 8N² more bytes.
/// ```
/// use grm_core::{Kind, Matrix, Triangle};
///
/// let times = |factor: f64| {
///     let values = Triangle::from_fn(3, |i, j| factor * (i + j) as f64).unwrap();
///     Matrix::new(samples::Samples::unnamed(3), values, Kind::Unknown)
/// };
/// let found = popstruct::compare(&times(1.0), &times(3.0))?;
/// assert!((found.spearman - 1.0).abs() < 1e-12 && (found.slope - 3.0).abs() < 1e-12);
/// # Ok::<(), popstruct::Error>(())
/// ```
pub fn compare(first: &Matrix, second: &Matrix) -> Result<Comparison, Error> {
    let partners = second.samples().locate(first.samples())?;
    let (ours, theirs): (Vec<usize>, Vec<usize>) =
        partners.iter().enumerate().filter_map(|(row, partner)| Some((row, (*partner)?))).unzip();
    let n = ours.len();
    if n < 3 {
        let [a, b] = [first, second].map(|matrix| examples(matrix.samples().iter()));
        return Err(Error::Data(format!(
            "the matrices share {}, and a comparison needs three: one has {a}, the other {b}",
            count(n, "sample")
        )));
    }
    let pairs = Triangle::entries(n - 1);
    memory::require(16.0 * pairs as f64)?;
    if u32::try_from(pairs).is_err() {
        return Err(Error::Data("at most 92,000 samples can be compared; choose some".into()));
    }
    let (x, y) = (Entries(first.values(), &ours), Entries(second.values(), &theirs));
    let line = Line::fit(n, |i, j| [x.get(i, j), y.get(i, j)]);
    if !line.correlation.is_finite() {
        let message = "a matrix has the same value for all pairs, so it correlates with nothing";
        return Err(Error::Data(message.into()));
    }
    let ranks = [x.ranks(), y.ranks()];
    let of_ranks = |i, j| [0, 1].map(|side| f64::from(ranks[side][Triangle::entries(i - 1) + j]));
    let Line { correlation: pearson, slope, intercept } = line;
    Ok(Comparison {
        samples: n,
        pearson,
        spearman: Line::fit(n, of_ranks).correlation,
        slope,
        intercept,
    })
}

/// A matrix, and its row for each shared sample.
struct Entries<'a>(&'a Triangle, &'a [usize]);

impl Entries<'_> {
    fn get(&self, i: usize, j: usize) -> f64 {
        self.0.get(self.1[i], self.1[j])
    }

    fn ranks(&self) -> Vec<f32> {
        // Flipping these bits puts floats in the order of integers. Adding 0 makes -0 equal to 0.
        let ordered = |value: f64| {
            let bits = (value as f32 + 0.0).to_bits();
            bits ^ if bits >> 31 == 1 { u32::MAX } else { 1 << 31 }
        };
        let pairs = (1..self.1.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let mut keys = Vec::with_capacity(Triangle::entries(self.1.len() - 1));
        keys.extend(
            pairs.zip(0..).map(|((i, j), at)| u64::from(ordered(self.get(i, j))) << 32 | at),
        );
        keys.par_sort_unstable();
        let (mut ranks, mut below) = (vec![0.0; keys.len()], 0);
        for tie in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let rank = (below as f64 + tie.len() as f64 / 2.0) as f32;
            tie.iter().for_each(|&key| ranks[key as u32 as usize] = rank);
            below += tie.len();
        }
        ranks
    }
}

struct Line {
    correlation: f64,
    slope: f64,
    intercept: f64,
}

impl Line {
    /// The least squares through the point of each pair `j < i < n`.
    fn fit(n: usize, point: impl Fn(usize, usize) -> [f64; 2] + Sync) -> Self {
        // Sums are taken about the first point, so that a constant matrix has no variance at all.
        let ([x0, y0], pairs) = (point(1, 0), Triangle::entries(n - 1) as f64);
        let add = |a: [f64; 5], b: [f64; 5]| std::array::from_fn(|k| a[k] + b[k]);
        let terms = |[x, y]: [f64; 2]| {
            let (x, y) = (x - x0, y - y0);
            [x, y, x * x, x * y, y * y]
        };
        let row = |i| (0..i).map(|j| terms(point(i, j))).fold([0.0; 5], add);
        let rows: Vec<_> = (1..n).into_par_iter().map(row).collect();
        let [x, y, xx, xy, yy] = rows.into_iter().fold([0.0; 5], add).map(|sum| sum / pairs);
        let (xx, xy, yy) = (xx - x * x, xy - x * y, yy - y * y);
        let correlation = (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0);
        Self { correlation, slope: xy / xx, intercept: y0 + y - xy / xx * (x0 + x) }
    }
}
