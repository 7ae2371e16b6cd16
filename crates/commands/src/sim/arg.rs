//! `argkin sim arg`: the coalescent with recombination.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arg_core::formats::maps::Maps;
use base::words::count;
use base::{FileError, InFile, Progress};
use sim_genealogy::demography::Grid;
use sim_genealogy::{Coalescent, Demography, Recombination, SampleSet, Sampling, formats};

use super::Seed;
use super::mutations::Observation;
use crate::summary::bases;
use crate::{Error, Summary, ranges};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// The individuals to sample, spread evenly over today's demes
    #[arg(long, value_name = "N", value_parser = ranges::whole, required_unless_present = "sample")]
    pub individuals: Option<u64>,
    /// Sample N individuals from a deme, TIME generations ago; may be repeated
    #[arg(long, value_name = "DEME:N[:TIME]", value_parser = sample_set, conflicts_with = "individuals")]
    pub sample: Vec<SampleSet>,
    /// The number of bases
    #[arg(long, value_name = "L", value_parser = ranges::whole)]
    pub length: u64,
    /// The size of one constant population, named pop_0 [default: 10000]
    #[arg(long, value_name = "X", conflicts_with = "demography", allow_negative_numbers = true)]
    pub ne: Option<f64>,
    /// A Demes YAML file, or the preset european or grid
    #[arg(long, value_name = "FILE|NAME")]
    pub demography: Option<PathBuf>,
    /// The genomes in each individual [default: 2]
    #[arg(long, value_name = "N")]
    pub ploidy: Option<usize>,
    /// Crossovers for each base and generation [default: 1e-8]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    pub recombination_rate: Option<f64>,
    /// A genetic map of one chromosome, in place of that rate
    #[arg(long, value_name = "FILE", conflicts_with = "recombination_rate")]
    pub map: Option<PathBuf>,
    /// The mutations, and what is written.
    #[command(flatten)]
    pub observation: Observation,
    /// The shape of the preset `grid`.
    #[command(flatten)]
    pub grid: GridOptions,
    /// The seed.
    #[command(flatten)]
    pub seed: Seed,
}

/// Changes to the preset `grid`.
#[derive(Debug, Clone, Copy, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "For --demography grid")]
pub struct GridOptions {
    /// The demes along a side [default: 5]
    #[arg(long, value_name = "N")]
    pub grid_side: Option<usize>,
    /// The individuals in each deme [default: 500]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub deme_size: Option<f64>,
    /// The rate from each deme to each neighbour [default: 0.01]
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub migration_rate: Option<f64>,
    /// How many generations ago the demes split [default: 100]
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    pub split_time: Option<f64>,
}

fn sample_set(text: &str) -> Result<SampleSet, String> {
    let mut parts = text.splitn(3, ':');
    let (Some(deme), Some(individuals)) = (parts.next(), parts.next()) else {
        return Err("write DEME:N or DEME:N:TIME".into());
    };
    let time = parts.next().map(ranges::number).transpose()?;
    Ok(SampleSet { deme: deme.into(), individuals: ranges::whole(individuals)? as usize, time })
}

impl Options {
    fn demography(&self) -> Result<Demography, Error> {
        let (paper, changes) = (Grid::default(), self.grid);
        let is = |name: &str| {
            self.demography
                .as_deref()
                .and_then(Path::to_str)
                .is_some_and(|given| given.eq_ignore_ascii_case(name))
        };
        Ok(match &self.demography {
            _ if is("grid") => Demography::grid(Grid {
                side: changes.grid_side.unwrap_or(paper.side),
                deme_size: changes.deme_size.unwrap_or(paper.deme_size),
                migration_rate: changes.migration_rate.unwrap_or(paper.migration_rate),
                split_time: changes.split_time.unwrap_or(paper.split_time),
            })?,
            _ if changes != GridOptions::default() => {
                return Err(Error::usage("the grid's options need --demography grid"));
            }
            _ if is("european") => Demography::european(),
            Some(path) if !path.exists() => {
                let message =
                    "no such file; give a Demes YAML file, or the preset european or grid";
                return Err(FileError::new(message).in_file(path).into());
            }
            Some(path) => formats::demes::open(path)?,
            None => self.ne.map_or(Coalescent::default().demography, Demography::constant),
        })
    }

    fn coalescent(&self) -> Result<Coalescent, Error> {
        let default = Coalescent::default();
        Ok(Coalescent {
            demography: self.demography()?,
            samples: self
                .individuals
                .map_or(Sampling::Sets(self.sample.clone()), |n| Sampling::Evenly(n as usize)),
            ploidy: self.ploidy.unwrap_or(default.ploidy),
            length: self.length,
            recombination: match &self.map {
                Some(path) => Recombination::Map(Arc::unwrap_or_clone(
                    Maps::open(path)?.of(None).in_file(path)?,
                )),
                None => self.recombination_rate.map_or(default.recombination, Recombination::Rate),
            },
            ..default
        })
    }
}

/// Simulates an ARG, and writes it or its genotypes.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let (coalescent, mut summary) = (options.coalescent()?, Summary::default());
    let mut outputs =
        options.observation.prepare(options.demography.iter().chain(&options.map), false)?;
    let seed = options.seed.or_drawn(&mut summary);
    let arg = coalescent.simulate(seed, progress)?.arg;
    let (haplotypes, trees) =
        (count(arg.sample_nodes().len(), "haplotype"), count(arg.tree_count(), "tree"));
    summary.note(format!("Simulated {haplotypes}: {trees} over {}", bases(options.length as f64)));
    options.observation.write(arg, seed, &mut outputs, &mut summary, progress)?;
    summary.written = outputs.commit()?;
    Ok(summary)
}
