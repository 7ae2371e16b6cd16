//! The sums of common variants among a few hundred samples, as a plain single-precision product.
//!
//! Finding the patterns of a variant costs more there than multiplying its values out.

use base::Cancelled;
use base::simd::vectorised;
use genotypes::Block;
use grm_core::Trapezoid;
use rayon::prelude::*;

use crate::coding::Coding;
use crate::kernel::{Line, Poll, add_transposed, decode};
use crate::patterns::STRIP;

/// A sample without the commonest call costs the tables as much as this many pairs cost here, each
/// pair counted both ways.
const PAIRS_FOR_EACH_CARRIER: usize = 1300;
/// The variants of one thread, and those whose values are in cache together.
const RUN: usize = 2048;
const DEPTH: usize = 128;
/// The lines that are summed in registers.
const HEIGHT: usize = 4;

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
    // The extra line keeps the strips from sharing cache sets.
    let mut panels = vec![[Values::zero(); DEPTH + 1]; strips];
    for codings in codings.chunks(DEPTH) {
        for (depth, coding) in codings.iter().enumerate() {
            let (words, values) =
                (block.calls(coding.variant).words(), coding.values.map(|value| value as f32));
            for (strip, panel) in panels.iter_mut().enumerate() {
                panel[depth] = decode((words[strip / 2] >> (strip % 2 * 32)) as u32, values);
            }
        }
        for (rows, sums) in panels.iter().zip(&mut sums) {
            for (columns, sums) in panels.iter().zip(sums.as_chunks_mut::<STRIP>().0) {
                for (part, sums) in sums.as_chunks_mut::<HEIGHT>().0.iter_mut().enumerate() {
                    add_tile(
                        &rows[..codings.len()],
                        columns,
                        part % (STRIP / HEIGHT) * HEIGHT,
                        sums,
                    );
                }
            }
        }
    }
    sums
}

#[inline(always)]
fn add_tile(rows: &[Values], columns: &[Values], first: usize, sums: &mut [Values; HEIGHT]) {
    let mut tile = [Values::zero(); HEIGHT];
    for (rows, columns) in rows.iter().zip(columns) {
        for (line, column) in tile.iter_mut().zip(&columns.0[first..first + HEIGHT]) {
            for lane in 0..STRIP {
                line.0[lane] += rows.0[lane] * column;
            }
        }
    }
    for (sum, line) in sums.iter_mut().zip(tile) {
        *sum = sum.plus(line);
    }
}
