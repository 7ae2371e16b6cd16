//! `argkin grm`: the classic relationship matrices of genotypes.

use std::io::BufWriter;
use std::ops::Range;
use std::path::PathBuf;

use base::{InFile, Progress, memory};
use genotypes::{Filter, Genotypes};
use grm_canonical::{KingPairs, Method, Part, Report, Split};
use grm_core::formats::{PairsFormat, PairsWriter, Settings};
use grm_core::{Kind, Matrix, Section, Trapezoid};

use crate::definition::note_report;
pub use crate::destination::Portion;
use crate::destination::{Needs, Passes, Work, note_listed, note_passes};
use crate::variants::note_pass;
use crate::{
    Draft, Error, GrmDefinition, Input, MatrixOutput, Overviews, SampleOptions, Summary,
    VariantOptions, VariantWeights, ranges,
};

/// What a listed pair takes in memory until it is written.
const BYTES_PER_PAIR: f64 = 56.0;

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
    [&output.path]
        .into_iter()
        .chain(&options.save_weights)
        .try_for_each(|path| outputs.check(path))?;

    let passes = Passes::of(Work {
        portion: options.portion,
        files: std::slice::from_ref(output),
        inputs: outputs.protected(),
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

struct Job<'a> {
    options: &'a Options,
    definition: grm_canonical::Options,
    filter: Filter,
    genotypes: Genotypes,
    draft: Draft<Overviews>,
}

impl Job<'_> {
    fn plan(
        &self,
        passes: &Passes,
        entry: impl Fn(f64) -> f64,
    ) -> Result<Vec<Range<usize>>, Error> {
        let n = self.genotypes.samples().len();
        let (fixed, each) = self.definition.working_bytes(n);
        passes.plan(n, Needs { fixed, entry: entry(each) }).map_err(Error::usage)
    }

    /// KING's pairs, with no N×N array.
    fn list_relatives(&mut self, passes: &Passes, progress: Progress) -> Result<(), Error> {
        let Some((file, cutoff)) = self.options.output.list() else { return Ok(()) };
        // With a cutoff, the pairs are taken to be few.
        let plan = self.plan(passes, |_| if cutoff.is_finite() { 0.0 } else { BYTES_PER_PAIR })?;
        let pairs = Trapezoid::entries(&passes.rows(self.genotypes.samples().len())) as f64;
        if cutoff.is_infinite()
            && self.options.portion.memory.is_none()
            && let Err(error) = memory::require(pairs * BYTES_PER_PAIR)
        {
            let message = format!("a list of all pairs {error}; give a --cutoff");
            return Err(base::FileError::new(message).into());
        }
        let Self { options, definition, filter, genotypes, draft } = self;
        let (samples, settings) = (genotypes.samples(), options.settings(definition, None));
        let (Draft { outputs, summary, .. }, mut listed) = (draft, 0);
        let share = passes.share(&options.output, samples, "", &settings, summary)?;
        let writer =
            PairsWriter::create(&file, samples, &KingPairs::COLUMNS, share, outputs, progress)?;
        for (index, rows) in plan.iter().cloned().enumerate() {
            let progress = progress.part(index, plan.len());
            let king =
                grm_canonical::king_pairs_of_rows(genotypes, filter, cutoff, rows, progress)?;
            note_pass(&king.genotypes, summary);
            writer.write(&king.pairs.pairs, &king.columns())?;
            listed += king.pairs.pairs.len();
        }
        note_listed(listed, samples.len(), cutoff, summary);
        Ok(writer.finish(Kind::King, &settings, outputs)?)
    }

    fn write_whole(&mut self, progress: Progress) -> Result<Report, Error> {
        let Self { options, definition, filter, genotypes, draft } = self;
        let write = |part: Part, matrix: Matrix| {
            let tag = (part != Part::Whole).then(|| part.to_string());
            let (tag, settings) = (tag.as_deref(), options.settings(definition, tag.as_deref()));
            draft.summary.note_matrix(&matrix, tag);
            options.output.tagged(tag).write(&matrix, tag, &settings, draft, progress)
        };
        grm_canonical::grm_parts(genotypes, filter, definition, &options.split(), progress, write)
    }

    fn write_in_passes<'p>(
        &mut self,
        mut passes: Passes<'p>,
        progress: Progress<'p>,
    ) -> Result<Report, Error> {
        let bins = self.options.maf_bins.len().max(2) - 1;
        let plan = self.plan(&passes, |each| each * bins as f64)?;
        let Self { options, definition, filter, genotypes, draft } = self;
        let (split, mut report) = (options.split(), Report::default());
        for (index, rows) in plan.iter().cloned().enumerate() {
            let write = |part: Part, section: Section| {
                let tag = (part != Part::Whole).then(|| part.to_string());
                let (tag, settings) =
                    (tag.as_deref(), options.settings(definition, tag.as_deref()));
                passes.write(&options.output.tagged(tag), &section, tag, &settings, draft, progress)
            };
            let progress = progress.part(index, plan.len());
            report = grm_canonical::grm_rows(
                genotypes, filter, definition, &split, rows, progress, write,
            )?;
        }
        note_passes(plan.len(), &mut draft.summary);
        Ok(report)
    }

    fn write_matrices<'p>(
        &mut self,
        passes: Option<Passes<'p>>,
        progress: Progress<'p>,
    ) -> Result<(), Error> {
        // What was read is known only after the pass, but is told before what was computed.
        let mut summary: Summary = std::mem::take(&mut self.draft.summary);
        let report = match passes {
            Some(passes) => self.write_in_passes(passes, progress),
            None => self.write_whole(progress),
        }?;
        let Self { options, draft, .. } = self;
        note_report(&report, &mut summary);
        draft.summary.notes.splice(..0, summary.notes);
        if let (Some(path), Some(weights)) = (&options.save_weights, &report.ld_weights) {
            weights.write(BufWriter::new(draft.outputs.create(path)?)).in_file(path)?;
        }
        Ok(())
    }
}
