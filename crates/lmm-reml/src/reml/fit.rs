//! The results of REML.

use crate::pvalue::{ln_normal_density, upper_quantile};
use crate::{PValue, Solver};

/// A number and its uncertainty.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Estimate {
    /// The estimate.
    pub value: f64,
    /// From the average information, and the Monte Carlo error if there is one.
    pub standard_error: f64,
    /// The standard deviation over seeds of a matrix-free fit.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub monte_carlo_error: Option<f64>,
}

impl Estimate {
    /// The estimate of a positive multiple.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: factor * self.value,
            standard_error: factor * self.standard_error,
            monte_carlo_error: self.monte_carlo_error.map(|error| factor * error),
        }
    }
}

/// The variance of one random effect.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Variance {
    /// The effect.
    pub name: String,
    /// The factor on its matrix.
    pub variance: Estimate,
    /// Its matrix's centred mean diagonal over the analysed samples; 1 if it has no matrix.
    pub scale: f64,
    /// Its share of the sum of the variances, each times its scale.
    pub share: Estimate,
    /// Its share of their plain sum, as GCTA gives it.
    pub unscaled_share: Estimate,
    /// Whether it is as low as it can be. Its standard error then gives no interval.
    pub boundary: bool,
}

/// The coefficient of a covariate.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct FixedEffect {
    /// The covariate.
    pub name: String,
    /// The estimate.
    pub value: f64,
    /// Its standard error, given the variances.
    pub standard_error: f64,
}

/// How one trait's variance divides.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Partition {
    /// Its records.
    pub records: usize,
    /// The samples that they are of.
    pub samples: usize,
    /// The sum of the components' [shares](Variance::share).
    pub heritability: Estimate,
    /// The sum of their unscaled shares.
    pub unscaled_heritability: Estimate,
    /// The heritability and the permanent environment's share, if the model has one.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub repeatability: Option<Estimate>,
    /// The components, any permanent environment, and the residual.
    pub variances: Vec<Variance>,
    /// Their plain sum.
    pub total: Estimate,
    /// The mean, then the covariates.
    pub fixed_effects: Vec<FixedEffect>,
}

/// How a random effect covaries between two traits.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Correlation {
    /// The effect.
    pub name: String,
    /// The factor on its matrix.
    pub covariance: Estimate,
    /// The covariance over the root of the product of the variances.
    pub correlation: Estimate,
    /// Whether the correlation is at ±1, or means nothing because a variance is at its least.
    pub boundary: bool,
}

/// The test of a variance, or of a correlation, against 0.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct LikelihoodRatio {
    /// The component.
    pub component: String,
    /// The greatest log-likelihood without it.
    pub null_log_likelihood: f64,
    /// Twice the gain in log-likelihood.
    pub statistic: f64,
    /// The statistic's standard deviation over seeds of a matrix-free fit.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub monte_carlo_error: Option<f64>,
    /// Half the tail of χ² for a variance, and the whole for a correlation.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub p_value: PValue,
}

/// A converged REML fit.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Fit {
    /// One trait or two.
    pub traits: Vec<Partition>,
    /// For two traits, the components, and the residual if a sample has both.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub correlations: Vec<Correlation>,
    /// -(ln|V| + ln|X′V⁻¹X| + y′Py) / 2, as GCTA gives it.
    pub log_likelihood: f64,
    /// The test that [`Model::tested`](crate::Model::tested) asks for.
    pub test: Option<LikelihoodRatio>,
    /// How it was solved.
    pub solver: Solver,
    /// The average-information steps; 0 for one decomposed matrix.
    pub iterations: usize,
}

impl Fit {
    /// The first trait's variances, as [`Model::predict`](crate::Model::predict) takes them.
    pub fn variances(&self) -> Vec<f64> {
        let variances = self.traits.iter().take(1).flat_map(|partition| &partition.variances);
        variances.map(|each| each.variance.value).collect()
    }
}

/// What takes the heritability of a 0/1 trait to the liability scale (Lee et al. 2011), from the
/// share of cases in the population and in the sample, each between 0 and 1.
/// ```
/// assert!((lmm_reml::liability_factor(0.5, 0.5) - std::f64::consts::FRAC_PI_2).abs() < 1e-9);
/// ```
pub fn liability_factor(prevalence: f64, cases: f64) -> f64 {
    let density = ln_normal_density(upper_quantile(prevalence.ln())).exp();
    (prevalence * (1.0 - prevalence) / density).powi(2) / (cases * (1.0 - cases))
}
