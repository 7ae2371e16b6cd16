//! The entries of a matrix that matter, as a list.

use base::Progress;
use base::memory::{self, OutOfMemory};
use samples::Samples;

use crate::{Interrupted, Kind, Matrix, Relatedness, Trapezoid, Triangle};

/// The columns of a matrix-free relatedness that are formed at a time.
const COLUMNS: usize = 32;

/// One entry of a symmetric matrix.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pair {
    /// The later row.
    pub i: u32,
    /// The earlier row, or the same for an entry of the diagonal.
    pub j: u32,
    /// The entry.
    pub value: f64,
}

/// A sparse list of entries over named samples, for cohorts whose matrix is too big or mostly 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Pairs {
    /// All the samples, including those that are in no pair.
    pub samples: Samples,
    /// What the values are.
    pub kind: Kind,
    /// The entries. Those of a matrix are by `i` and then by `j`.
    pub pairs: Vec<Pair>,
}

impl Matrix {
    /// The entries below the diagonal that are at least `cutoff`.
    /// ```
    /// use grm_core::{Kind, Matrix, Pair, Triangle};
    ///
    /// let values = Triangle::from_fn(3, |i, j| 0.1 * (i + j) as f64)?;
    /// let matrix = Matrix::new(samples::Samples::unnamed(3), values, Kind::Unknown);
    /// assert!(matches!(matrix.pairs(0.25).pairs[..], [Pair { i: 2, j: 1, .. }]));
    /// # Ok::<(), base::memory::OutOfMemory>(())
    /// ```
    pub fn pairs(&self, cutoff: f64) -> Pairs {
        self.listed(|pair| pair.i != pair.j && pair.value >= cutoff)
    }

    /// Those entries and the diagonal, as a sparse GRM has them.
    pub fn sparse(&self, cutoff: f64) -> Pairs {
        self.listed(|pair| pair.is_in_sparse(cutoff))
    }

    fn listed(&self, keep: impl Fn(&Pair) -> bool) -> Pairs {
        let pairs = (0..self.values.n()).flat_map(|i| self.values.pairs(i)).filter(keep).collect();
        Pairs { samples: self.samples.clone(), kind: self.kind, pairs }
    }
}

impl Pair {
    pub(crate) fn is_in_sparse(&self, cutoff: f64) -> bool {
        self.i == self.j || self.value >= cutoff
    }
}

impl Trapezoid {
    pub(crate) fn pairs(&self, i: usize) -> impl Iterator<Item = Pair> {
        self.row(i).iter().zip(0..).map(move |(&value, j)| Pair { i: i as u32, j, value })
    }
}

impl Pairs {
    /// The entries below the diagonal that are at least `cutoff`, with no N×N array.
    pub fn of(
        relatedness: &dyn Relatedness,
        cutoff: f64,
        progress: Progress,
    ) -> Result<Self, Interrupted> {
        if let Some(matrix) = relatedness.stored() {
            return Ok(matrix.pairs(cutoff));
        }
        let (samples, mut pairs) = (relatedness.samples().clone(), Vec::new());
        let n = samples.len();
        for first in (0..n).step_by(COLUMNS) {
            progress.report("listing pairs", first as f64 / n as f64)?;
            memory::require(size_of_val(&pairs[..]) as f64)?;
            let (rows, mut units) = (first..n.min(first + COLUMNS), vec![0.0; n * COLUMNS]);
            rows.clone().for_each(|i| units[i * COLUMNS + i - first] = 1.0);
            let product = relatedness.multiply(&units, COLUMNS);
            for i in rows {
                let column = product[i - first..].iter().step_by(COLUMNS).zip(0..i as u32);
                let entries = column.map(|(&value, j)| Pair { i: i as u32, j, value });
                pairs.extend(entries.filter(|pair| pair.value >= cutoff));
            }
        }
        Ok(Self { samples, kind: relatedness.kind(), pairs })
    }

    /// The same entries among other `samples`, in which each present sample has the row that `rows`
    /// gives. Entries of a sample with no row are dropped, and the rest keep their order.
    ///
    /// # Panics
    /// If `rows` is shorter than the present samples.
    pub fn moved(mut self, samples: Samples, rows: &[Option<usize>]) -> Self {
        self.pairs.retain_mut(|pair| {
            let both = rows[pair.i as usize].zip(rows[pair.j as usize]);
            both.map(|(a, b)| (pair.i, pair.j) = (a.max(b) as u32, a.min(b) as u32)).is_some()
        });
        Self { samples, ..self }
    }

    /// The entries among the distinct `rows`, which become the samples in that order.
    ///
    /// # Panics
    /// If a row is past the samples.
    pub fn select(self, rows: &[usize]) -> Self {
        let (samples, mut places) = (self.samples.select(rows), vec![None; self.samples.len()]);
        rows.iter().enumerate().for_each(|(place, &row)| places[row] = Some(place));
        self.moved(samples, &places)
    }

    /// The matrix with these entries, and 0 elsewhere.
    ///
    /// # Panics
    /// If an entry is above the diagonal or past the samples.
    pub fn to_matrix(&self) -> Result<Matrix, OutOfMemory> {
        let mut values = Triangle::zeros(self.samples.len())?;
        for &Pair { i, j, value } in &self.pairs {
            values.row_mut(i as usize)[j as usize] = value;
        }
        Ok(Matrix::new(self.samples.clone(), values, self.kind))
    }
}
