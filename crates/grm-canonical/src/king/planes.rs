//! A block's calls sample by sample, as bits that say which are homozygous and for which allele.

use base::simd::{transpose, vectorised};
use genotypes::Block;
use rayon::prelude::*;

use super::popcount::{DEPTH, Kernel, Words};
use crate::Error;
use crate::kernel::Poll;
use crate::tally::{Tally, WIDTH};

/// The variants of a block: 16 of the kernel's tiles.
pub const BLOCK: usize = 16 * 32 * DEPTH;

/// For each strip of samples, its words.
#[derive(Default)]
pub struct Planes(Vec<Vec<Words>>);

impl Planes {
    /// Takes some variants of a block's first samples, and adds their homozygous and missing calls
    /// to `totals`.
    pub fn fill(&mut self, block: &Block, variants: &[usize], totals: &mut [[u32; 2]]) {
        self.0.resize_with(totals.len().div_ceil(WIDTH), Vec::new);
        // Four strips take a cache line of each variant.
        let strips = self.0.par_chunks_mut(4).zip(totals.par_chunks_mut(4 * WIDTH));
        strips.enumerate().for_each(|(four, (strips, totals))| {
            strips.iter_mut().for_each(|all| all.resize(variants.len().div_ceil(32), Words::ZERO));
            for (word, variants) in variants.chunks(32).enumerate() {
                for ((all, totals), strip) in
                    strips.iter_mut().zip(totals.chunks_mut(WIDTH)).zip(4 * four..)
                {
                    vectorised(
                        #[inline(always)]
                        || fill_words(block, variants, strip, &mut all[word], totals),
                    );
                }
            }
        });
    }

    /// Adds the variants at which both of a pair are homozygous, and those where they are opposite.
    pub fn count(
        &self,
        kernel: Kernel,
        both: &mut Tally,
        opposite: &mut Tally,
        poll: Poll,
    ) -> Result<(), Error> {
        let strips = both.strips_mut()?.into_iter().zip(opposite.strips_mut()?);
        strips.par_bridge().try_for_each(|((strip, both), (_, opposite))| {
            let columns = &self.0[strip.first_column / WIDTH];
            let counts = both.chunks_mut(WIDTH).zip(opposite.chunks_mut(WIDTH));
            for ((both, opposite), rows) in counts.zip(&self.0[strip.rows.start / WIDTH..]) {
                rows.chunks(DEPTH)
                    .zip(columns.chunks(DEPTH))
                    .for_each(|(rows, columns)| kernel.add(rows, columns, both, opposite));
            }
            Ok(poll()?)
        })
    }
}

/// Transposes 32 variants of a strip, as four squares of 32 × 32 bits side by side.
#[inline(always)]
fn fill_words(
    block: &Block,
    variants: &[usize],
    strip: usize,
    out: &mut Words,
    totals: &mut [[u32; 2]],
) {
    // Past the last variant everyone is heterozygous, which no count includes.
    let mut bits = [[genotypes::LOW_BITS; 2]; 32];
    for (bits, &variant) in bits.iter_mut().zip(variants) {
        let words = block.calls(variant).words();
        *bits = [words[2 * strip], words.get(2 * strip + 1).copied().unwrap_or(0)];
    }
    transpose(&mut bits, 1);
    for (sample, [homozygous, missing]) in totals.iter_mut().enumerate().take(WIDTH) {
        let plane = |bit: usize| {
            (bits[sample % 16 * 2 + bit][sample / 32] >> (sample / 16 % 2 * 32)) as u32
        };
        let (low, high) = (plane(0), plane(1));
        (out.homozygous[sample], out.allele[sample]) = (!low, high);
        *homozygous += low.count_zeros();
        *missing += (low & high).count_ones();
    }
}
