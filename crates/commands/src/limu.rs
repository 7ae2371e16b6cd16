//! `argkin limu`: a test of each variant, averaged over sampled genealogies.

mod draws;
mod models;
mod sampling;
mod table;

use std::path::PathBuf;

use base::output::Outputs;
use base::words::count;
use base::{FileError, InFile, Progress};
use genotypes::formats::Format;
use genotypes::{Filter, Genotypes};
use grm_core::Shard;
use limu::{Combination, Patterns, Pool};
use lmm_reml::association::Method;

use crate::input::one_of;
use crate::lmm::scan::TablePart;
use crate::lmm::{Scan, TraitOptions, shared_rows, traits};
use crate::phylo::ChainOptions;
use crate::positions::Positions;
use crate::source::Slice;
use crate::{
    ArgOptions, Draft, Error, Input, SampleOptions, SourceOptions, Summary, VariantOptions,
    VariantWeights,
};
use draws::Draws;
pub use draws::TreeMap;
use models::Job;

const DEFAULT_MAX_TREES: u16 = 50;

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

/// The options of [`run`].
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
    /// Which of the trees' p-values is the variant's [default: mean; max if sampled from few sites]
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

/// What [`run`] finds.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// The p-values.
    pub scan: Scan,
    /// The trees in the plane, if that was asked for.
    pub trees: Option<TreeMap>,
}

impl From<limu::Error> for Error {
    fn from(error: limu::Error) -> Self {
        match error {
            limu::Error::Tree(error) => error.into(),
            limu::Error::Model(error) => error.into(),
            limu::Error::Memory(error) => error.into(),
            limu::Error::Cancelled(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

impl Options {
    fn check(&self) -> Result<Structure, Error> {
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

    fn needs_trees(&self, structure: Structure) -> bool {
        self.matrix().is_none() && !matches!(structure, Structure::Grm | Structure::None)
    }

    fn alpha(&self) -> VariantWeights {
        VariantWeights { alpha: self.weights.alpha, ..VariantWeights::default() }
    }

    fn matrix(&self) -> Option<&Input> {
        self.grm.as_ref().or(self.distances.as_ref())
    }

    fn open_matrix(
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

/// Tests the variants and writes the table.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Findings>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    let (structure, inputs) = (options.check()?, std::slice::from_ref(&options.input));
    let (tables, filter) =
        (options.traits.open(&mut outputs)?, options.variants.filter(&options.weights)?);
    let (mut cohort, paths) = options.variants.open(inputs, &options.samples, &mut summary)?;
    let positions = options.positions.as_deref().map(Positions::open).transpose()?;
    outputs.protect(paths.iter().chain(&options.positions));
    let given = options.open_matrix(&mut outputs, &mut summary, progress)?;
    let mut draws = Draws::open(options, &mut outputs, &mut summary, progress)?;
    // With --alignment, the positions are of the variants if those are an alignment too.
    let is_aligned =
        cohort.paths().first().and_then(|path| Format::of(path)) == Some(Format::Alignment);
    let (positions, for_trees) = match options.alignment {
        Some(_) if is_aligned => (positions.as_ref(), None),
        Some(_) => (None, positions.as_ref()),
        None => (positions.as_ref(), positions.as_ref()),
    };
    let samples_trees = draws.is_none() && options.needs_trees(structure);
    let sites = samples_trees
        .then(|| options.open_sites(for_trees, &mut outputs, &mut summary, progress))
        .transpose()?;
    outputs.check(&options.output)?;

    let mut named = draws.as_ref().map_or(Vec::new(), Draws::samples);
    named.extend(sites.iter().map(|sites| (sites.samples(), &*options.sequences().path)));
    named.extend(
        given
            .as_ref()
            .zip(options.matrix())
            .map(|(given, input)| (given.relatedness.samples(), &*input.path)),
    );
    for (samples, path) in named {
        let shared = shared_rows(cohort.samples(), samples).in_file(path)?;
        summary.tally(
            cohort.samples().len() - shared.len(),
            "sample",
            &format!("Left out for having variants but no place in {}", path.display()),
        );
        cohort = cohort.select(&shared);
    }
    let of = traits::only(tables.join(cohort.samples(), false, None, &mut summary)?)?;
    let (analysed, method) =
        (cohort.select(&of.records.samples), of.method(options.linear, options.refit)?);
    let mut patterns = patterns(&analysed, &filter, positions, &mut summary, progress)
        .map_err(|error| error.in_inputs(inputs))?;
    let mut part = None;
    if let Some(shard) = options.part {
        let shared =
            Options { output: PathBuf::new(), part: None, map_trees: false, ..options.clone() };
        let own =
            TablePart::new(shard, patterns.variants(), analysed.samples(), &shared, &outputs)?;
        (patterns, part) = (patterns.part(own.variants()), Some(own));
    }

    let job =
        Job { options, analysed: analysed.samples(), name: &of.name, records: &of.records, method };
    let most = options.max_trees.unwrap_or(DEFAULT_MAX_TREES).into();
    if let Some(sites) = &sites {
        draws = Some(options.sample(sites, most, &mut outputs, &mut summary, progress)?);
    }
    let mut pool = Pool::new(&patterns, draws.as_ref().map_or(1, |draws| draws.len().min(most)))?;
    let with = match (structure, &draws) {
        (Structure::Trees, Some(draws)) => job.average(draws, most, &mut pool, progress)?,
        _ => job.compare(structure, draws.as_ref(), given, &mut pool, progress)?,
    };
    let model = if method == Method::Logistic { "logistic" } else { "linear" };
    summary.note(format!("Fitted a {model} model with {with}"));
    let results = pool.finish();
    if part.is_none() {
        let patterns = count(results.tests(), "pattern");
        summary.note(format!("Tested each distinct pattern of calls once: {patterns}"));
    }
    let rows = table::Rows {
        genotypes: &analysed,
        filter: &filter,
        results: &results,
        positions,
        combination: options
            .combination(sites.as_ref().filter(|_| structure == Structure::Trees), &mut summary),
        part: part.as_ref(),
    };
    let scan =
        rows.write(&options.output, of.name.clone(), &mut outputs, &mut summary, progress)?;
    let trees =
        draws.filter(|_| options.map_trees).map(|draws| draws.map(analysed.samples(), progress));
    Ok(Draft { result: Findings { scan, trees: trees.transpose()? }, outputs, summary })
}

fn patterns(
    genotypes: &Genotypes,
    filter: &Filter,
    positions: Option<&Positions>,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Patterns, Error> {
    let (mut patterns, mut stream) =
        (Patterns::new(genotypes.samples().len()), genotypes.stream(filter, progress)?);
    while let Some(block) = stream.next(1024)? {
        patterns.add(block)?;
    }
    crate::variants::note_pass(stream.summary(), summary);
    positions.map_or(Ok(()), |positions| positions.check(genotypes, stream.summary()))?;
    Ok(patterns)
}
