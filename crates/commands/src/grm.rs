//! `argkin grm`: the classic relationship matrices of genotypes.

mod job;

use std::path::PathBuf;

use base::Progress;
use grm_canonical::{Method, Split};
use grm_core::Kind;
use grm_core::formats::{PairsFormat, Settings};

pub use crate::destination::Portion;
use crate::destination::{Passes, Work};
use crate::{
    Draft, Error, GrmDefinition, Input, MatrixOutput, Overviews, SampleOptions, VariantOptions,
    VariantWeights, ranges,
};
use job::Job;

/// Each row has its tables of sums made, which costs about this share of a full row's entries.
const ROW_OVERHEAD: f64 = 0.03;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Genotypes (.bed, .pgen, VCF, BCF, Rtab, k-mers, alignments) or ARGs with mutations; several make one set
    #[arg(value_name = "GENOTYPES", required = true)]
    pub inputs: Vec<Input>,
    /// Where the matrix goes.
    #[command(flatten)]
    pub output: MatrixOutput,
    /// Divide each entry of VanRaden's matrices by its own count of variants, as GCTA does
    #[arg(long)]
    pub pairwise: bool,
    /// One matrix for each chromosome, as K.chr1.npy
    #[arg(long)]
    pub by_chromosome: bool,
    /// One matrix for the minor frequencies from each limit to the next, such as 0,0.01,0.5
    #[arg(long, value_name = "F0,F1,…", value_delimiter = ',', value_parser = ranges::share, conflicts_with = "by_chromosome")]
    pub maf_bins: Vec<f64>,
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// Which variants.
    #[command(flatten)]
    pub variants: VariantOptions,
    /// Which frequencies, and how much each counts.
    #[command(flatten)]
    pub weights: VariantWeights,
    /// Which matrix.
    #[command(flatten)]
    pub definition: GrmDefinition,
    /// For ldak, also write the weights, as LDAK's weights.all
    #[arg(long, value_name = "FILE", conflicts_with = "snp_weights")]
    pub save_weights: Option<PathBuf>,
    /// Which rows, and how many at a time.
    #[command(flatten)]
    pub portion: Portion,
}

impl Options {
    fn split(&self) -> Split {
        match &self.maf_bins[..] {
            _ if self.by_chromosome => Split::Chromosome,
            [] => Split::Whole,
            limits => Split::Maf(limits.to_vec()),
        }
    }

    fn settings(&self, definition: &grm_canonical::Options, part: Option<&str>) -> Settings {
        let (variants, shown) =
            (&self.variants, |path: &PathBuf| path.to_string_lossy().into_owned());
        crate::summary::settings(serde_json::json!({
            "inputs": self.inputs.iter().map(|input| shown(&input.path)).collect::<Vec<_>>(),
            "method": self.definition.method_name(),
            "alpha": (definition.method != Method::King).then(|| definition.alpha()),
            "pairwise": definition.is_pairwise(),
            "part": part,
            "chr": Some(&variants.chr).filter(|names| !names.is_empty()),
            "maf": self.weights.maf.as_ref().map(ranges::text),
            "mac": self.weights.mac.as_ref().map(ranges::text),
            "frequency": variants.frequency.as_ref().map(ranges::text),
            "max_missing": variants.max_missing,
            "ld_prune": variants.ld_prune,
            "extract": variants.extract.as_ref().map(shown),
            "exclude": variants.exclude.as_ref().map(shown),
            "snp_weights": self.definition.snp_weights.as_ref().map(shown),
            "frequencies": self.definition.frequencies.as_ref().map(shown),
        }))
    }
}

/// Computes the matrices and writes them.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Overviews>, Error> {
    let Options { inputs, output, variants, .. } = options;
    let method = options.definition.method();
    output.check_format(if method == Method::King { Kind::King } else { Kind::Grm })?;
    if method != Method::Ldak && options.save_weights.is_some() {
        return Err(Error::usage("--save-weights needs --method ldak"));
    }
    let definition = options.definition.open(&options.weights, options.pairwise.then_some(true))?;
    let filter = variants.filter(&options.weights)?;
    definition.check(&filter).map_err(Error::usage)?;
    let mut draft = Draft::default();
    let Draft { outputs, summary, .. } = &mut draft;
    let (genotypes, paths) = variants.open(inputs, &options.samples, summary)?;
    outputs.protect(paths.iter().chain(options.definition.paths()));
    output.check(outputs)?;
    options.save_weights.iter().try_for_each(|path| outputs.check(path))?;

    let passes = Passes::of(Work {
        portion: options.portion,
        files: std::slice::from_ref(output),
        inputs: outputs.protected(),
        input_bytes: inputs.iter().map(crate::variants::open_bytes).sum(),
        overhead: ROW_OVERHEAD,
        options: format!("{variants:?}{:?}", options.definition),
    })?;

    let mut job = Job { options, definition, filter, genotypes, draft };
    let only_pairs = output.list().is_some_and(|(file, _)| file.format() != PairsFormat::GrmSp);
    match passes {
        Some(passes) if method == Method::King && only_pairs && options.split() == Split::Whole => {
            job.list_relatives(&passes, progress)
        }
        passes => job.write_matrices(passes, progress),
    }
    .map_err(|error| error.in_inputs(inputs))?;
    Ok(job.draft)
}
