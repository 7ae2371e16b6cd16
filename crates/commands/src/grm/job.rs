//! Computing and writing the matrices of open genotypes: whole, in passes, or as KING's pairs.

use std::io::BufWriter;
use std::ops::Range;

use base::{InFile, Progress, memory};
use genotypes::{Filter, Genotypes};
use grm_canonical::{KingPairs, Part, Report};
use grm_core::formats::PairsWriter;
use grm_core::{Kind, Matrix, Section, Trapezoid};

use super::Options;
use crate::definition::note_report;
use crate::destination::{Needs, Passes, note_listed, note_passes};
use crate::variants::note_pass;
use crate::{Draft, Error, Overviews, Summary};

/// What a listed pair takes in memory until it is written.
const BYTES_PER_PAIR: f64 = 56.0;

pub(super) struct Job<'a> {
    pub options: &'a Options,
    pub definition: grm_canonical::Options,
    pub filter: Filter,
    pub genotypes: Genotypes,
    pub draft: Draft<Overviews>,
}

impl Job<'_> {
    fn plan(
        &self,
        passes: &Passes,
        entry: impl Fn(f64) -> f64,
    ) -> Result<Vec<Range<usize>>, Error> {
        let n = self.genotypes.samples().len();
        let (fixed, each) = self.definition.working_bytes(n);
        passes.plan(n, Needs { fixed, entry: entry(each) }).map_err(Error::usage)
    }

    /// KING's pairs, with no N×N array.
    pub fn list_relatives(&mut self, passes: &Passes, progress: Progress) -> Result<(), Error> {
        let Some((file, cutoff)) = self.options.output.list() else { return Ok(()) };
        // With a cutoff, the pairs are taken to be few.
        let plan = self.plan(passes, |_| if cutoff.is_finite() { 0.0 } else { BYTES_PER_PAIR })?;
        let pairs = Trapezoid::entries(&passes.rows(self.genotypes.samples().len())) as f64;
        if cutoff.is_infinite()
            && self.options.portion.memory.is_none()
            && let Err(error) = memory::require(pairs * BYTES_PER_PAIR)
        {
            let message = format!("a list of all pairs {error}; give a --cutoff");
            return Err(base::FileError::new(message).into());
        }
        let Self { options, definition, filter, genotypes, draft } = self;
        let (samples, settings) = (genotypes.samples(), options.settings(definition, None));
        let (Draft { outputs, summary, .. }, mut listed) = (draft, 0);
        let share = passes.share(&options.output, samples, "", &settings, summary)?;
        let writer =
            PairsWriter::create(&file, samples, &KingPairs::COLUMNS, share, outputs, progress)?;
        for (index, rows) in plan.iter().cloned().enumerate() {
            let progress = progress.part(index, plan.len());
            let king =
                grm_canonical::king_pairs_of_rows(genotypes, filter, cutoff, rows, progress)?;
            note_pass(&king.genotypes, summary);
            writer.write(&king.pairs.pairs, &king.columns())?;
            listed += king.pairs.pairs.len();
        }
        note_listed(listed, samples.len(), cutoff, summary);
        Ok(writer.finish(Kind::King, &settings, outputs)?)
    }

    fn write_whole(&mut self, progress: Progress) -> Result<Report, Error> {
        let Self { options, definition, filter, genotypes, draft } = self;
        let write = |part: Part, matrix: Matrix| {
            let tag = (part != Part::Whole).then(|| part.to_string());
            let (tag, settings) = (tag.as_deref(), options.settings(definition, tag.as_deref()));
            draft.summary.note_matrix(&matrix, tag);
            options.output.tagged(tag).write(&matrix, tag, &settings, draft, progress)
        };
        grm_canonical::grm_parts(genotypes, filter, definition, &options.split(), progress, write)
    }

    fn write_in_passes<'p>(
        &mut self,
        mut passes: Passes<'p>,
        progress: Progress<'p>,
    ) -> Result<Report, Error> {
        let bins = self.options.maf_bins.len().max(2) - 1;
        let plan = self.plan(&passes, |each| each * bins as f64)?;
        let Self { options, definition, filter, genotypes, draft } = self;
        let (split, mut report) = (options.split(), Report::default());
        for (index, rows) in plan.iter().cloned().enumerate() {
            let write = |part: Part, section: Section| {
                let tag = (part != Part::Whole).then(|| part.to_string());
                let (tag, settings) =
                    (tag.as_deref(), options.settings(definition, tag.as_deref()));
                passes.write(&options.output.tagged(tag), &section, tag, &settings, draft, progress)
            };
            let progress = progress.part(index, plan.len());
            report = grm_canonical::grm_rows(
                genotypes, filter, definition, &split, rows, progress, write,
            )?;
        }
        note_passes(plan.len(), &mut draft.summary);
        Ok(report)
    }

    pub fn write_matrices<'p>(
        &mut self,
        passes: Option<Passes<'p>>,
        progress: Progress<'p>,
    ) -> Result<(), Error> {
        // What was read is known only after the pass, but is told before what was computed.
        let mut summary: Summary = std::mem::take(&mut self.draft.summary);
        let report = match passes {
            Some(passes) => self.write_in_passes(passes, progress),
            None => self.write_whole(progress),
        }?;
        let Self { options, draft, .. } = self;
        note_report(&report, &mut summary);
        draft.summary.notes.splice(..0, summary.notes);
        if let (Some(path), Some(weights)) = (&options.save_weights, &report.ld_weights) {
            weights.write(BufWriter::new(draft.outputs.create(path)?)).in_file(path)?;
        }
        Ok(())
    }
}
