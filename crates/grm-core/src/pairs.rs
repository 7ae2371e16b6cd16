//! The entries of a matrix that matter, as a list.

use samples::Samples;

use crate::{Kind, Matrix};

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
        let row = |i: usize| {
            let entries = self.values.row(i)[..i].iter().zip(0..);
            entries.map(move |(&value, j)| Pair { i: i as u32, j, value })
        };
        let pairs =
            (0..self.values.n()).flat_map(row).filter(|pair| pair.value >= cutoff).collect();
        Pairs { samples: self.samples.clone(), kind: self.kind, pairs }
    }
}
