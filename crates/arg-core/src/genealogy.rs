//! The trait of everything that is a sequence or a sample of trees.

use std::ops::Range;

use base::FileError;

use crate::{CladeGraph, Genome, Individuals};

/// The clade graphs of a genealogy, from left to right. A file that is streamed can fail late.
pub type Graphs<'a> = Box<dyn Iterator<Item = Result<CladeGraph, FileError>> + Send + 'a>;

/// Trees over one set of haplotypes.
pub trait Genealogy: Send + Sync {
    /// What is known without building the trees.
    fn outline(&self) -> Outline;

    /// The haplotypes as the file groups and names them.
    fn individuals(&self) -> Individuals;

    /// The clades, in graphs of bounded size. Where one ends depends on the input alone.
    ///
    /// # Panics
    /// If the request names a haplotype that the genealogy does not have.
    fn clades<'a>(&'a self, request: &'a Request) -> Graphs<'a>;
}

/// A genealogy's size, and where along the genome it has data.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Outline {
    /// The number of haplotypes.
    pub haplotypes: usize,
    /// The number of trees.
    pub trees: usize,
    /// The number of sites.
    pub sites: usize,
    /// The unit of time. Empty if unknown.
    pub time_units: String,
    /// The stretch that the trees lie along. Phylogenies have none: each stands for the whole genome.
    pub extent: Option<Range<f64>>,
    /// Where the first tree ends.
    pub first_tree_end: f64,
    /// The stretches that have a tree but no data, from left to right.
    pub gaps: Vec<Range<f64>>,
}

/// Which haplotypes and branches go into the clade graphs.
#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    /// The distinct haplotype of each leaf. Clades are cut down to these.
    pub haplotypes: Vec<u32>,
    /// The part of the genome, and how it is measured.
    pub genome: Genome,
    /// Rising times; an epoch runs from each to the next.
    pub epochs: Vec<f64>,
    /// A clade has area only if its size or its complement's, whichever is less, is in this range.
    pub minor_counts: Range<u32>,
    /// Whether phylogenies keep their lengths. Otherwise each has an area of 1 in each epoch.
    pub raw_lengths: bool,
    /// A graph ends at the first tree that takes it past this many clades.
    pub graph_size: usize,
}

impl Request {
    /// All of time, as one epoch.
    pub const ALL_TIME: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

    /// Every branch above the first `haplotypes` haplotypes.
    pub fn all(haplotypes: usize) -> Self {
        Self {
            haplotypes: (0..haplotypes as u32).collect(),
            genome: Genome::default(),
            epochs: Self::ALL_TIME.to_vec(),
            minor_counts: 0..u32::MAX,
            raw_lengths: false,
            // Each graph builds its first tree anew, which should be a small part of it.
            // Among many haplotypes, memory counts for more.
            graph_size: (48 * haplotypes).clamp(1 << 16, 1 << 18).max(24 * haplotypes),
        }
    }

    /// Whether branches are cut by time.
    pub fn is_windowed(&self) -> bool {
        self.epochs != Self::ALL_TIME
    }
}
