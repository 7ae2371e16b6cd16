//! The random numbers of each job.

use std::hash::{BuildHasher, RandomState};

use rand::SeedableRng;
pub(crate) use rand_chacha::ChaCha8Rng as Generator;

/// The jobs that draw numbers. Each has its own key, so that one seed can serve a whole pipeline
/// without tying, say, the causal variants to the ascertained ones.
#[derive(Clone, Copy)]
pub(crate) enum Job {
    Coalescent,
    Mutations,
    Pedigree,
}

impl Job {
    /// The generator for the part `part` of this job. Threads take parts, not generators, so that
    /// their number changes nothing.
    pub fn generator(self, seed: u64, part: usize) -> Generator {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8] = self as u8;
        let mut generator = Generator::from_seed(key);
        generator.set_stream(part as u64);
        generator
    }
}

/// A fresh seed for a run that was given none, short enough to note down.
pub fn draw_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
