//! Genealogy files, one module for each format.

#[cfg(feature = "trees")]
mod columns;
#[cfg(feature = "trees")]
mod kastore;
#[cfg(feature = "trees")]
pub mod trees;
