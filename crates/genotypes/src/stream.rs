//! One filtered pass over genotypes.

use base::Progress;
use compact_str::CompactString;

use crate::ld::Pruner;
use crate::{Block, Chromosomes, Error, Filter, Genotypes, MISSING, Reader, Reason, Sex, Summary};

/// The stage under which a stream reports its progress.
pub const STAGE: &str = "genotypes";

/// A pass over the variants that a [`Filter`] keeps, in blocks of any size.
pub struct Stream<'a> {
    genotypes: &'a Genotypes,
    filter: &'a Filter,
    progress: Progress<'a>,
    /// The parts that are finished, and the reader of the next.
    part: usize,
    done: f64,
    reader: Option<Box<dyn Reader + 'a>>,
    /// Variants as read, of which the first `judged` are dealt with.
    unfiltered: Block,
    judged: usize,
    kept: Block,
    /// The last chromosome seen, and whether it is chosen.
    chromosome: Option<(CompactString, bool)>,
    /// The calls of samples that are haploid whatever the file says.
    haploids: Option<Vec<u64>>,
    pruner: Option<Pruner>,
    summary: Summary,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(
        genotypes: &'a Genotypes,
        filter: &'a Filter,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let samples = genotypes.samples().len();
        if samples == 0 {
            return Err(Error::Invalid("the genotypes have no samples".to_owned()));
        }
        let constant_sites = genotypes.parts.iter().map(|part| part.source.constant_sites()).sum();
        Ok(Self {
            genotypes,
            filter,
            progress,
            part: 0,
            done: 0.0,
            reader: None,
            unfiltered: Block::new(samples),
            judged: 0,
            kept: Block::new(samples),
            chromosome: None,
            haploids: haploids(genotypes, filter)?,
            pruner: filter.pruning.map(Pruner::new).transpose()?,
            summary: Summary { samples, constant_sites, ..Summary::default() },
        })
    }

    /// The next `len` variants; fewer only in the last block. A pass that ends with no variant
    /// at all is an [error](Error::NoVariants).
    pub fn next(&mut self, len: usize) -> Result<Option<&Block>, Error> {
        Ok(self.next_with_share(len)?.map(|(block, _)| block))
    }

    /// As [`next`](Self::next), with the share of the input that lies before the block. Long work
    /// on the block can report that share, under [`STAGE`], to learn whether it is cancelled.
    pub fn next_with_share(&mut self, len: usize) -> Result<Option<(&Block, f64)>, Error> {
        let before = self.done;
        self.kept.clear();
        while self.kept.len() < len.max(1)
            && (self.judged < self.unfiltered.len() || self.read(before)?)
        {
            self.summary.read += 1;
            match self.judge(self.judged)? {
                Some(reason) => *self.summary.left_out.entry(reason).or_default() += 1,
                None => self.kept.push_from(&self.unfiltered, self.judged),
            }
            self.judged += 1;
        }
        if self.summary.used == 0 {
            return Err(Error::NoVariants(Box::new(self.summary.clone())));
        }
        Ok((!self.kept.is_empty()).then_some((&self.kept, before)))
    }

    /// What the pass has seen so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Replaces the unfiltered variants. Returns false at the end of the last part.
    fn read(&mut self, reported: f64) -> Result<bool, Error> {
        self.progress.report(STAGE, reported)?;
        let parts = &self.genotypes.parts;
        self.unfiltered.clear();
        self.judged = 0;
        while let Some(part) = parts.get(self.part) {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                none => none.insert(part.source.reader()?),
            };
            let all = part.source.samples().len();
            let done = if part.rows.iter().copied().eq(0..all) {
                reader.read(&mut self.unfiltered)?
            } else {
                let mut whole = Block::new(all);
                let done = reader.read(&mut whole)?;
                self.unfiltered = whole.select(&part.rows);
                done
            };
            self.done = (self.part as f64 + done) / parts.len() as f64;
            if !self.unfiltered.is_empty() {
                return Ok(true);
            }
            (self.part, self.reader) = (self.part + 1, None);
        }
        Ok(false)
    }

    /// The reason to leave a variant out; if there is none, the variant is counted as used.
    fn judge(&mut self, index: usize) -> Result<Option<Reason>, Error> {
        let block = &mut self.unfiltered;
        if let Some(choice) = &self.filter.chromosomes {
            let name = &block.variants()[index].chromosome;
            let (_, chosen) = match &mut self.chromosome {
                Some(last) if last.0 == name => last,
                other => {
                    other.insert((name.clone(), choice.contains(name, self.filter.autosomes)?))
                }
            };
            match (chosen, choice) {
                (true, _) => {}
                (false, Chromosomes::Autosomes) => return Ok(Some(Reason::NotAutosomal)),
                (false, _) => return Ok(Some(Reason::Chromosome)),
            }
        }
        let blanked = self.haploids.as_ref().map_or(0, |haploids| {
            block.variant_mut(index).haploid = self.filter.haploid;
            block.make_haploid(index, haploids)
        });
        let (variant, counts) = (&block.variants()[index], &block.counts()[index]);
        if let Some(reason) = self.filter.refuses(variant, counts) {
            return Ok(Some(reason));
        }
        if let Some(pruner) = &mut self.pruner
            && !pruner.keeps(block, index)?
        {
            return Ok(Some(Reason::Linked));
        }
        self.summary.add(variant, counts);
        self.summary.heterozygous_haploid_calls += u64::from(blanked);
        Ok(None)
    }
}

fn haploids(genotypes: &Genotypes, filter: &Filter) -> Result<Option<Vec<u64>>, Error> {
    let sexes = genotypes.sexes();
    if !filter.haploid {
        if filter.chromosomes != Some(Chromosomes::X) {
            return Ok(None);
        }
        let mut unknown = genotypes.samples().iter().zip(sexes).filter(|(_, sex)| sex.is_none());
        if let Some((first, _)) = unknown.next() {
            return Err(Error::UnknownSex { first: first.clone(), samples: 1 + unknown.count() });
        }
    }
    let mut mask = vec![0; sexes.len().div_ceil(32)];
    for row in (0..sexes.len()).filter(|&row| filter.haploid || sexes[row] == Some(Sex::Male)) {
        crate::block::set(&mut mask, row, MISSING);
    }
    Ok(Some(mask))
}
