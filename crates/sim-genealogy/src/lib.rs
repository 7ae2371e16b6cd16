//! Simulation.

mod coalescent;
pub mod demography;
mod error;
pub mod formats;
mod mutations;
pub mod pedigree;
mod random;

pub use coalescent::{Coalescent, Events, Recombination, SampleSet, Sampling, Simulated};
pub use demography::Demography;
pub use error::Error;
pub use mutations::InfiniteSites;
pub use pedigree::Pedigree;
pub use random::draw_seed;
