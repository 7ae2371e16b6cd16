//! Opening stored matrices as the parts of one.

use std::path::{Path, PathBuf};

use base::words::count;
use base::{FileError, InFile, Progress};
use grm_core::formats::{MatrixFile, Settings};
use grm_core::{Matrix, MergeError};

use crate::cohort::{Cohort, differs_from_first};
use crate::{Error, SampleOptions, Summary};

/// Matrices that differ in one of these settings are on different scales.
const SCALE_SETTINGS: [&str; 2] = ["alpha", "method"];

/// The stored matrices of a command.
pub(crate) struct Stored<'a> {
    files: Vec<MatrixFile>,
    samples: &'a SampleOptions,
}

impl<'a> Stored<'a> {
    pub fn find<'p>(
        paths: impl Iterator<Item = &'p Path>,
        samples: &'a SampleOptions,
    ) -> Result<Self, Error> {
        if samples.ploidy.is_some() {
            return Err(Error::usage("--ploidy is for an ARG; a stored matrix has its own rows"));
        }
        let files = paths.map(MatrixFile::find).collect::<Result<Vec<_>, _>>()?;
        crate::input::check_distinct(files.iter().map(|file| file.path().to_owned()))?;
        Ok(Self { files, samples })
    }

    /// Every file that will be read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().flat_map(MatrixFile::paths).chain(self.samples.paths().cloned())
    }

    /// The mean by `weights`, or by the matrices' own if there are none, and the settings they share.
    pub fn merge(
        &self,
        weights: &[f64],
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<(Matrix, Settings), Error> {
        let (files, mut cohort) = (&self.files, Cohort::open(self.samples)?);
        let mut merged: Option<(Matrix, Settings)> = None;
        for (index, file) in files.iter().enumerate() {
            progress.report("reading", index as f64 / files.len() as f64)?;
            let (mut matrix, settings) = read(file, &mut cohort, summary).in_file(file.path())?;
            if let Some(&weight) = weights.get(index) {
                matrix = matrix.with_weight(weight);
            }
            if files.len() > 1 && matrix.weight.is_none() {
                let message = "this matrix does not record its weight; give each input's to argkin merge --weights";
                return Err(FileError::new(message).in_file(file.path()).into());
            }
            match &mut merged {
                Some((sum, shared)) => add(sum, shared, &matrix, &settings).in_file(file.path())?,
                None => merged = Some((matrix, settings)),
            }
        }
        let (matrix, mut settings) =
            merged.ok_or_else(|| Error::usage("give at least one matrix"))?;
        if files.len() > 1 {
            let paths = files.iter().map(|file| file.path().to_string_lossy());
            settings.insert("inputs".into(), paths.collect());
        }
        Ok((matrix, settings))
    }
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
