//! Matrices that are computed and written a run of rows at a time.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use base::Progress;
use base::words::{count, number};
use grm_core::formats::{MatrixFile, Origin, Settings, Share};
use grm_core::{Section, Shard};
use samples::Samples;

use super::portion::{Budget, Needs};
use super::{MatrixOutput, Overviews, Portion, Writer};
use crate::{Draft, Error, Summary};

/// Settings that describe files, whose content is compared in their place.
const PATH_SETTINGS: [&str; 3] = ["inputs", "input_bytes", "map"];

/// A command that can run in passes.
pub(crate) struct Work<'a> {
    pub portion: Portion,
    pub files: &'a [MatrixOutput],
    /// Every file that is read.
    pub inputs: &'a [PathBuf],
    /// The memory that they take while they are open.
    pub input_bytes: f64,
    /// What a row costs besides its entries, as [`Shard::rows`] takes it.
    pub overhead: f64,
    /// Whatever else than the settings bears on the result.
    pub options: String,
}

pub(crate) struct Passes<'a> {
    part: Option<(Shard, Origin)>,
    budget: Budget,
    input_bytes: f64,
    overhead: f64,
    options: String,
    open: HashMap<PathBuf, Writer<'a>>,
}

impl<'a> Passes<'a> {
    /// There are none if the matrices are wanted whole and in memory.
    pub fn of(work: Work) -> Result<Option<Self>, Error> {
        let Work { portion, files, inputs, input_bytes, overhead, options } = work;
        let is_list = files.iter().all(|file| file.list().is_some());
        let is_drawn = files.iter().any(|file| file.overview);
        if portion == Portion::default() && (!is_list || is_drawn) {
            return Ok(None);
        }
        let has_pipe = inputs.iter().any(|path| path.exists() && !path.is_file() && !path.is_dir());
        let holds_parts = |file: &MatrixOutput| {
            MatrixFile::named(&file.path).is_some_and(|file| file.format().holds_parts())
                || file.list().is_some()
        };
        let fault = if is_drawn {
            Some("--plot needs the whole matrix; drop it, or --part and --memory")
        } else if portion.part.is_some() && !files.iter().all(holds_parts) {
            Some(
                "a part is a .grm.bin, a .npy or a list of pairs; argkin merge gives other formats",
            )
        } else if !files.iter().all(MatrixOutput::takes_rows) {
            Some("a .tsv is written from the whole matrix; drop --memory, or choose another format")
        } else if has_pipe && portion.memory.is_some() {
            Some("--memory may read an input several times, and a pipe cannot be; give a file")
        } else {
            None
        };
        fault.map_or(Ok(()), |fault| Err(Error::usage(fault)))?;
        let budget = match portion.memory {
            Some(bytes) => Budget::Asked(bytes),
            None if has_pipe => Budget::OnePass,
            None => Budget::available(is_list),
        };
        let part = portion.part.map(|shard| Origin::of_files(inputs).map(|origin| (shard, origin)));
        Ok(Some(Self {
            part: part.transpose()?,
            budget,
            input_bytes,
            overhead,
            options,
            open: HashMap::new(),
        }))
    }

    /// The rows that are wanted, of `n`.
    pub fn rows(&self, n: usize) -> Range<usize> {
        self.part.as_ref().map_or(0..n, |(shard, _)| shard.rows(n, self.overhead))
    }

    /// The rows of each pass, or why there is no room for one.
    pub fn plan(&self, n: usize, needs: Needs) -> Result<Vec<Range<usize>>, String> {
        self.budget.passes(
            self.rows(n),
            n,
            Needs { fixed: needs.fixed + self.input_bytes, ..needs },
        )
    }

    /// The part that `output` gets, if one was asked for. `labels` are what else it must have in
    /// common with its fellows.
    pub fn share(
        &self,
        output: &MatrixOutput,
        samples: &Samples,
        labels: &str,
        settings: &Settings,
        summary: &mut Summary,
    ) -> Result<Option<Share>, Error> {
        let Some((shard, origin)) = &self.part else { return Ok(None) };
        let mut settings = settings.clone();
        settings.retain(|key, _| !PATH_SETTINGS.contains(&key.as_str()));
        let (format, cutoff) = (output.extension(), output.list().map(|(_, cutoff)| cutoff));
        let options = format!("{}{labels}{settings:?}{format:?}{cutoff:?}", self.options);
        let rows = self.rows(samples.len());
        summary.note(match rows.len() {
            0 => format!("Part {shard} has no rows"),
            _ => format!("Part {shard} is rows {} to {}", number(rows.start + 1), number(rows.end)),
        });
        Ok(Some(Share { shard: *shard, rows, origin: origin.with(samples, &options)? }))
    }

    /// Writes the next rows of a matrix.
    pub fn write(
        &mut self,
        output: &MatrixOutput,
        section: &Section,
        tag: Option<&str>,
        settings: &Settings,
        Draft { outputs, summary, .. }: &mut Draft<Overviews>,
        progress: Progress<'a>,
    ) -> Result<(), Error> {
        let (samples, weight) = (section.samples(), section.weight.map(|weight| weight as f32));
        let mut writer = match self.open.remove(&output.path) {
            Some(writer) => writer,
            None => {
                let (kind, size) = (section.kind.name(), count(samples.len(), "sample"));
                let labels = tag.map_or(String::new(), |tag| format!(" for {tag}"))
                    + &weight.map_or(String::new(), |weight| format!(", with weight {weight}"));
                let sentence = format!("Computed the {kind} of {size}{labels}");
                summary.note(&sentence);
                let share = self.share(output, samples, &sentence, settings, summary)?;
                Writer::create(output, section, share, outputs, progress)?
            }
        };
        writer.write(section)?;
        if section.values().rows().end == self.rows(samples.len()).end {
            return writer.finish(section, settings, outputs, summary);
        }
        self.open.insert(output.path.clone(), writer);
        Ok(())
    }
}

pub(crate) fn note_passes(passes: usize, summary: &mut Summary) {
    if passes > 1 {
        summary.note(format!("Read the input {} times, to stay within memory", number(passes)));
    }
}
