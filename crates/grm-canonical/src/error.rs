//! Why a matrix cannot be computed.

use base::Cancelled;
use base::memory::OutOfMemory;
use base::words::quoted;
use samples::SampleId;

/// Why a matrix cannot be computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The genotypes cannot be read, or the filters leave none.
    #[error(transparent)]
    Genotypes(genotypes::Error),
    /// The options contradict each other or the data.
    #[error("{0}")]
    Invalid(String),
    /// A sample has no call at all.
    #[error("the sample {} has no call among the variants used; leave it out with --keep", quoted(.0))]
    NoCalls(SampleId),
    /// Two samples are never called at the same variant.
    #[error(
        "{} and {} have no called variant in common; leave one out with --keep",
        quoted(.0), quoted(.1)
    )]
    NothingShared(SampleId, SampleId),
    /// KING-robust would divide by zero.
    #[error(
        "{} has no heterozygous call where {} is called, so their KING kinship is undefined; \
         leave it out with --keep, or for haploid or inbred samples use a GRM",
        quoted(.0), quoted(.1)
    )]
    NoHeterozygote(SampleId, SampleId),
    /// No variant adds anything to the matrix, or to the part that is named.
    #[error("no variant{0} both varies among these samples and has any weight")]
    NoVariation(String),
    /// The matrix does not fit.
    #[error("the matrix {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<genotypes::Error> for Error {
    fn from(error: genotypes::Error) -> Self {
        match error {
            genotypes::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            other => Self::Genotypes(other),
        }
    }
}

impl From<grm_core::Interrupted> for Error {
    fn from(error: grm_core::Interrupted) -> Self {
        match error {
            grm_core::Interrupted::Memory(memory) => Self::Memory(memory),
            grm_core::Interrupted::Cancelled(cancelled) => Self::Cancelled(cancelled),
        }
    }
}
