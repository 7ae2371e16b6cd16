//! Writing a matrix, or a part of one, a few rows at a time.

use std::ops::Range;

use base::output::Outputs;
use base::{FileError, InFile, Progress};
use samples::Samples;

use super::bands::{Sink, Weighted};
use super::sidecar::Sidecar;
use super::{Format, MatrixFile, Origin, Settings, Stamp, WriteError};
use super::{gcta_binary, gcta_text, ids, npy, rel, sparse, square};
use crate::{Kind, Section, Shard, Trapezoid};

/// The part of a matrix that a file holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Share {
    /// Which part.
    pub shard: Shard,
    /// Its rows.
    pub rows: Range<usize>,
    /// What the matrix is made from.
    pub origin: Origin,
}

impl Share {
    pub(super) fn stamp(self, main: &Sink) -> Result<Stamp, FileError> {
        Ok(Stamp { shard: self.shard, range: self.rows, origin: self.origin, bytes: main.len()? })
    }
}

/// A matrix's files, which take its rows in order.
/// ```
/// use base::{Progress, output::Outputs};
/// use grm_core::formats::{MatrixFile, RowWriter, Settings};
/// use grm_core::{Kind, Section, Trapezoid};
///
/// let (folder, mut outputs) = (tempfile::tempdir()?, Outputs::default());
/// let file = MatrixFile::to_write(&folder.path().join("k.npy"))?;
/// let samples = samples::Samples::unnamed(5);
/// let mut writer = RowWriter::create(&file, &samples, None, &mut outputs, Progress::NONE)?;
/// for rows in [0..3, 3..5] {
///     let mut values = Trapezoid::zeros(rows)?;
///     values.update(|i, j, _| (i * j) as f64);
///     writer.write(&Section::new(samples.clone(), values, Kind::Egrm, Some(1.0)))?;
/// }
/// writer.finish(Kind::Egrm, Some(1.0), &Settings::new(), &mut outputs)?;
/// outputs.commit()?;
/// assert_eq!(file.read()?.0.values().get(2, 4), 8.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RowWriter<'a> {
    file: MatrixFile,
    samples: Samples,
    share: Option<Share>,
    pub(super) main: Sink<'a>,
    counts: Option<Sink<'a>>,
    /// The bytes before the first entry.
    start: u64,
    pub(super) left: Range<usize>,
}

impl<'a> RowWriter<'a> {
    /// Starts the matrix of `samples`, or a `share` of it.
    pub fn create(
        file: &MatrixFile,
        samples: &Samples,
        share: Option<Share>,
        outputs: &mut Outputs,
        progress: Progress<'a>,
    ) -> Result<Self, FileError> {
        let (format, n) = (file.format(), samples.len());
        if share.is_some() && !format.holds_parts() {
            return Err(FileError::new("a part is a .grm.bin or a .npy").in_file(file.path()));
        }
        let left = share.as_ref().map_or(0..n, |share| share.rows.clone());
        let main = Sink::create(file.path(), outputs)?.reporting(progress);
        let main = if format == Format::GrmGz { main.gzipped() } else { main };
        let counts = (format == Format::GrmBin).then(|| Sink::create(&file.counts_path(), outputs));
        if format == Format::Npy {
            let flat = share.as_ref().map(|_| vec![Trapezoid::entries(&left)]);
            npy::write_header(&main, &flat.unwrap_or(vec![n, n]))?;
        }
        let (file, samples, start) = (file.clone(), samples.clone(), main.len()?);
        Ok(Self { file, samples, share, main, counts: counts.transpose()?, start, left })
    }

    /// Writes the next rows.
    pub fn write(&mut self, section: &Section) -> Result<(), WriteError> {
        let Section { values, weight, .. } = section;
        self.append(Weighted { values, weight: *weight, pair_weights: section.pair_weights() })
    }

    pub(super) fn append(&mut self, weighted: Weighted) -> Result<(), WriteError> {
        let (values, main, rows) = (weighted.values, &self.main, weighted.values.rows());
        let fault = |message| Err(FileError::new(message).in_file(self.file.path()).into());
        if rows.start != self.left.start || rows.end > self.left.end {
            return fault("the rows must come in order");
        }
        self.left.start = rows.end;
        match (self.file.format(), &self.counts) {
            (_, Some(counts)) => gcta_binary::write(main, counts, weighted),
            (Format::GrmGz | Format::GrmList, _) => gcta_text::write(main, weighted),
            (Format::GrmSp, _) => sparse::write(main, values),
            (Format::Rel, _) => rel::write_text(main, values),
            (Format::Npy, _) if self.share.is_some() => npy::write_flat(main, values),
            (Format::Npy | Format::RelBin, _) => {
                square::write_mirrored(main, self.start, self.samples.len(), values)
            }
            _ => fault("a .tsv is written only from a whole matrix"),
        }
    }

    /// Writes the files that go with the matrix.
    pub fn finish(
        self,
        kind: Kind,
        weight: Option<f64>,
        settings: &Settings,
        outputs: &mut Outputs,
    ) -> Result<(), FileError> {
        let Self { file, samples, share, main, left, .. } = self;
        if !left.is_empty() {
            return Err(FileError::new("some rows were never written").in_file(file.path()));
        }
        if let Some(path) = file.id_path() {
            // A part lists its own rows alone, so that the files of all parts join end to end.
            let own =
                share.as_ref().map(|share| samples.select(&Vec::from_iter(share.rows.clone())));
            let header = matches!(file.format(), Format::Rel | Format::RelBin);
            let text = ids::text(own.as_ref().unwrap_or(&samples), header).in_file(&path)?;
            Sink::create(&path, outputs)?.write(text.as_bytes())?;
        }
        let stamp = share.map(|share| share.stamp(&main)).transpose()?;
        Sidecar::new(&samples, kind, weight, settings, stamp).write(&file.sidecar_path(), outputs)
    }
}
