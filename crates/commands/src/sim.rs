//! `argkin sim`: simulated genealogies, mutations, pedigrees, traits and alignments.

pub mod alignment;
pub mod arg;
pub mod mutations;
pub mod pedigree;
pub mod traits;

use crate::Summary;

/// Where a simulation's randomness starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::Args)]
pub struct Seed {
    /// The same seed gives the same output [default: drawn, and shown]
    #[arg(long, value_name = "N", help_heading = "Running")]
    pub seed: Option<u64>,
}

impl Seed {
    fn or_drawn(self, summary: &mut Summary) -> u64 {
        self.seed.unwrap_or_else(|| {
            let seed = sim_genealogy::draw_seed();
            summary.note(format!("Drew the seed {seed}; --seed {seed} repeats this run"));
            seed
        })
    }
}
