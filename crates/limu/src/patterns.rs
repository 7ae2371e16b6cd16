//! The distinct patterns of calls among variants.

use std::hash::BuildHasher;
use std::ops::Range;

use genotypes::{Block, LOW_BITS};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Error;

/// Variants by their calls. Two that differ only in which allele is counted share a pattern.
#[derive(Debug, Clone)]
pub struct Patterns {
    /// The first variant with each pattern.
    pub(crate) firsts: Block,
    /// For each variant, its pattern and whether it counts the other allele.
    pub(crate) of: Vec<(u32, bool)>,
    /// Each pattern's hash and number, and whether its first variant is turned.
    table: HashTable<(u64, u32, bool)>,
    /// In a [part](Self::part), the first patterns that an earlier variant has too.
    pub(crate) inherited: usize,
}

impl Patterns {
    /// No variants yet.
    pub fn new(samples: usize) -> Self {
        Self { firsts: Block::new(samples), of: Vec::new(), table: HashTable::new(), inherited: 0 }
    }

    /// The number of patterns.
    pub fn len(&self) -> usize {
        self.firsts.len()
    }

    /// Whether there is no variant.
    pub fn is_empty(&self) -> bool {
        self.firsts.is_empty()
    }

    /// The number of variants.
    pub fn variants(&self) -> usize {
        self.of.len()
    }

    /// The patterns of some variants, which are numbered from 0 again and get the results that they
    /// get in the whole. Over all parts, the numbers of [tests](crate::Results::tests) add up to the
    /// whole's. No variants should be added to a part.
    ///
    /// # Panics
    /// If there are no such variants.
    pub fn part(&self, variants: Range<usize>) -> Self {
        let earlier = self.of[..variants.start].iter().map(|of| of.0).max();
        let mut own: Vec<_> = self.of[variants.clone()].iter().map(|of| of.0).collect();
        own.sort_unstable();
        own.dedup();
        let mut part = Self::new(self.firsts.samples());
        own.iter().for_each(|&pattern| part.firsts.push_from(&self.firsts, pattern as usize));
        let place = |pattern| own.partition_point(|&other| other < pattern) as u32;
        part.of.extend(self.of[variants].iter().map(|&(pattern, turned)| (place(pattern), turned)));
        Self { inherited: own.partition_point(|&pattern| Some(pattern) <= earlier), ..part }
    }

    /// Adds variants, which are numbered on from the earlier ones.
    pub fn add(&mut self, block: &Block) -> Result<(), Error> {
        let most = self.len() + block.len();
        if block.samples() != self.firsts.samples() || most > u32::MAX as usize {
            return Err(Error::Invalid(
                "the variants need the same samples, and at most 4 billion patterns",
            ));
        }
        // The patterns' memory may have to double.
        if self.len().checked_ilog2() != most.checked_ilog2() {
            base::memory::require(most as f64 * (block.samples() as f64 / 2.0 + 400.0))?;
        }
        let mut words = Vec::new();
        for at in 0..block.len() {
            let is_turned = block.calls(at).iter().find(|call| call.is_multiple_of(2)) == Some(2);
            words.clear();
            words.extend(oriented(block, at, is_turned));
            let (hash, firsts) = (FxBuildHasher.hash_one(&words), &mut self.firsts);
            let is_same = |&(theirs, pattern, turned): &(u64, u32, bool)| {
                theirs == hash
                    && firsts.variants()[pattern as usize].haploid == block.variants()[at].haploid
                    && oriented(firsts, pattern as usize, turned).eq(words.iter().copied())
            };
            let entry = self.table.entry(hash, is_same, |entry| entry.0).or_insert_with(|| {
                firsts.push_from(block, at);
                (hash, firsts.len() as u32 - 1, is_turned)
            });
            self.of.push((entry.get().1, entry.get().2 != is_turned));
        }
        Ok(())
    }
}

/// A variant's packed calls, with 0 and 2 swapped if it `is_turned`.
fn oriented(block: &Block, at: usize, is_turned: bool) -> impl Iterator<Item = u64> {
    let swapped = if is_turned { LOW_BITS } else { 0 };
    block.calls(at).words().iter().zip((0..).step_by(32)).map(move |(word, first)| {
        let real = !u64::MAX.unbounded_shl(2 * (block.samples() - first).min(32) as u32);
        word ^ (!word & swapped & real) << 1
    })
}
