//! The options of `limu`, and which of them go together.

use std::path::PathBuf;

use arg_core::formats::Format;
use base::Progress;
use base::output::Outputs;
use grm_core::Shard;
use limu::Combination;

use crate::input::{Source, one_of};
use crate::lmm::TraitOptions;
use crate::phylo::ChainOptions;
use crate::source::Slice;
use crate::{
    ArgOptions, Error, Input, SampleOptions, SourceOptions, Summary, VariantOptions, VariantWeights,
};

const COMBINATIONS: &[(&str, Combination)] = &[
    ("mean", Combination::Mean),
    ("median", Combination::Median),
    ("geometric", Combination::GeometricMean),
    ("min", Combination::Min),
    ("max", Combination::Max),
];

/// What stands for the population's structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Structure {
    /// Each sampled genealogy in turn: LiMU
    #[default]
    Trees,
    /// The trees' majority-rule consensus
    Consensus,
    /// The GRM of the variants, or --grm
    Grm,
    /// Fixed axes of MDS, of the paths in the consensus tree or of --distances
    Mds,
    /// Nothing: plain regression
    None,
}

/// The options of [`run`](super::run).
#[derive(Debug, Clone, PartialEq, clap::Args)]
#[command(mut_arg("time", |arg| arg.hide(true)), mut_arg("epochs", |arg| arg.hide(true)))]
pub struct Options {
    /// The variants to test: an alignment, VCF, Rtab, k-mers or other genotypes
    #[arg(value_name = "VARIANTS")]
    pub input: Input,
    /// The table of tests
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Files of phylogenies, or ARGs that are each one draw [default: sample trees]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub trees: Vec<Input>,
    /// The alignment or haploid VCF to sample trees from [default: VARIANTS]
    #[arg(long, value_name = "FILE")]
    pub alignment: Option<Input>,
    /// Write the sampled trees as NEXUS, and their trace to FILE.log
    #[arg(long, value_name = "FILE")]
    pub save_trees: Option<PathBuf>,
    /// Use at most this many genealogies, evenly spaced [default: 50]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub max_trees: Option<u16>,
    /// Which of the trees' p-values is the variant's [default: mean; max if the trees are vague]
    #[arg(long, value_parser = one_of(COMBINATIONS), ignore_case = true)]
    pub combine: Option<Combination>,
    /// Estimate the variance ratio again for each variant, as the paper does
    #[arg(long)]
    pub refit: bool,
    /// Treat a binary trait as a quantity, as the paper does; unsafe if cases are few
    #[arg(long)]
    pub linear: bool,
    /// The coordinate of each of the alignment's columns, one on each line, or a VCF
    #[arg(long, value_name = "FILE")]
    pub positions: Option<PathBuf>,
    /// What stands for population structure [default: trees]
    #[arg(long, ignore_case = true)]
    pub structure: Option<Structure>,
    /// The relatedness for --structure grm, which it implies
    #[arg(long, value_name = "SOURCE", conflicts_with_all = ["trees", "distances"])]
    pub grm: Option<Input>,
    /// A matrix of distances for --structure mds, which it implies
    #[arg(long, value_name = "K", conflicts_with = "trees")]
    pub distances: Option<Input>,
    /// The number of axes for --structure mds [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub dimensions: Option<u16>,
    /// Test only the I-th of N runs of variants; argkin merge joins the tables
    #[arg(long, value_name = "I/N")]
    pub part: Option<Shard>,
    /// Whether to return a map of the trees.
    #[arg(skip)]
    pub map_trees: bool,
    /// Which trait.
    #[command(flatten)]
    pub traits: TraitOptions,
    /// Which samples of the variants.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// Which variants.
    #[command(flatten)]
    pub variants: VariantOptions,
    /// The frequencies of the tested variants, and the α of the matrices.
    #[command(flatten)]
    pub weights: VariantWeights,
    /// Which part of the genealogies.
    #[command(flatten)]
    pub genealogy: ArgOptions,
    /// How trees are sampled, if none are given.
    #[command(flatten)]
    pub chains: ChainOptions,
}

impl Options {
    pub(super) fn check(&self) -> Result<Structure, Error> {
        let implied = match (&self.grm, &self.distances) {
            (Some(_), _) => Some(Structure::Grm),
            (_, distances) => distances.as_ref().map(|_| Structure::Mds),
        };
        let structure = self.structure.or(implied).unwrap_or_default();
        let needs_trees = self.needs_trees(structure);
        let asks_for_chains = self.alignment.is_some()
            || self.save_trees.is_some()
            || self.chains != ChainOptions::default();
        let has_file_options = self.genealogy != ArgOptions::default();
        let uses_trees =
            self.map_trees || !self.trees.is_empty() || has_file_options || asks_for_chains;
        let fault = match structure {
            _ if implied.is_some_and(|implied| implied != structure) => {
                "--grm is for --structure grm, and --distances for mds"
            }
            Structure::Mds | Structure::None if self.refit => {
                "only a mixed model has a ratio; drop --refit"
            }
            _ if self.dimensions.is_some() && structure != Structure::Mds => {
                "--dimensions needs --structure mds"
            }
            _ if self.genealogy.time.is_some() || !self.genealogy.epochs.is_empty() => {
                "limu takes all of time; drop --time and --epochs"
            }
            _ if !needs_trees && uses_trees => "this --structure uses no trees; drop their options",
            _ if asks_for_chains && !self.trees.is_empty() => {
                "with --trees none are sampled; drop --alignment, --save-trees and the options for sampling"
            }
            _ if self.part.is_some() && needs_trees && self.trees.is_empty() => {
                "all parts need the same trees; sample them once with argkin phylo, and give --trees"
            }
            _ if has_file_options && self.trees.is_empty() => {
                "--burnin and the other options for genealogies need --trees"
            }
            _ => return Ok(structure),
        };
        Err(Error::usage(fault))
    }

    pub(super) fn needs_trees(&self, structure: Structure) -> bool {
        self.matrix().is_none() && !matches!(structure, Structure::Grm | Structure::None)
    }

    pub(super) fn alpha(&self) -> VariantWeights {
        VariantWeights { alpha: self.weights.alpha, ..VariantWeights::default() }
    }

    pub(super) fn matrix(&self) -> Option<&Input> {
        self.grm.as_ref().or(self.distances.as_ref())
    }

    /// The options for the samples of the variants. Names that go by position fit one order only, so
    /// as in `gwas` they are left to ARGs, if those are the trees.
    pub(super) fn tested_samples(&self) -> Result<SampleOptions, Error> {
        let is_arg = |trees: &Input| {
            Format::of(&trees.path)
                .is_some_and(|format| !matches!(format, Format::Newick | Format::Nexus))
        };
        let (own, args) = (Source::of(&self.input.path)?, self.trees.iter().any(is_arg));
        let source = SourceOptions { samples: self.samples.clone(), ..SourceOptions::default() };
        Ok(source.for_kind(own, &[own, if args { Source::Genealogy } else { own }]).samples)
    }

    pub(super) fn open_matrix(
        &self,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Option<Slice>, Error> {
        let Some(input) = self.matrix().map(std::slice::from_ref) else { return Ok(None) };
        let source = SourceOptions { weights: self.alpha(), ..SourceOptions::default() };
        source.check_heeded(&[source.kind_of(input)?])?;
        Ok(source.open(input, &|_, _| true, outputs, summary, progress)?.pop())
    }
}
