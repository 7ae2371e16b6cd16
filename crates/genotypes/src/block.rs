//! The calls of some variants, two bits each.

use base::simd::vectorised;
use rayon::prelude::*;

use crate::{Counts, Error, Variant};

/// The call of a sample whose genotype is unknown.
pub const MISSING: u8 = 3;

/// The low bit of every call in one of [`Calls::words`].
pub const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// Variants with a call for each sample.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    samples: usize,
    variants: Vec<Variant>,
    counts: Vec<Counts>,
    words: Vec<u64>,
}

/// The calls of one variant.
#[derive(Debug, Clone, Copy)]
pub struct Calls<'a> {
    samples: usize,
    words: &'a [u64],
}

impl<'a> Calls<'a> {
    /// The calls, 32 to a word from the lowest bits up. Bits past the last sample are 0.
    pub fn words(self) -> &'a [u64] {
        self.words
    }

    /// The call of one sample.
    #[inline]
    pub fn get(self, sample: usize) -> u8 {
        (self.words[sample / 32] >> (sample % 32 * 2)) as u8 & 3
    }

    /// The call of each sample.
    pub fn iter(self) -> impl ExactSizeIterator<Item = u8> + 'a {
        (0..self.samples).map(move |sample| self.get(sample))
    }

    /// Visits, in order, each sample whose call is not `common`, with that call.
    #[inline(always)]
    pub fn for_each_other(self, common: u8, visit: impl FnMut(usize, u8)) {
        self.for_each(common, 0, visit);
    }

    /// Visits, in order, each sample whose call is `call`.
    #[inline]
    pub fn for_each_equal(self, call: u8, mut visit: impl FnMut(usize)) {
        self.for_each(call, LOW_BITS, |sample, _| visit(sample));
    }

    #[inline(always)]
    fn for_each(self, call: u8, invert: u64, mut visit: impl FnMut(usize, u8)) {
        for (start, &word) in (0..).step_by(32).zip(self.words) {
            let differs = word ^ (LOW_BITS * u64::from(call));
            let mut chosen = (((differs | differs >> 1) & LOW_BITS) ^ invert)
                & first_calls(self.samples - start);
            while chosen != 0 {
                let bit = chosen.trailing_zeros();
                visit(start + bit as usize / 2, (word >> bit) as u8 & 3);
                chosen &= chosen - 1;
            }
        }
    }
}

impl Block {
    /// A block with no variants yet.
    pub fn new(samples: usize) -> Self {
        Self { samples, variants: Vec::new(), counts: Vec::new(), words: Vec::new() }
    }

    /// The number of samples.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The number of variants.
    pub fn len(&self) -> usize {
        self.variants.len()
    }

    /// Whether there is no variant.
    pub fn is_empty(&self) -> bool {
        self.variants.is_empty()
    }

    /// The variants.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The counts of each variant.
    pub fn counts(&self) -> &[Counts] {
        &self.counts
    }

    /// The calls of one variant.
    #[inline]
    pub fn calls(&self, variant: usize) -> Calls<'_> {
        let stride = self.stride();
        Calls { samples: self.samples, words: &self.words[variant * stride..][..stride] }
    }

    /// Adds a variant with a call for each sample: 0, 1, 2 or [`MISSING`]; or, if the variant is
    /// [haploid](Variant::haploid), 0, 1 or [`MISSING`].
    pub fn push(&mut self, variant: Variant, calls: &[u8]) -> Result<(), Error> {
        // A search that could stop early would not be vectorised.
        let most = calls.iter().fold(0, |most, &call| call.max(most));
        if calls.len() != self.samples || most > MISSING || (variant.haploid && calls.contains(&2))
        {
            let most = if variant.haploid { 1 } else { 2 };
            return Err(Error::Invalid(format!(
                "the variant {variant} needs {} calls, each from 0 to {most} or missing",
                self.samples
            )));
        }
        let haploid = variant.haploid;
        self.push_with(variant, |words| {
            pack(calls, words);
            if haploid {
                words.iter_mut().for_each(|word| *word += heterozygous(*word));
            }
        });
        Ok(())
    }

    /// Adds a variant of another block of the same samples.
    ///
    /// # Panics
    /// If the blocks differ in their number of samples.
    pub fn push_from(&mut self, other: &Block, variant: usize) {
        assert_eq!(self.samples, other.samples, "the blocks need the same samples");
        self.variants.push(other.variants[variant].clone());
        self.counts.push(other.counts[variant]);
        self.words.extend_from_slice(other.calls(variant).words);
    }

    /// Removes the variants and keeps the memory.
    pub fn clear(&mut self) {
        self.variants.clear();
        self.counts.clear();
        self.words.clear();
    }

    /// The words of each variant.
    pub(crate) fn stride(&self) -> usize {
        self.samples.div_ceil(32)
    }

    /// How many variants a reader should add at a time, so that they stay in cache.
    pub(crate) fn batch(&self) -> usize {
        ((1 << 15) / self.stride().max(1)).clamp(1, 1024)
    }

    /// Adds a variant whose words, at first all 0, `fill` sets.
    pub(crate) fn push_with(&mut self, variant: Variant, fill: impl FnOnce(&mut [u64])) {
        let start = self.words.len();
        self.words.resize(start + self.stride(), 0);
        let words = &mut self.words[start..];
        fill(words);
        if let Some(last) = words.last_mut() {
            *last &= first_calls((self.samples - 1) % 32 + 1);
        }
        self.counts.push(count(words, self.samples, variant.haploid));
        self.variants.push(variant);
    }

    /// The block of the samples in `rows`.
    pub(crate) fn select(&self, rows: &[usize]) -> Block {
        let gather = |variant| {
            let calls = self.calls(variant);
            let word = |rows: &[usize]| {
                rows.iter().rfold(0, |word, &row| word << 2 | u64::from(calls.get(row)))
            };
            rows.chunks(32).map(word).collect()
        };
        let gathered: Vec<Vec<u64>> = (0..self.len()).into_par_iter().map(gather).collect();
        let mut selected = Block::new(rows.len());
        for (variant, words) in self.variants.iter().zip(gathered) {
            selected.push_with(variant.clone(), |place| place.copy_from_slice(&words));
        }
        selected
    }

    /// Counts one allele for each sample whose call is set in `haploids`, and makes such a call
    /// missing if it is heterozygous. Returns the number of calls that it changed.
    pub(crate) fn make_haploid(&mut self, variant: usize, haploids: &[u64]) -> u32 {
        let (stride, before) = (self.stride(), self.counts[variant].missing());
        let words = &mut self.words[variant * stride..][..stride];
        for (word, mask) in words.iter_mut().zip(haploids) {
            *word |= heterozygous(*word & mask) << 1;
        }
        let size = haploids.iter().map(|mask| mask.count_ones() as usize / 2).sum();
        let theirs: Vec<_> = words.iter().zip(haploids).map(|(word, mask)| word & mask).collect();
        self.counts[variant] = Counts::new(tally(words, self.samples), tally(&theirs, size));
        self.counts[variant].missing() - before
    }

    pub(crate) fn variant_mut(&mut self, variant: usize) -> &mut Variant {
        &mut self.variants[variant]
    }
}

/// The bits of a word's first `count` calls.
#[inline]
fn first_calls(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(2 * count.min(32) as u32)
}

/// The low bit of each call that is 1.
fn heterozygous(word: u64) -> u64 {
    word & !(word >> 1) & LOW_BITS
}

/// Replaces one call.
#[inline]
pub(crate) fn set(words: &mut [u64], sample: usize, call: u8) {
    let (word, shift) = (&mut words[sample / 32], sample % 32 * 2);
    *word = *word & !(3 << shift) | u64::from(call) << shift;
}

/// Packs calls of a byte each.
#[inline]
pub(crate) fn pack(calls: &[u8], words: &mut [u64]) {
    // The multiplication moves each of four calls to its place in the top byte.
    let byte = |four: &[u8; 4]| (u32::from_le_bytes(*four).wrapping_mul(0x0104_1040) >> 24) as u8;
    let (whole, rest) = calls.as_chunks::<4>();
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(words);
    bytes.iter_mut().zip(whole).for_each(|(place, four)| *place = byte(four));
    if !rest.is_empty() {
        bytes[whole.len()] = rest.iter().rfold(0, |byte, call| byte << 2 | call);
    }
    words.iter_mut().for_each(|word| *word = u64::from_le(*word));
}

fn count(words: &[u64], samples: usize, haploid: bool) -> Counts {
    let calls = tally(words, samples);
    Counts::new(calls, if haploid { calls } else { [0; 4] })
}

fn tally(words: &[u64], samples: usize) -> [u32; 4] {
    let [low, high, both] = vectorised(
        #[inline(always)]
        || {
            words.iter().fold([0; 3], |[low, high, both], word| {
                let (l, h) = (word & LOW_BITS, word >> 1 & LOW_BITS);
                [low + l.count_ones(), high + h.count_ones(), both + (l & h).count_ones()]
            })
        },
    );
    [samples as u32 + both - low - high, low - both, high - both, both]
}
