//! Why a network was not read or pruned.

use base::words::quoted;
use base::{Cancelled, FileError};
use samples::SampleId;

/// Why a network was not read or pruned.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options do not fit each other or the network.
    #[error("{0}")]
    Invalid(&'static str),
    /// Two relatives must both be kept.
    #[error(
        "{} and {} must both be kept, but are related ({value}); drop one from the list, or raise \
         the cutoff",
        quoted(&.pair[0]), quoted(&.pair[1])
    )]
    MustKeepRelatives {
        /// The two.
        pair: Box<[SampleId; 2]>,
        /// Their value.
        value: f64,
    },
    /// The last check of a result failed, which no input should cause.
    #[error("{} and {} are related and were left together; please report this bug", quoted(&.0[0]), quoted(&.0[1]))]
    RelativesRemain(Box<[SampleId; 2]>),
    /// A list of pairs is wrong.
    #[error(transparent)]
    File(#[from] FileError),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
