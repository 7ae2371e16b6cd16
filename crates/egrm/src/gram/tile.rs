//! The result of a pass: [`WIDTH`] rows of a symmetric matrix, held transposed.

use base::memory::OutOfMemory;
use grm_core::Band;

use super::lanes::{Buffer, Lanes, WIDTH};
use super::simd::{LINE, Line, Transpose};
use crate::dag::add;

const PLANES: usize = WIDTH / LINE;

/// [`Lanes`] for each column. They are stored a line at a time, in planes, since work that goes
/// plane by plane then fits the cache.
pub struct Tile<'a> {
    lines: &'a mut [Line],
    /// The lines in a plane.
    stride: usize,
}

impl<'a> Tile<'a> {
    pub fn zeroed(buffer: &'a mut Buffer, columns: usize) -> Result<Self, OutOfMemory> {
        let stride = columns.next_multiple_of(LINE);
        let lines = buffer.lines(PLANES * stride)?;
        lines.fill([0.0; LINE]);
        Ok(Self { lines, stride })
    }

    #[inline(always)]
    pub fn add(&mut self, column: usize, lanes: &Lanes) {
        for (plane, &part) in lanes.0.as_chunks().0.iter().enumerate() {
            let line = &mut self.lines[plane * self.stride + column];
            *line = add(*line, part);
        }
    }

    /// Each plane, with the first of the lanes that it holds.
    #[inline(always)]
    pub fn planes(&mut self) -> impl Iterator<Item = (usize, &mut [Line])> {
        (0..).step_by(LINE).zip(self.lines.chunks_exact_mut(self.stride))
    }

    /// Writes the rows one after another, each filled up to whole lines.
    #[inline(always)]
    pub fn copy_to(&mut self, simd: impl Transpose, rows: &mut [Line]) {
        let length = self.stride / LINE;
        for (first, plane) in self.planes() {
            for (index, square) in plane.as_chunks().0.iter().enumerate() {
                simd.transpose(
                    square.each_ref(),
                    #[inline(always)]
                    |lane, line| rows[(first + lane) * length + index] = line,
                );
            }
        }
    }

    /// Adds the rows to those of a band, as far as the diagonal.
    #[inline(always)]
    pub fn add_to(&mut self, simd: impl Transpose, band: &mut Band) {
        let (start, end) = (band.rows.start, band.rows.end);
        for (first, plane) in self.planes() {
            // Left of the first row's diagonal, all the rows have whole lines.
            let whole = if start + first + LINE <= end { (start + first) / LINE * LINE } else { 0 };
            for (index, square) in plane[..whole].as_chunks().0.iter().enumerate() {
                simd.transpose(
                    square.each_ref(),
                    #[inline(always)]
                    |lane, line| {
                        let row = band.row_mut(start + first + lane);
                        let entries = &mut row.as_chunks_mut().0[index];
                        *entries = add(*entries, line);
                    },
                );
            }
            for (lane, i) in (0..LINE).zip(start + first..end) {
                let rest = band.row_mut(i)[whole..].iter_mut().zip(&plane[whole..]);
                rest.for_each(|(entry, line)| *entry += line[lane]);
            }
        }
    }
}
