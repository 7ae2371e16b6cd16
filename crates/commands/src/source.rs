//! Opening a SOURCE: genealogies, genotypes, a pedigree or stored matrices, as one relatedness.

use std::path::PathBuf;

use base::output::Outputs;
use base::{FileError, InFile, Progress, memory};
use egrm::{Dense, MatrixFree, Statistic};
use grm_canonical::{Method, Packed};
use grm_core::{Relatedness, Subset, Triangle};

use crate::cohort::Cohort;
use crate::definition::note_report;
use crate::genealogies::Genealogies;
use crate::input::Source;
use crate::stored::Stored;
use crate::{
    ArgOptions, Error, GrmDefinition, Input, SampleOptions, Summary, VariantOptions,
    VariantWeights, held,
};

/// Inputs below this many bytes are no burden in their matrix-free form.
const SMALL_INPUT: f64 = 500e6;

/// The options of `egrm` and `grm`, for a command that takes any source.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct SourceOptions {
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// Which part of genealogies.
    #[command(flatten)]
    pub genealogy: ArgOptions,
    /// Which variants of genotypes.
    #[command(flatten)]
    pub variants: VariantOptions,
    /// Which matrix of genotypes. Naming a method makes an ARG stand for its mutations.
    #[command(flatten)]
    pub definition: GrmDefinition,
    /// How much each branch or variant counts.
    #[command(flatten)]
    pub weights: VariantWeights,
}

/// The relatedness of a source, or of one of its epochs.
pub(crate) struct Slice {
    /// The epoch, as file names show it.
    pub tag: Option<String>,
    pub relatedness: Box<dyn Relatedness + Send>,
}

/// Whether a job on this kind of source and this many samples is quicker on the dense matrix.
pub(crate) type PrefersDense<'a> = &'a (dyn Fn(Source, usize) -> bool + Sync);

fn boxed(relatedness: impl Relatedness + Send + 'static) -> Box<dyn Relatedness + Send> {
    Box::new(relatedness)
}

impl SourceOptions {
    /// What the inputs are taken for. They must be all of one kind.
    pub(crate) fn kind_of(&self, inputs: &[Input]) -> Result<Source, Error> {
        let kinds = inputs.iter().map(|input| Source::of(&input.path));
        match kinds.collect::<Result<Vec<_>, _>>()?[..] {
            [] => Err(Error::usage("give a genealogy, genotypes, a pedigree or a matrix")),
            [first, ref others @ ..] if others.iter().any(|&other| other != first) => {
                Err(Error::usage("the inputs are parts of one matrix; give files of one kind"))
            }
            [Source::Genealogy, ..] if self.definition.method.is_some() => Ok(Source::Genotypes),
            [first, ..] => Ok(first),
        }
    }

    /// The options for one of `all` the kinds of input. `--ids` and `--ploidy` go by position, so they
    /// are kept for the kind that is likeliest to lack names.
    pub(crate) fn for_kind(&self, kind: Source, all: &[Source]) -> Self {
        let likeliest = [Source::Genealogy, Source::Matrix, Source::Genotypes];
        let mut options = self.clone();
        if likeliest.iter().find(|kind| all.contains(kind)).is_some_and(|&other| other != kind) {
            (options.samples.ids, options.samples.ploidy) = (None, None);
        }
        options
    }

    /// The options for a run that opens several sources, which `--ids` must name alike.
    pub(crate) fn shared(&self) -> Self {
        Self { samples: self.samples.shared(), ..self.clone() }
    }

    /// Fails if an option is set that none of these kinds of source would heed.
    pub(crate) fn check_heeded(&self, kinds: &[Source]) -> Result<(), Error> {
        let (genealogy, genotypes) =
            (kinds.contains(&Source::Genealogy), kinds.contains(&Source::Genotypes));
        let unheeded = if !genealogy && self.genealogy != ArgOptions::default() {
            "the options under Genealogies in --help need a genealogy, and no --method"
        } else if !genotypes
            && (self.variants != VariantOptions::default()
                || self.definition != GrmDefinition::default())
        {
            "the options for variants and their matrix need genotypes, or an ARG with --method"
        } else if !genealogy && !genotypes && self.weights != VariantWeights::default() {
            "--alpha, --maf and --mac need a genealogy or genotypes"
        } else {
            return Ok(());
        };
        Err(Error::usage(format!("{unheeded}; drop them")))
    }

    /// Opens the inputs as one relatedness for each epoch, and keeps `outputs` off their files.
    pub(crate) fn open(
        &self,
        inputs: &[Input],
        prefers_dense: PrefersDense,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Vec<Slice>, Error> {
        let whole = match self.kind_of(inputs)? {
            Source::Genealogy => {
                return self
                    .egrms(inputs, prefers_dense, outputs, summary, progress)
                    .map_err(|error| error.in_inputs(inputs));
            }
            Source::Genotypes => self.grm(inputs, prefers_dense, outputs, summary, progress),
            Source::Pedigree => self.pedigree(inputs, outputs, summary),
            Source::Matrix if let Some(held) = held::matrix(inputs, &self.samples, summary)? => {
                outputs.protect(self.samples.paths());
                Ok(boxed(held))
            }
            Source::Matrix => {
                let stored = Stored::find(inputs.iter().map(|input| &*input.path), &self.samples)?;
                outputs.protect(stored.paths());
                outputs.check_again()?;
                Ok(boxed(stored.merge(&[], summary, progress)?.0))
            }
        };
        Ok(vec![Slice { tag: None, relatedness: whole.map_err(|error| error.in_inputs(inputs))? }])
    }

    fn egrms(
        &self,
        inputs: &[Input],
        prefers_dense: PrefersDense,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Vec<Slice>, Error> {
        enum Sum {
            Dense(Dense),
            Free(MatrixFree),
        }
        let Self { samples, genealogy, weights, .. } = self;
        let genealogies = Genealogies { inputs, options: genealogy, samples, weights };
        let (options, tags, paths) =
            (genealogies.egrm_options(), genealogy.epoch_tags(), genealogies.paths());
        outputs.protect(&paths);
        outputs.check_again()?;
        let start = |samples: samples::Samples| {
            let preferred = prefers_dense(Source::Genealogy, samples.len());
            match is_dense(preferred, tags.len(), samples.len(), &paths) {
                true => Dense::new(samples, Statistic::Egrm, &options).map(Sum::Dense),
                false => MatrixFree::new(samples, &options).map(Sum::Free),
            }
        };
        let sum = genealogies.fold(summary, progress, start, |sum, part, progress| match sum {
            Sum::Dense(sum) => sum.add(part, progress),
            Sum::Free(sum) => sum.add(part, progress),
        })?;
        let egrms: Vec<_> = match sum {
            Sum::Dense(sum) => sum.finish()?.into_iter().map(boxed).collect(),
            Sum::Free(sum) => sum.finish()?.into_iter().map(boxed).collect(),
        };
        Ok(tags
            .into_iter()
            .zip(egrms)
            .map(|(tag, relatedness)| Slice { tag, relatedness })
            .collect())
    }

    /// Missing calls are mean-imputed in both forms, so that the choice of form changes no result.
    fn grm(
        &self,
        inputs: &[Input],
        prefers_dense: PrefersDense,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Box<dyn Relatedness + Send>, Error> {
        let definition = self.definition.open(&self.weights, Some(false))?;
        let filter = self.variants.filter(&self.weights)?;
        definition.check(&filter).map_err(Error::usage)?;
        let (genotypes, paths) = self.variants.open(inputs, &self.samples, summary)?;
        outputs.protect(paths.iter().chain(self.definition.paths()));
        outputs.check_again()?;
        let n = genotypes.samples().len();
        let (grm, report) = if definition.method == Method::King
            || is_dense(prefers_dense(Source::Genotypes, n), 1, n, &paths)
        {
            let (grm, report) = grm_canonical::grm(&genotypes, &filter, &definition, progress)?;
            (boxed(grm), report)
        } else {
            let (grm, report) = Packed::new(&genotypes, &filter, &definition, progress)?;
            (boxed(grm), report)
        };
        note_report(&report, summary);
        Ok(grm)
    }

    fn pedigree(
        &self,
        inputs: &[Input],
        outputs: &mut Outputs,
        summary: &mut Summary,
    ) -> Result<Box<dyn Relatedness + Send>, Error> {
        let ([Input { path, .. }], None, None) = (inputs, &self.samples.ids, self.samples.ploidy)
        else {
            return Err(Error::usage("give one pedigree, with no --ids or --ploidy"));
        };
        outputs.protect([path].into_iter().chain(self.samples.paths()));
        let pedigree = boxed(crate::sim::pedigree::open(path, true, summary)?);
        // Those who are left out still link the others, so the pedigree stays whole.
        Ok(match Cohort::open(&self.samples)?.kept(pedigree.samples(), summary).in_file(path)? {
            Some(rows) => boxed(Subset::new(pedigree, rows)),
            None => pedigree,
        })
    }
}

/// A matrix-free form takes about as much memory as its files, so it is no help where they outweigh
/// the matrices.
fn is_dense(preferred: bool, matrices: usize, n: usize, paths: &[PathBuf]) -> bool {
    let dense = matrices as f64 * Triangle::bytes(n);
    let files: u64 =
        paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    (preferred || files as f64 > dense.max(SMALL_INPUT)) && memory::require(dense).is_ok()
}

/// Fails unless a relatedness is the covariance of genetic values.
pub(crate) fn check_covariance(relatedness: &dyn Relatedness) -> Result<(), FileError> {
    match relatedness.kind() {
        kind if kind.is_covariance() => Ok(()),
        kind => Err(FileError::new(format!(
            "the {} is not a covariance; give a GRM or an eGRM",
            kind.name()
        ))),
    }
}
