//! The weighted mean of matrices of different parts of the genome.

use crate::{Kind, Matrix, Section, Trapezoid, Triangle};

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
    /// They are different rows, or rows of matrices with other samples.
    #[error("sections merge only if they have the same rows of the same samples")]
    Rows,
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
        let (kind, [ours, theirs]) = labels([self.kind, other.kind], [self.weight, other.weight])?;
        let rows = self.samples.rows_in(&other.samples)?;
        let place = |i: usize, j: usize| Triangle::entries(i.max(j)) + i.min(j);
        let other =
            Addend { values: &other.values, weight: theirs, pair_weights: other.pair_weights() };
        other
            .add_to(&mut self.values, ours, &mut self.pair_weights, |i, j| place(rows[i], rows[j]));
        (self.kind, self.weight) = (kind, Some(ours + theirs));
        Ok(())
    }
}

impl Section {
    /// As [`Matrix::merge`], for the same rows of matrices whose samples are in the same order.
    pub fn merge(&mut self, other: &Section) -> Result<(), MergeError> {
        let (kind, [ours, theirs]) = labels([self.kind, other.kind], [self.weight, other.weight])?;
        if self.values.rows() != other.values.rows() || self.samples != other.samples {
            return Err(MergeError::Rows);
        }
        let place = |i, j| other.values.places(i..i).start + j;
        let other =
            Addend { values: &other.values, weight: theirs, pair_weights: other.pair_weights() };
        other.add_to(&mut self.values, ours, &mut self.pair_weights, place);
        (self.kind, self.weight) = (kind, Some(ours + theirs));
        Ok(())
    }
}

/// The kind of the mean of two matrices, and their weights.
fn labels(kinds: [Kind; 2], weights: [Option<f64>; 2]) -> Result<(Kind, [f64; 2]), MergeError> {
    if let Some(kind) = kinds.into_iter().find(|kind| !kind.is_mean()) {
        return Err(MergeError::NotAMean(kind));
    }
    let kind = match kinds {
        [a, b] if a == b => a,
        [Kind::Unknown, known] | [known, Kind::Unknown] if known != Kind::Tmrca => Kind::Unknown,
        [a, b] => return Err(MergeError::Kinds(a, b)),
    };
    let [a, b] = weights.map(|weight| weight.filter(|&w| w > 0.0).ok_or(MergeError::NoWeight));
    Ok((kind, [a?, b?]))
}

struct Addend<'a> {
    values: &'a Trapezoid,
    weight: f64,
    pair_weights: Option<&'a [f32]>,
}

impl Addend<'_> {
    /// Makes `values` the mean of themselves and these, in which `place` finds each entry.
    fn add_to(
        &self,
        values: &mut Trapezoid,
        weight: f64,
        pair_weights: &mut Option<Vec<f32>>,
        place: impl Fn(usize, usize) -> usize + Sync,
    ) {
        let (rows, others) = (values.rows(), self.values.values());
        let of = |weights: Option<&[f32]>, shared, place: usize| {
            weights.map_or(shared, |weights| f64::from(weights[place]))
        };
        let weights = |i, j| {
            let own = Trapezoid::entries(&(rows.start..i)) + j;
            let theirs = of(self.pair_weights, self.weight, place(i, j));
            (of(pair_weights.as_deref(), weight, own), theirs)
        };
        values.update(|i, j, value| {
            let (a, b) = weights(i, j);
            let sum = a * value + b * others[place(i, j)];
            if a + b > 0.0 { sum / (a + b) } else { 0.0 }
        });
        if pair_weights.is_some() || self.pair_weights.is_some() {
            let mut sums = Vec::with_capacity(values.values().len());
            for i in rows.clone() {
                sums.extend((0..=i).map(|j| weights(i, j)).map(|(a, b)| (a + b) as f32));
            }
            *pair_weights = Some(sums);
        }
    }
}
