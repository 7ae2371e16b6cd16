//! Files of [`Pairs`].

use std::fs::File;
use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix, without_suffix};
use base::{FileError, InFile, Progress};
use samples::Samples;

use super::sidecar::Sidecar;
use super::{Format, PairsWriter, Settings, WriteError, ids, sparse, tsv};
use crate::{Kind, Pairs};

/// A layout of a list of pairs on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PairsFormat {
    /// GCTA's sparse matrix, with `.grm.id`. It needs the diagonal, as [`Matrix::sparse`] has it.
    ///
    /// [`Matrix::sparse`]: crate::Matrix::sparse
    GrmSp,
    /// PLINK 2's table of kinships, with both IDs of each sample and a header.
    Kin0,
    /// Two names and a value on each line, with tabs between them and no header.
    List,
}

impl PairsFormat {
    const ALL: [Self; 3] = [Self::GrmSp, Self::Kin0, Self::List];

    /// The end of the main file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::GrmSp => Format::GrmSp.extension(),
            Self::Kin0 => ".kin0",
            Self::List => ".pairs",
        }
    }
}

/// The name of a stored list of pairs, and its format.
/// ```
/// use base::{Progress, output::Outputs};
/// use grm_core::formats::{PairsFile, Settings};
/// use grm_core::{Kind, Pair, Pairs};
///
/// let samples = samples::Samples::new(["ann", "bo"])?;
/// let pairs = Pairs { samples, kind: Kind::King, pairs: vec![Pair { i: 1, j: 0, value: 0.25 }] };
/// let (folder, mut outputs) = (tempfile::tempdir()?, Outputs::default());
/// let file = PairsFile::named(&folder.path().join("close.pairs")).unwrap();
/// file.write(&pairs, &[], &Settings::new(), &mut outputs, Progress::NONE)?;
/// outputs.commit()?;
/// assert_eq!(std::fs::read_to_string(file.path())?, "bo\tann\t0.25\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PairsFile {
    path: PathBuf,
    format: PairsFormat,
}

impl PairsFile {
    /// A file in `format`, whatever its name.
    pub fn new(path: &Path, format: PairsFormat) -> Self {
        Self { path: path.to_owned(), format }
    }

    /// The list that `path` names by its extension, if it names one.
    pub fn named(path: &Path) -> Option<Self> {
        let fits = |format: &PairsFormat| without_suffix(path, format.extension()).is_some();
        PairsFormat::ALL.into_iter().find(fits).map(|format| Self::new(path, format))
    }

    /// The main file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format.
    pub fn format(&self) -> PairsFormat {
        self.format
    }

    /// The main file and every file that goes with it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let all = [Some(self.path.clone()), self.id_path(), Some(self.sidecar_path())];
        all.into_iter().flatten().collect()
    }

    pub(super) fn id_path(&self) -> Option<PathBuf> {
        let prefix = without_suffix(&self.path, self.format.extension());
        let path = with_suffix(prefix.as_ref().unwrap_or(&self.path), ".grm.id");
        (self.format == PairsFormat::GrmSp).then_some(path)
    }

    pub(super) fn sidecar_path(&self) -> PathBuf {
        with_suffix(&self.path, ".json")
    }

    /// Reads a `.grm.sp`, its diagonal included, and its settings, with no N×N array.
    pub fn read(&self) -> Result<(Pairs, Settings), FileError> {
        let Some(id_path) = self.id_path() else {
            return Err(FileError::new("only a .grm.sp is read as a matrix").in_file(&self.path));
        };
        let file = File::open(&self.path).in_file(&self.path)?;
        let sidecar = Sidecar::read_whole(&self.sidecar_path())?;
        let pairs =
            sparse::read(file, ids::read(&id_path, sidecar.is_some())?).in_file(&self.path)?;
        match sidecar {
            Some(sidecar) => sidecar.apply_to_pairs(pairs).in_file(self.sidecar_path()),
            None => Ok((pairs, Settings::new())),
        }
    }

    /// What the JSON file beside a list adds to it, if there is one: the kind of the values; all
    /// the samples, including those in no pair; and the same samples as the list spells them.
    pub fn roster(&self) -> Result<Option<(Kind, Samples, Samples)>, FileError> {
        let path = self.sidecar_path();
        let Some(sidecar) = Sidecar::read_whole(&path)? else { return Ok(None) };
        let (samples, (kind, ..)) = (sidecar.own_samples().in_file(&path)?, sidecar.into_labels());
        let distinct = |ids: Vec<_>| Samples::new(ids).map_err(FileError::new).in_file(&path);
        let labels = if self.format == PairsFormat::List { tsv::labels } else { ids::labels };
        Ok(Some((kind, samples.clone(), distinct(labels(&samples))?)))
    }

    /// Writes `pairs` and the files that go with them into `outputs`. Only a `.grm.sp` gets the
    /// entries of the diagonal, and only a `.kin0` the named `columns`, before its `KINSHIP`.
    ///
    /// # Panics
    /// If a column lacks a value for a pair, or a pair's row is not a sample's.
    pub fn write(
        &self,
        pairs: &Pairs,
        columns: &[(&str, Vec<f64>)],
        settings: &Settings,
        outputs: &mut Outputs,
        progress: Progress,
    ) -> Result<(), WriteError> {
        let names: Vec<_> = columns.iter().map(|&(name, _)| name).collect();
        let writer = PairsWriter::create(self, &pairs.samples, &names, None, outputs, progress)?;
        writer.write(&pairs.pairs, columns)?;
        Ok(writer.finish(pairs.kind, settings, outputs)?)
    }
}
