//! Reading a stored matrix a few rows at a time, whether it is in one file or in parts.

use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use base::{FileError, InFile, memory};
use samples::Samples;

use super::sidecar::{ANOTHER, Sidecar};
use super::{Format, MatrixFile, PartSet, Settings, check_finite, gcta_binary, ids, npy, square};
use crate::{Kind, Section, Trapezoid};

/// A `.grm.bin` or `.npy`, or the parts of one, of which only the labels are in memory.
#[derive(Debug, Clone)]
pub struct RowReader {
    /// What the matrix holds.
    pub kind: Kind,
    /// Its [weight](crate::Matrix::weight).
    pub weight: Option<f64>,
    /// How it was computed.
    pub settings: Settings,
    samples: Samples,
    /// For each sample, its row in the files.
    chosen: Vec<usize>,
    pieces: Vec<Piece>,
    has_pair_weights: bool,
}

/// One file's rows.
#[derive(Debug, Clone)]
struct Piece {
    file: MatrixFile,
    rows: Range<usize>,
    /// The bytes before the first entry, and those of an entry.
    start: u64,
    width: usize,
    is_square: bool,
}

impl Piece {
    fn new(file: MatrixFile, rows: Range<usize>, is_part: bool) -> Result<Self, FileError> {
        let (mut main, entries) = (File::open(file.path())?, Trapezoid::entries(&rows));
        if file.format() != Format::Npy {
            gcta_binary::check_size(&main, &rows)?;
            return Ok(Self { file, rows, start: 0, width: 4, is_square: false });
        }
        let (shape, width) = npy::read_header(&mut main)?;
        if shape != if is_part { vec![entries] } else { vec![rows.end; 2] } {
            return Err(FileError::new(ANOTHER).in_file(file.sidecar_path()));
        }
        Ok(Self { file, rows, start: main.stream_position()?, width, is_square: !is_part })
    }

    fn open(&self, path: PathBuf) -> Result<Cursor<'_>, FileError> {
        let file = BufReader::new(File::open(&path).in_file(&path)?);
        Ok(Cursor { piece: self, path, file, at: 0 })
    }
}

struct Cursor<'a> {
    piece: &'a Piece,
    path: PathBuf,
    file: BufReader<File>,
    at: u64,
}

impl Cursor<'_> {
    /// Fills `out` with the entries of the last of the rising `rows` and each of them.
    fn read(&mut self, rows: &[usize], out: &mut [f64]) -> Result<(), FileError> {
        let (&Piece { start, width, .. }, i) = (self.piece, rows[rows.len() - 1]);
        let before = match self.piece.is_square {
            true => i * self.piece.rows.end,
            false => Trapezoid::entries(&(self.piece.rows.start..i)),
        };
        let place = start + (before * width) as u64;
        if std::mem::replace(&mut self.at, place + ((i + 1) * width) as u64) != place {
            self.file.seek(SeekFrom::Start(place)).in_file(&self.path)?;
        }
        if rows.len() == i + 1 {
            return square::read_floats(&mut self.file, width, out).in_file(&self.path);
        }
        let mut all = vec![0.0; i + 1];
        square::read_floats(&mut self.file, width, &mut all).in_file(&self.path)?;
        out.iter_mut().zip(rows).for_each(|(out, &row)| *out = all[row]);
        Ok(())
    }
}

impl RowReader {
    /// Opens a whole matrix, if its rows can be read apart: a `.grm.bin`, or a `.npy` that has a
    /// JSON file. Another program's `.npy` must be read whole, to see that it is symmetric.
    pub fn whole(file: &MatrixFile) -> Result<Option<Self>, FileError> {
        let (path, format) = (file.sidecar_path(), file.format());
        if !(format == Format::GrmBin || format == Format::Npy && path.exists()) {
            return Ok(None);
        }
        let sidecar = Sidecar::read_whole(&path)?;
        let listed = match (&sidecar, file.id_path()) {
            (Some(sidecar), None) => Samples::unnamed(sidecar.len()),
            (_, list) => ids::read(&list.unwrap_or_default(), sidecar.is_some())?,
        };
        let piece = Piece::new(file.clone(), 0..listed.len(), false).in_file(file.path())?;
        let counts = gcta_binary::weight_range(file, &piece.rows)?;
        let mut reader = Self::new(listed, vec![piece]);
        reader.weight = counts.map(|[_, most]| most.into());
        reader.has_pair_weights = counts.is_some_and(|[least, most]| least < most);
        if let Some(sidecar) = sidecar {
            sidecar.check_weight(reader.weight, reader.has_pair_weights).in_file(&path)?;
            reader.samples = sidecar.samples(reader.samples, format).in_file(&path)?;
            (reader.kind, reader.weight, reader.settings) = sidecar.into_labels();
        }
        Ok(Some(reader))
    }

    /// Opens the parts of one matrix, as [`Stamp::sort`](super::Stamp::sort) gives them.
    pub fn parts(set: &PartSet) -> Result<Self, FileError> {
        let (sidecar, samples) = Sidecar::of_parts(set)?;
        let mut reader = Self::new(samples, Vec::new());
        (reader.kind, reader.weight, reader.settings) = sidecar.into_labels();
        let even = [reader.weight.unwrap_or(1.0) as f32; 2];
        for (path, stamp) in set.iter().filter(|(_, stamp)| !stamp.range.is_empty()) {
            let file = MatrixFile::to_write(path)?;
            if !matches!(file.format(), Format::GrmBin | Format::Npy) {
                let message =
                    "the parts of a list are only joined; merge them to one of its format";
                return Err(FileError::new(message).in_file(path));
            }
            if file.format() == Format::GrmBin {
                file.counts_path().metadata().in_file(file.counts_path())?;
            }
            let piece = Piece::new(file, stamp.range.clone(), true).in_file(path)?;
            let counts = gcta_binary::weight_range(&piece.file, &piece.rows)?;
            reader.has_pair_weights |= counts.is_some_and(|counts| counts != even);
            reader.pieces.push(piece);
        }
        Ok(reader)
    }

    fn new(samples: Samples, pieces: Vec<Piece>) -> Self {
        let (chosen, settings) = ((0..samples.len()).collect(), Settings::new());
        let (kind, weight) = (Kind::Unknown, None);
        Self { kind, weight, settings, samples, chosen, pieces, has_pair_weights: false }
    }

    /// The samples, in row order.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The same matrix with a weight, which all pairs share.
    pub fn with_weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), has_pair_weights: false, ..self }
    }

    /// The matrix of `rows`, under the names of `samples`. There is none unless the rows rise,
    /// since a triangle's columns are scattered through its file.
    ///
    /// # Panics
    /// If a row is past the samples, or the names are not one for each row.
    pub fn select(self, rows: &[usize], samples: Samples) -> Option<Self> {
        assert_eq!(rows.len(), samples.len(), "each row needs one name");
        let chosen = rows.iter().map(|&row| self.chosen[row]).collect();
        rows.is_sorted_by(|a, b| a < b).then_some(Self { chosen, samples, ..self })
    }

    /// Reads some rows.
    ///
    /// # Panics
    /// If a row is past the samples.
    pub fn read(&self, rows: Range<usize>) -> Result<Section, FileError> {
        let mut values = Trapezoid::zeros(rows.clone())?;
        let len = if self.has_pair_weights { values.values().len() } else { 0 };
        let (mut weights, mut line) = (memory::zeroed::<f32>(len)?, vec![0.0; rows.end]);
        for piece in &self.pieces {
            let place = |row| self.chosen.partition_point(|&chosen| chosen < row);
            let own = place(piece.rows.start).max(rows.start)..place(piece.rows.end).min(rows.end);
            if own.is_empty() {
                continue;
            }
            let mut main = piece.open(piece.file.path().to_owned())?;
            let counts = self.has_pair_weights.then(|| piece.open(piece.file.counts_path()));
            let mut counts = counts.transpose()?;
            for i in own {
                main.read(&self.chosen[..=i], values.row_mut(i))?;
                check_finite(&self.samples, values.row(i)).in_file(piece.file.path())?;
                if let Some(counts) = &mut counts {
                    counts.read(&self.chosen[..=i], &mut line[..=i])?;
                    let row = weights[values.places(i..i + 1)].iter_mut();
                    row.zip(&line).for_each(|(weight, &read)| *weight = read as f32);
                }
            }
        }
        let section = Section::new(self.samples.clone(), values, self.kind, self.weight);
        Ok(Section { pair_weights: self.has_pair_weights.then_some(weights), ..section })
    }
}
