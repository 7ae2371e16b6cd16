//! `argkin info`: what a file is, and what argkin would make of it.

use std::fmt;
use std::path::{Path, PathBuf};

use arg_core::formats::{Content, Format, GenealogyFile};
use arg_core::{Genome, Request};
use base::words::{bytes, count, examples, number};
use base::{FileError, Progress};
use grm_core::Triangle;
use grm_core::formats::MatrixFile;
use samples::Samples;

use crate::Error;
use crate::genealogies::may_be_diploid;
use crate::summary::bases;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Eq, Default, clap::Args)]
pub struct Options {
    /// A genealogy or a stored matrix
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
    match MatrixFile::find(path) {
        Ok(file) if Format::of(path).is_none() => Ok(matrix(&file)?),
        _ => genealogy(path, progress),
    }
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
