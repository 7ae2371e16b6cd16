//! The random numbers of each job.

use std::hash::{BuildHasher, RandomState};

use rand::{RngExt, SeedableRng};
pub(crate) use rand_chacha::ChaCha8Rng as Generator;
use rand_distr::Exp1;

/// The jobs that draw numbers. Each has its own key, so that one seed can serve a whole pipeline
/// without tying, say, the causal variants to the ascertained ones.
#[derive(Clone, Copy)]
pub(crate) enum Job {
    Coalescent,
    Mutations,
    Pedigree,
    GeneDrop,
    Ascertainment,
    GenotypingError,
    Alignment,
    Effects,
    Environment,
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

/// Calls `hit` for each of `trials` that succeeds, at a cost in proportion to the successes.
pub(crate) fn each_success(
    trials: usize,
    chance: f64,
    rng: &mut Generator,
    mut hit: impl FnMut(usize, &mut Generator),
) {
    let (hazard, mut next) = (-(-chance).ln_1p(), 0_usize);
    if hazard <= 0.0 {
        return;
    }
    loop {
        next = next.saturating_add((rng.sample::<f64, _>(Exp1) / hazard) as usize);
        if next >= trials {
            return;
        }
        hit(next, rng);
        next += 1;
    }
}

/// A fresh seed for a run that was given none, short enough to note down.
pub fn draw_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
