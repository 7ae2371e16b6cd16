//! `argkin egrm`: the eGRM, varGRM or mean TMRCA of genealogies.

use std::path::PathBuf;

use base::Progress;
use egrm::{Dense, Statistic};
use grm_core::Kind;
use samples::Samples;

pub use crate::destination::Portion;
use crate::destination::{Needs, Passes, Work, note_passes};
use crate::genealogies::{Genealogies, open_bytes};
use crate::{
    ArgOptions, Draft, Error, Input, MatrixOutput, Overviews, SampleOptions, VariantWeights,
};

const DEFAULT_MUTATION_RATE: f64 = 1e-8;

/// Each row takes a pass over the clades, which costs about as much as this many full rows' entries.
const ROW_OVERHEAD: f64 = 1.0;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Genealogies (.trees, .tsz, .argn, Relate's .anc, Newick, NEXUS); several make one matrix
    #[arg(value_name = "ARG", required = true)]
    pub inputs: Vec<Input>,
    /// Where the matrix goes.
    #[command(flatten)]
    pub output: MatrixOutput,
    /// Also write the varGRM, the variance of each entry given the genealogy
    #[arg(long, value_name = "K2")]
    pub variance: Option<PathBuf>,
    /// Mutations for each base and unit of time, for the varGRM [default: 1e-8]
    #[arg(long, value_name = "RATE", requires = "variance")]
    pub mutation_rate: Option<f64>,
    /// Write the mean time to the most recent common ancestor in place of the eGRM
    #[arg(long, conflicts_with_all = ["variance", "time", "epochs", "alpha", "maf", "mac"])]
    pub tmrca: bool,
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// Which part of the genealogies.
    #[command(flatten)]
    pub genealogy: ArgOptions,
    /// How much each branch counts.
    #[command(flatten)]
    pub weights: VariantWeights,
    /// Which rows, and how many at a time.
    #[command(flatten)]
    pub portion: Portion,
}

/// Computes the matrices and writes them.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Overviews>, Error> {
    let Options { inputs, samples, genealogy, weights, .. } = options;
    let genealogies = Genealogies { inputs, options: genealogy, samples, weights };
    let mutation_rate = options.mutation_rate.unwrap_or(DEFAULT_MUTATION_RATE);
    let statistic = match (options.tmrca, &options.variance) {
        (true, None) => Statistic::Tmrca,
        (true, Some(_)) => return Err(Error::usage("a TMRCA has no varGRM; ask for one of them")),
        (false, Some(_)) => Statistic::EgrmAndVariance { mutation_rate },
        (false, None) => Statistic::Egrm,
    };
    let (mut draft, mut files, tags) = (Draft::default(), Vec::new(), genealogy.epoch_tags());
    draft.outputs.protect(genealogies.paths());
    let variance = options.variance.clone().map(|path| (MatrixOutput::from(path), Kind::VarGrm));
    for (output, kind) in [(options.output.clone(), Kind::Egrm)].into_iter().chain(variance) {
        output.check_format(kind)?;
        files.extend(tags.iter().map(|tag| output.tagged(tag.as_deref())));
    }
    files.iter().try_for_each(|file| file.check(&mut draft.outputs))?;

    let egrm_options = genealogies.egrm_options();
    let labels = |index: usize| {
        let mut settings = genealogies.settings(index % tags.len());
        if index >= tags.len() {
            settings.insert("mutation_rate".into(), mutation_rate.into());
        }
        (tags[index % tags.len()].as_deref(), settings)
    };
    let blame = |error| Error::from(error).in_inputs(inputs);
    let (portion, paths) = (options.portion, genealogies.paths());
    let work = Work {
        portion,
        files: &files,
        inputs: &paths,
        // The genealogies are open one at a time.
        input_bytes: inputs.iter().map(open_bytes).fold(0.0, f64::max),
        overhead: ROW_OVERHEAD,
        options: String::new(),
    };
    let Some(mut passes) = Passes::of(work)? else {
        let start = |samples| Dense::new(samples, statistic, &egrm_options);
        let sum = genealogies.fold(&mut draft.summary, progress, start, Dense::add)?;
        for (index, (matrix, file)) in sum.finish().map_err(blame)?.iter().zip(&files).enumerate() {
            let (tag, settings) = labels(index);
            draft.summary.note_matrix(matrix, tag);
            file.write(matrix, tag, &settings, &mut draft, progress.part(index, files.len()))?;
        }
        return Ok(draft);
    };

    // The number of passes is known once the first has opened a genealogy.
    let (mut pass, mut count) = (0, 1);
    while pass < count {
        let start = |samples: Samples| {
            let needs = options.needs(samples.len(), &egrm_options, files.len());
            let plan = passes.plan(samples.len(), needs).map_err(egrm::Error::Options)?;
            let rows = plan.get(pass).cloned().unwrap_or_default();
            Ok((Dense::of_rows(samples, statistic, &egrm_options, rows)?, plan.len()))
        };
        let sum;
        (sum, count) =
            genealogies.fold(&mut draft.summary, progress, start, |sum, part, progress| {
                sum.0.add(part, progress)
            })?;
        for (index, section) in sum.finish_rows().map_err(blame)?.iter().enumerate() {
            let (tag, settings) = labels(index);
            passes.write(&files[index], section, tag, &settings, &mut draft, progress)?;
        }
        pass += 1;
    }
    note_passes(count, &mut draft.summary);
    Ok(draft)
}

impl Options {
    /// Samples count as diploid unless `--ploidy` is given.
    fn needs(&self, samples: usize, options: &egrm::Options, matrices: usize) -> Needs {
        let haplotypes = samples * self.samples.ploidy.map_or(2, usize::from);
        let fixed = Dense::working_bytes(samples, haplotypes, options);
        Needs { fixed, entry: 8.0 * matrices as f64 }
    }
}
