//! Opening stored matrices, each whole or in parts, as the terms of one.

mod repeats;
mod stream;

use std::path::{Path, PathBuf};

use base::words::count;
use base::{FileError, InFile, Progress};
use grm_core::formats::{MatrixFile, PartSet, RowReader, Settings, Stamp};
use grm_core::{Kind, Matrix, MergeError};
use samples::Samples;

use crate::cohort::{Cohort, differs_from_first};
use crate::{Error, SampleOptions, Summary};
use repeats::{Marks, Seen};

/// Matrices that differ in one of these settings are on different scales.
const SCALE_SETTINGS: [&str; 2] = ["alpha", "method"];

/// The stored matrices of a command.
pub(crate) struct Stored<'a> {
    files: Vec<MatrixFile>,
    /// In the order in which their first files were given.
    matrices: Vec<Entry>,
    samples: &'a SampleOptions,
}

enum Entry {
    Whole(MatrixFile),
    Parts(PartSet),
}

impl Entry {
    fn path(&self) -> &Path {
        match self {
            Self::Whole(file) => file.path(),
            Self::Parts(set) => &set[0].0,
        }
    }

    fn reader(&self) -> Result<Option<RowReader>, FileError> {
        match self {
            Self::Whole(file) => RowReader::whole(file),
            Self::Parts(set) => RowReader::parts(set).map(Some),
        }
    }

    fn read(&self) -> Result<(Matrix, Settings), FileError> {
        let reader = match self {
            Self::Whole(file) => return file.read(),
            Self::Parts(set) => RowReader::parts(set)?,
        };
        let matrix = reader.read(0..reader.samples().len())?.into_matrix();
        Ok((matrix.expect("all rows were read"), reader.settings))
    }

    fn note(&self, kind: Kind, samples: &Samples, weight: Option<f64>, summary: &mut Summary) {
        let (path, kind, size) =
            (self.path().display(), kind.name(), count(samples.len(), "sample"));
        let others = match self {
            Self::Parts(set) if set.len() > 1 => {
                format!(" and {}", count(set.len() - 1, "more part"))
            }
            _ => String::new(),
        };
        let weight =
            weight.map_or(String::new(), |weight| format!(", with weight {}", weight as f32));
        summary.note(format!("Read {path}{others}: the {kind} of {size}{weight}"));
    }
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
        let stamps: Vec<_> = files.iter().map(|file| Stamp::beside(file.path())).collect();
        let part = |(file, stamp): (&MatrixFile, &Option<Stamp>)| {
            Some((file.path().to_owned(), stamp.clone()?))
        };
        let sets = Stamp::sort(files.iter().zip(&stamps).filter_map(part).collect())?;
        let mut sets = sets.into_iter().peekable();
        let entry = |(file, stamp): (&MatrixFile, Option<Stamp>)| match stamp {
            Some(stamp) => sets.next_if(|set| set[0].1.origin == stamp.origin).map(Entry::Parts),
            None => Some(Entry::Whole(file.clone())),
        };
        let matrices = files.iter().zip(stamps).filter_map(entry).collect();
        Ok(Self { files, matrices, samples })
    }

    /// Every file that will be read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().flat_map(MatrixFile::paths).chain(self.samples.paths().cloned())
    }

    /// The number of matrices, where the parts of one count once.
    pub fn matrices(&self) -> usize {
        self.matrices.len()
    }

    /// The mean by `weights`, or by the matrices' own if there are none, and the settings they share.
    pub fn merge(
        &self,
        weights: &[f64],
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<(Matrix, Settings), Error> {
        let (cohort, mut labels) = (Cohort::open(self.samples)?, Labels::new(self, weights));
        let mut merged: Option<Matrix> = None;
        for (index, entry) in self.matrices.iter().enumerate() {
            progress.report("reading", index as f64 / self.matrices.len() as f64)?;
            let path = entry.path();
            let (matrix, settings) = entry.read().in_file(path)?;
            entry.note(matrix.kind, matrix.samples(), matrix.weight, summary);
            let (names, kept) = choose(matrix.samples(), &cohort, summary).in_file(path)?;
            let (first, mut matrix) =
                (matrix.values().values().first().copied(), matrix.renamed(names));
            if let Some(rows) = kept {
                matrix = matrix.select(&rows).in_file(path)?;
            }
            if let Some(weight) = labels.add(index, &settings, matrix.weight, first)? {
                matrix = matrix.with_weight(weight);
            }
            match &mut merged {
                Some(sum) => sum.merge(&matrix).map_err(merge_error).in_file(path)?,
                None => merged = Some(matrix),
            }
        }
        Ok((merged.ok_or_else(|| Error::usage("give at least one matrix"))?, labels.finish()))
    }
}

/// A matrix's samples under the given names, and the rows to keep if not all.
fn choose(
    own: &Samples,
    cohort: &Cohort,
    summary: &mut Summary,
) -> Result<(Samples, Option<Vec<usize>>), FileError> {
    let names = cohort.rename(own)?;
    cohort.kept(&names, summary).map(|kept| (names, kept))
}

fn merge_error(error: MergeError) -> FileError {
    match error {
        MergeError::Samples(error) => differs_from_first(error),
        other => FileError::new(other),
    }
}

/// The checks of each matrix's weight and settings against those before it.
struct Labels<'a> {
    stored: &'a Stored<'a>,
    weights: &'a [f64],
    /// The settings that all so far have.
    shared: Option<Settings>,
    seen: Seen,
}

impl<'a> Labels<'a> {
    fn new(stored: &'a Stored, weights: &'a [f64]) -> Self {
        Self { stored, weights, shared: None, seen: Seen::default() }
    }

    /// Admits a matrix, and returns the weight that replaces its own, if one was given.
    fn add(
        &mut self,
        index: usize,
        settings: &Settings,
        weight: Option<f64>,
        first_entry: Option<f64>,
    ) -> Result<Option<f64>, FileError> {
        let (path, given) = (self.stored.matrices[index].path(), self.weights.get(index).copied());
        if self.stored.matrices() > 1 && given.or(weight).is_none() {
            let message = "this matrix does not record its weight; give each input's to argkin merge --weights";
            return Err(FileError::new(message).in_file(path));
        }
        let shared = self.shared.get_or_insert_with(|| settings.clone());
        for key in SCALE_SETTINGS {
            if let (Some(before), Some(here)) = (shared.get(key), settings.get(key))
                && before != here
            {
                let message =
                    format!("{key} is {here} here and {before} before; compute the matrices alike");
                return Err(FileError::new(message).in_file(path));
            }
        }
        shared.retain(|key, value| settings.get(key) == Some(value));
        if given.is_none() {
            let first_entry = first_entry.map(|entry| entry as f32);
            self.seen.add(path, Marks { settings: settings.clone(), weight, first_entry })?;
        }
        Ok(given)
    }

    fn finish(self) -> Settings {
        let mut settings = self.shared.unwrap_or_default();
        if self.stored.matrices() > 1 {
            let paths = self.stored.files.iter().map(|file| file.path().to_string_lossy());
            settings.insert("inputs".into(), paths.collect());
            settings.remove("input_bytes");
        }
        settings
    }
}
