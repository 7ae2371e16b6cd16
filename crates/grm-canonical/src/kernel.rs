//! The product of coded genotypes with a few columns, by table look-up, and the GRM's sums from it.
//!
//! One look-up and one vector addition stand for four or more variants of sixteen pairs.

use std::hint::select_unpredictable as select;
use std::ops::{Add, Mul};

use base::Cancelled;
use base::simd::{Arch, vectorised_for};
use bytemuck::Zeroable;
use grm_core::{Band, Trapezoid};
use rayon::prelude::*;

use crate::patterns::{GROUPS, Member, PATTERNS, STRIP, Sheet};

/// A cache line of numbers, which the compiler keeps in vector registers.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Line<T, const N: usize>(pub [T; N]);

/// What a line can hold.
pub trait Lane: Copy + Zeroable + Add<Output = Self> {}

impl<T: Copy + Zeroable + Add<Output = T>> Lane for T {}

/// A float of either precision.
pub trait Number: Lane + Mul<Output = Self> {
    fn of(value: f64) -> Self;
}

impl Number for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Number for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

impl<T: Lane, const N: usize> Line<T, N> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self(Zeroable::zeroed())
    }

    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        for lane in 0..N {
            self.0[lane] = self.0[lane] + other.0[lane];
        }
        self
    }

    #[inline(always)]
    pub fn times(mut self, factor: f64) -> Self
    where
        T: Number,
    {
        for value in &mut self.0 {
            *value = *value * T::of(factor);
        }
        self
    }
}

/// A line for each pattern of each group. The slack lets any byte index it unchecked.
pub type Tables<T, const N: usize> = [Line<T, N>; (GROUPS - 1) * PATTERNS + 256];

/// Adds to each sample's row the sum over the sheet's variants of its value times `line(variant)`,
/// but for the part that all samples share, which it returns.
#[inline(always)]
pub fn spread<T: Number, const N: usize>(
    sheet: &Sheet,
    first_row: usize,
    rows: &mut [Line<T, N>],
    tables: &mut Tables<T, N>,
    line: impl Fn(usize, &Member) -> Line<T, N>,
) -> Line<T, N> {
    for group in 0..GROUPS {
        tables[group * PATTERNS] = Line::zero();
    }
    let mut shared = Line::zero();
    for (index, (member, steps)) in sheet.walk().enumerate() {
        let (line, values) = (line(index, member), member.coding.values);
        let common = values[usize::from(member.common % 4)];
        shared = shared.plus(line.times(common));
        let mut changes = [line; 4];
        for call in 0..4 {
            changes[call] = line.times(values[call] - common);
        }
        let table = &mut tables[member.group % GROUPS * PATTERNS..][..256];
        for step in steps {
            let change = changes[usize::from(step.call % 4)];
            table[usize::from(step.to)] = table[usize::from(step.from)].plus(change);
        }
    }
    for (row, patterns) in rows.iter_mut().zip(&sheet.patterns[first_row..]) {
        let mut sum = tables[usize::from(patterns[0])];
        for group in 1..GROUPS {
            sum = sum.plus(tables[group * PATTERNS + usize::from(patterns[group])]);
        }
        *row = row.plus(sum);
    }
    shared
}

/// Says whether the caller has cancelled.
pub type Poll<'a> = &'a (dyn Fn() -> Result<(), Cancelled> + Sync);

/// The samples whose single-precision sums stay in the second-level cache.
pub const HEIGHT: usize = 6144;

/// Adds the sheets' sums for every pair. `calls` is as [`Sheet::calls_from`] gives it.
/// `poll` is asked now and then whether to go on.
pub fn add_products(
    arch: Arch,
    sheets: &[Sheet],
    calls: &[Vec<u32>],
    products: &mut Trapezoid,
    poll: Poll,
) -> Result<(), Cancelled> {
    if sheets.is_empty() {
        return Ok(());
    }
    // The long strips go first, so that the threads end together.
    let strips = products.bands_mut(STRIP).into_iter().rev().par_bridge();
    strips.try_for_each_init(Vec::new, |sums, mut band| {
        let (strip, end) = (band.rows.start / STRIP, band.rows.end);
        let height = end.div_ceil(end.div_ceil(HEIGHT));
        for first in (0..end).step_by(height) {
            sums.clear();
            sums.resize(height.min(end - first), Line::zero());
            let shared = vectorised_for(
                arch,
                #[inline(always)]
                || sum_strip(sheets, calls, strip, first, sums),
            );
            add_transposed(&mut band, first, sums, shared);
        }
        poll()
    })
}

/// Adds a line for each column from `first` on, and `shared`, to a strip of rows.
pub fn add_transposed(
    band: &mut Band,
    first: usize,
    sums: &[Line<f32, STRIP>],
    shared: [f64; STRIP],
) {
    for (sums, first) in sums.chunks(256).zip((first..band.rows.end).step_by(256)) {
        for (i, lane) in band.rows.clone().zip(band.rows.start % STRIP..STRIP) {
            let row = band.row_mut(i).get_mut(first..).unwrap_or_default();
            for (product, sum) in row.iter_mut().zip(sums) {
                *product += f64::from(sum.0[lane]) + shared[lane];
            }
        }
    }
}

#[inline(always)]
fn sum_strip(
    sheets: &[Sheet],
    calls: &[Vec<u32>],
    strip: usize,
    first: usize,
    sums: &mut [Line<f32, STRIP>],
) -> [f64; STRIP] {
    let (mut tables, mut shared) = ([Line::zero(); _], [0.0; STRIP]);
    for (sheet, calls) in sheets.iter().zip(calls) {
        let calls = &calls[strip * sheet.members.len()..][..sheet.members.len()];
        let part = spread(
            sheet,
            first,
            sums,
            &mut tables,
            #[inline(always)]
            |index, member| decode(calls[index], member.coding.values.map(f32::of)),
        );
        for lane in 0..STRIP {
            shared[lane] += f64::from(part.0[lane]);
        }
    }
    shared
}

/// The value of each of a strip's packed calls.
#[inline(always)]
pub fn decode(calls: u32, values: [f32; 4]) -> Line<f32, STRIP> {
    let mut line = [0.0; STRIP];
    for (lane, value) in line.iter_mut().enumerate() {
        let [low, high] = [calls & 1 << (2 * lane) != 0, calls & 2 << (2 * lane) != 0];
        *value = select(high, select(low, values[3], values[2]), select(low, values[1], values[0]));
    }
    Line(line)
}

#[cfg(test)]
mod tests {
    use genotypes::{Block, Variant};
    use grm_core::Triangle;

    use super::*;
    use crate::coding::Coding;

    #[test]
    fn the_portable_code_gives_the_same_bits() {
        let mut block = Block::new(50);
        let mut coding = |variant: usize| {
            let calls: Vec<_> =
                (0..50).map(|i| ((i * i + 3) * (variant + 1) % 11 % 4) as u8).collect();
            block.push(Variant::default(), &calls).unwrap();
            Coding { variant, values: [-0.3, 0.1 * variant as f64, 1.7, 0.0], share: 1.0 }
        };
        let codings: Vec<_> = (0..70).map(&mut coding).collect();
        let sheets = Sheet::of(&block, &codings);
        let calls: Vec<_> = sheets.iter().map(|sheet| sheet.calls_from(&block)).collect();
        let [portable, best] = [Arch::Scalar, Arch::new()].map(|arch| {
            let mut products = Triangle::zeros(50).unwrap();
            add_products(arch, &sheets, &calls, &mut products, &|| Ok(())).unwrap();
            products
        });
        assert!(portable == best && portable.get(0, 0) > 0.0);
    }
}
