//! The close pairs of any input.

use std::path::Path;

use base::output::Outputs;
use base::words::count;
use base::{InFile, Progress};
use grm_canonical::Method::King;
use grm_core::formats::{Format, MatrixFile, PairsFile, PairsFormat};
use grm_core::{Kind, Pairs};

use super::options::Limits;
use super::{Options, Spelling, lists};
use crate::cohort::Cohort;
use crate::input::Source;
use crate::variants::note_pass;
use crate::{Error, Input, SourceOptions, Summary};

pub struct Relatives {
    /// The pairs that reach the floor of the limits.
    pub pairs: Pairs,
    pub limits: Limits,
    pub measure: String,
    pub is_everyone: bool,
    pub spelling: Spelling,
}

pub fn open(
    options: &Options,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Relatives, Error> {
    let opened = match lists::find(&options.inputs)? {
        Some(paths) => check_heeded(options, &options.source, Source::Matrix)
            .and_then(|()| lists::open(options, paths, outputs, summary, progress)),
        None => of_source(options, outputs, summary, progress),
    };
    opened.map_err(|error| match error {
        // Here --method chooses how to prune, so the flag of the shared options has another name.
        Error::Usage(message) => Error::Usage(message.replace("--method", "--measure")),
        other => other.in_inputs(&options.inputs),
    })
}

fn check_heeded(options: &Options, source: &SourceOptions, kind: Source) -> Result<(), Error> {
    source.check_heeded(&[kind])?;
    match kind {
        Source::Genotypes => Ok(()),
        _ if options.checks => {
            Err(Error::usage("--checks needs genotypes, or an ARG with --degree or --measure"))
        }
        Source::Genealogy => Ok(()),
        _ if source.samples.ploidy.is_some() => {
            Err(Error::usage("--ploidy is for an ARG; drop it"))
        }
        _ => Ok(()),
    }
}

fn of_source(
    options: &Options,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Relatives, Error> {
    let (inputs, mut source) = (&options.inputs[..], options.source.clone());
    let kind = source.kind_of(inputs)?;
    if kind == Source::Genotypes || (kind == Source::Genealogy && options.degree.is_some()) {
        source.definition.method.get_or_insert(King);
    }
    let kind = source.kind_of(inputs)?;
    check_heeded(options, &source, kind)?;
    let (pairs, limits) = match (kind, inputs) {
        (Source::Genotypes, _) if source.definition.method() == King => {
            let limits = options.limits_of(Kind::King)?;
            (king(&source, inputs, limits.floor, outputs, summary, progress)?, limits)
        }
        (Source::Pedigree, [Input { path, .. }]) if source.samples.ids.is_none() => {
            let limits = options.limits_of(Kind::Pedigree)?;
            let pedigree = crate::sim::pedigree::open(path, true, summary)?;
            let pairs = pedigree.pairs(limits.floor, progress)?;
            (kept(pairs, &Cohort::open(&source.samples)?, summary)?, limits)
        }
        (Source::Matrix, [Input { path, .. }]) if let Some(file) = sparse_file(path) => {
            outputs.protect(file.paths());
            let (cohort, (pairs, _)) = (Cohort::open(&source.samples)?, file.read()?);
            let (limits, size) =
                (options.limits_of(pairs.kind)?, count(pairs.samples.len(), "sample"));
            summary.note(format!(
                "Read {}: the sparse {} of {size}",
                path.display(),
                pairs.kind.name()
            ));
            let samples = cohort.rename(&pairs.samples).in_file(file.path())?;
            let entries = pairs.pairs.into_iter().filter(|pair| pair.i != pair.j).collect();
            (kept(Pairs { samples, pairs: entries, ..pairs }, &cohort, summary)?, limits)
        }
        _ => {
            if kind == Source::Genotypes {
                options.limits_of(Kind::Grm)?;
            }
            let slices = source.open(inputs, &|_, _| true, outputs, summary, progress)?;
            let relatedness = &*slices[0].relatedness;
            let limits = options.limits_of(relatedness.kind())?;
            (Pairs::of(relatedness, limits.floor, progress)?, limits)
        }
    };
    let measure = match pairs.kind {
        Kind::Unknown => "value".to_owned(),
        Kind::Pedigree => "pedigree relationship (twice the kinship)".to_owned(),
        kind => kind.name().to_owned(),
    };
    let spelling = Spelling::new(&pairs.samples, has_fid_column(kind, &inputs[0].path));
    Ok(Relatives { pairs, limits, measure, is_everyone: true, spelling })
}

/// PLINK 1 and GCTA, whose files these are, want two columns even where every FID is 0.
fn has_fid_column(kind: Source, path: &Path) -> bool {
    use genotypes::formats::Format as Genotypes;
    match kind {
        Source::Genotypes => matches!(Genotypes::find(path), Ok((_, Genotypes::Bed))),
        Source::Matrix => MatrixFile::find(path)
            .is_ok_and(|file| !matches!(file.format(), Format::Npy | Format::Tsv)),
        Source::Pedigree => true,
        Source::Genealogy => false,
    }
}

fn king(
    source: &SourceOptions,
    inputs: &[Input],
    floor: f64,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Pairs, Error> {
    let filter = source.variants.filter(&source.weights)?;
    source.definition.open(&source.weights, None)?.check(&filter).map_err(Error::usage)?;
    let (genotypes, paths) = source.variants.open(inputs, &source.samples, summary)?;
    outputs.protect(paths);
    outputs.check_again()?;
    let king = grm_canonical::king_pairs(&genotypes, &filter, floor, progress)?;
    note_pass(&king.genotypes, summary);
    Ok(king.pairs)
}

fn sparse_file(path: &Path) -> Option<PairsFile> {
    let file = MatrixFile::find(path).ok().filter(|file| file.format() == Format::GrmSp)?;
    Some(PairsFile::new(file.path(), PairsFormat::GrmSp))
}

/// The pairs among those whom `--keep` lists.
pub fn kept(pairs: Pairs, cohort: &Cohort, summary: &mut Summary) -> Result<Pairs, Error> {
    Ok(match cohort.kept(&pairs.samples, summary)? {
        Some(rows) => pairs.select(&rows),
        None => pairs,
    })
}
