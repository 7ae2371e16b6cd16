//! What is fitted: random effects, and the records of a trait.

use grm_core::Relatedness;

use crate::Design;
use crate::algebra::Square;

/// The measurements of one trait.
#[derive(Debug, Clone, PartialEq)]
pub struct Records {
    /// For each record, its sample's row in the components. A sample may have several, or none.
    pub samples: Vec<usize>,
    /// The measurements.
    pub values: Vec<f64>,
    /// The fixed effects.
    pub design: Design,
    /// A record of weight w has 1/w of the residual variance.
    pub weights: Option<Vec<f64>>,
}

impl Records {
    /// Records of equal weight.
    pub fn new(samples: Vec<usize>, values: Vec<f64>, design: Design) -> Self {
        Self { samples, values, design, weights: None }
    }
}

/// A random effect whose covariance is a variance times a relatedness.
#[derive(Clone)]
pub struct Component<'a> {
    /// What results and errors call it.
    pub name: String,
    /// Its matrix.
    pub relatedness: &'a dyn Relatedness,
}

/// How to solve with the covariance of the records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
pub enum Solver {
    /// Exactly, in O(N³) time and O(N²) memory.
    Dense,
    /// By preconditioned conjugate gradients, with traces from random probes.
    MatrixFree,
}

impl Solver {
    /// Up to this many records, an exact answer is worth its time. A product with a stored matrix
    /// takes O(N²), so those stay dense for twice as many.
    pub const MOST_DENSE: usize = 10_000;
}

/// The random effects of y = Xb + Σ Zu + e, and how to estimate their variances.
#[derive(Clone)]
pub struct Model<'a> {
    /// The genetic effects. All have the same samples, in the same order.
    pub components: Vec<Component<'a>>,
    /// Whether a sample's records share a permanent-environment effect.
    pub permanent: bool,
    /// The component that a likelihood-ratio test drops. For two traits, the test sets its
    /// correlation to 0.
    pub tested: Option<usize>,
    /// By default, chosen by cost and memory.
    pub solver: Option<Solver>,
    /// The random vectors of a matrix-free fit. Its Monte Carlo error is about the standard error
    /// over the square root of this.
    pub probes: usize,
    /// The seed of the probes, and of the folds of a cross-validation.
    pub seed: u64,
}

impl<'a> Model<'a> {
    /// With a mean and a trait, the default probes fill four passes of eight vectors.
    pub const PROBES: usize = 30;

    /// A model of named components that tests the first.
    pub fn new(
        components: impl IntoIterator<Item = (impl Into<String>, &'a dyn Relatedness)>,
    ) -> Self {
        let components = components.into_iter();
        Self {
            components: components
                .map(|(name, relatedness)| Component { name: name.into(), relatedness })
                .collect(),
            permanent: false,
            tested: Some(0),
            solver: None,
            probes: Self::PROBES,
            seed: 1,
        }
    }

    /// The solver for this many records and variances.
    pub(crate) fn solver_for(&self, records: usize, variances: usize) -> Solver {
        let is_stored = self.components.iter().any(|each| each.relatedness.stored().is_some());
        let is_small = records <= Solver::MOST_DENSE * if is_stored { 2 } else { 1 };
        let fits = || base::memory::require(dense_bytes(records, variances)).is_ok();
        self.solver
            .unwrap_or_else(|| if is_small && fits() { Solver::Dense } else { Solver::MatrixFree })
    }
}

/// Two squares, and where one decomposition is not enough, a triangle for V and each of its terms.
pub(crate) fn dense_bytes(records: usize, variances: usize) -> f64 {
    Square::bytes(records) * if variances == 2 { 2.0 } else { 2.5 + 0.5 * variances as f64 }
}
