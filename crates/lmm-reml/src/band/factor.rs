//! Cholesky's factor of a band.

use base::simd::vectorised;

use super::{Row, WIDTH};
use crate::Factor;
use crate::algebra::{add_scaled, dot};

/// The variants that are solved for together, in registers.
const LANES: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f64; LANES]);

impl Line {
    const ZERO: Self = Self([0.0; LANES]);

    /// Lines go by value, or the compiler stores each after every step.
    #[inline(always)]
    fn with(mut self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }
}

/// The rows of L, with the reciprocal of the diagonal.
pub struct BandFactor {
    rows: Vec<Row>,
    log_det: f64,
}

impl BandFactor {
    /// The factor of `ratio` × B + `residual` × I, if that is positive definite.
    pub fn new(band: &[Row], ratio: f64, residual: f64) -> Option<Self> {
        let (mut rows, mut log_det) = (Vec::<Row>::with_capacity(band.len()), 0.0);
        for (i, row) in band.iter().enumerate() {
            let mut row = row.map(|entry| ratio * entry);
            for at in WIDTH.saturating_sub(i)..WIDTH {
                let above = &rows[i + at - WIDTH];
                row[at] = (row[at] - dot(&row[..at], &above[WIDTH - at..])) * above[WIDTH];
            }
            let pivot = row[WIDTH] + residual - dot(&row[..WIDTH], &row[..WIDTH]);
            log_det += pivot.ln();
            row[WIDTH] = pivot.sqrt().recip();
            rows.push(row);
        }
        log_det.is_finite().then_some(Self { rows, log_det })
    }

    /// Solves in place for a vector that has `WIDTH` zeros before it.
    #[inline(always)]
    fn solve_padded(&self, x: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate() {
            x[i + WIDTH] = (x[i + WIDTH] - dot(&row[..WIDTH], &x[i..i + WIDTH])) * row[WIDTH];
        }
        for (i, row) in self.rows.iter().enumerate().rev() {
            let value = x[i + WIDTH] * row[WIDTH];
            x[i + WIDTH] = value;
            add_scaled(&mut x[i..i + WIDTH], -value, &row[..WIDTH]);
        }
    }

    /// The squared lengths of L⁻¹g for `LANES` columns, from the start of `block` on.
    #[inline(always)]
    fn lane_squares(&self, block: &[f64], columns: usize) -> Line {
        let (mut recent, mut sums) = ([Line::ZERO; WIDTH], Line::ZERO);
        let lines = block.chunks(columns).filter_map(|values| values.first_chunk().copied());
        for (i, (row, line)) in self.rows.iter().zip(lines).enumerate() {
            let mut line = Line(line);
            for at in 0..WIDTH {
                line = line.with(recent[(i + at) % WIDTH], |own, earlier| {
                    own.algebraic_sub(row[at].algebraic_mul(earlier))
                });
            }
            line = line.with(line, |own, _| own * row[WIDTH]);
            sums = sums.with(line, |sum, own| sum + own * own);
            recent[i % WIDTH] = line;
        }
        sums
    }
}

impl Factor for BandFactor {
    fn log_det(&self) -> f64 {
        self.log_det
    }

    fn solve(&self, block: &mut [f64], columns: usize) {
        for column in 0..columns {
            let values = block[column..].iter().step_by(columns).copied();
            let mut padded: Vec<_> = [0.0; WIDTH].into_iter().chain(values).collect();
            vectorised(
                #[inline(always)]
                || self.solve_padded(&mut padded),
            );
            let places = block[column..].iter_mut().step_by(columns);
            places.zip(&padded[WIDTH..]).for_each(|(place, value)| *place = *value);
        }
    }

    fn squares(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let (width, mut padded) = (columns.next_multiple_of(LANES), Vec::new());
        for row in block.chunks(columns).filter(|_| width > columns) {
            padded.extend(row.iter().chain(&Line::ZERO.0[..width - columns]));
        }
        let block = if width > columns { &padded } else { block };
        let lanes = |first: usize| {
            vectorised(
                #[inline(always)]
                || self.lane_squares(&block[first..], width).0,
            )
        };
        (0..width).step_by(LANES).flat_map(lanes).take(columns).collect()
    }
}
