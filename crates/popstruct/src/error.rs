//! Why no structure was found.

use base::Cancelled;
use base::memory::OutOfMemory;
use grm_core::Interrupted;
use grm_core::linalg::NoEigenvalues;

/// Why a computation failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A setting is wrong, whatever the data.
    #[error("{0}")]
    Options(String),
    /// The data do not allow it.
    #[error("{0}")]
    Data(String),
    /// The eigensolver reached its limit.
    #[error(
        "the components did not converge in {products} products (relative residual {residual:.1e}); \
         ask for fewer"
    )]
    NotConverged {
        /// The blocks of vectors that were multiplied.
        products: usize,
        /// The largest that was left.
        residual: f64,
    },
    /// Two sets of samples cannot be joined.
    #[error(transparent)]
    Samples(#[from] samples::Error),
    /// It does not fit.
    #[error("this {0}")]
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

impl From<NoEigenvalues> for Error {
    fn from(error: NoEigenvalues) -> Self {
        Self::Data(error.to_string())
    }
}
