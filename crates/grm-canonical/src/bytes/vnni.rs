//! The product of bytes with AVX-512 VNNI, which pulp does not offer.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::cell::RefCell;

use super::{DEPTH, Multiply, SIDE, Slab, Sums};

/// The rows, and the vectors of 16 columns, whose sums stay in registers.
const ROWS: usize = 6;
const VECTORS: usize = 4;

/// The product, if this processor can run it.
pub fn detect() -> Option<Multiply> {
    let has = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni");
    let multiply: Multiply = |slabs, sides, sums| {
        PANELS.with_borrow_mut(|panels| {
            for (index, slab) in slabs.iter().enumerate() {
                let next = &slabs[(index + 1) % slabs.len()];
                // SAFETY: it needs only these instruction sets, and is handed out only if they exist.
                unsafe { multiply(slab, next, sides, sums, panels) }
            }
        })
    };
    has.then_some(multiply)
}

/// A quad's four bytes for each sample of a side. A line of padding spreads them over the cache.
type RowBytes = [__m512i; SIDE / 16 + 1];
/// The same for the columns of one step.
type ColumnBytes = [__m512i; VECTORS];

#[derive(Default)]
struct Panels {
    rows: Vec<RowBytes>,
    columns: Vec<ColumnBytes>,
}

thread_local! {
    static PANELS: RefCell<Panels> = RefCell::default();
}

#[target_feature(enable = "avx512bw,avx512vnni")]
fn multiply(
    slab: &Slab,
    next: &Slab,
    [row_side, column_side]: [usize; 2],
    sums: &mut [Sums],
    panels: &mut Panels,
) {
    panels.rows.resize(DEPTH, [_mm512_setzero_si512(); _]);
    panels.columns.resize(DEPTH, [_mm512_setzero_si512(); _]);
    for ((bytes, calls), quad) in panels.rows.iter_mut().zip(slab.side(row_side)).zip(slab.quads) {
        expand(calls, quad.row_bytes, bytes);
    }
    let mut ahead = next.side(row_side).iter().zip(next.side(column_side));
    for first in (0..SIDE).step_by(16 * VECTORS) {
        // On the diagonal, the rows above these columns are not wanted.
        let top = if row_side == column_side { first / ROWS * ROWS } else { 0 };
        if top >= sums.len() {
            break;
        }
        for ((bytes, calls), quad) in
            panels.columns.iter_mut().zip(slab.side(column_side)).zip(slab.quads)
        {
            expand(&calls[first..], quad.column_bytes, bytes);
        }
        for (sums, top) in sums[top..].chunks_mut(ROWS).zip((top..).step_by(ROWS)) {
            // The next slab's calls arrive from memory while this one is multiplied.
            for calls in ahead.next().into_iter().flat_map(<[_; 2]>::from) {
                calls.chunks(64).for_each(|line| _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast()));
            }
            let mut start = 0;
            for &(end, scale) in &slab.runs {
                let products = products(&panels.rows[start..end], top, &panels.columns[start..end]);
                for (row, products) in products.into_iter().enumerate() {
                    let Some(sums) = sums.get_mut(row) else { break };
                    let sums = &mut sums.0[first..][..16 * VECTORS];
                    for (sums, product) in sums.as_chunks_mut::<16>().0.iter_mut().zip(products) {
                        let product = _mm512_cvtepi32_ps(product);
                        *sums = pulp::cast(_mm512_fmadd_ps(
                            product,
                            _mm512_set1_ps(scale),
                            pulp::cast(*sums),
                        ));
                    }
                }
                start = end;
            }
        }
    }
}

/// Replaces each of a sample's four calls by the byte that `table` has for that variant and call.
#[inline]
#[target_feature(enable = "avx512bw")]
fn expand(calls: &[u8], table: [[u8; 4]; 4], out: &mut [__m512i]) {
    let table = _mm512_broadcast_i32x4(pulp::cast(table));
    for (out, &calls) in out.iter_mut().zip(calls.as_chunks::<16>().0) {
        let fours = _mm512_cvtepu8_epi32(pulp::cast(calls));
        let twos = _mm512_or_si512(fours, _mm512_slli_epi32(fours, 12));
        let ones = _mm512_or_si512(twos, _mm512_slli_epi32(twos, 6));
        let calls = _mm512_and_si512(ones, _mm512_set1_epi8(3));
        *out = _mm512_shuffle_epi8(table, _mm512_or_si512(calls, _mm512_set1_epi32(0x0c08_0400)));
    }
}

#[inline]
#[target_feature(enable = "avx512bw,avx512vnni")]
fn products(rows: &[RowBytes], top: usize, columns: &[ColumnBytes]) -> [[__m512i; VECTORS]; ROWS] {
    let mut sums = [[_mm512_setzero_si512(); VECTORS]; ROWS];
    for (rows, columns) in rows.iter().zip(columns) {
        // SAFETY: vectors are plain integers, and an `i32` needs no stricter alignment.
        let rows = unsafe { &*std::ptr::from_ref(rows).cast::<[i32; SIDE]>() };
        for (sums, &row) in sums.iter_mut().zip(&rows[top..][..ROWS]) {
            for (sum, &column) in sums.iter_mut().zip(columns) {
                *sum = _mm512_dpbusd_epi32(*sum, _mm512_set1_epi32(row), column);
            }
        }
    }
    sums
}
