//! `argkin sim alignment`: sequences evolved down one tree.

use std::path::PathBuf;

use arg_core::Tree;
use arg_core::formats::{Content, GenealogyFile};
use base::output::Outputs;
use base::words::count;
use base::{FileError, InFile, Progress};
use samples::Samples;
use sim_genealogy::{Evolution, GenotypingError, SubstitutionModel};

use super::Seed;
use super::mutations::{FASTA, ends_in};
use crate::cohort::named;
use crate::input::one_of;
use crate::{Error, Summary, ranges};

const MODELS: &[(&str, SubstitutionModel)] =
    &[("jc69", SubstitutionModel::JukesCantor), ("binary", SubstitutionModel::Binary)];

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// A Newick or NEXUS file, whose first tree is used, or a tree sequence
    #[arg(value_name = "TREE")]
    pub input: PathBuf,
    /// The alignment to write: .fasta
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The length of the sequences, constant sites included [default: 1000]
    #[arg(long, value_name = "N", value_parser = ranges::whole)]
    pub sites: Option<u64>,
    /// The states: four bases, or 0 and 1 [default: jc69]
    #[arg(long, value_parser = one_of(MODELS), ignore_case = true)]
    pub model: Option<SubstitutionModel>,
    /// Substitutions for each site and unit of branch length [default: 1; needed for an ARG]
    #[arg(long, value_name = "RATE", allow_hyphen_values = true)]
    pub rate: Option<f64>,
    /// Use an ARG's tree at this position [default: 0]
    #[arg(long, value_name = "X")]
    pub position: Option<f64>,
    /// The chance that each character is misread
    #[arg(long, value_name = "RATE", value_parser = ranges::share)]
    pub error_rate: Option<f64>,
    /// The seed.
    #[command(flatten)]
    pub seed: Seed,
}

fn tree(options: &Options) -> Result<(Tree, Samples), Error> {
    let file = GenealogyFile::open(&options.input)?;
    let (_, tips) = named(file.genealogy().individuals().with_ploidy(1).map_err(FileError::new)?)?;
    match &file.content {
        Content::Trees(_) if options.position.is_some() => {
            Err(Error::usage("a phylogeny has no --position"))
        }
        Content::Trees(trees) => Ok((trees.phylogenies.trees()[0].clone(), tips)),
        Content::Arg(_) if options.rate.is_none() => {
            Err(Error::usage("an ARG's lengths are times, so give a --rate for each"))
        }
        Content::Arg(arg) => {
            Ok((sim_genealogy::local_tree(arg, options.position.unwrap_or(0.0))?, tips))
        }
        Content::Relate(_) => Err(FileError::new("give Newick, NEXUS or a tree sequence").into()),
    }
}

/// Evolves the sequences and writes them.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let (Options { input, output, .. }, default) = (options, Evolution::default());
    if !ends_in(output, FASTA) {
        return Err(Error::usage("an alignment is written as FASTA; end the name in .fasta"));
    }
    let (mut outputs, mut summary) = (Outputs::default(), Summary::default());
    outputs.protect([input]);
    outputs.check(output)?;
    let ((tree, tips), seed) =
        (tree(options).map_err(|error| error.in_file(input))?, options.seed.or_drawn(&mut summary));
    let evolution = Evolution {
        model: options.model.unwrap_or(default.model),
        sites: options.sites.map_or(default.sites, |sites| sites as usize),
        rate: options.rate.unwrap_or(default.rate),
    };
    let mut alignment = evolution.simulate(&tree, tips, seed, progress)?;
    if let Some(rate) = options.error_rate {
        alignment = GenotypingError { rate }.apply_to_alignment(&alignment, seed)?;
    }
    let (sequences, variable) =
        (count(tree.tips(), "sequence"), count(alignment.variable_sites().len(), "variable site"));
    summary.note(format!(
        "Simulated {sequences} of {}, with {variable}",
        count(evolution.sites, "site")
    ));
    alignment.write_fasta(outputs.create(output)?).in_file(output)?;
    summary.written = outputs.commit()?;
    Ok(summary)
}
