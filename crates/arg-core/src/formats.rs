//! Genealogy files and genetic maps, one module for each format. Each has a Cargo feature.

#[cfg(feature = "argn")]
pub mod argn;
#[cfg(feature = "trees")]
pub mod arrays;
#[cfg(feature = "trees")]
mod columns;
#[cfg(feature = "trees")]
mod kastore;
#[cfg(feature = "maps")]
pub mod maps;
#[cfg(feature = "newick")]
pub mod newick;
#[cfg(feature = "files")]
mod open;
#[cfg(feature = "relate")]
pub mod relate;
#[cfg(feature = "trees")]
pub mod trees;
#[cfg(feature = "tskit")]
mod tskit;
#[cfg(feature = "tszip")]
pub mod tszip;

#[cfg(feature = "files")]
pub use open::{Content, Format, GenealogyFile};
