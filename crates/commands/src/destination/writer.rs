//! Writing a matrix or a list of pairs a few rows at a time.

use base::Progress;
use base::output::Outputs;
use grm_core::Section;
use grm_core::formats::{MatrixFile, PairsWriter, RowWriter, Settings, Share};

use super::{MatrixOutput, note_listed};
use crate::{Error, Summary};

/// The rows whose pairs are listed at a time, since a pair takes twice what an entry does.
const LISTED_ROWS: usize = 16;

pub(crate) enum Writer<'a> {
    Matrix(RowWriter<'a>),
    List { writer: PairsWriter<'a>, cutoff: f64, listed: usize },
}

impl<'a> Writer<'a> {
    /// Starts the file whose `first` rows these are, but does not write them.
    pub fn create(
        output: &MatrixOutput,
        first: &Section,
        share: Option<Share>,
        outputs: &mut Outputs,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        output.check_format(first.kind)?;
        output.spare_neighbours(outputs);
        let samples = first.samples();
        let Some((file, cutoff)) = output.list() else {
            let file = MatrixFile::to_write(&output.path)?;
            return Ok(Self::Matrix(RowWriter::create(&file, samples, share, outputs, progress)?));
        };
        let writer = PairsWriter::create(&file, samples, &[], share, outputs, Progress::NONE)?;
        Ok(Self::List { writer, cutoff, listed: 0 })
    }

    pub fn write(&mut self, section: &Section) -> Result<(), Error> {
        let rows = section.values().rows();
        match self {
            Self::Matrix(writer) => writer.write(section)?,
            Self::List { writer, cutoff, listed } => {
                for first in rows.clone().step_by(LISTED_ROWS) {
                    let some = first..rows.end.min(first + LISTED_ROWS);
                    let pairs = section.sparse(some.clone(), *cutoff);
                    *listed += pairs.len() - some.len();
                    writer.write(&pairs, &[])?;
                }
            }
        }
        Ok(())
    }

    /// Ends the file whose `last` rows have been written.
    pub fn finish(
        self,
        last: &Section,
        settings: &Settings,
        outputs: &mut Outputs,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        Ok(match self {
            Self::Matrix(writer) => writer.finish(last.kind, last.weight, settings, outputs),
            Self::List { writer, cutoff, listed } => {
                note_listed(listed, last.samples().len(), cutoff, summary);
                writer.finish(last.kind, settings, outputs)
            }
        }?)
    }
}
