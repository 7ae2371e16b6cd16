//! Sums for pairs of samples over the variants at which one of them is missing.
//!
//! Missing calls are few, so this walks each sample's list of them, with a cache line of partners
//! at a time.

use base::Cancelled;
use base::memory::OutOfMemory;
use base::simd::vectorised;
use genotypes::{Block, MISSING};
use grm_core::Trapezoid;
use rayon::prelude::*;

use crate::kernel::{Lane, Line, Poll, add_transposed, decode};
use crate::patterns::STRIP;
use crate::tally::{Tally, WIDTH};

/// The variants whose lines stay in the second-level cache.
const RUN: usize = 8191;
/// Lists are padded to a multiple of this with a line of zeros, which saves a hard branch.
const STEP: usize = 8;

/// Sets the low bit of each packed call that is missing.
pub fn is_missing(calls: u32) -> u32 {
    calls & calls >> 1
}

/// Sets the low bit of each packed call that is homozygous.
pub fn is_homozygous(calls: u32) -> u32 {
    !calls
}

/// Moves each of four packed calls into a byte of its own.
#[inline(always)]
pub fn one_to_a_byte(calls: u32) -> u32 {
    let halves = calls | calls << 12;
    (halves | halves << 6) & 0x0303_0303
}

/// Where the calls of some variants are missing.
pub struct Gaps(Vec<Run>);

struct Run {
    /// For each [`WIDTH`] samples, their packed calls at each variant.
    calls: Vec<Vec<[u64; 2]>>,
    /// Each sample's missing variants, and where these lists start.
    lists: Vec<u16>,
    starts: Vec<usize>,
}

impl Run {
    fn new(block: &Block, variants: &[usize]) -> Self {
        let strips = block.samples().div_ceil(WIDTH);
        let mut calls: Vec<_> = (0..strips).map(|_| Vec::with_capacity(variants.len())).collect();
        let (mut starts, mut gaps) = (vec![0_usize; block.samples() + 1], Vec::new());
        for (&variant, index) in variants.iter().zip(0_u16..) {
            block.calls(variant).for_each_equal(MISSING, |sample| {
                starts[sample + 1] += 1;
                gaps.push((sample as u32, index));
            });
            for (calls, two) in calls.iter_mut().zip(block.calls(variant).words().chunks(2)) {
                calls.push([two[0], two[two.len() - 1]]);
            }
        }
        for sample in 1..starts.len() {
            starts[sample] = starts[sample - 1] + starts[sample].next_multiple_of(STEP);
        }
        let (mut lists, mut ends) = (vec![RUN as u16; starts[block.samples()]], starts.clone());
        for (sample, index) in gaps {
            lists[ends[sample as usize]] = index;
            ends[sample as usize] += 1;
        }
        Self { calls, lists, starts }
    }

    #[inline(always)]
    fn lists(&self, first_sample: usize) -> impl Iterator<Item = &[u16]> {
        self.starts[first_sample..].array_windows().map(|&[start, end]| &self.lists[start..end])
    }
}

impl Gaps {
    /// The gaps of those `variants` that have any.
    pub fn new(block: &Block, variants: impl Iterator<Item = usize>) -> Self {
        let variants: Vec<_> =
            variants.filter(|&variant| block.counts()[variant].missing() > 0).collect();
        Self(variants.par_chunks(RUN).map(|variants| Run::new(block, variants)).collect())
    }

    /// Adds to each count the variants at which its row is missing and its column passes `test`.
    pub fn count(
        &self,
        test: impl Fn(u32) -> u32 + Sync,
        tallies: &mut [&mut Tally],
    ) -> Result<(), OutOfMemory> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut strips = Vec::new();
        for tally in tallies {
            strips.extend(tally.strips_mut()?);
        }
        // Strips of the same columns share their lines.
        strips.sort_by_key(|(strip, _)| strip.first_column);
        let alike = strips.chunk_by_mut(|a, b| a.0.first_column == b.0.first_column);
        alike.par_bridge().for_each_init(lines, |lines, strips| {
            for run in &self.0 {
                vectorised(
                    #[inline(always)]
                    || {
                        for (line, calls) in
                            lines.iter_mut().zip(&run.calls[strips[0].0.first_column / WIDTH])
                        {
                            let (calls, mut fours) =
                                (bytemuck::cast::<_, [u8; 16]>(calls.map(u64::to_le)), [0; 16]);
                            for (four, calls) in fours.iter_mut().zip(calls) {
                                *four = one_to_a_byte(test(calls.into()) & 0x55).to_le();
                            }
                            *line = Line(bytemuck::cast::<_, [u8; WIDTH]>(fours));
                        }
                        for (strip, counts) in strips.iter_mut() {
                            for (counts, list) in counts.iter_mut().zip(run.lists(strip.rows.start))
                            {
                                add_bytes(lines, list, counts);
                            }
                        }
                    },
                );
            }
        });
        Ok(())
    }

    /// Adds to each sample's count the variants at which it is missing.
    pub fn count_each(&self, counts: &mut [usize]) {
        for run in &self.0 {
            for (count, list) in counts.iter_mut().zip(run.lists(0)) {
                *count += list.partition_point(|&variant| usize::from(variant) < RUN);
            }
        }
    }

    /// Adds to each pair, for each variant at which one is missing, the value of the other's call.
    /// `values` has the four of each variant with a gap.
    pub fn add_values(
        &self,
        values: &[[f32; 4]],
        products: &mut Trapezoid,
        poll: Poll,
    ) -> Result<(), Cancelled> {
        // A strip's sums belong to a row and to a column of the triangle, so threads cannot add them
        // as they go.
        const WAVE: usize = 32 * STRIP;
        let (rows, mut wave) = (products.rows(), vec![Vec::new(); WAVE / STRIP]);
        let n = rows.end;
        for first in (0..n).step_by(WAVE).filter(|_| !self.0.is_empty()) {
            wave.truncate((n - first).div_ceil(STRIP));
            // A wave that lies before the rows is needed only as their columns.
            let from = if first + WAVE <= rows.start { rows.start } else { 0 };
            wave.par_iter_mut().enumerate().for_each_init(lines, |lines, (index, sums)| {
                sums.clear();
                sums.resize(n - from, Line::zero());
                vectorised(
                    #[inline(always)]
                    || self.sum_strip(values, first + index * STRIP, from, lines, sums),
                );
            });
            let passed = first.saturating_sub(rows.start / STRIP * STRIP) / STRIP;
            products.bands_mut(STRIP)[passed..].par_iter_mut().for_each(|band| {
                for i in band.rows.clone() {
                    for (products, sums) in band.row_mut(i)[first..].chunks_mut(STRIP).zip(&wave) {
                        products
                            .iter_mut()
                            .zip(sums[i - from].0)
                            .for_each(|(product, sum)| *product += f64::from(sum));
                    }
                }
                if let Some(sums) = wave.get((band.rows.start - first) / STRIP) {
                    add_transposed(band, 0, sums, [0.0; STRIP]);
                }
            });
            poll()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn sum_strip(
        &self,
        values: &[[f32; 4]],
        first: usize,
        from: usize,
        lines: &mut Lines<f32, STRIP>,
        sums: &mut [Line<f32, STRIP>],
    ) {
        for (run, values) in self.0.iter().zip(values.chunks(RUN)) {
            for ((line, calls), &values) in
                lines.iter_mut().zip(&run.calls[first / WIDTH]).zip(values)
            {
                *line = decode((calls[first / 32 % 2] >> (first % 32 * 2)) as u32, values);
            }
            for (total, list) in sums.iter_mut().zip(run.lists(from)) {
                *total = total.plus(sum(lines, list));
            }
        }
    }
}

type Lines<T, const N: usize> = [Line<T, N>; RUN + 1];

fn lines<T: Lane, const N: usize>() -> Box<Lines<T, N>> {
    let Ok(lines) = vec![Line::zero(); RUN + 1].try_into() else {
        unreachable!("the length is right")
    };
    lines
}

/// Adds the listed lines, in runs whose sums fit a byte.
#[inline(always)]
fn add_bytes(lines: &Lines<u8, WIDTH>, list: &[u16], counts: &mut [u32; WIDTH]) {
    for list in list.chunks(usize::from(u8::MAX) / STEP * STEP) {
        let sums = sum(lines, list).0;
        counts.iter_mut().zip(sums).for_each(|(count, sum)| *count += u32::from(sum));
    }
}

#[inline(always)]
fn sum<T: Lane, const N: usize>(lines: &Lines<T, N>, list: &[u16]) -> Line<T, N> {
    let (line, mut sum) = (|variant: u16| lines[usize::from(variant) % (RUN + 1)], Line::zero());
    for &[a, b, c, d, e, f, g, h] in list.as_chunks::<STEP>().0 {
        let first = line(a).plus(line(b)).plus(line(c).plus(line(d)));
        sum = sum.plus(first.plus(line(e).plus(line(f)).plus(line(g).plus(line(h)))));
    }
    sum
}

// Only processors with VNNI reach `add_values` through the public functions.
#[test]
fn values_are_added_to_any_rows_as_defined() {
    const N: usize = 1100;
    let call = |variant: usize, i: usize| ((i * i + 3 * i * variant + variant) % 7 % 4) as u8;
    let (mut block, values) = (Block::new(N), [[1.0, 2.0, 4.0, 8.0], [16.0, 32.0, 64.0, 128.0]]);
    for variant in 1..=2 {
        let calls: Vec<_> = (0..N).map(|i| call(variant, i)).collect();
        block.push(genotypes::Variant::default(), &calls).unwrap();
    }
    let gaps = Gaps::new(&block, 0..2);
    let side = |i, j| -> f32 {
        let missing = (1..=2).filter(|&variant| call(variant, i) == MISSING);
        missing.map(|variant| values[variant - 1][usize::from(call(variant, j))]).sum()
    };
    for rows in [0..N, 5..40, 500..530, 512..600, 1030..N, 77..77] {
        let mut found = Trapezoid::zeros(rows).unwrap();
        let mut expected = found.clone();
        gaps.add_values(&values, &mut found, &|| Ok(())).unwrap();
        expected.update(|i, j, _| f64::from(side(i, j) + side(j, i)));
        assert!(found == expected, "{:?}", found.rows());
    }
}
