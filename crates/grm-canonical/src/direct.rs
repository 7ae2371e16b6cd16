//! The sums of common variants among a few hundred samples, from tables of two variants each.
//!
//! Finding the patterns of a variant costs more there than a table of all 16 pairs of calls.

use base::Cancelled;
use base::simd::{transpose, vectorised};
use genotypes::Block;
use grm_core::Trapezoid;
use rayon::prelude::*;

use crate::coding::Coding;
use crate::kernel::{Line, Poll, add_transposed, decode};
use crate::patterns::STRIP;

/// A sample without the commonest call costs the tables as much as this many pairs cost here, each
/// pair counted both ways.
const PAIRS_FOR_EACH_CARRIER: usize = 2200;
/// The variants of one thread, and those whose calls of one sample fill a word.
const RUN: usize = 2048;
const DEPTH: usize = 32;

type Values = Line<f32, STRIP>;

/// Adds the sums of the variants that this way is fastest for, and returns the others.
pub fn add_products(
    block: &Block,
    codings: Vec<Coding>,
    products: &mut Trapezoid,
    poll: Poll,
) -> Result<Vec<Coding>, Cancelled> {
    let n = block.samples();
    let is_common = |coding: &Coding| {
        let calls = block.counts()[coding.variant].calls;
        let carriers = n - calls.into_iter().max().unwrap_or(0) as usize;
        carriers * PAIRS_FOR_EACH_CARRIER >= n * n && coding.varies(calls)
    };
    let (common, others): (Vec<_>, Vec<_>) = codings.into_iter().partition(is_common);
    let run = |codings| {
        vectorised(
            #[inline(always)]
            || sum_run(block, codings),
        )
    };
    for strips in common.par_chunks(RUN).map(run).collect::<Vec<_>>() {
        for mut band in products.bands_mut(STRIP) {
            let sums = &strips[band.rows.start / STRIP];
            add_transposed(&mut band, 0, sums, [0.0; STRIP]);
        }
    }
    poll().map(|()| others)
}

/// For each strip of rows, a line for each column up to the strip's end.
#[inline(always)]
fn sum_run(block: &Block, codings: &[Coding]) -> Vec<Vec<Values>> {
    let strips = block.samples().div_ceil(STRIP);
    let mut sums: Vec<_> = (1..=strips).map(|end| vec![Values::zero(); end * STRIP]).collect();
    let (mut calls, mut tables) =
        (vec![[[0]; DEPTH]; strips.div_ceil(2)], [[Values::zero(); 16]; 16]);
    for codings in codings.chunks(DEPTH) {
        let mut values = [[0.0; 4]; DEPTH];
        for (depth, coding) in codings.iter().enumerate() {
            values[depth] = coding.values.map(|value| value as f32);
            let words = block.calls(coding.variant).words();
            calls.iter_mut().zip(words).for_each(|(calls, &word)| calls[depth] = [word]);
        }
        // A strip's tables need its own calls by variant, and its sums need the calls by sample of
        // all strips up to it. So a square of calls is transposed when its first strip is reached.
        let mut by_variant = [[0]; DEPTH];
        for (strip, sums) in sums.iter_mut().enumerate() {
            if strip % 2 == 0 {
                by_variant = calls[strip / 2];
                transpose(&mut calls[strip / 2], 2);
            }
            for (pair, table) in tables.iter_mut().enumerate() {
                let side = |depth: usize| {
                    ((by_variant[depth][0] >> (strip % 2 * 32)) as u32, values[depth])
                };
                fill(table, side(2 * pair), side(2 * pair + 1));
            }
            for (sum, [calls]) in sums.iter_mut().zip(calls.as_flattened()) {
                let mut halves = [Values::zero(); 2];
                for (pair, table) in tables.iter().enumerate() {
                    halves[pair % 2] =
                        halves[pair % 2].plus(table[(calls >> (4 * pair)) as usize % 16]);
                }
                *sum = sum.plus(halves[0].plus(halves[1]));
            }
        }
    }
    sums
}

/// For each pair of calls at two variants, what a sample that has them adds to a strip. A variant
/// is given as the strip's calls and their values.
#[inline(always)]
fn fill(table: &mut [Values; 16], first: (u32, [f32; 4]), second: (u32, [f32; 4])) {
    let (low, high) = (decode(first.0, first.1), decode(second.0, second.1));
    for (index, line) in table.iter_mut().enumerate() {
        for lane in 0..STRIP {
            line.0[lane] = low.0[lane] * first.1[index % 4] + high.0[lane] * second.1[index / 4];
        }
    }
}
