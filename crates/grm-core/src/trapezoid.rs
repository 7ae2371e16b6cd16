//! Consecutive rows of a symmetric matrix, each as far as the diagonal.

use std::ops::Range;

use base::memory::{self, OutOfMemory};
use rayon::prelude::*;

use crate::Triangle;

/// Consecutive rows of a lower triangle, one after another. Rows keep the numbers that they have in
/// the whole, so a kernel that fills a [`Triangle`] fills any part of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Trapezoid {
    rows: Range<usize>,
    values: Vec<f64>,
}

/// Consecutive rows of a [`Trapezoid`], for one thread to change.
#[derive(Debug)]
pub struct Band<'a> {
    /// The rows.
    pub rows: Range<usize>,
    values: &'a mut [f64],
}

impl Band<'_> {
    /// The entries `(i, 0..=i)` of a row of the band.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.values[Trapezoid::entries(&(self.rows.start..i))..][..=i]
    }
}

impl Trapezoid {
    /// The number of entries in `rows`.
    #[inline]
    pub const fn entries(rows: &Range<usize>) -> usize {
        Triangle::entries(rows.end) - Triangle::entries(rows.start)
    }

    /// The bytes that `rows` take.
    pub fn bytes(rows: &Range<usize>) -> f64 {
        Triangle::bytes(rows.end) - Triangle::bytes(rows.start)
    }

    /// Rows of zeros.
    ///
    /// # Panics
    /// If `rows` end before they start.
    pub fn zeros(rows: Range<usize>) -> Result<Self, OutOfMemory> {
        assert!(rows.start <= rows.end, "rows cannot end before they start");
        memory::require(Self::bytes(&rows))?;
        Ok(Self { values: memory::zeroed(Self::entries(&rows))?, rows })
    }

    /// The rows that it holds.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Where some of its rows lie among its [values](Self::values).
    #[inline]
    pub fn places(&self, rows: Range<usize>) -> Range<usize> {
        Self::entries(&(self.rows.start..rows.start))..Self::entries(&(self.rows.start..rows.end))
    }

    /// The entries `(i, 0..=i)`.
    #[inline]
    pub fn row(&self, i: usize) -> &[f64] {
        &self.values[self.places(i..i + 1)]
    }

    /// The entries `(i, 0..=i)`, to change.
    pub fn row_mut(&mut self, i: usize) -> &mut [f64] {
        let places = self.places(i..i + 1);
        &mut self.values[places]
    }

    /// All the stored entries.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// All the stored entries, to change.
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// The rows, cut before each multiple of `height`.
    pub fn bands_mut(&mut self, height: usize) -> Vec<Band<'_>> {
        let (mut left, mut rest) = (self.rows(), &mut self.values[..]);
        let next = || {
            let rows = left.start..left.end.min((left.start + 1).next_multiple_of(height));
            left.start = rows.end;
            let values = rest.split_off_mut(..Self::entries(&rows))?;
            (!rows.is_empty()).then_some(Band { rows, values })
        };
        std::iter::from_fn(next).collect()
    }

    /// Replaces each entry `(i, j ≤ i)` by `change(i, j, entry)`, in parallel.
    pub fn update(&mut self, change: impl Fn(usize, usize, f64) -> f64 + Sync) {
        self.bands_mut(32).into_par_iter().for_each(|mut band| {
            for i in band.rows.clone() {
                for (j, value) in band.row_mut(i).iter_mut().enumerate() {
                    *value = change(i, j, *value);
                }
            }
        });
    }
}
