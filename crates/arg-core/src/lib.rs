//! Genealogies: tree sequences, their file formats, and the clade graph.

mod arg;
mod column;
pub mod formats;
mod individuals;
mod tables;
mod validate;

pub use arg::{Arg, EdgeDiff};
pub use column::Ragged;
pub use individuals::{Individuals, UnevenPloidy};
pub use tables::{
    Edges, Extras, Mutations, NODE_IS_SAMPLE, NULL, Nodes, Sites, Tables, UNKNOWN_TIME,
};
pub use validate::Invalid;
