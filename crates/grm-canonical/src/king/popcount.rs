//! KING's inner loop, for each instruction set. pulp has no vector population count.

#![allow(unsafe_code)]

use crate::tally::{Counts, WIDTH};

/// The most words of a tile: as many as a byte can count the bits of, eight at a time.
pub const DEPTH: usize = 31;

/// 32 variants of each sample of a strip.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Words {
    pub homozygous: [u32; WIDTH],
    pub allele: [u32; WIDTH],
}

impl Words {
    pub const ZERO: Self = Self { homozygous: [0; WIDTH], allele: [0; WIDTH] };
}

/// At most [`DEPTH`] words.
pub type Tile = [Words];

/// The loop, compiled for an instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Kernel(unsafe fn(&Tile, &Tile, &mut Counts, &mut Counts));

impl Kernel {
    /// Each that can run here, the fastest last.
    fn available() -> impl Iterator<Item = Self> {
        let all = [
            Some(Self(portable::add)),
            #[cfg(target_arch = "x86_64")]
            is_x86_feature_detected!("avx2").then_some(Self(avx2::add)),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vpopcntdq"))
                .then_some(Self(avx512::add)),
        ];
        all.into_iter().flatten()
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(portable::add))
    }

    /// For each of the first rows and each column, adds the variants at which both are
    /// homozygous, and those at which they are opposite homozygotes.
    pub fn add(self, rows: &Tile, columns: &Tile, both: &mut Counts, opposite: &mut Counts) {
        // SAFETY: the function needs only its instruction set, which `available` has detected.
        unsafe { self.0(rows, columns, both, opposite) }
    }
}

/// The loop over `$vectors` vectors of `$lanes` columns at a time. Its module supplies `splat`;
/// `count`, which adds a pair of vectors to their running counts; and `total`, which makes lanes
/// of such a count.
macro_rules! kernel {
    ($lanes:literal, $vectors:literal $(, $features:literal)?) => {
        $(#[target_feature(enable = $features)])?
        pub fn add(rows: &Tile, columns: &Tile, both: &mut Counts, opposite: &mut Counts) {
            for (row, (both, opposite)) in (0..WIDTH).zip(both.iter_mut().zip(opposite)) {
                // A tile against itself is needed only as far as the diagonal.
                let end = if std::ptr::eq(rows, columns) { row / $lanes + 1 } else { WIDTH / $lanes };
                for first in (0..end).step_by($vectors) {
                    let mut sums = [[splat(0); 2]; $vectors];
                    for (rows, columns) in rows.iter().zip(columns) {
                        let own = [splat(rows.homozygous[row]), splat(rows.allele[row])];
                        for (at, sums) in sums.iter_mut().enumerate() {
                            let load = |all: &[u32; WIDTH]| pulp::cast(all.as_chunks::<$lanes>().0[first + at]);
                            *sums = count(*sums, own, [load(&columns.homozygous), load(&columns.allele)]);
                        }
                    }
                    for (at, sums) in sums.into_iter().enumerate() {
                        for (counts, sum) in [&mut *both, &mut *opposite].into_iter().zip(sums) {
                            let counts = &mut counts.as_chunks_mut::<$lanes>().0[first + at];
                            *counts = pulp::cast(total(sum, pulp::cast(*counts)));
                        }
                    }
                }
            }
        }
    };
}

mod portable {
    use super::*;

    kernel!(1, 16);

    fn splat(word: u32) -> u32 {
        word
    }

    fn count([both, opposite]: [u32; 2], a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
        let homozygous = a[0] & b[0];
        [both + homozygous.count_ones(), opposite + (homozygous & (a[1] ^ b[1])).count_ones()]
    }

    fn total(count: u32, before: u32) -> u32 {
        before + count
    }
}

/// Counts each byte by looking its halves up, and sums the bytes at the end.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::*;

    kernel!(8, 4, "avx2");

    #[target_feature(enable = "avx2")]
    fn splat(word: u32) -> __m256i {
        _mm256_set1_epi32(word as i32)
    }

    #[target_feature(enable = "avx2")]
    fn count([both, opposite]: [__m256i; 2], a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
        const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let ones = |halves| _mm256_shuffle_epi8(pulp::cast([ONES; 2]), halves);
        let add = |sum, low, high| _mm256_add_epi8(sum, _mm256_add_epi8(ones(low), ones(high)));
        let (homozygous, differs) = (_mm256_and_si256(a[0], b[0]), _mm256_xor_si256(a[1], b[1]));
        let low = _mm256_and_si256(homozygous, splat(0x0f0f_0f0f));
        let high = _mm256_and_si256(_mm256_srli_epi32(homozygous, 4), splat(0x0f0f_0f0f));
        let high_differs = _mm256_and_si256(high, _mm256_srli_epi32(differs, 4));
        [add(both, low, high), add(opposite, _mm256_and_si256(low, differs), high_differs)]
    }

    #[target_feature(enable = "avx2")]
    fn total(count: __m256i, before: __m256i) -> __m256i {
        let pairs = _mm256_maddubs_epi16(count, splat(0x0101_0101));
        _mm256_add_epi32(before, _mm256_madd_epi16(pairs, splat(0x0001_0001)))
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use super::*;

    kernel!(16, 4, "avx512f,avx512vpopcntdq");

    #[target_feature(enable = "avx512f")]
    fn splat(word: u32) -> __m512i {
        _mm512_set1_epi32(word as i32)
    }

    #[target_feature(enable = "avx512f,avx512vpopcntdq")]
    fn count([both, opposite]: [__m512i; 2], a: [__m512i; 2], b: [__m512i; 2]) -> [__m512i; 2] {
        let homozygous = _mm512_and_si512(a[0], b[0]);
        let differs = _mm512_and_si512(homozygous, _mm512_xor_si512(a[1], b[1]));
        [
            total(_mm512_popcnt_epi32(homozygous), both),
            total(_mm512_popcnt_epi32(differs), opposite),
        ]
    }

    #[target_feature(enable = "avx512f")]
    fn total(count: __m512i, before: __m512i) -> __m512i {
        _mm512_add_epi32(before, count)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn every_instruction_set_counts_as_bit_by_bit() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut tile =
            || [(); DEPTH].map(|()| Words { homozygous: random.random(), allele: random.random() });
        let (mut rows, mut columns) = (tile(), tile());
        // One pair fills its counters.
        for (row, column) in rows.iter_mut().zip(&mut columns) {
            (row.homozygous[0], column.homozygous[0], row.allele[0]) = (!0, !0, !column.allele[0]);
        }
        for kernel in Kernel::available() {
            let (mut both, mut opposite) = ([[1; WIDTH]; 5], [[1; WIDTH]; 5]);
            kernel.add(&rows, &columns, &mut both, &mut opposite);
            for (i, j) in (0..5).flat_map(|i| (0..WIDTH).map(move |j| (i, j))) {
                let mut expected = [1, 1];
                for (a, b) in rows.iter().zip(&columns) {
                    for bit in
                        (0..32).filter(|bit| (a.homozygous[i] & b.homozygous[j]) >> bit & 1 == 1)
                    {
                        expected[0] += 1;
                        expected[1] += u32::from(a.allele[i] >> bit & 1 != b.allele[j] >> bit & 1);
                    }
                }
                assert_eq!([both[i][j], opposite[i][j]], expected);
            }
        }
    }
}
