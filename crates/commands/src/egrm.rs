//! `argkin egrm`: the eGRM, varGRM or mean TMRCA of genealogies.

use std::path::PathBuf;

use base::Progress;
use egrm::{Dense, Statistic};
use grm_core::Kind;

use crate::genealogies::Genealogies;
use crate::{
    ArgOptions, Draft, Error, Input, MatrixOutput, Overviews, SampleOptions, VariantWeights,
};

const DEFAULT_MUTATION_RATE: f64 = 1e-8;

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
    let (mut draft, mut files, tags) = (Draft::default(), Vec::new(), genealogies.epoch_tags());
    draft.outputs.protect(genealogies.paths());
    let variance = options.variance.clone().map(|path| (MatrixOutput::from(path), Kind::VarGrm));
    for (output, kind) in [(options.output.clone(), Kind::Egrm)].into_iter().chain(variance) {
        output.check_format(kind)?;
        files.extend(tags.iter().map(|tag| output.tagged(tag.as_deref())));
    }
    files.iter().try_for_each(|file| draft.outputs.check(&file.path))?;

    let egrm_options = genealogies.egrm_options();
    let start = |samples| Dense::new(samples, statistic, &egrm_options);
    let matrices = genealogies.fold(&mut draft.summary, progress, start, Dense::add)?.finish();
    let matrices = matrices.map_err(|error| Error::from(error).in_inputs(inputs))?;

    for (index, (matrix, file)) in matrices.iter().zip(&files).enumerate() {
        let epoch = index % tags.len();
        let mut settings = genealogies.settings(epoch);
        if matrix.kind == Kind::VarGrm {
            settings.insert("mutation_rate".into(), mutation_rate.into());
        }
        let (tag, progress) = (tags[epoch].as_deref(), progress.part(index, files.len()));
        draft.summary.note_matrix(matrix, tag);
        file.write(matrix, tag, &settings, &mut draft, progress)?;
    }
    Ok(draft)
}
