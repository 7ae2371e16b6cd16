//! Principal components, and classical multidimensional scaling.

use base::Progress;
use base::simd::dot;
use grm_core::{Kind, Matrix, Relatedness, Subset, Triangle};

use crate::covariance::{Covariance, holds_distances};
use crate::lanczos::{self, Eigenpairs, NEGLIGIBLE};
use crate::{Coordinates, Error, Estimate, Treatment, projection};

/// The settings of [`pca`].
#[derive(Debug, Clone, PartialEq)]
pub struct PcaOptions {
    /// The most components to find. By default, 10.
    pub components: usize,
    /// The largest ‖Kv - λv‖ / λ of any of them. By default, 1e-5.
    pub tolerance: f64,
    /// The distinct rows that the components are fitted to, if not all. The others are projected.
    pub fit_on: Option<Vec<usize>>,
}

impl Default for PcaOptions {
    fn default() -> Self {
        Self { components: 10, tolerance: 1e-5, fit_on: None }
    }
}

/// Principal components. Those with no variance are left out.
#[derive(Debug, Clone, PartialEq)]
pub struct Pca {
    /// Falling and positive.
    pub eigenvalues: Vec<f64>,
    /// Each sample's scores. An axis has unit length over the fitted samples, and its score of
    /// largest size is positive; where several are within 0.1% of that, the first is.
    pub vectors: Coordinates,
    /// The sum of all eigenvalues. It is estimated where the matrix is not in memory.
    pub total_variance: Estimate,
    /// What was done to the matrix.
    pub treatment: Treatment,
    /// For each component, what projected scores were multiplied by to undo their shrinkage. Empty
    /// if all samples were fitted.
    pub corrections: Vec<f64>,
}

impl Pca {
    /// Each component's share of the total variance.
    pub fn shares(&self) -> Vec<f64> {
        self.eigenvalues.iter().map(|value| value / self.total_variance.value).collect()
    }

    /// The coordinates of classical MDS: each axis times the root of its eigenvalue.
    pub fn scaled(&self) -> Coordinates {
        let scaled = |i, k: usize| self.vectors.point(i)[k] * self.eigenvalues[k].sqrt();
        Coordinates::from_fn(self.vectors.points().len(), self.eigenvalues.len(), scaled)
    }
}

/// The leading principal components of a relatedness, or of distances; see [`Treatment`].
///
/// It takes some tens of products with eight vectors, and memory for about 160 + 4k vectors. The
/// result is the same on every run and any number of threads.
pub fn pca(
    relatedness: &dyn Relatedness,
    options: &PcaOptions,
    progress: Progress,
) -> Result<Pca, Error> {
    match (relatedness.stored(), relatedness.kind()) {
        (_, Kind::VarGrm) => {
            Err(Error::Data("a varGRM holds variances, not relatedness; give the eGRM".into()))
        }
        (_, Kind::Tmrca) => fit(relatedness, Some(Treatment::SquaredDistances), options, progress),
        (Some(matrix), _) if holds_distances(matrix) => mds(matrix, options, progress),
        _ => fit(relatedness, None, options, progress),
    }
}

/// Classical multidimensional scaling (Torgerson 1952). [`Pca::scaled`] gives the points.
/// ```
/// use grm_core::{Kind, Matrix, Triangle};
///
/// let along_a_road = Triangle::from_fn(3, |i, j| [0.0, 1.0, 5.0][i] - [0.0, 1.0, 5.0][j])?;
/// let distances = Matrix::new(samples::Samples::unnamed(3), along_a_road, Kind::Unknown);
/// let points = popstruct::mds(&distances, &Default::default(), base::Progress::NONE)?.scaled();
/// assert!(points.dimensions() == 1 && (points.point(2)[0] - 3.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mds(distances: &Matrix, options: &PcaOptions, progress: Progress) -> Result<Pca, Error> {
    let values = distances.values();
    let squares = Triangle::from_fn(values.n(), |i, j| values.get(i, j).powi(2))?;
    let squares = Matrix::new(distances.samples().clone(), squares, Kind::Unknown);
    fit(&squares, Some(Treatment::Distances), options, progress)
}

fn fit(
    relatedness: &dyn Relatedness,
    treatment: Option<Treatment>,
    options: &PcaOptions,
    progress: Progress,
) -> Result<Pca, Error> {
    let n = relatedness.samples().len();
    if options.components == 0 || !(1e-9..1.0).contains(&options.tolerance) {
        let message = "ask for at least one component, and a tolerance from 1e-9 up to 1";
        return Err(Error::Options(message.into()));
    }
    let Some(rows) = options.fit_on.as_ref() else {
        let covariance = match treatment {
            Some(treatment) => Covariance::new(relatedness, treatment),
            None => Covariance::of_similarity(relatedness),
        };
        return Ok(decompose(&covariance, options, progress)?.0);
    };
    let mut seen = vec![false; n];
    if !rows.iter().all(|&row| row < n && !std::mem::replace(&mut seen[row], true)) {
        return Err(Error::Options("the rows to fit on must exist and be distinct".into()));
    }
    let subset = Subset::new(relatedness, rows.clone());
    let copy = relatedness.stored().map(|matrix| matrix.select(rows)).transpose()?;
    let fitted = copy.as_ref().map_or(&subset as &dyn Relatedness, |copy| copy);
    let covariance = Covariance::new(fitted, treatment.unwrap_or(Treatment::Centred));
    let (pca, pairs) = decompose(&covariance, options, progress.part(0, 2))?;
    let corrections = projection::corrections(&covariance, &pairs, progress.part(1, 2))?;
    let vectors = projection::scores(&subset, rows, covariance.factor(), &pairs, &corrections);
    Ok(Pca { vectors, corrections, ..pca })
}

fn decompose(
    covariance: &Covariance,
    options: &PcaOptions,
    progress: Progress,
) -> Result<(Pca, Eigenpairs), Error> {
    let n = covariance.n();
    if n < 2 {
        return Err(Error::Data("a PCA needs at least two samples".into()));
    }
    let mut pairs =
        lanczos::largest(covariance, options.components.min(n), options.tolerance, progress)?;
    let least = covariance.noise().max(NEGLIGIBLE * pairs.values[0].abs());
    pairs.values.retain(|&value| value > least);
    if pairs.values.is_empty() {
        return Err(Error::Data("the samples do not differ in this matrix".into()));
    }
    pairs.vectors.truncate(n, pairs.values.len());
    (0..pairs.values.len()).for_each(|k| orient(pairs.vectors.col_as_slice_mut(k)));
    let pca = Pca {
        eigenvalues: pairs.values.clone(),
        vectors: Coordinates::from_fn(n, pairs.values.len(), |i, k| pairs.vectors[(i, k)]),
        total_variance: total_variance(covariance, &pairs),
        treatment: covariance.treatment,
        corrections: Vec::new(),
    };
    Ok((pca, pairs))
}

/// The slack keeps rounding from deciding between scores that symmetry makes equal.
fn orient(vector: &mut [f64]) {
    let largest = vector.iter().fold(0.0, |most, value| value.abs().max(most));
    if vector.iter().find(|value| value.abs() >= 0.999 * largest).is_some_and(|&value| value < 0.0)
    {
        vector.iter_mut().for_each(|value| *value = -*value);
    }
}

/// Hutchinson's estimate covers only what the components leave, which makes it precise.
fn total_variance(covariance: &Covariance, pairs: &Eigenpairs) -> Estimate {
    if let Some(trace) = covariance.trace() {
        return Estimate::exact(trace);
    }
    let probes = covariance.probes();
    let draw = |column| {
        let probe = probes.vectors.col_as_slice(column);
        let along = |k| dot(pairs.vectors.col_as_slice(k), probe).powi(2);
        let known = pairs.values.iter().enumerate().map(|(k, value)| value * (1.0 - along(k)));
        dot(probe, probes.products.col_as_slice(column)) + known.sum::<f64>()
    };
    Estimate::mean(&(0..probes.vectors.ncols()).map(draw).collect::<Vec<_>>())
}
