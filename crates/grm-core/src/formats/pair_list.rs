//! Files of [`Pairs`].

use std::fs::File;
use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix, without_suffix};
use base::{FileError, InFile, Progress};
use samples::{SampleId, Samples};

use super::bands::{Sink, push_line};
use super::sidecar::Sidecar;
use super::{Format, Settings, WriteError, ids, sparse, tsv};
use crate::{Kind, Pair, Pairs};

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

    fn id_path(&self) -> Option<PathBuf> {
        let prefix = without_suffix(&self.path, self.format.extension());
        let path = with_suffix(prefix.as_ref().unwrap_or(&self.path), ".grm.id");
        (self.format == PairsFormat::GrmSp).then_some(path)
    }

    fn sidecar_path(&self) -> PathBuf {
        with_suffix(&self.path, ".json")
    }

    /// Reads a `.grm.sp`, its diagonal included, and its settings, with no N×N array.
    pub fn read(&self) -> Result<(Pairs, Settings), FileError> {
        let Some(id_path) = self.id_path() else {
            return Err(FileError::new("only a .grm.sp is read as a matrix").in_file(&self.path));
        };
        let file = File::open(&self.path).in_file(&self.path)?;
        let pairs = sparse::read(file, ids::read(&id_path)?).in_file(&self.path)?;
        match Sidecar::read(&self.sidecar_path())? {
            Some(sidecar) => sidecar.apply_to_pairs(pairs).in_file(self.sidecar_path()),
            None => Ok((pairs, Settings::new())),
        }
    }

    /// What the JSON file beside a list adds to it, if there is one: the kind of the values; all
    /// the samples, including those in no pair; and the same samples as the list spells them.
    pub fn roster(&self) -> Result<Option<(Kind, Samples, Samples)>, FileError> {
        #[derive(serde::Deserialize)]
        struct Roster {
            kind: Kind,
            ids: Vec<String>,
            #[serde(default)]
            fids: Vec<Option<String>>,
        }
        let path = self.sidecar_path();
        let Some(sidecar) = Sidecar::read(&path)? else { return Ok(None) };
        let Roster { kind, ids, fids } =
            serde_json::from_slice(&sidecar.json()).map_err(FileError::new).in_file(&path)?;
        let fids = fids.into_iter().chain(std::iter::repeat(None));
        let distinct = |ids: Vec<_>| Samples::new(ids).map_err(FileError::new).in_file(&path);
        let samples = distinct(fids.zip(ids).map(|(fid, iid)| SampleId { fid, iid }).collect())?;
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
        let mut sink = |path: &Path| Ok::<_, FileError>(Sink::new(outputs.create(path)?, path));
        let main = sink(&self.path)?.reporting(progress);
        let names = self.names(&pairs.samples).in_file(&self.path)?;
        let columns = if self.format == PairsFormat::Kin0 { columns } else { &[] };
        if self.format == PairsFormat::Kin0 {
            let others: String = columns.iter().map(|(name, _)| format!("{name}\t")).collect();
            main.write(format!("#FID1\tIID1\tFID2\tIID2\t{others}KINSHIP\n").as_bytes())?;
        }
        main.write_bands(pairs.pairs.len(), 1 << 13, |range, bytes| {
            for index in range {
                let pair @ Pair { i, j, value } = pairs.pairs[index];
                if self.format == PairsFormat::GrmSp {
                    sparse::push(&pair, bytes);
                } else if i != j {
                    bytes.extend([i, j].iter().flat_map(|&row| names[row as usize].as_bytes()));
                    columns.iter().for_each(|(_, values)| push_cell(values[index], bytes));
                    push_line(&[value], bytes);
                }
            }
        })?;
        if let Some(path) = self.id_path() {
            sink(&path)?.write(ids::text(&pairs.samples, false).in_file(&path)?.as_bytes())?;
        }
        let sidecar = Sidecar::new(&pairs.samples, pairs.kind, None, settings);
        Ok(sink(&self.sidecar_path())?.write(&sidecar.json())?)
    }

    /// The cells that name each sample, with a tab after each.
    fn names(&self, samples: &Samples) -> Result<Vec<String>, FileError> {
        if self.format == PairsFormat::List {
            return Ok(tsv::labels(samples)
                .iter()
                .map(|SampleId { iid, .. }| format!("{iid}\t"))
                .collect());
        }
        Ok(ids::text(samples, false)?.lines().map(|line| format!("{line}\t")).collect())
    }
}

/// Counts are written whole, and other numbers with float32's digits.
fn push_cell(value: f64, bytes: &mut Vec<u8>) {
    match value.fract() {
        0.0 => bytes.extend_from_slice(itoa::Buffer::new().format(value as i64).as_bytes()),
        _ => bytes.extend_from_slice(zmij::Buffer::new().format(value as f32).as_bytes()),
    }
    bytes.push(b'\t');
}
