//! Why a matrix was not computed.

use base::memory::OutOfMemory;
use base::words::{count, quoted};
use base::{Cancelled, FileError};
use grm_core::Interrupted;
use samples::SampleId;

/// Why a matrix was not computed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options are out of range or do not go together.
    #[error("{0}")]
    Options(String),
    /// There are fewer than two samples.
    #[error("a relationship matrix needs at least two samples, and there {}", if *.0 == 1 { "is one" } else { "are none" })]
    TooFewSamples(usize),
    /// The individuals do not fit the samples or the genealogy.
    #[error(
        "each sample needs from 1 to 255 haplotypes of the genealogy, and no two may share one"
    )]
    Haplotypes,
    /// A sample has another ploidy than in the genealogies before.
    #[error(
        "the sample {} has another number of haplotypes here than in the first genealogy; compute \
         the matrices apart and merge them", quoted(.0)
    )]
    Ploidy(SampleId),
    /// The times are only an order.
    #[error(
        "the node times are uncalibrated, so branch lengths mean nothing; date the ARG with tsdate"
    )]
    Uncalibrated,
    /// The genealogies measure time differently.
    #[error("the times are in {} here and in {} before; convert them to one unit", quoted(.0), quoted(.1))]
    TimeUnits(String, String),
    /// Some genealogies lie along a genome and some do not.
    #[error("phylogenies and ARGs cannot be combined; give only one kind")]
    Mixed,
    /// A region or map was given with trees that have no positions.
    #[error("phylogenies have no positions, so a region, a map or a first tree does not apply")]
    NoPositions,
    /// Nothing is left to average over, in the epoch with these limits.
    #[error(
        "no branch{} separates the samples; widen the times, the region or the frequency limits, \
         and check that a genetic map covers the region",
        if .0.is_finite() { format!(" between the times {} and {}", .0, .1) } else { String::new() }
    )]
    NoBranches(f64, f64),
    /// In this many trees, some samples have no common ancestor.
    #[error(
        "some samples have no common ancestor in {}, so their TMRCA is undefined; complete the \
         trees (recapitate), or keep to a region or to samples that coalesce", count(*.0, "tree")
    )]
    SeveralRoots(usize),
    /// This many phylogenies have no times.
    #[error("a TMRCA needs ultrametric trees, and the tips are not level in {}; use clock trees", count(*.0, "tree"))]
    NotUltrametric(usize),
    /// Spans or lengths are so large that their product is not a number.
    #[error("the branch areas overflow; give times and positions in larger units")]
    Overflow,
    /// The matrices do not fit.
    #[error("the result {0}")]
    Memory(#[from] OutOfMemory),
    /// The file's names do not tell the samples apart.
    #[error(transparent)]
    Samples(#[from] samples::Error),
    /// The genealogy could not be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<Interrupted> for Error {
    fn from(cause: Interrupted) -> Self {
        match cause {
            Interrupted::Memory(error) => error.into(),
            Interrupted::Cancelled(error) => error.into(),
        }
    }
}
