//! Merging stored matrices a few rows at a time.

use base::{InFile, Progress};
use grm_core::formats::RowReader;

use super::{Labels, Stored, choose, merge_error};
use crate::cohort::{Cohort, differs_from_first};
use crate::destination::Writer;
use crate::{Draft, Error, MatrixOutput, Overviews, Summary};

/// The entries that are merged at a time. Two such bands are in memory.
const BAND_ENTRIES: usize = 1 << 23;

impl Stored<'_> {
    /// Writes the mean, unless an input or the output cannot be taken row by row, and says whether
    /// it did.
    pub fn stream(
        &self,
        weights: &[f64],
        output: &MatrixOutput,
        Draft { outputs, summary, .. }: &mut Draft<Overviews>,
        progress: Progress,
    ) -> Result<bool, Error> {
        let mut labels = Labels::new(self, weights);
        if output.overview || !output.takes_rows() {
            return Ok(false);
        }
        let Some(readers) = self.readers(&mut labels, summary, progress)? else { return Ok(false) };
        let [first, others @ ..] = &readers[..] else { return Ok(false) };
        let band = |rows: std::ops::Range<usize>| {
            let mut sum = first.read(rows.clone())?;
            for (reader, entry) in others.iter().zip(&self.matrices[1..]) {
                sum.merge(&reader.read(rows.clone())?)
                    .map_err(merge_error)
                    .in_file(entry.path())?;
            }
            Ok::<_, Error>(sum)
        };
        let (n, none) = (first.samples().len(), band(0..0)?);
        let mut writer = Writer::create(output, &none, None, outputs, Progress::NONE)?;
        let height = (BAND_ENTRIES / n.max(1)).max(1);
        for start in (0..n).step_by(height) {
            progress.report("merging", (start as f64 / n as f64).powi(2))?;
            writer.write(&band(start..n.min(start + height))?)?;
        }
        writer.finish(&none, &labels.finish(), outputs, summary).map(|()| true)
    }

    /// A reader of each matrix, if all have one and their samples are in the same order.
    fn readers(
        &self,
        labels: &mut Labels,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Option<Vec<RowReader>>, Error> {
        let (cohort, mut readers) = (Cohort::open(self.samples)?, Vec::<RowReader>::new());
        for (index, entry) in self.matrices.iter().enumerate() {
            progress.report("reading", index as f64 / self.matrices.len() as f64)?;
            let (Some(mut reader), path) = (entry.reader()?, entry.path()) else { return Ok(None) };
            entry.note(reader.kind, reader.samples(), reader.weight, summary);
            let (names, kept) = choose(reader.samples(), &cohort, summary).in_file(path)?;
            let first = reader.read(0..names.len().min(1))?.values().values().first().copied();
            if let Some(weight) = labels.add(index, &reader.settings, reader.weight, first)? {
                reader = reader.with_weight(weight);
            }
            let kept = kept.unwrap_or_else(|| (0..names.len()).collect());
            let own = names.select(&kept);
            let samples = readers.first().map_or(&own, RowReader::samples).clone();
            let order = samples.rows_in(&own).map_err(differs_from_first).in_file(path)?;
            let rows: Vec<_> = order.into_iter().map(|row| kept[row]).collect();
            let Some(reader) = reader.select(&rows, samples) else { return Ok(None) };
            readers.push(reader);
        }
        Ok(Some(readers))
    }
}
