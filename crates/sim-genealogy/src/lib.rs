//! Simulated genealogies, pedigrees, genotypes and traits, and the exact kinship of any pedigree.
//!
//! Each job is a struct of settings with defaults, and a method that takes a seed. A seed gives the
//! same output on any number of threads, and one seed may serve every step of a pipeline.
//!
//! ```
//! use base::Progress;
//! use sim_genealogy::demography::Grid;
//! use sim_genealogy::{Coalescent, Demography, InfiniteSites, Sampling, SharpTrait, demes_of};
//!
//! let (demography, seed) = (Demography::grid(Grid::default())?, 7);
//! let settings = Coalescent { demography, samples: Sampling::Evenly(50), ..Default::default() };
//! let arg = settings.simulate(seed, Progress::NONE)?.arg;
//! let arg = InfiniteSites::default().mutate(arg, seed, Progress::NONE)?;
//! let samples = samples::Samples::unnamed(50);
//! let phenotypes = SharpTrait::default().simulate(&samples, &demes_of(&arg), seed)?;
//! assert_eq!(phenotypes.values.len(), 50);
//! # Ok::<(), sim_genealogy::Error>(())
//! ```

mod alignment;
mod ascertainment;
mod coalescent;
pub mod demography;
mod derived;
mod error;
pub mod formats;
mod genotyping_error;
mod mutations;
pub mod pedigree;
mod random;
mod traits;

pub use alignment::{Evolution, SubstitutionModel, local_tree};
pub use ascertainment::{Ascertained, Ascertainment};
pub use coalescent::{Coalescent, Events, Recombination, SampleSet, Sampling, Simulated, demes_of};
pub use demography::Demography;
pub use error::Error;
pub use genotyping_error::GenotypingError;
pub use mutations::InfiniteSites;
pub use pedigree::Pedigree;
pub use random::draw_seed;
pub use traits::{Effect, HeritableTrait, Phenotypes, SharpTrait, random_effect};
