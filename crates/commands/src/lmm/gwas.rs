//! `argkin gwas`: a test of each variant, given relatedness and covariates.

use std::path::PathBuf;

use base::output::Outputs;
use base::words::count;
use base::{InFile, Progress};
use grm_core::Shard;
use lmm_reml::association::{self, Method};

use super::given::Given;
use super::kinship::Kinship;
use super::scan::{Extra, Scan, Table, TablePart};
use super::{TraitOptions, shared_rows, traits};
use crate::input::Source;
use crate::{Draft, Error, GrmDefinition, Input, SourceOptions, Summary};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// The variants to test: genotypes, alignments, Rtab, k-mers, or ARGs with mutations
    #[arg(value_name = "GENOTYPES", required = true)]
    pub inputs: Vec<Input>,
    /// The table of tests
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The relatedness; parts written CHR=FILE are each left out for their own chromosome
    /// [default: the genotypes, leaving one chromosome out]
    #[arg(long, value_name = "SOURCE", num_args = 1..)]
    pub grm: Vec<Input>,
    /// No random effect: plain linear or logistic regression
    #[arg(long, conflicts_with_all = ["grm", "refit"])]
    pub no_grm: bool,
    /// Estimate the variance ratio again for each variant, and add likelihood-ratio and score tests
    #[arg(long)]
    pub refit: bool,
    /// Treat a binary trait as a quantity, as GEMMA and pyseer do; unsafe if cases are few
    #[arg(long)]
    pub linear: bool,
    /// Test only the I-th of N runs of variants; argkin merge joins the tables
    #[arg(long, value_name = "I/N")]
    pub part: Option<Shard>,
    /// Which trait.
    #[command(flatten)]
    pub traits: TraitOptions,
    /// How the inputs are read.
    #[command(flatten)]
    pub source: SourceOptions,
}

impl Options {
    fn check(&self) -> Result<(), Error> {
        let kind = (!self.grm.is_empty()).then(|| self.source.kind_of(&self.grm)).transpose()?;
        self.source.check_heeded(&[Source::Genotypes, kind.unwrap_or(Source::Genotypes)])?;
        let has_own_matrix = !self.no_grm && kind.is_none_or(|kind| kind == Source::Genotypes);
        let is_unplaced = |input: &Input| {
            input.chromosome.is_none() && Source::of(&input.path) == Ok(Source::Genealogy)
        };
        let fault = if !self.source.genealogy.epochs.is_empty() {
            "gwas takes one matrix; use --time in place of --epochs"
        } else if self.grm.iter().any(|part| part.chromosome != self.grm[0].chromosome)
            && self.inputs.iter().any(is_unplaced)
        {
            "--grm is by chromosome, and an ARG does not know its own; write the ARGs to test as CHR=FILE too"
        } else if !has_own_matrix && self.source.definition != GrmDefinition::default() {
            "the options under Matrix of genotypes in --help need a matrix of genotypes; drop them"
        } else if !has_own_matrix
            && kind != Some(Source::Genealogy)
            && self.source.weights.alpha.is_some()
        {
            "--alpha needs a matrix that is made from genotypes or a genealogy; drop it"
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    /// How the variants are read, and how `--grm` is.
    fn sources(&self) -> Result<[SourceOptions; 2], Error> {
        let kinds = self.inputs.iter().chain(&self.grm).map(|input| Source::of(&input.path));
        let kinds = kinds.collect::<Result<Vec<_>, _>>()?;
        let kind = |kind: Option<&Source>| kind.copied().unwrap_or(Source::Genotypes);
        let source = self.source.shared();
        let [variants, mut matrix] =
            [kinds.first(), kinds.last()].map(|own| source.for_kind(kind(own), &kinds));
        // Testing one chromosome should not make the matrix of that one alone.
        matrix.variants.chr.clear();
        Ok([variants, matrix])
    }
}

/// Tests the variants and writes the table.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Scan>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    options.check()?;
    let (tables, [source, for_matrix]) = (options.traits.open(&mut outputs)?, options.sources()?);
    let filter = source.variants.filter(&source.weights)?;
    let (genotypes, paths) =
        source.variants.open(&options.inputs, &source.samples, &mut summary)?;
    outputs.protect(paths.iter().chain(source.definition.paths()));
    outputs.check(&options.output)?;

    let given = Given::open(&options.grm, &for_matrix, &mut outputs, &mut summary, progress)?;
    let mut cohort = genotypes.clone();
    if let Some(given) = &given {
        cohort = cohort
            .select(&shared_rows(cohort.samples(), given.samples()).in_file(&options.grm[0].path)?);
        summary.note(format!(
            "The genotypes and --grm have {} in common",
            count(cohort.samples().len(), "sample")
        ));
    }
    let of = traits::only(tables.join(cohort.samples(), false, None, &mut summary)?)?;
    let (analysed, records) = (cohort.select(&of.records.samples), &of.records);
    let method = of.method(options.linear, options.refit)?;
    let mut kinship = match given {
        Some(given) => Some(given.sum(analysed.samples(), &mut outputs, &mut summary, progress)?),
        None if options.no_grm => None,
        None => {
            let own = Kinship::of_genotypes(
                &genotypes,
                &for_matrix,
                analysed.samples(),
                &mut summary,
                progress,
            );
            Some(own.map_err(|error| error.in_inputs(&options.inputs))?)
        }
    };
    let model = if method == Method::Logistic { "logistic" } else { "linear" };
    summary.note(match &kinship {
        Some(kinship) => format!("Fitted a {model} mixed model, {}", kinship.describe()),
        None => format!("Fitted a {model} model, with no random effect"),
    });

    let mut part = None;
    if let Some(shard) = options.part {
        let mut stream = analysed.stream(&filter, progress)?;
        while stream.next(256).map_err(|e| Error::from(e).in_inputs(&options.inputs))?.is_some() {}
        crate::variants::note_pass(stream.summary(), &mut summary);
        let shared = Options { output: PathBuf::new(), part: None, ..options.clone() };
        part = Some(TablePart::new(
            shard,
            stream.summary().used,
            analysed.samples(),
            &shared,
            &outputs,
        )?);
    }
    let (wanted, mut passed) = (part.as_ref().map_or(0..usize::MAX, TablePart::variants), 0);

    let extras: &[_] = if options.refit { &["p_lrt", "p_score"] } else { &[] };
    let mut table = Table::create(&options.output, extras, &mut outputs)?;
    let (mut stream, mut current) = (analysed.stream(&filter, progress)?, None);
    while passed < wanted.end
        && let Some(block) = stream
            .next(association::block_len(records.values.len()))
            .map_err(|error| Error::from(error).in_inputs(&options.inputs))?
    {
        let [mut first, end] =
            [wanted.start, wanted.end].map(|at| at.saturating_sub(passed).min(block.len()));
        passed += block.len();
        let parts = match &kinship {
            Some(kinship) => kinship.parts_of(&block.variants()[first..end], &mut summary),
            None => vec![None; end - first],
        };
        for run in parts.chunk_by(|a, b| a == b) {
            let (design, blame) =
                (|| records.design.clone(), |error| options.traits.blame(&of.name, error));
            let test = match (current.take().filter(|&(part, _)| part == run[0]), &mut kinship) {
                (Some((_, test)), _) => test,
                (None, Some(kinship)) => {
                    let matrix = kinship
                        .without(run[0], progress)
                        .map_err(|error| error.in_inputs(&options.inputs))?;
                    association::mixed(matrix, design(), &records.values, method, progress)
                        .map_err(blame)?
                }
                (None, None) => {
                    association::plain(design(), &records.values, method).map_err(blame)?
                }
            };
            for (at, outcome) in
                (first..).zip(test.test_genotypes(block, first..first + run.len())?)
            {
                let refit = outcome.ok().and_then(|found| found.refit);
                let extras = refit.map(|refit| [refit.p_lrt, refit.p_score].map(Extra::P));
                table.add(
                    &block.variants()[at],
                    &block.counts()[at],
                    &outcome,
                    extras.as_ref().map_or(&[], |both| both),
                )?;
            }
            (first, current) = (first + run.len(), Some((run[0], test)));
        }
    }
    if part.is_none() {
        crate::variants::note_pass(stream.summary(), &mut summary);
    }
    let result = table.finish(of.name.clone(), None, part.as_ref(), &mut outputs, &mut summary)?;
    Ok(Draft { result, outputs, summary })
}
