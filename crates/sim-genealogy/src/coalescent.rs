//! The coalescent with recombination: Hudson's algorithm (1983), recorded as a tree sequence
//! (Kelleher, Etheridge and McVean 2016).
//!
//! It is exact, and not a sequentially Markov approximation. Time grows with the square of the
//! population's recombination rate, and memory with the size of the ARG.

mod genome;
mod hudson;
mod isolation;
mod lineages;
mod sampling;
mod segments;
mod sum_tree;
mod timeline;

use std::iter::repeat_n;

use arg_core::{Arg, NODE_IS_SAMPLE, Tables};
use base::{Progress, memory};

use crate::error::within;
use crate::random::Job;
use crate::{Demography, Error};
use genome::Genome;
pub use genome::Recombination;
use hudson::Hudson;
pub use sampling::{SampleSet, Sampling};

/// Positions and nodes are 32-bit numbers.
const MOST_BASES: f64 = 4e9;
const MOST_HAPLOTYPES: f64 = 1e9;
/// The peak cost of an edge, with its share of the nodes, the indexes and a copy for writing.
const EDGE_BYTES: f64 = 100.0;

/// The settings of a coalescent simulation. The conventions are msprime's: sizes count individuals
/// of `ploidy` genomes, breakpoints are whole bases, and edges are squashed.
/// ```
/// use base::Progress;
/// use sim_genealogy::{Coalescent, Demography, Sampling};
///
/// let settings = Coalescent {
///     demography: Demography::european(),
///     samples: Sampling::Evenly(50),
///     length: 200_000,
///     ..Coalescent::default()
/// };
/// let arg = settings.simulate(1, Progress::NONE)?.arg;
/// assert_eq!(arg.sample_nodes().len(), 100);
/// assert!(arg.tree_count() > 1);
/// # Ok::<(), sim_genealogy::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Coalescent {
    /// The population history. By default, a constant 10,000 individuals.
    pub demography: Demography,
    /// Who is sampled. By default, 100 individuals.
    pub samples: Sampling,
    /// The genomes in each individual, 2 by default. Two lineages in a deme of N individuals
    /// coalesce after `ploidy` × N generations on average.
    pub ploidy: usize,
    /// The number of bases, at most 4 billion. By default, a million.
    pub length: u64,
    /// Where crossovers fall. By default, 1e-8 for each base and generation.
    pub recombination: Recombination,
    /// How many events may pass with no coalescence before the run is given up, as it must be
    /// where demes are all but isolated. By default, a billion.
    pub idle_limit: u64,
}

impl Default for Coalescent {
    fn default() -> Self {
        Self {
            demography: Demography::constant(10_000.0),
            samples: Sampling::Evenly(100),
            ploidy: 2,
            length: 1_000_000,
            recombination: Recombination::Rate(1e-8),
            idle_limit: 1_000_000_000,
        }
    }
}

/// A simulated genealogy.
#[derive(Debug, Clone, PartialEq)]
pub struct Simulated {
    /// The ARG, in generations, with a population for each deme and no mutations.
    pub arg: Arg,
    /// The work that it took.
    pub events: Events,
}

/// The events of a simulation, including those that left no trace in the ARG.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Events {
    /// Two lineages found one parent.
    pub common_ancestors: u64,
    /// A lineage split in two.
    pub recombinations: u64,
    /// A lineage changed demes by continuous migration.
    pub migrations: u64,
}

/// The population of each of an ARG's [individuals](Arg::individuals), or [`arg_core::NULL`]. In a
/// simulated ARG, that is the deme's place in the demography.
pub fn demes_of(arg: &Arg) -> Vec<i32> {
    let node = |haplotypes: &Vec<u32>| arg.sample_nodes()[haplotypes[0] as usize] as usize;
    arg.individuals()
        .haplotypes()
        .iter()
        .map(|own| arg.tables().nodes.population[node(own)])
        .collect()
}

impl Coalescent {
    /// Traces the samples back until every base has one ancestor.
    pub fn simulate(&self, seed: u64, progress: Progress) -> Result<Simulated, Error> {
        self.demography.check()?;
        within("the length", self.length as f64, 1.0..=MOST_BASES)?;
        within("the ploidy", self.ploidy as f64, 1.0..=MOST_HAPLOTYPES)?;
        let genome = Genome::new(self.length as u32, &self.recombination)?;
        let cohorts = self.samples.cohorts(&self.demography)?;
        let individuals: f64 = cohorts.iter().map(|cohort| cohort.individuals as f64).sum();
        let haplotypes = individuals * self.ploidy as f64;
        within("the number of sampled genomes", haplotypes, 2.0..=MOST_HAPLOTYPES)?;
        memory::require(EDGE_BYTES * self.fewest_edges(haplotypes, &genome))?;
        let timeline = timeline::build(&self.demography, &cohorts, self.ploidy);
        isolation::check(&self.demography, &timeline)?;

        let mut tables = Tables {
            sequence_length: self.length as f64,
            time_units: "generations".into(),
            individuals: individuals as usize,
            ..Tables::default()
        };
        tables.name_populations(self.demography.demes.iter().map(|deme| &deme.name));
        let each = cohorts.iter().flat_map(|cohort| repeat_n(cohort, cohort.individuals));
        for (individual, cohort) in (0..).zip(each) {
            for _ in 0..self.ploidy {
                tables.nodes.push(NODE_IS_SAMPLE, cohort.time, cohort.deme as i32, individual);
            }
        }
        let hudson = Hudson::new(&mut tables, &genome, Job::Coalescent.generator(seed, 0));
        let events = hudson.run(&timeline, self.idle_limit, progress)?;
        Ok(Simulated { arg: Arg::new(tables)?, events })
    }

    /// Roughly the edges to expect if every deme were always as small as the smallest ever is.
    fn fewest_edges(&self, haplotypes: f64, genome: &Genome) -> f64 {
        let epochs = self.demography.demes.iter().flat_map(|deme| &deme.epochs);
        let least = epochs.map(|e| e.start_size.min(e.end_size)).fold(f64::INFINITY, f64::min);
        let tree_length = 2.0 * self.ploidy as f64 * least * haplotypes.ln();
        let one_tree = 2.0 * haplotypes;
        (one_tree + 3.0 * tree_length * genome.morgans()).min(one_tree * self.length as f64)
    }
}
