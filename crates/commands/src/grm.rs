//! `argkin grm`: the classic relationship matrices of genotypes.

use std::io::BufWriter;
use std::path::PathBuf;

use base::{InFile, Progress, memory};
use genotypes::{Filter, Genotypes};
use grm_canonical::{Method, Part, Split};
use grm_core::formats::{PairsFormat, Settings};
use grm_core::{Kind, Matrix};

use crate::definition::note_report;
use crate::destination::note_pairs;
use crate::variants::note_pass;
use crate::{
    Draft, Error, GrmDefinition, Input, MatrixOutput, Overviews, SampleOptions, Summary,
    VariantOptions, VariantWeights, ranges,
};

/// What a listed pair takes in memory until it is written.
const BYTES_PER_PAIR: f64 = 56.0;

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
    [&output.path]
        .into_iter()
        .chain(&options.save_weights)
        .try_for_each(|path| outputs.check(path))?;

    let mut job = Job { options, definition, filter, genotypes, draft };
    let only_pairs = output.list().is_some_and(|(file, _)| file.format() != PairsFormat::GrmSp);
    match method {
        Method::King if only_pairs && !output.overview && options.split() == Split::Whole => {
            job.list_relatives(progress)
        }
        _ => job.write_matrices(progress),
    }
    .map_err(|error| error.in_inputs(inputs))?;
    Ok(job.draft)
}

struct Job<'a> {
    options: &'a Options,
    definition: grm_canonical::Options,
    filter: Filter,
    genotypes: Genotypes,
    draft: Draft<Overviews>,
}

impl Job<'_> {
    /// KING's pairs, with no N×N array.
    fn list_relatives(&mut self, progress: Progress) -> Result<(), Error> {
        let Some((file, cutoff)) = self.options.output.list() else { return Ok(()) };
        let pairs = 0.5 * (self.genotypes.samples().len() as f64).powi(2);
        if cutoff.is_infinite()
            && let Err(error) = memory::require(pairs * BYTES_PER_PAIR)
        {
            return Err(base::FileError::new(format!(
                "a list of all pairs {error}; give a --cutoff"
            ))
            .into());
        }
        let king = grm_canonical::king_pairs(&self.genotypes, &self.filter, cutoff, progress)?;
        note_pass(&king.genotypes, &mut self.draft.summary);
        note_pairs(&king.pairs, cutoff, &mut self.draft.summary);
        let settings = self.options.settings(&self.definition, None);
        Ok(file.write(
            &king.pairs,
            &king.columns(),
            &settings,
            &mut self.draft.outputs,
            progress,
        )?)
    }

    fn write_matrices(&mut self, progress: Progress) -> Result<(), Error> {
        let Self { options, definition, filter, genotypes, draft } = self;
        // What was read is known only after the pass, but is told before what was computed.
        let mut summary: Summary = std::mem::take(&mut draft.summary);
        let write = |part: Part, matrix: Matrix| {
            let tag = (part != Part::Whole).then(|| part.to_string());
            draft.summary.note_matrix(&matrix, tag.as_deref());
            let settings = options.settings(definition, tag.as_deref());
            options.output.tagged(tag.as_deref()).write(
                &matrix,
                tag.as_deref(),
                &settings,
                draft,
                progress,
            )
        };
        let report = grm_canonical::grm_parts(
            genotypes,
            filter,
            definition,
            &options.split(),
            progress,
            write,
        )?;
        note_report(&report, &mut summary);
        draft.summary.notes.splice(..0, summary.notes);
        if let (Some(path), Some(weights)) = (&options.save_weights, &report.ld_weights) {
            weights.write(BufWriter::new(draft.outputs.create(path)?)).in_file(path)?;
        }
        Ok(())
    }
}
