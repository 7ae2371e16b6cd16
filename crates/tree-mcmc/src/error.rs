//! Why no trees were sampled.

use base::Cancelled;
use base::memory::OutOfMemory;

use crate::Convergence;

/// Why no trees were sampled.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The data or the settings are wrong, or do not fit together.
    #[error("{0}")]
    Invalid(String),
    /// The chains still disagreed at the limit on iterations.
    #[error("the chains have not converged: {0}")]
    NotConverged(Convergence),
    /// It does not fit.
    #[error("sampling trees {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(crate) fn invalid<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Invalid(message.into()))
}
