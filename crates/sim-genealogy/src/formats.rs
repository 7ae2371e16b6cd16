//! Models and pedigrees as files, one module for each format.

#[cfg(feature = "demes")]
pub mod demes;
#[cfg(feature = "tables")]
pub mod generations;
#[cfg(feature = "tables")]
pub mod pedigree;
#[cfg(feature = "tables")]
pub mod phenotypes;
