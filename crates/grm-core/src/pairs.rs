//! The entries of a matrix that matter, as a list.

use base::memory::OutOfMemory;
use samples::Samples;

use crate::{Kind, Matrix, Triangle};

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
    /// The entries, by `i` and then by `j`.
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
        self.listed(|pair| pair.i == pair.j || pair.value >= cutoff)
    }

    fn listed(&self, keep: impl Fn(&Pair) -> bool) -> Pairs {
        let pairs = (0..self.values.n()).flat_map(|i| self.entries(i)).filter(keep).collect();
        Pairs { samples: self.samples.clone(), kind: self.kind, pairs }
    }

    pub(crate) fn entries(&self, i: usize) -> impl Iterator<Item = Pair> {
        self.values.row(i).iter().zip(0..).map(move |(&value, j)| Pair { i: i as u32, j, value })
    }
}

impl Pairs {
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
