//! Models and pedigrees as files, one module for each format.

#[cfg(feature = "demes")]
pub mod demes;
#[cfg(feature = "pedigree-files")]
pub mod generations;
#[cfg(feature = "pedigree-files")]
pub mod kinship;
#[cfg(feature = "pedigree-files")]
pub mod pedigree;
