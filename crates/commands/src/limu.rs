//! `argkin limu`: a test of each variant, averaged over sampled genealogies.

mod combination;
mod draws;
mod models;
mod options;
mod sampling;
mod table;

use std::path::PathBuf;

use base::output::Outputs;
use base::words::count;
use base::{FileError, InFile, Progress};
use genotypes::{Filter, Genotypes};
use limu::{Patterns, Pool};
use lmm_reml::association::Method;

use crate::lmm::scan::TablePart;
use crate::lmm::{Scan, shared_rows, traits};
use crate::positions::Positions;
use crate::{Draft, Error, Summary};
use draws::Draws;
pub use draws::TreeMap;
use models::Job;
pub use options::{Options, Structure};

const DEFAULT_MAX_TREES: u16 = 50;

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

/// Tests the variants and writes the table.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Findings>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    let (structure, inputs) = (options.check()?, std::slice::from_ref(&options.input));
    let (tables, filter) =
        (options.traits.open(&mut outputs)?, options.variants.filter(&options.weights)?);
    let (mut cohort, paths) =
        options.variants.open(inputs, &options.tested_samples()?, &mut summary)?;
    let positions = options.positions.as_deref().map(Positions::open).transpose()?;
    outputs.protect(paths.iter().chain(&options.positions));
    outputs.check(&options.output)?;
    let given = options.open_matrix(&mut outputs, &mut summary, progress)?;
    let mut draws = Draws::open(options, &mut outputs, &mut summary, progress)?;
    let [positions, for_trees] = options.share_positions(positions.as_ref())?;
    let samples_trees = draws.is_none() && options.needs_trees(structure);
    let sites = samples_trees
        .then(|| options.open_sites(for_trees, &mut outputs, &mut summary, progress))
        .transpose()?;
    outputs.check_again()?;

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
    let combination = match (options.combine, &draws) {
        (None, Some(draws)) if structure == Structure::Trees => {
            combination::choose(draws, sites.as_ref(), analysed.samples(), &mut summary)?
        }
        (given, _) => given.unwrap_or_default(),
    };
    let rows = table::Rows {
        genotypes: &analysed,
        filter: &filter,
        results: &results,
        positions,
        combination,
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
