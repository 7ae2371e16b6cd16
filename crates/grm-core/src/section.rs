//! Some rows of a labelled matrix.

use std::ops::Range;

use samples::Samples;

use crate::{Kind, Matrix, Pair, Trapezoid, Triangle};

/// Consecutive rows of a [`Matrix`], for matrices that are larger than memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Section {
    pub(crate) samples: Samples,
    pub(crate) values: Trapezoid,
    /// What the matrix holds.
    pub kind: Kind,
    /// The matrix's [weight](Matrix::weight).
    pub weight: Option<f64>,
    pub(crate) pair_weights: Option<Vec<f32>>,
}

impl Section {
    /// Rows of the matrix of `samples`.
    ///
    /// # Panics
    /// If a row is past the samples.
    pub fn new(samples: Samples, values: Trapezoid, kind: Kind, weight: Option<f64>) -> Self {
        assert!(values.rows().end <= samples.len(), "each row needs a sample");
        Self { samples, values, kind, weight, pair_weights: None }
    }

    /// The same rows with a weight for each entry.
    ///
    /// # Panics
    /// If there is not one weight for each.
    pub fn with_pair_weights(self, weights: Vec<f32>) -> Self {
        assert_eq!(weights.len(), self.values.values().len(), "each pair needs one weight");
        Self { pair_weights: Some(weights), ..self }
    }

    /// The samples of the whole matrix.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The entries.
    pub fn values(&self) -> &Trapezoid {
        &self.values
    }

    /// The weight of each pair, where the matrix's pairs differ in it.
    pub fn pair_weights(&self) -> Option<&[f32]> {
        self.pair_weights.as_deref()
    }

    /// The matrix, if these are all its rows.
    pub fn into_matrix(self) -> Option<Matrix> {
        let Self { samples, values, kind, weight, pair_weights } = self;
        let values = (values.rows() == (0..samples.len())).then_some(Triangle(values))?;
        Some(Matrix { samples, values, kind, weight, pair_weights })
    }

    /// The entries of some of its rows that are on the diagonal or at least `cutoff`.
    pub fn sparse(&self, rows: Range<usize>, cutoff: f64) -> Vec<Pair> {
        let entries = rows.flat_map(|i| self.values.pairs(i));
        entries.filter(|pair| pair.is_in_sparse(cutoff)).collect()
    }
}
