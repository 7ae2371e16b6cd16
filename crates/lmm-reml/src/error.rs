//! Why a model was not fitted.

use base::Cancelled;
use base::memory::OutOfMemory;
use base::words::count;
use grm_core::Interrupted;

/// Why a model was not fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The parts of the model do not fit together.
    #[error("{0}")]
    Invalid(String),
    /// The fixed effects leave too few degrees of freedom.
    #[error(
        "{} are too few for {}, the mean included; use fewer covariates or more samples",
        count(*.records, "record"), count(*.effects, "fixed effect")
    )]
    TooFewRecords {
        /// The records.
        records: usize,
        /// The columns of the design.
        effects: usize,
    },
    /// The trait has one value.
    #[error("the trait is constant among the analysed samples; choose another")]
    Constant,
    /// The covariates leave nothing to explain.
    #[error("the covariates predict the trait exactly; drop those that derive from it")]
    Explained,
    /// The data say nothing about how two variances share their sum.
    #[error("{0} and {1} cannot be told apart in these samples; drop a component or merge them")]
    Confounded(String, String),
    /// A matrix is the same for all pairs, or only repeats the covariates.
    #[error("{0} does not vary among the analysed samples, given the covariates; drop it")]
    Flat(String),
    /// A covariance has negative or undefined eigenvalues.
    #[error("the matrix is not a covariance; check that it is a GRM and its entries are finite")]
    NotPositive,
    /// An iteration reached its limit.
    #[error("{0} did not converge; try a simpler model or more samples")]
    NoConvergence(&'static str),
    /// The dense algebra does not fit.
    #[error("the model {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<Interrupted> for Error {
    fn from(error: Interrupted) -> Self {
        match error {
            Interrupted::Memory(error) => error.into(),
            Interrupted::Cancelled(error) => error.into(),
        }
    }
}

/// Fails with `message` unless `holds`.
pub(crate) fn ensure(holds: bool, message: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(message.to_owned())) }
}
