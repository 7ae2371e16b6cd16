//! Writing a matrix band by band, with the encoding spread over threads.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use base::output::Outputs;
use base::{FileError, InFile, Progress};
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;

use super::WriteError;
use crate::Trapezoid;

/// The entries in a band: few enough that its bytes are still in cache when they are written.
const BAND_ENTRIES: usize = 1 << 17;

/// Rows of a matrix, with the weights that GCTA's formats hold beside them.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub values: &'a Trapezoid,
    pub weight: Option<f64>,
    pub pair_weights: Option<&'a [f32]>,
}

/// A file being written, under the name that errors should show.
pub struct Sink<'a> {
    file: File,
    path: PathBuf,
    gzip: bool,
    progress: Progress<'a>,
}

impl<'a> Sink<'a> {
    pub fn create(path: &Path, outputs: &mut Outputs) -> Result<Self, FileError> {
        let (file, path) = (outputs.create(path)?, path.to_owned());
        Ok(Self { file, path, gzip: false, progress: Progress::NONE })
    }

    pub fn reporting(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Makes each band a gzip member of its own, so that bands compress in parallel.
    pub fn gzipped(self) -> Self {
        Self { gzip: true, ..self }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), FileError> {
        (&self.file).write_all(bytes).in_file(&self.path)
    }

    pub fn write_at(&self, place: u64, bytes: &[u8]) -> Result<(), FileError> {
        (&self.file).seek(SeekFrom::Start(place)).in_file(&self.path)?;
        self.write(bytes)
    }

    /// The bytes written so far.
    pub fn len(&self) -> Result<u64, FileError> {
        Ok(self.file.metadata().in_file(&self.path)?.len())
    }

    /// Writes the bytes that `encode` appends for each band of `rows`.
    pub fn write_rows(
        &self,
        rows: Range<usize>,
        encode: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
    ) -> Result<(), WriteError> {
        let height = (BAND_ENTRIES / rows.end.max(1)).next_multiple_of(16).max(16);
        self.write_bands(rows, height, encode)
    }

    /// The same, for bands of `height` rows.
    pub fn write_bands(
        &self,
        rows: Range<usize>,
        height: usize,
        encode: impl Fn(Range<usize>, &mut Vec<u8>) + Sync,
    ) -> Result<(), WriteError> {
        let (n, starts): (_, Vec<_>) = (rows.end, rows.step_by(height).collect());
        let batch = rayon::current_num_threads();
        let (mut filling, mut full) = (vec![Vec::new(); batch], vec![Vec::new(); batch]);
        for starts in starts.chunks(batch).chain([&[][..]]) {
            let fill = |(bytes, &start): (&mut Vec<u8>, &usize)| {
                encode(start..n.min(start + height), bytes);
                if self.gzip {
                    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
                    encoder.write_all(bytes)?;
                    *bytes = encoder.finish()?;
                }
                Ok::<_, std::io::Error>(())
            };
            let (written, filled) = rayon::join(
                || full.iter().try_for_each(|bytes| self.write(bytes)),
                || filling.par_iter_mut().zip(starts).try_for_each(fill),
            );
            written.and(filled.in_file(&self.path))?;
            full.iter_mut().for_each(Vec::clear);
            std::mem::swap(&mut filling, &mut full);
            self.progress
                .report("writing", *starts.first().unwrap_or(&n) as f64 / n.max(1) as f64)?;
        }
        Ok(())
    }
}

/// Appends the shortest decimals that read back as `values`, tabs between them, and a newline.
pub fn push_line(values: &[f64], bytes: &mut Vec<u8>) {
    let mut digits = zmij::Buffer::new();
    for (column, &value) in values.iter().enumerate() {
        if column > 0 {
            bytes.push(b'\t');
        }
        bytes.extend_from_slice(digits.format(value).as_bytes());
    }
    bytes.push(b'\n');
}

/// Appends fixed-width words. Sizing the buffer first lets the copy vectorise.
pub fn push_words<const WIDTH: usize>(
    words: impl ExactSizeIterator<Item = [u8; WIDTH]>,
    bytes: &mut Vec<u8>,
) {
    let start = bytes.len();
    bytes.resize(start + WIDTH * words.len(), 0);
    for (place, word) in bytes[start..].as_chunks_mut().0.iter_mut().zip(words) {
        *place = word;
    }
}
