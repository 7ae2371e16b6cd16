//! `argkin phylo`: clock trees, sampled from their posterior.

mod mask;
mod sequences;

use std::path::{Path, PathBuf};

use arg_core::formats::newick;
use base::output::{Outputs, with_suffix};
use base::words::{count, number};
use base::{FileError, Progress};
use tree_mcmc::{Constants, Model, Posterior, Prior, Sampler, Sites, Substitutions};

use crate::input::one_of;
use crate::positions::Positions;
use crate::text::write_text;
use crate::{Draft, Error, Input, SampleOptions, Summary, VariantOptions, ranges};
use mask::Mask;
use sequences::Sequences;

const PRIORS: &[(&str, Prior)] = &[("coalescent", Prior::Coalescent), ("uniform", Prior::Uniform)];

/// How trees are sampled.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Sampling trees")]
pub struct ChainOptions {
    /// binary, JC69, F81, HKY or GTR; +G adds gamma rates, +I invariant sites [default: GTR+G, or binary]
    #[arg(long)]
    pub model: Option<Model>,
    /// The prior on trees; uniform is MrBayes's clock:uniform [default: coalescent]
    #[arg(long, value_parser = one_of(PRIORS), ignore_case = true)]
    pub prior: Option<Prior>,
    /// Regions that the trees must not use: Gubbins's GFF, or a BED file
    #[arg(long, value_name = "FILE")]
    pub mask: Option<PathBuf>,
    /// The constant sites that the input lacks, as snp-sites -C counts them
    #[arg(long, value_name = "A,C,G,T", value_delimiter = ',', value_parser = ranges::whole)]
    pub constant_sites: Vec<u64>,
    /// The effective sample size at which the chains may stop [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(10..=1_000_000))]
    pub ess: Option<u32>,
    /// Give up after this many iterations, each of which moves every node [default: 20000]
    #[arg(long, value_name = "N", value_parser = ranges::whole)]
    pub max_iterations: Option<u64>,
    /// The same seed gives the same trees [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(mut_arg("ploidy", |arg| arg.hide(true)))]
pub struct Options {
    /// Aligned DNA or binary sequences in FASTA or NEXUS, or haploid calls in a VCF
    #[arg(value_name = "ALIGNMENT")]
    pub input: Input,
    /// The trees, as NEXUS; their trace goes to OUT.log
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The number of trees to write [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub draws: Option<u32>,
    /// The coordinate of each of the alignment's columns, for --mask: one on each line, or a VCF
    #[arg(long, value_name = "FILE", requires = "mask")]
    pub positions: Option<PathBuf>,
    /// Only variants whose FILTER is PASS or .
    #[arg(long)]
    pub passed_only: bool,
    /// The samples are haploid, however many of their calls are heterozygous
    #[arg(long)]
    pub haploid: bool,
    /// The model, and when to stop.
    #[command(flatten)]
    pub chains: ChainOptions,
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
}

impl From<tree_mcmc::Error> for Error {
    fn from(error: tree_mcmc::Error) -> Self {
        match error {
            tree_mcmc::Error::Cancelled(error) => error.into(),
            tree_mcmc::Error::Memory(error) => error.into(),
            tree_mcmc::Error::NotConverged(state) => FileError::new(format!(
                "{error}; run again with --max-iterations {}, or with a simpler --model; if the \
                 genomes recombine, --mask those regions",
                4 * state.iterations
            ))
            .into(),
            other => FileError::new(other).into(),
        }
    }
}

/// Samples the trees, and writes them and their trace.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Posterior>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    let Options { input, output, samples, passed_only, haploid, chains, .. } = options;
    let positions = options.positions.as_deref().map(Positions::open).transpose()?;
    let variants =
        VariantOptions { passed_only: *passed_only, haploid: *haploid, ..Default::default() };
    outputs.protect(&options.positions);
    let data = Data { input, samples, variants: &variants, positions: positions.as_ref() };
    let sites = chains.open(&data, &mut outputs, &mut summary, progress)?;
    check(output, &mut outputs)?;
    let draws = options.draws.map_or(Sampler::default().draws, |draws| draws as usize);
    let posterior = chains
        .sample(&sites, draws, &mut summary, progress)
        .map_err(|error| error.in_file(&input.path))?;
    write(&posterior, output, &mut outputs)?;
    Ok(Draft { result: posterior, outputs, summary })
}

/// What trees are sampled from.
pub(crate) struct Data<'a> {
    pub input: &'a Input,
    pub samples: &'a SampleOptions,
    /// Only `passed_only` and `haploid` count: a frequency filter would bend the tree.
    pub variants: &'a VariantOptions,
    pub positions: Option<&'a Positions>,
}

impl ChainOptions {
    pub(crate) fn open(
        &self,
        data: &Data,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Sites, Error> {
        let mask = self.mask.as_deref().map(Mask::open).transpose()?;
        outputs.protect(&self.mask);
        let in_input = |error: Error| error.in_file(&data.input.path);
        let mut sequences = Sequences::open(data, outputs, summary, progress).map_err(in_input)?;
        if let Some(mask) = mask {
            mask.apply(&mut sequences, summary)?;
        }
        let constants = match &self.constant_sites[..] {
            [] => sequences.constants.clone(),
            counts => Constants::Counted(counts.to_vec()),
        };
        let only_snps = constants == Constants::Omitted;
        let sites = Sites::new(&sequences.into_alignment()?, constants)
            .map_err(|error| in_input(error.into()))?;
        let (tips, variable) = (
            count(sites.samples().len(), "sequence"),
            count(sites.variable() as usize, "variable site"),
        );
        summary.note(match only_snps {
            true => format!("The trees rest on {tips} with {variable} and no constant one, so the SNP-only correction is on"),
            false => format!("The trees rest on {tips} with {variable} among {}", number(sites.count() as usize)),
        });
        Ok(sites)
    }

    pub(crate) fn sample(
        &self,
        sites: &Sites,
        draws: usize,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Posterior, Error> {
        let default = Sampler::default();
        let binary = Model { substitutions: Substitutions::Binary, gamma: false, invariant: false };
        let sampler = Sampler {
            model: self.model.unwrap_or(if sites.states() == 2 { binary } else { default.model }),
            prior: self.prior.unwrap_or(default.prior),
            draws,
            ess: self.ess.map_or(default.ess, |ess| ess as usize),
            max_iterations: self
                .max_iterations
                .map_or(default.max_iterations, |most| most as usize),
        };
        let posterior = sampler.sample(sites, self.seed.unwrap_or(0), progress)?;
        let prior =
            PRIORS.iter().find(|(_, prior)| *prior == sampler.prior).map_or("", |named| named.0);
        summary.note(format!(
            "Sampled {} under {}, a strict clock and the {prior} prior",
            count(draws, "tree"),
            sampler.model
        ));
        summary.note(format!("The two chains agree: {}", posterior.convergence));
        Ok(posterior)
    }
}

fn trace_path(trees: &Path) -> PathBuf {
    with_suffix(trees, ".log")
}

pub(crate) fn check(path: &Path, outputs: &mut Outputs) -> Result<(), FileError> {
    outputs.check(path).and(outputs.check(&trace_path(path)))
}

pub(crate) fn write(
    posterior: &Posterior,
    path: &Path,
    outputs: &mut Outputs,
) -> Result<(), FileError> {
    write_text(outputs, path, |out| newick::write_nexus(&posterior.trees, out))?;
    write_text(outputs, &trace_path(path), |out| posterior.trace.write(out))
}
