//! `argkin info`: what a file is, and what argkin would make of it.

mod table;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use arg_core::formats::{Content, GenealogyFile};
use arg_core::{Genome, Request};
use base::words::{bytes, count, examples, number, quoted};
use base::{FileError, Progress};
use genotypes::{Filter, Genotypes};
use grm_core::Triangle;
use grm_core::formats::MatrixFile;
use natora::Scale;
use natora::formats::{PairReader, PairTable};
use samples::Samples;
use sim_genealogy::pedigree::Selfing;

use crate::Error;
use crate::genealogies::may_be_diploid;
use crate::input::Source;
use crate::prune::{list_at, open_list};
use crate::summary::bases;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Eq, Default, clap::Args)]
pub struct Options {
    /// A genealogy, genotypes, a stored matrix, a list of pairs, a table of traits, or a pedigree as .fam
    #[arg(value_name = "FILE")]
    pub input: PathBuf,
}

/// Facts about a file, each with its name.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Report(pub Vec<(&'static str, String)>);

impl Report {
    fn add(&mut self, name: &'static str, fact: impl ToString) {
        self.0.push((name, fact.to_string()));
    }

    fn add_samples(&mut self, samples: &Samples) {
        self.add("names", examples(samples.iter()));
        self.add(
            "matrix memory",
            format!(
                "{} for {}",
                bytes(Triangle::bytes(samples.len())),
                count(samples.len(), "row")
            ),
        );
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(name, fact)| writeln!(f, "{:15}{fact}", format!("{name}:")))
    }
}

/// Reads the file and describes it.
pub fn run(options: &Options, progress: Progress) -> Result<Report, Error> {
    let path = &options.input;
    // A pipe can be read only once, and is taken for a genealogy.
    if let Some(path) = list_at(path).filter(|path| path.is_file())
        && let Some(report) = text(&path, progress).map_err(|error| error.in_file(&path))?
    {
        return Ok(report);
    }
    match Source::of(path)? {
        Source::Genealogy => genealogy(path, progress),
        Source::Genotypes => genotypes(path, progress).map_err(|error| error.in_file(path)),
        Source::Matrix => Ok(matrix(&MatrixFile::find(path)?)?),
        Source::Pedigree => Ok(pedigree(path)?),
    }
}

/// A list of pairs or a table of samples. Text with no telling header is one only if it reads as one.
fn text(path: &Path, progress: Progress) -> Result<Option<Report>, Error> {
    let list = open_list(path).ok();
    if list.as_ref().is_none_or(|list| list.scale().is_none()) && table::is_likelier(path) {
        return Ok(Some(table::describe(path)?.0));
    }
    if let Some(list) = list {
        let has_header = list.value_name().is_some();
        match pairs(list, progress) {
            Err(Error::Input(_)) if !has_header => {}
            found => return found.map(Some),
        }
    }
    Ok(table::describe(path).ok().and_then(|(report, has_trait)| has_trait.then_some(report)))
}

fn pairs(list: PairTable, progress: Progress) -> Result<Report, Error> {
    let (mut reader, mut report) = (PairReader::new(f64::MAX), Report::default());
    report.add("format", "list of pairs");
    report.add("value", list.value_name().map_or("the third column".into(), quoted));
    report.add(
        "scale",
        match list.scale() {
            Some(Scale::Kinship) => "kinship",
            Some(Scale::Relationship) => "twice the kinship",
            None => "unknown; --degree needs --scale",
        },
    );
    let tally = reader.read(list, progress)?;
    let samples = reader.finish()?.samples;
    report.add("pairs", number(tally.rows));
    report.add("skipped", count(tally.missing + tally.self_pairs + tally.withdrawn, "pair"));
    report.add("samples", number(samples.len()));
    report.add("names", examples(samples.iter()));
    Ok(report)
}

fn pedigree(path: &Path) -> Result<Report, FileError> {
    let pedigree = sim_genealogy::formats::pedigree::open(path, Selfing::Allowed)?.pedigree;
    let mut report = Report::default();
    report.add("format", "pedigree");
    report.add("samples", number(pedigree.samples().len()));
    report.add("founders", number(pedigree.founders()));
    report.add("generations", number(pedigree.generations()));
    report.add_samples(pedigree.samples());
    Ok(report)
}

fn genotypes(path: &Path, progress: Progress) -> Result<Report, Error> {
    let (genotypes, all, mut report) =
        (Genotypes::open(&[path])?, Filter::default(), Report::default());
    let (mut stream, mut chromosomes) = (genotypes.stream(&all, progress)?, Vec::new());
    while let Some(block) = stream.next(256)? {
        for variant in block.variants() {
            if chromosomes.last() != Some(&variant.chromosome) {
                chromosomes.push(variant.chromosome.clone());
            }
        }
    }
    let found = stream.summary();
    let mut seen = HashSet::new();
    chromosomes.retain(|name| seen.insert(name.clone()));
    report.add("format", format!("genotypes ({:?})", genotypes::formats::Format::find(path)?.1));
    report.add("samples", number(found.samples));
    report.add("variants", number(found.read));
    report.add("chromosomes", format!("{}: {}", chromosomes.len(), examples(&chromosomes)));
    report.add("haploid", count(found.haploid, "variant"));
    report.add("multi-allelic", count(found.multiallelic, "variant"));
    report.add("monomorphic", count(found.monomorphic, "variant"));
    report.add("missing", count(found.missing_calls as usize, "call"));
    report.add_samples(genotypes.samples());
    Ok(report)
}

fn matrix(file: &MatrixFile) -> Result<Report, FileError> {
    let ((matrix, settings), mut report) = (file.read()?, Report::default());
    report.add("format", format!("stored matrix ({})", file.format().extension()));
    report.add("kind", matrix.kind.name());
    report.add("samples", number(matrix.samples().len()));
    report.add("weight", matrix.weight.map_or("unknown".into(), |weight| weight.to_string()));
    report.add("settings", serde_json::Value::Object(settings));
    report.add_samples(matrix.samples());
    Ok(report)
}

fn genealogy(path: &Path, progress: Progress) -> Result<Report, Error> {
    let (file, mut report) = (GenealogyFile::open(path)?, Report::default());
    let (outline, individuals) = (file.genealogy().outline(), file.genealogy().individuals());
    let mut ploidies: Vec<_> = individuals.haplotypes().iter().map(Vec::len).collect();
    ploidies.sort_unstable();
    let classes = ploidies
        .chunk_by(|a, b| a == b)
        .map(|same| format!("{} of ploidy {}", number(same.len()), same[0]));
    let hint = if may_be_diploid(&file, &individuals) {
        "; --ploidy 2 pairs adjacent haplotypes"
    } else {
        ""
    };
    report.add("format", file.format.name());
    report.add("samples", count(outline.haplotypes, "haplotype"));
    report.add("individuals", classes.collect::<Vec<_>>().join(", ") + hint);
    report.add("trees", number(outline.trees));
    report.add(
        "time units",
        match outline.time_units.as_str() {
            "" => "unknown".into(),
            "uncalibrated" => "uncalibrated; date the ARG with tsdate first".into(),
            units => units.escape_debug().to_string(),
        },
    );
    if let Some(extent) = &outline.extent {
        let gaps = Genome::default().gaps(&outline);
        let total = bases(gaps.iter().map(|gap| gap.end - gap.start).sum());
        report.add("positions", format!("{} to {}", extent.start, extent.end));
        report.add("sites", number(outline.sites));
        report.add(
            "gaps",
            match gaps.len() {
                0 => "none".into(),
                gaps => format!(
                    "{} with no sites, {total} in all; left out unless --keep-gaps is given",
                    number(gaps)
                ),
            },
        );
    }
    let among = |trees| if trees == 0 { "none".into() } else { count(trees, "tree") };
    match &file.content {
        // Relate's trees have one root each, so gigabytes need not be read to say so.
        Content::Relate(_) => report.add("several roots", among(0)),
        Content::Arg(_) => {
            let genome = Genome { keep_gaps: true, ..Genome::default() };
            let (request, mut rootless) =
                (Request { genome, ..Request::all(outline.haplotypes) }, 0);
            for graph in file.genealogy().clades(&request).take_while(|_| outline.haplotypes > 1) {
                let graph = graph?;
                rootless += graph.coverage.rootless;
                progress.report("reading", graph.done)?;
            }
            report.add("several roots", among(rootless));
        }
        Content::Trees(trees) => {
            let level =
                trees.phylogenies.trees().iter().filter(|tree| tree.ultrametric_times().is_some());
            report.add("ultrametric", among(level.count()));
            if trees.unfinished {
                report.add("unfinished", "the file stops inside one more tree");
            }
        }
    }
    report.add_samples(&crate::cohort::named(individuals).map_err(|error| error.in_file(path))?.1);
    Ok(report)
}
