//! Why genotypes cannot be read.

use base::memory::OutOfMemory;
use base::words::{count, quoted};
use base::{Cancelled, FileError};
use samples::SampleId;

use crate::Summary;

/// Why genotypes cannot be read or filtered.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is damaged, or holds what cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// Samples cannot be told apart or joined.
    #[error(transparent)]
    Samples(#[from] samples::Error),
    /// Data in memory, or a setting, breaks a rule.
    #[error("{0}")]
    Invalid(String),
    /// A chromosome's number lies past the human autosomes, and the species is not stated.
    #[error(
        "chromosome {0} is an autosome in some species and not in others; give the number of \
         autosomes with --autosomes N (22 for people, where 23 is X; 29 for cattle)"
    )]
    UnknownSpecies(u64),
    /// A chromosome's number lies past the autosomes and the four codes that follow them.
    #[error(
        "with {autosomes} autosomes there is no chromosome {code}; raise --autosomes, or name \
         the chromosomes to use"
    )]
    NoSuchChromosome {
        /// The number in the file.
        code: u64,
        /// The stated number of autosomes.
        autosomes: u32,
    },
    /// The X chromosome was asked for, and some samples have no sex.
    #[error(
        "the X chromosome needs each sample's sex, which is unknown for {} (the first is {}); \
         fill it in, or list the males",
        count(*.samples, "sample"), quoted(.first)
    )]
    UnknownSex {
        /// How many.
        samples: usize,
        /// One of them.
        first: SampleId,
    },
    /// Windows were asked for, and the variants are not in order.
    #[error(
        "{} is out of order, and LD windows need variants by chromosome and position; sort them \
         first",
        quoted(.0)
    )]
    Unsorted(String),
    /// The input is empty, or the filters took everything.
    #[error("no variant is left: {}", .0.why_empty())]
    NoVariants(Box<Summary>),
    /// The genotypes do not fit.
    #[error("holding the genotypes {0}")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
