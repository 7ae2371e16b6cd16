//! Writing a list of pairs, or a part of one, a few at a time; and joining parts.

use std::fs::File;
use std::io::{BufRead, BufReader};

use base::output::Outputs;
use base::{FileError, InFile, Progress};
use samples::{SampleId, Samples};

use super::bands::{Sink, push_line};
use super::sidecar::Sidecar;
use super::{PairsFile, PairsFormat, PartSet, Settings, Share, WriteError, ids, sparse, tsv};
use crate::{Kind, Pair};

/// A list's files, which take its pairs in order.
pub struct PairsWriter<'a> {
    file: PairsFile,
    samples: Samples,
    share: Option<Share>,
    /// The cells that name each sample, with a tab after each.
    names: Vec<String>,
    main: Sink<'a>,
}

impl<'a> PairsWriter<'a> {
    /// Starts the list of pairs among `samples`, or a `share` of it. Only a `.kin0` has the further
    /// `columns`, before its `KINSHIP`.
    pub fn create(
        file: &PairsFile,
        samples: &Samples,
        columns: &[&str],
        share: Option<Share>,
        outputs: &mut Outputs,
        progress: Progress<'a>,
    ) -> Result<Self, FileError> {
        let main = Sink::create(file.path(), outputs)?.reporting(progress);
        let names = if file.format() == PairsFormat::List {
            tsv::labels(samples).iter().map(|SampleId { iid, .. }| format!("{iid}\t")).collect()
        } else {
            let text = ids::text(samples, false).in_file(file.path())?;
            text.lines().map(|line| format!("{line}\t")).collect()
        };
        if file.format() == PairsFormat::Kin0 {
            let others: String = columns.iter().map(|name| format!("{name}\t")).collect();
            main.write(format!("#FID1\tIID1\tFID2\tIID2\t{others}KINSHIP\n").as_bytes())?;
        }
        Ok(Self { file: file.clone(), samples: samples.clone(), share, names, main })
    }

    /// Writes the next pairs. Only a `.grm.sp` gets the entries of the diagonal.
    ///
    /// # Panics
    /// If a column lacks a value for a pair, or a pair's row is not a sample's.
    pub fn write(&self, pairs: &[Pair], columns: &[(&str, Vec<f64>)]) -> Result<(), WriteError> {
        let (format, names) = (self.file.format(), &self.names);
        let columns = if format == PairsFormat::Kin0 { columns } else { &[] };
        self.main.write_bands(0..pairs.len(), 1 << 13, |range, bytes| {
            for index in range {
                let pair @ Pair { i, j, value } = pairs[index];
                if format == PairsFormat::GrmSp {
                    sparse::push(&pair, bytes);
                } else if i != j {
                    bytes.extend([i, j].iter().flat_map(|&row| names[row as usize].as_bytes()));
                    columns.iter().for_each(|(_, values)| push_cell(values[index], bytes));
                    push_line(&[value], bytes);
                }
            }
        })
    }

    /// Writes the files that go with the list.
    pub fn finish(
        self,
        kind: Kind,
        settings: &Settings,
        outputs: &mut Outputs,
    ) -> Result<(), FileError> {
        let stamp = self.share.map(|share| share.stamp(&self.main)).transpose()?;
        let sidecar = Sidecar::new(&self.samples, kind, None, settings, stamp);
        self.file.write_labels(&self.samples, &sidecar, outputs)
    }
}

impl PairsFile {
    /// Writes this list from its parts, which are in its format, and returns its samples.
    pub fn join(
        &self,
        set: &PartSet,
        outputs: &mut Outputs,
        progress: Progress,
    ) -> Result<Samples, WriteError> {
        let (sidecar, samples) = Sidecar::of_parts(set)?;
        let mut joined = outputs.create(self.path())?;
        for (index, (path, _)) in set.iter().enumerate() {
            progress.report("joining", index as f64 / set.len() as f64)?;
            let mut part = BufReader::new(File::open(path).in_file(path)?);
            if index > 0 && self.format() == PairsFormat::Kin0 {
                part.skip_until(b'\n').in_file(path)?;
            }
            std::io::copy(&mut part, &mut joined).in_file(self.path())?;
        }
        self.write_labels(&samples, &sidecar, outputs)?;
        Ok(samples)
    }

    fn write_labels(
        &self,
        samples: &Samples,
        sidecar: &Sidecar,
        outputs: &mut Outputs,
    ) -> Result<(), FileError> {
        if let Some(path) = self.id_path() {
            let text = ids::text(samples, false).in_file(&path)?;
            Sink::create(&path, outputs)?.write(text.as_bytes())?;
        }
        sidecar.write(&self.sidecar_path(), outputs)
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
