//! A symmetric matrix with its samples, its kind and its weight.

use base::memory::OutOfMemory;
use samples::Samples;

use crate::Triangle;

/// What a matrix holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "formats", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "formats", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Kind {
    /// The expected GRM of a genealogy.
    Egrm,
    /// The variance of each entry of the GRM, given the genealogy.
    VarGrm,
    /// The mean time to the most recent common ancestor.
    Tmrca,
    /// A GRM of genotypes.
    Grm,
    /// KING-robust kinship.
    King,
    /// The numerator relationship matrix of a pedigree: twice the kinship.
    Pedigree,
    /// The kinship coefficients of a pedigree.
    Kinship,
    /// Another program's matrix, which is taken for a GRM.
    Unknown,
}

impl Kind {
    /// The name that messages use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Egrm => "eGRM",
            Self::VarGrm => "varGRM",
            Self::Tmrca => "mean TMRCA",
            Self::Grm => "GRM",
            Self::King => "KING kinship",
            Self::Pedigree => "pedigree relationship",
            Self::Kinship => "pedigree kinship",
            Self::Unknown => "matrix",
        }
    }

    /// Whether the matrix of a whole genome is the weighted mean of those of its parts.
    pub fn is_mean(self) -> bool {
        !matches!(self, Self::VarGrm | Self::King | Self::Pedigree | Self::Kinship)
    }

    /// Whether the matrix is the covariance of genetic values, up to a factor.
    pub fn is_covariance(self) -> bool {
        !matches!(self, Self::VarGrm | Self::Tmrca | Self::King)
    }
}

/// A symmetric matrix over named samples.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    pub(crate) samples: Samples,
    pub(crate) values: Triangle,
    /// What it holds.
    pub kind: Kind,
    /// How much genome it averages over, which is its weight in a merge: for an eGRM the branch
    /// area times 1e-8, for a GRM the number of variants.
    pub weight: Option<f64>,
    pub(crate) pair_weights: Option<Vec<f32>>,
}

impl Matrix {
    /// A matrix of unknown weight.
    ///
    /// # Panics
    /// If `values` does not have a row for each sample.
    pub fn new(samples: Samples, values: Triangle, kind: Kind) -> Self {
        assert_eq!(samples.len(), values.n(), "a matrix needs one row for each sample");
        Self { samples, values, kind, weight: None, pair_weights: None }
    }

    /// The same matrix with a weight, which all pairs share.
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), pair_weights: None, ..self }
    }

    /// The same matrix with a weight for each pair, in the order of [`Triangle::values`], as
    /// GCTA counts the variants that both samples have.
    ///
    /// # Panics
    /// If there is not one weight for each entry.
    pub fn with_pair_weights(self, weights: Vec<f32>) -> Self {
        assert_eq!(weights.len(), self.values.values().len(), "each pair needs one weight");
        let most = weights.iter().copied().fold(0.0, f32::max);
        let uneven = weights.iter().any(|&weight| weight != most);
        Self { weight: Some(most.into()), pair_weights: uneven.then_some(weights), ..self }
    }

    /// The same matrix under other names.
    ///
    /// # Panics
    /// If the number of samples changes.
    pub fn renamed(self, samples: Samples) -> Self {
        assert_eq!(samples.len(), self.samples.len(), "a matrix needs one row for each sample");
        Self { samples, ..self }
    }

    /// The samples, in row order.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The entries.
    pub fn values(&self) -> &Triangle {
        &self.values
    }

    /// The weight of each pair, where pairs differ in it.
    pub fn pair_weights(&self) -> Option<&[f32]> {
        self.pair_weights.as_deref()
    }

    /// The matrix of the distinct `rows`, in that order. Its entries are not centred again.
    pub fn select(&self, rows: &[usize]) -> Result<Self, OutOfMemory> {
        let values = Triangle::from_fn(rows.len(), |i, j| self.values.get(rows[i], rows[j]))?;
        let pair_weights = self.pair_weights.as_ref().map(|weights| {
            let weight = |a: usize, b: usize| weights[Triangle::entries(a.max(b)) + a.min(b)];
            let pairs = (0..rows.len()).flat_map(|i| (0..=i).map(move |j| (i, j)));
            pairs.map(|(i, j)| weight(rows[i], rows[j])).collect()
        });
        Ok(Self { samples: self.samples.select(rows), values, pair_weights, ..*self })
    }
}
