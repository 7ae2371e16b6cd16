//! The genotypes of one set of samples, from one source or several in a row.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use base::Progress;
use samples::Samples;

use crate::source::InMemory;
use crate::{Block, Error, Filter, Sex, Source, Stream, Summary};

/// Genotypes to [stream](Self::stream), any number of times. It is cheap to clone.
#[derive(Clone)]
pub struct Genotypes {
    samples: Samples,
    sexes: Vec<Option<Sex>>,
    pub(crate) parts: Vec<Part>,
    pub(crate) paths: Vec<PathBuf>,
}

#[derive(Clone)]
pub(crate) struct Part {
    pub source: Arc<dyn Source>,
    /// For each sample, its row in the source.
    pub rows: Vec<usize>,
}

impl Genotypes {
    /// The genotypes of any source.
    pub fn new(source: impl Source + 'static) -> Self {
        let samples = source.samples().clone();
        let rows: Vec<_> = (0..samples.len()).collect();
        let sexes = rows.iter().map(|&row| source.sex(row)).collect();
        let parts = vec![Part { source: Arc::new(source), rows }];
        Self { samples, sexes, parts, paths: Vec::new() }
    }

    /// The genotypes of a block, which must have a call for each of `samples`.
    pub fn in_memory(samples: Samples, block: Block) -> Result<Self, Error> {
        if samples.len() != block.samples() {
            let (named, called) = (samples.len(), block.samples());
            return Err(Error::Invalid(format!("{named} IDs do not fit {called} samples' calls")));
        }
        Ok(Self::new(InMemory { samples, block }))
    }

    /// These variants and then those of `other`, whose samples are matched by ID.
    pub fn chain(mut self, other: Self) -> Result<Self, samples::Error> {
        let other = other.select(&self.samples.rows_in(&other.samples)?);
        self.sexes.iter_mut().zip(other.sexes).for_each(|(sex, theirs)| *sex = sex.or(theirs));
        self.parts.extend(other.parts);
        self.paths.extend(other.paths);
        Ok(self)
    }

    /// The samples, in the order of the calls.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The sex of each sample, where it is known.
    pub fn sexes(&self) -> &[Option<Sex>] {
        &self.sexes
    }

    /// Every file that is read.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The genotypes of the distinct `rows`, in that order. Frequencies come from them alone.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn select(&self, rows: &[usize]) -> Self {
        let part = |part: &Part| Part {
            source: Arc::clone(&part.source),
            rows: rows.iter().map(|&row| part.rows[row]).collect(),
        };
        Self {
            samples: self.samples.select(rows),
            sexes: rows.iter().map(|&row| self.sexes[row]).collect(),
            parts: self.parts.iter().map(part).collect(),
            paths: self.paths.clone(),
        }
    }

    /// The same genotypes under other names, one for each sample.
    pub fn renamed(self, samples: Samples) -> Result<Self, Error> {
        if samples.len() != self.samples.len() {
            let (named, called) = (samples.len(), self.samples.len());
            return Err(Error::Invalid(format!("{named} names do not fit {called} samples")));
        }
        Ok(Self { samples, ..self })
    }

    /// The same genotypes, with the samples in `rows` male and all others female.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn with_males(mut self, rows: &[usize]) -> Self {
        self.sexes.fill(Some(Sex::Female));
        rows.iter().for_each(|&row| self.sexes[row] = Some(Sex::Male));
        self
    }

    /// Starts a pass over the variants that `filter` keeps.
    pub fn stream<'a>(
        &'a self,
        filter: &'a Filter,
        progress: Progress<'a>,
    ) -> Result<Stream<'a>, Error> {
        Stream::new(self, filter, progress)
    }

    /// All the variants that `filter` keeps, in one block.
    pub fn load(&self, filter: &Filter, progress: Progress) -> Result<(Block, Summary), Error> {
        let (mut all, mut stream) =
            (Block::new(self.samples.len()), self.stream(filter, progress)?);
        while let Some(block) = stream.next(all.batch())? {
            for variant in 0..block.len() {
                // The vectors double at a power of two.
                if all.len().is_power_of_two() {
                    base::memory::require(8.0 * all.len() as f64 * all.stride() as f64)?;
                }
                all.push_from(block, variant);
            }
        }
        Ok((all, stream.summary().clone()))
    }
}

impl fmt::Debug for Genotypes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = f.debug_struct("Genotypes");
        fields.field("samples", &self.samples.len()).field("paths", &self.paths).finish()
    }
}
