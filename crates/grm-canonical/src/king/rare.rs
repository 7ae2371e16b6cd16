//! KING's counts at rare variants, from their carriers: the samples that lack the common homozygote.
//!
//! With u for "not homozygous", r for "the rare homozygote" and c for "a carrier", a variant adds
//! 1 - uᵢ - uⱼ + uᵢuⱼ to the count of two homozygotes, and rᵢ + rⱼ - rᵢcⱼ - cᵢrⱼ to that of opposite
//! ones. Only the products need a visit to a pair, and they are 0 unless both are carriers.

use genotypes::{Block, MISSING};
use rayon::prelude::*;

use crate::Error;
use crate::kernel::Poll;
use crate::tally::{Tally, WIDTH};

/// A variant is rare if it has at most one carrier in this many samples.
const SAMPLES_FOR_EACH_CARRIER: usize = 20;

/// The call of all but a few samples, if that is a homozygote.
pub fn common_call(block: &Block, variant: usize) -> Option<u8> {
    let (n, calls) = (block.samples(), block.counts()[variant].calls);
    let is_common =
        |&call: &u8| (n - calls[usize::from(call)] as usize) * SAMPLES_FOR_EACH_CARRIER <= n;
    [0, 2].into_iter().find(is_common)
}

#[derive(Clone, Copy)]
struct Carrier {
    sample: u32,
    is_homozygous: bool,
    is_missing: bool,
}

/// The terms that are not products, over all the rare variants so far.
pub struct Rare {
    variants: u32,
    /// For each sample, the sums of u and of r.
    sums: Vec<[u32; 2]>,
}

impl Rare {
    pub fn new(samples: usize) -> Self {
        Self { variants: 0, sums: vec![[0; 2]; samples] }
    }

    /// Counts a block's rare variants, and adds each sample's homozygous and missing calls to
    /// `totals`. The tallies wrap, and hold only the products until they are [completed](Self::complete).
    pub fn count(
        &mut self,
        block: &Block,
        totals: &mut [[u32; 2]],
        [both, opposite]: [&mut Tally; 2],
        poll: Poll,
    ) -> Result<(), Error> {
        let n = self.sums.len();
        let carriers = |variant| {
            let (common, mut carriers) = (common_call(block, variant)?, Vec::new());
            block.calls(variant).for_each_other(common, |sample, call| {
                let (is_homozygous, is_missing) = (call == 2 - common, call == MISSING);
                let carrier = Carrier { sample: sample as u32, is_homozygous, is_missing };
                carriers.extend((sample < n).then_some(carrier));
            });
            Some(carriers)
        };
        let mut variants: Vec<_> = (0..block.len()).into_par_iter().filter_map(carriers).collect();
        self.variants += variants.len() as u32;
        totals.iter_mut().for_each(|[homozygous, _]| *homozygous += variants.len() as u32);
        for &Carrier { sample, is_homozygous, is_missing } in variants.iter().flatten() {
            let [homozygous, missing] = &mut totals[sample as usize];
            *homozygous -= u32::from(!is_homozygous);
            *missing += u32::from(is_missing);
            self.sums[sample as usize][usize::from(is_homozygous)] += 1;
        }
        variants.retain(|carriers| carriers.len() > 1);
        let strips = both.strips_mut()?.into_iter().zip(opposite.strips_mut()?);
        strips.par_bridge().try_for_each(|((strip, both), (_, opposite))| {
            for carriers in &variants {
                let from = |first| carriers.partition_point(|c| (c.sample as usize) < first);
                let columns = carriers[from(strip.first_column)..].iter();
                for j in columns.take_while(|j| (j.sample as usize) < strip.first_column + WIDTH) {
                    let column = j.sample as usize - strip.first_column;
                    for i in &carriers[from(strip.rows.start.max(j.sample as usize + 1))..] {
                        let row = i.sample as usize - strip.rows.start;
                        match u32::from(i.is_homozygous) + u32::from(j.is_homozygous) {
                            0 => both[row][column] += 1,
                            r => opposite[row][column] = opposite[row][column].wrapping_sub(r),
                        }
                    }
                }
            }
            Ok(poll()?)
        })
    }

    /// Adds the other terms to the counts of sample `i` with each earlier one.
    pub fn complete(&self, i: usize, both: &mut [u32], opposite: &mut [u32]) {
        let [own_u, own_r] = self.sums[i];
        for ((both, opposite), &[u, r]) in both.iter_mut().zip(opposite).zip(&self.sums) {
            *both = both.wrapping_add(self.variants - own_u).wrapping_sub(u);
            *opposite = opposite.wrapping_add(own_r).wrapping_add(r);
        }
    }
}
