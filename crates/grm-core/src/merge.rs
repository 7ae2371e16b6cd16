//! The weighted mean of matrices of different parts of the genome.

use rayon::prelude::*;

use crate::{Kind, Matrix, Triangle};

/// Why two matrices cannot be merged.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MergeError {
    /// They have different samples.
    #[error(transparent)]
    Samples(#[from] samples::Error),
    /// They hold different things.
    #[error("one holds the {} and the other the {}; merge only matrices of one kind", .0.name(), .1.name())]
    Kinds(Kind, Kind),
    /// This kind of matrix is not an average over the genome.
    #[error("the {} of a genome is not the mean of its parts; compute it from all the inputs at once", .0.name())]
    NotAMean(Kind),
    /// One of them has no positive weight.
    #[error("a weight is unknown or not positive")]
    NoWeight,
}

impl Matrix {
    /// Makes this matrix the weighted mean of itself and `other`, whose samples are matched by ID.
    ///
    /// Pairs are weighted one by one where either matrix has [pair weights](Self::pair_weights).
    /// ```
    /// use grm_core::{Kind, Matrix, Triangle};
    ///
    /// let constant = |value: f64, weight| {
    ///     let values = Triangle::from_fn(2, |_, _| value).unwrap();
    ///     Matrix::new(samples::Samples::unnamed(2), values, Kind::Egrm).with_weight(weight)
    /// };
    /// let mut genome = constant(1.0, 3.0);
    /// genome.merge(&constant(5.0, 1.0))?;
    /// assert_eq!(genome, constant(2.0, 4.0));
    /// # Ok::<(), grm_core::MergeError>(())
    /// ```
    pub fn merge(&mut self, other: &Matrix) -> Result<(), MergeError> {
        if let Some(kind) = [self.kind, other.kind].into_iter().find(|kind| !kind.is_mean()) {
            return Err(MergeError::NotAMean(kind));
        }
        let kind = match (self.kind, other.kind) {
            (a, b) if a == b => a,
            (Kind::Unknown, known) | (known, Kind::Unknown) if known != Kind::Tmrca => {
                Kind::Unknown
            }
            (a, b) => return Err(MergeError::Kinds(a, b)),
        };
        let weight =
            |matrix: &Matrix| matrix.weight.filter(|&w| w > 0.0).ok_or(MergeError::NoWeight);
        let (ours, theirs) = (weight(self)?, weight(other)?);
        let rows = self.samples.rows_in(&other.samples)?;
        let entry = |i: usize, j: usize| Triangle::entries(i.max(j)) + i.min(j);
        let their_entry = |i: usize, j: usize| entry(rows[i], rows[j]);
        let pair_weight = |weights: Option<&[f32]>, shared, entry: usize| {
            weights.map_or(shared, |weights| f64::from(weights[entry]))
        };
        let weights = |i, j| {
            let a = pair_weight(self.pair_weights.as_deref(), ours, entry(i, j));
            (a, pair_weight(other.pair_weights(), theirs, their_entry(i, j)))
        };
        self.values.update(|i, j, value| {
            let (a, b) = weights(i, j);
            let sum = a * value + b * other.values.values()[their_entry(i, j)];
            if a + b > 0.0 { sum / (a + b) } else { 0.0 }
        });
        if self.pair_weights.is_some() || other.pair_weights.is_some() {
            let row = |i| (0..=i).map(move |j| weights(i, j)).map(|(a, b)| (a + b) as f32);
            self.pair_weights = Some((0..rows.len()).into_par_iter().flat_map_iter(row).collect());
        }
        (self.kind, self.weight) = (kind, Some(ours + theirs));
        Ok(())
    }
}
