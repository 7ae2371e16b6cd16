//! Genotypes that are made from others as they are read, so that neither need fit in memory.

use base::{FileError, Progress};
use genotypes::{Block, Error, Filter, Genotypes, Reader, Sex, Source};
use samples::Samples;

/// Few enough variants that their calls stay in cache.
pub const BLOCK: usize = 64;

/// The variants of `original` that `filter` keeps, as `convert` adds them to a new block. It gets
/// each variant's number among those kept, its block, and its place in that.
pub fn derive<F>(original: &Genotypes, filter: Filter, convert: F) -> Genotypes
where
    F: Fn(usize, &Block, usize, &mut Block) -> Result<(), Error> + Send + Sync + 'static,
{
    Genotypes::new(Derived { original: original.clone(), filter, convert })
}

struct Derived<F> {
    original: Genotypes,
    filter: Filter,
    convert: F,
}

impl<F> Source for Derived<F>
where
    F: Fn(usize, &Block, usize, &mut Block) -> Result<(), Error> + Send + Sync,
{
    fn samples(&self) -> &Samples {
        self.original.samples()
    }

    fn sex(&self, sample: usize) -> Option<Sex> {
        self.original.sexes()[sample]
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        let mut stream = self.original.stream(&self.filter, Progress::NONE).map_err(as_read)?;
        let mut numbers = 0..;
        Ok(Box::new(move |out: &mut Block| {
            while let Some((block, done)) = stream.next_with_share(BLOCK).map_err(as_read)? {
                for (place, number) in (0..block.len()).zip(&mut numbers) {
                    (self.convert)(number, block, place, out).map_err(as_read)?;
                }
                if !out.is_empty() {
                    return Ok(done);
                }
            }
            Ok(1.0)
        }))
    }
}

/// The error as a [`Reader`] must give it.
pub fn as_read(error: Error) -> FileError {
    match error {
        Error::File(error) => error,
        other => FileError::new(other),
    }
}

/// Shows `visit` each variant that `filter` keeps, as a block and a place in it, and returns the
/// number of variants read.
pub fn each_variant(
    genotypes: &Genotypes,
    filter: &Filter,
    progress: Progress,
    mut visit: impl FnMut(&Block, usize),
) -> Result<usize, Error> {
    let mut stream = genotypes.stream(filter, progress)?;
    while let Some(block) = stream.next(BLOCK)? {
        (0..block.len()).for_each(|place| visit(block, place));
    }
    Ok(stream.summary().read)
}
