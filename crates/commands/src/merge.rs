//! `argkin merge`: the weighted mean of stored matrices, or one matrix in another format.

use std::path::PathBuf;

use base::output::Outputs;
use base::words::count;
use base::{FileError, InFile, Progress};
use grm_core::formats::{MatrixFile, Settings};
use grm_core::{Kind, Matrix, MergeError};

use crate::cohort::{Cohort, differs_from_first};
use crate::{Error, MatrixOutput, SampleOptions, Summary};

/// Matrices that differ in one of these settings are on different scales.
const SCALE_SETTINGS: [&str; 2] = ["alpha", "method"];

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Matrices, by main file or prefix; samples are matched by ID
    #[arg(value_name = "K", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Where the matrix goes.
    #[command(flatten)]
    pub output: MatrixOutput,
    /// A weight for each input [default: its branch area or variant count]
    #[arg(long, value_name = "W1,W2,…", value_delimiter = ',')]
    pub weights: Vec<f64>,
    /// Which samples. Entries are kept as they are, not centred again.
    #[command(flatten)]
    pub samples: SampleOptions,
}

/// Merges the matrices and writes the result.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let Options { inputs, output, weights, samples } = options;
    let positive = weights.iter().all(|&weight| weight > 0.0 && weight.is_finite());
    if !(weights.is_empty() || weights.len() == inputs.len() && positive) {
        return Err(Error::usage("--weights needs a positive number for each input"));
    }
    // Any format will do for KING, and the true kind is checked when it is known.
    output.check_format(Kind::King)?;
    let files = inputs.iter().map(|path| MatrixFile::find(path)).collect::<Result<Vec<_>, _>>()?;
    crate::input::check_distinct(files.iter().map(|file| file.path().to_owned()))?;
    let mut outputs = Outputs::default();
    outputs.protect(files.iter().flat_map(MatrixFile::paths).chain(samples.paths().cloned()));
    outputs.check(&output.path)?;

    let (mut cohort, mut summary) = (Cohort::open(samples)?, Summary::default());
    let mut merged: Option<(Matrix, Settings)> = None;
    for (index, file) in files.iter().enumerate() {
        progress.report("reading", index as f64 / files.len() as f64)?;
        let (mut matrix, settings) = read(file, &mut cohort, &mut summary).in_file(file.path())?;
        if let Some(&weight) = weights.get(index) {
            matrix = matrix.with_weight(weight);
        }
        if files.len() > 1 && matrix.weight.is_none() {
            let message =
                "this matrix does not record its weight; give each input's with --weights";
            return Err(FileError::new(message).in_file(file.path()).into());
        }
        match &mut merged {
            Some((sum, shared)) => add(sum, shared, &matrix, &settings).in_file(file.path())?,
            None => merged = Some((matrix, settings)),
        }
    }
    let (matrix, mut settings) = merged.ok_or_else(|| Error::usage("give at least one matrix"))?;
    if files.len() > 1 {
        settings.insert(
            "inputs".into(),
            files.iter().map(|file| file.path().to_string_lossy()).collect(),
        );
    }
    output.write(&matrix, &settings, &mut outputs, &mut summary, progress)?;
    summary.written = outputs.commit()?;
    Ok(summary)
}

fn read(
    file: &MatrixFile,
    cohort: &mut Cohort,
    summary: &mut Summary,
) -> Result<(Matrix, Settings), FileError> {
    let (matrix, settings) = file.read()?;
    let (path, kind, size) =
        (file.path().display(), matrix.kind.name(), count(matrix.samples().len(), "sample"));
    let weight =
        matrix.weight.map_or(String::new(), |weight| format!(", with weight {}", weight as f32));
    summary.note(format!("Read {path}: the {kind} of {size}{weight}"));
    let names = cohort.rename(matrix.samples())?;
    let matrix = matrix.renamed(names);
    match cohort.kept(matrix.samples(), summary)? {
        Some(rows) => Ok((matrix.select(&rows)?, settings)),
        None => Ok((matrix, settings)),
    }
}

/// Adds a matrix to `sum`, which keeps only the settings that all its parts share.
fn add(
    sum: &mut Matrix,
    shared: &mut Settings,
    matrix: &Matrix,
    settings: &Settings,
) -> Result<(), FileError> {
    for key in SCALE_SETTINGS {
        if let (Some(before), Some(here)) = (shared.get(key), settings.get(key))
            && before != here
        {
            return Err(FileError::new(format!(
                "{key} is {here} here and {before} before; compute the matrices alike"
            )));
        }
    }
    shared.retain(|key, value| settings.get(key) == Some(value));
    sum.merge(matrix).map_err(|error| match error {
        MergeError::Samples(error) => differs_from_first(error),
        other => FileError::new(other),
    })
}
