//! Why no tests were made.

use base::Cancelled;
use base::memory::OutOfMemory;

/// Why no tests were made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The arguments do not fit together.
    #[error("{0}")]
    Invalid(&'static str),
    /// A tree has no eGRM.
    #[error(transparent)]
    Tree(#[from] egrm::Error),
    /// A model was not fitted.
    #[error(transparent)]
    Model(#[from] lmm_reml::Error),
    /// It does not fit.
    #[error("testing {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
