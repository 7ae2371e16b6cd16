//! Matrix files. The end of a file's name picks the format, and a JSON file beside it records
//! what the format cannot: the IDs, the kind, the weight and the settings.
//!
//! ```
//! use base::{Progress, output::Outputs};
//! use grm_core::formats::{MatrixFile, Settings};
//! use grm_core::{Kind, Matrix, Triangle};
//!
//! let values = Triangle::from_fn(3, |i, j| (i * j) as f64)?;
//! let matrix = Matrix::new(samples::Samples::unnamed(3), values, Kind::Egrm).with_weight(12.0);
//! let folder = tempfile::tempdir()?;
//! let file = MatrixFile::to_write(&folder.path().join("k.grm.bin"))?;
//! let mut outputs = Outputs::default();
//! file.write(&matrix, &Settings::new(), &mut outputs, Progress::NONE)?;
//! outputs.commit()?;
//! assert_eq!(file.read()?.0, matrix);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bands;
mod gcta_binary;
mod gcta_text;
mod ids;
mod npy;
mod pair_list;
mod pair_writer;
mod rel;
mod row_reader;
mod row_writer;
mod sidecar;
mod sparse;
mod square;
mod stamp;
mod tsv;

use std::fs::File;
use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix, without_suffix};
use base::{Cancelled, FileError, InFile, Progress};
use samples::{SampleId, Samples};

use crate::{Kind, Matrix, Triangle};
pub use pair_list::{PairsFile, PairsFormat};
pub use pair_writer::PairsWriter;
pub use row_reader::RowReader;
pub use row_writer::{RowWriter, Share};
use sidecar::Sidecar;
pub use stamp::{Origin, PartSet, Stamp};

/// How a matrix was computed: option names and their values.
pub type Settings = serde_json::Map<String, serde_json::Value>;

/// Why a matrix was not written.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The file could not be written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// A layout of a matrix on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// NumPy's square array of float64.
    Npy,
    /// GCTA's float32 triangle, with `.grm.N.bin` and `.grm.id`.
    GrmBin,
    /// GCTA's gzipped list of entries, with `.grm.id`.
    GrmGz,
    /// The same list, not gzipped, as PLINK 2 writes it.
    GrmList,
    /// GCTA's sparse list of the entries that are not 0, with `.grm.id`. To write those above a
    /// cutoff, or to read it with no N×N array, use a [`PairsFile`].
    GrmSp,
    /// PLINK's text triangle or square, with `.rel.id`.
    Rel,
    /// PLINK's binary triangle or square, with `.rel.id`. It is written as a float64 square.
    RelBin,
    /// A square table with the IDs in its first row and column.
    Tsv,
}

impl Format {
    const ALL: [Self; 8] = [
        Self::GrmBin,
        Self::GrmGz,
        Self::GrmList,
        Self::GrmSp,
        Self::Npy,
        Self::Rel,
        Self::RelBin,
        Self::Tsv,
    ];

    /// The end of the main file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Npy => ".npy",
            Self::GrmBin => ".grm.bin",
            Self::GrmGz => ".grm.gz",
            Self::GrmList => ".grm",
            Self::GrmSp => ".grm.sp",
            Self::Rel => ".rel",
            Self::RelBin => ".rel.bin",
            Self::Tsv => ".tsv",
        }
    }

    /// Whether a file in this format can hold a [`Share`] of a matrix.
    pub fn holds_parts(self) -> bool {
        matches!(self, Self::GrmBin | Self::Npy)
    }

    fn id_extension(self) -> Option<&'static str> {
        match self {
            Self::GrmBin | Self::GrmGz | Self::GrmList | Self::GrmSp => Some(".grm.id"),
            Self::Rel | Self::RelBin => Some(".rel.id"),
            Self::Npy | Self::Tsv => None,
        }
    }

    /// The IDs as this format's own files can hold them.
    fn labels(self, samples: &Samples) -> Vec<SampleId> {
        match self {
            Self::Npy => Samples::unnamed(samples.len()).to_vec(),
            Self::Tsv => tsv::labels(samples),
            _ => ids::labels(samples),
        }
    }
}

/// The name of a stored matrix: its main file, and the format that this name picks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MatrixFile {
    path: PathBuf,
    prefix: PathBuf,
    format: Format,
}

impl MatrixFile {
    /// The matrix that `path` names by its extension, if it names one.
    pub fn named(path: &Path) -> Option<Self> {
        Format::ALL.into_iter().find_map(|format| {
            let prefix = without_suffix(path, format.extension())?;
            Some(Self { path: path.to_owned(), prefix, format })
        })
    }

    /// A file to write, whose extension must pick a format.
    pub fn to_write(path: &Path) -> Result<Self, FileError> {
        Self::named(path).ok_or_else(|| {
            let extensions = Format::ALL.map(Format::extension).join(", ");
            let message =
                format!("a matrix's name picks its format; end it in one of {extensions}");
            FileError::new(message).in_file(path)
        })
    }

    /// An existing matrix, named by its main file or by its prefix. A [table](Format::Tsv) may also
    /// be a `.csv`, or gzipped.
    pub fn find(path: &Path) -> Result<Self, FileError> {
        if path.is_file() {
            let table =
                [".csv", ".csv.gz", ".tsv.gz"].iter().find_map(|end| without_suffix(path, end));
            return match table {
                Some(prefix) => Ok(Self { path: path.to_owned(), prefix, format: Format::Tsv }),
                None => Self::to_write(path),
            };
        }
        let candidates = Format::ALL.map(|format| with_suffix(path, format.extension()));
        match candidates.iter().filter(|path| path.is_file()).collect::<Vec<_>>()[..] {
            [] => Err(std::io::Error::from(std::io::ErrorKind::NotFound)).in_file(path),
            [only] => Self::to_write(only),
            [a, b, ..] => {
                let (a, b) = (a.display(), b.display());
                Err(FileError::new(format!("both {a} and {b} exist; name one")).in_file(path))
            }
        }
    }

    /// The main file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The file with `tag` before its extension: `k.npy` and `0-100` give `k.0-100.npy`.
    pub fn tagged(&self, tag: &str) -> Self {
        let prefix = with_suffix(&self.prefix, &format!(".{tag}"));
        Self { path: with_suffix(&prefix, self.format.extension()), prefix, format: self.format }
    }

    /// The main file and every file that goes with it.
    pub fn paths(&self) -> Vec<PathBuf> {
        let counts = (self.format == Format::GrmBin).then(|| self.counts_path());
        let all = [Some(self.path.clone()), counts, self.id_path(), Some(self.sidecar_path())];
        all.into_iter().flatten().collect()
    }

    fn id_path(&self) -> Option<PathBuf> {
        Some(with_suffix(&self.prefix, self.format.id_extension()?))
    }

    fn counts_path(&self) -> PathBuf {
        with_suffix(&self.prefix, ".grm.N.bin")
    }

    fn sidecar_path(&self) -> PathBuf {
        with_suffix(&self.path, ".json")
    }

    /// Reads the matrix and its settings. Another program's matrix has no settings and an
    /// [unknown](Kind::Unknown) kind; its samples are [unnamed](Samples::unnamed) if it is a `.npy`.
    pub fn read(&self) -> Result<(Matrix, Settings), FileError> {
        let file = File::open(&self.path).in_file(&self.path)?;
        let path = self.sidecar_path();
        let sidecar = Sidecar::read_whole(&path)?;
        let listed = || ids::read(&self.id_path().unwrap_or_default(), sidecar.is_some());
        let matrix = match self.format {
            Format::Npy => npy::read(file),
            Format::GrmBin => gcta_binary::read(file, &self.counts_path(), listed()?),
            Format::GrmGz | Format::GrmList => gcta_text::read(file, listed()?),
            Format::GrmSp => sparse::read(file, listed()?).and_then(|pairs| Ok(pairs.to_matrix()?)),
            Format::Rel => rel::read_text(file, listed()?),
            Format::RelBin => rel::read_binary(file, listed()?),
            Format::Tsv => tsv::read(file, sidecar.is_some()),
        };
        let matrix = matrix.in_file(&self.path)?;
        match sidecar {
            Some(sidecar) => sidecar.apply(matrix, self.format).in_file(&path),
            None => Ok((matrix, Settings::new())),
        }
    }

    /// Writes `matrix` and the files that go with it into `outputs`.
    pub fn write(
        &self,
        matrix: &Matrix,
        settings: &Settings,
        outputs: &mut Outputs,
        progress: Progress,
    ) -> Result<(), WriteError> {
        let mut writer = RowWriter::create(self, &matrix.samples, None, outputs, progress)?;
        let Matrix { values, weight, .. } = matrix;
        let pair_weights = matrix.pair_weights();
        // Square formats are quicker to write in the order of the file.
        match self.format {
            Format::Npy | Format::RelBin => square::write_f64(&writer.main, values),
            Format::Tsv => tsv::write(&writer.main, matrix),
            _ => writer.append(bands::Weighted { values, weight: *weight, pair_weights }),
        }?;
        writer.left = 0..0;
        Ok(writer.finish(matrix.kind, *weight, settings, outputs)?)
    }
}

/// A matrix as read, before its JSON file is.
fn checked(samples: Samples, values: Triangle) -> Result<Matrix, FileError> {
    (0..values.n()).try_for_each(|i| check_finite(&samples, values.row(i)))?;
    Ok(Matrix::new(samples, values, Kind::Unknown))
}

/// Programs write NaN for a pair with no data. `row` ends at the diagonal.
fn check_finite(samples: &Samples, row: &[f64]) -> Result<(), FileError> {
    let Some(j) = row.iter().position(|value| !value.is_finite()) else { return Ok(()) };
    let (a, b) = (&samples[row.len() - 1], &samples[j]);
    Err(FileError::new(format!("the entry of {a} and {b} is not a number; remove one of them")))
}
