//! Genealogies: tree sequences and phylogenies, their file formats, and the clade graph.
//!
//! An [`Arg`] is a checked tree sequence. It, a [`Phylogenies`] sample and a Relate file are each a
//! [`Genealogy`], which streams [`CladeGraph`]s: every distinct clade once, with the area (span
//! times length) of the branches above it.
//!
//! ```
//! use arg_core::{Arg, Genealogy, NODE_IS_SAMPLE, NULL, Request, Tables};
//!
//! // Samples 0 and 1 meet 10 generations ago, and meet sample 2 at 30, over 100 bases.
//! let mut tables = Tables { sequence_length: 100.0, ..Tables::default() };
//! for time in [0.0, 0.0, 0.0, 10.0, 30.0] {
//!     tables.nodes.push(if time == 0.0 { NODE_IS_SAMPLE } else { 0 }, time, NULL, NULL);
//! }
//! for (parent, child) in [(3, 0), (3, 1), (4, 2), (4, 3)] {
//!     tables.edges.push(0.0, 100.0, parent, child);
//! }
//! let arg = Arg::new(tables)?;
//! let graph = arg.clades(&Request::all(3)).next().unwrap()?;
//! assert_eq!(graph.sizes(), [1, 1, 1, 2, 3]);
//! assert!(graph.areas(0).eq([1000.0, 1000.0, 3000.0, 2000.0, 0.0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arg;
mod clades;
mod column;
pub mod formats;
mod gaps;
mod genealogy;
mod genome;
mod individuals;
mod map;
mod phylogenies;
mod tables;
mod tree;
mod validate;

pub use arg::{Arg, EdgeDiff};
pub use clades::{CladeGraph, Coverage};
pub use column::Ragged;
pub use genealogy::{Genealogy, Graphs, Outline, Request};
pub use genome::Genome;
pub use individuals::{Individuals, UnevenPloidy};
pub use map::{GeneticMap, InvalidMap};
pub use phylogenies::Phylogenies;
pub use tables::{
    Edges, Extras, Mutations, NODE_IS_SAMPLE, NULL, Nodes, Sites, Tables, UNKNOWN_TIME,
};
pub use tree::{InvalidTree, Tree};
pub use validate::Invalid;
