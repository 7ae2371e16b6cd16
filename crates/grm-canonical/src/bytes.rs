//! The sums of common variants as products of bytes, where the processor multiplies 64 at once.
//!
//! A variant adds w(x - μ)(x′ - μ) for calls x and x′. Its weight is written as scale × a × b, with
//! a and b below 128 and a scale that dozens of variants share. The sum of (ax)(b(x′ - 1)) over
//! those is then a product of integer matrices, and the rest of the centring has rank two. A
//! missing call counts as 1, and is put right afterwards.

#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]

mod factors;
#[cfg(target_arch = "x86_64")]
mod vnni;

use std::sync::Mutex;

use base::Cancelled;
use base::simd::vectorised;
use genotypes::Block;
use grm_core::Trapezoid;
use rayon::prelude::*;

use crate::coding::Coding;
use crate::gaps::{Gaps, one_to_a_byte};
use crate::kernel::Poll;
use factors::{Factored, Quad};

/// The samples along a side of a tile of pairs, and the quads of variants in a slab: a tile's sums
/// and its two panels of a slab fit in the second-level cache.
const SIDE: usize = 192;
const DEPTH: usize = 96;

/// The sums of a tile, row by row.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([f32; SIDE]);

/// Adds the slabs' sums for the pairs of two sides, of whose rows only the first count.
type Multiply = fn(&[Slab], [usize; 2], &mut [Sums]);

/// Quads of variants with their calls.
struct Slab<'a> {
    quads: &'a [Quad],
    /// For each side and then each quad, a byte of four calls for each sample.
    calls: Vec<[u8; SIDE]>,
    /// Where each run of quads with one scale ends, and that scale.
    runs: Vec<(usize, f32)>,
}

/// Adds the sums of the variants that this way is fastest for, and returns the others.
pub fn add_products(
    block: &Block,
    codings: &[Coding],
    products: &mut Trapezoid,
    poll: Poll,
) -> Result<Vec<Coding>, Cancelled> {
    let multiply: Option<Multiply> = cfg_select! {
        target_arch = "x86_64" => vnni::detect(),
        _ => None,
    };
    let Some(multiply) = multiply else { return Ok(codings.to_vec()) };
    let (quads, others) = factors::factor(block, codings);
    if quads.is_empty() {
        return Ok(others);
    }
    let slabs: Vec<_> = quads.par_chunks(DEPTH).map(|quads| Slab::new(block, quads)).collect();
    let centring = centring(&slabs, block.samples());
    products.bands_mut(SIDE).into_iter().rev().par_bridge().try_for_each(|band| {
        let (rows, band) = (band.rows.clone(), Mutex::new(band));
        (0..=rows.start / SIDE).into_par_iter().try_for_each(|side| {
            let mut sums = vec![Sums([0.0; SIDE]); rows.start % SIDE + rows.len()];
            multiply(&slabs, [rows.start / SIDE, side], &mut sums);
            let mut band = band.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            for (i, sums) in rows.clone().zip(&sums[rows.start % SIDE..]) {
                let (row, own) = (&mut band.row_mut(i)[side * SIDE..], centring[i][0]);
                for ((product, &sum), [_, other]) in
                    row.iter_mut().zip(&sums.0).zip(&centring[side * SIDE..])
                {
                    *product += f64::from(sum) + own + other;
                }
            }
            poll()
        })
    })?;

    let mut variants: Vec<_> = quads.iter().flat_map(|quad| quad.variants).flatten().collect();
    variants.retain(|factored| block.counts()[factored.variant].missing() > 0);
    let values: Vec<_> = variants.iter().map(Factored::correction).collect();
    Gaps::new(block, variants.iter().map(|factored| factored.variant))
        .add_values(&values, products, poll)?;
    Ok(others)
}

impl<'a> Slab<'a> {
    fn new(block: &Block, quads: &'a [Quad]) -> Self {
        let sides = block.samples().div_ceil(SIDE);
        let (mut calls, mut fours) = (vec![[0; SIDE]; sides * quads.len()], Vec::new());
        for (index, quad) in quads.iter().enumerate() {
            fours.clear();
            fours.resize(sides * SIDE / 4, 0_u32);
            for (place, factored) in quad.variants.iter().flatten().enumerate() {
                // Only little-endian processors come here.
                let bytes: &[u8] = bytemuck::cast_slice(block.calls(factored.variant).words());
                vectorised(
                    #[inline(always)]
                    || {
                        for (four, &byte) in fours.iter_mut().zip(bytes) {
                            *four |= one_to_a_byte(byte.into()) << (2 * place);
                        }
                    },
                );
            }
            for (side, own) in bytemuck::cast_slice(&fours).as_chunks().0.iter().enumerate() {
                calls[side * quads.len() + index] = *own;
            }
        }
        let runs = quads.chunk_by(|a, b| a.scale == b.scale).scan(0, |end, run| {
            *end += run.len();
            Some((*end, run[0].scale))
        });
        Self { quads, calls, runs: runs.collect() }
    }

    fn side(&self, side: usize) -> &[[u8; SIDE]] {
        &self.calls[side * self.quads.len()..][..self.quads.len()]
    }
}

/// What each sample adds to the products of bytes as the row of a pair, and as its column.
fn centring(slabs: &[Slab], samples: usize) -> Vec<[f64; 2]> {
    let plus = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
    let part = |slabs: &[Slab]| {
        let mut sums = vec![[0.0; 2]; samples];
        for slab in slabs {
            for (index, quad) in slab.quads.iter().enumerate() {
                let terms = quad.variants.map(|v| v.map_or([[0.0; 2]; 4], |v| v.centring()));
                let [low, high] = [0, 2].map(|v| -> [_; 16] {
                    std::array::from_fn(|two| plus(terms[v][two % 4], terms[v + 1][two / 4]))
                });
                for (side, sums) in sums.chunks_mut(SIDE).enumerate() {
                    for (sum, &four) in sums.iter_mut().zip(&slab.side(side)[index]) {
                        *sum = plus(
                            *sum,
                            plus(low[usize::from(four % 16)], high[usize::from(four / 16)]),
                        );
                    }
                }
            }
        }
        sums
    };
    let parts: Vec<_> = slabs.par_chunks(2).map(part).collect();
    (0..samples).map(|i| parts.iter().fold([0.0; 2], |sum, part| plus(sum, part[i]))).collect()
}
