//! Simulates 100 people on a grid of demes, and writes their ARG, with mutations, for tskit.
//!
//! `cargo run -p argkin-sim-genealogy --example simulate_grid OUT.trees SEED`

use std::fs::File;

use base::Progress;
use sim_genealogy::demography::Grid;
use sim_genealogy::{Coalescent, Demography, InfiniteSites, Sampling};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [path, seed] = &words[..] else { return Err("usage: simulate_grid OUT.trees SEED".into()) };
    let (demography, seed) = (Demography::grid(Grid::default())?, seed.parse()?);
    let settings = Coalescent { demography, samples: Sampling::Evenly(100), ..Default::default() };
    let arg = settings.simulate(seed, Progress::NONE)?.arg;
    let arg = InfiniteSites::default().mutate(arg, seed, Progress::NONE)?;
    Ok(arg_core::formats::trees::write(&arg, File::create_new(path)?)?)
}
