//! Prints 100 trees from the posterior of a DNA alignment, as NEXUS.
//!
//! `cargo run -p argkin-tree-mcmc --example sample_trees ALIGNMENT`

use base::Progress;
use genotypes::Alignment;
use tree_mcmc::{Constants, Sampler, Sites};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: sample_trees ALIGNMENT")?;
    let sites = Sites::new(&Alignment::open(path.as_ref())?, Constants::Included)?;
    let sampler = Sampler { model: "HKY".parse()?, draws: 100, ..Sampler::default() };
    let posterior = sampler.sample(&sites, 1, Progress::NONE)?;
    eprintln!("The least effective sample size is {:.0}", posterior.convergence.ess);
    Ok(arg_core::formats::newick::write_nexus(&posterior.trees, std::io::stdout())?)
}
