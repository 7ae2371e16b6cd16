//! A symmetric matrix times a block of vectors, reading each stored entry once for eight of them.

use std::ops::Range;

use base::simd::vectorised;
use rayon::prelude::*;

use crate::Triangle;

const LANES: usize = 8;
type Line = [f64; LANES];

/// Stripes of rows have equal areas. Their number is fixed, so that threads change no bits.
const STRIPES: usize = 16;

impl Triangle {
    /// The matrix times `block`, which has a row of `columns` values for each of its rows.
    ///
    /// # Panics
    /// If `block` has another size.
    pub fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let n = self.n();
        assert_eq!(block.len(), n * columns, "the block needs one row for each sample");
        let edge = |stripe: usize| (n as f64 * (stripe as f64 / STRIPES as f64).sqrt()) as usize;
        let mut product = vec![0.0; block.len()];
        for first in (0..columns).step_by(LANES) {
            let line = |row: &[f64]| std::array::from_fn(|at| *row.get(first + at).unwrap_or(&0.0));
            let vectors: Vec<Line> = block.chunks(columns).map(line).collect();
            let stripe = |stripe| {
                vectorised(
                    #[inline(always)]
                    || self.stripe(edge(stripe)..edge(stripe + 1), &vectors),
                )
            };
            for sums in (0..STRIPES).into_par_iter().map(stripe).collect::<Vec<_>>() {
                for (row, sum) in product.chunks_mut(columns).zip(sums) {
                    row[first..].iter_mut().zip(sum).for_each(|(total, part)| *total += part);
                }
            }
        }
        product
    }

    /// What the stored entries of `rows`, and their mirror images, add to the product.
    #[inline(always)]
    fn stripe(&self, rows: Range<usize>, vectors: &[Line]) -> Vec<Line> {
        let mut sums = vec![[0.0; LANES]; rows.end];
        let rest = rows.end - rows.len() % 3;
        for first in (rows.start..rest).step_by(3) {
            self.add_rows::<3>(first, vectors, &mut sums);
        }
        for row in rest..rows.end {
            self.add_rows::<1>(row, vectors, &mut sums);
        }
        sums
    }

    #[inline(always)]
    fn add_rows<const R: usize>(&self, first: usize, vectors: &[Line], sums: &mut [Line]) {
        let rows: [&[f64]; R] = std::array::from_fn(|r| &self.row(first + r)[..first]);
        let own: [Line; R] = std::array::from_fn(|r| vectors[first + r]);
        let mut totals = [[0.0; LANES]; R];
        for (j, (vector, sum)) in vectors[..first].iter().zip(&mut sums[..first]).enumerate() {
            let (vector, mut mirrored) = (*vector, *sum);
            for r in 0..R {
                totals[r] = add_scaled(totals[r], rows[r][j], vector);
                mirrored = add_scaled(mirrored, rows[r][j], own[r]);
            }
            *sum = mirrored;
        }
        for (i, total) in (first..).zip(totals) {
            let corner = (first..).zip(own);
            sums[i] = corner.fold(total, |sum, (j, line)| add_scaled(sum, self.get(i, j), line));
        }
    }
}

#[inline(always)]
fn add_scaled(mut sum: Line, factor: f64, line: Line) -> Line {
    for lane in 0..LANES {
        sum[lane] += factor * line[lane];
    }
    sum
}
