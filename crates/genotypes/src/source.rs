//! The trait behind which all inputs look alike, and the input that is already in memory.

use base::FileError;
use samples::Samples;

use crate::Block;

/// The sex of a sample, which only the X chromosome needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sex {
    /// One X.
    Male,
    /// Two.
    Female,
}

/// Genotypes that can be read from the start any number of times.
pub trait Source: Send + Sync {
    /// The samples, in the order of the calls.
    fn samples(&self) -> &Samples;

    /// Starts a pass over the variants.
    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError>;

    /// The sex of a sample, if it is known.
    fn sex(&self, _sample: usize) -> Option<Sex> {
        None
    }

    /// The sites of an alignment that do not vary, and so are not variants.
    fn constant_sites(&self) -> usize {
        0
    }
}

/// One pass over a [`Source`].
pub trait Reader: Send {
    /// Adds the next few variants to the empty `block`, and none at the end. Returns the share of
    /// the source that has been read.
    fn read(&mut self, block: &mut Block) -> Result<f64, FileError>;
}

impl<F: FnMut(&mut Block) -> Result<f64, FileError> + Send> Reader for F {
    fn read(&mut self, block: &mut Block) -> Result<f64, FileError> {
        self(block)
    }
}

/// A reader of `count` variants, each of which `push` adds by its number.
pub(crate) fn counted<'a>(
    count: usize,
    mut push: impl FnMut(usize, &mut Block) -> Result<(), FileError> + Send + 'a,
) -> Box<dyn Reader + 'a> {
    let mut left = 0..count;
    Box::new(move |block: &mut Block| {
        left.by_ref().take(block.batch()).try_for_each(|variant| push(variant, block))?;
        Ok(left.start as f64 / count.max(1) as f64)
    })
}

pub(crate) struct InMemory {
    pub samples: Samples,
    pub block: Block,
}

impl Source for InMemory {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        Ok(counted(self.block.len(), |variant, block| {
            block.push_from(&self.block, variant);
            Ok(())
        }))
    }
}
