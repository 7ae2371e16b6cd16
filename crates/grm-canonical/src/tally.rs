//! A count for each pair of samples, laid out for kernels that take 64 columns at a time.

use std::ops::Range;

use base::memory::{self, OutOfMemory};

/// The columns of a strip.
pub const WIDTH: usize = 64;

/// The counts of a strip, row by row.
pub type Counts = [[u32; WIDTH]];

/// A count for each pair of a row and a column, in strips of [`WIDTH`] columns. It takes no
/// memory until something is counted.
pub struct Tally {
    strips: Vec<Strip>,
    counts: Vec<[u32; WIDTH]>,
}

#[derive(Clone)]
pub struct Strip {
    pub first_column: usize,
    pub rows: Range<usize>,
    offset: usize,
}

impl Tally {
    /// For the pairs of `rows` with no later columns.
    pub fn lower(rows: Range<usize>) -> Self {
        Self::new(0..rows.end, |column| rows.start.max(column)..rows.end)
    }

    /// For the mirror images of those pairs.
    pub fn upper(columns: Range<usize>) -> Self {
        Self::new(columns.clone(), |column| 0..columns.end.min(column + WIDTH))
    }

    fn new(columns: Range<usize>, rows: impl Fn(usize) -> Range<usize>) -> Self {
        let strips = columns.step_by(WIDTH).scan(0, |offset, first_column| {
            let strip = Strip { first_column, rows: rows(first_column), offset: *offset };
            *offset += strip.rows.len();
            Some(strip)
        });
        Self { strips: strips.collect(), counts: Vec::new() }
    }

    /// Whether nothing was ever counted.
    pub fn is_zero(&self) -> bool {
        self.counts.is_empty()
    }

    /// Each strip with its counts, row by row.
    pub fn strips_mut(&mut self) -> Result<Vec<(&Strip, &mut Counts)>, OutOfMemory> {
        if self.is_zero() {
            self.counts = memory::zeroed(self.strips.iter().map(|strip| strip.rows.len()).sum())?;
        }
        let mut rest = &mut self.counts[..];
        let strips = self.strips.iter();
        Ok(strips
            .map_while(|strip| Some((strip, rest.split_off_mut(..strip.rows.len())?)))
            .collect())
    }

    fn strip_of(&self, column: usize) -> &Strip {
        &self.strips[(column - self.strips[0].first_column) / WIDTH]
    }

    /// Copies the start of a row of a [lower](Self::lower) tally, unless it [is zero](Self::is_zero).
    pub fn row(&self, row: usize, out: &mut [u32]) {
        for (out, strip) in out.chunks_mut(WIDTH).zip(&self.strips).filter(|_| !self.is_zero()) {
            out.copy_from_slice(&self.counts[strip.offset + row - strip.rows.start][..out.len()]);
        }
    }

    /// The same for a column of an [upper](Self::upper) tally.
    pub fn column(&self, column: usize, out: &mut [u32]) {
        let lines = self.counts.iter().skip(self.strip_of(column).offset);
        out.iter_mut().zip(lines).for_each(|(out, line)| *out = line[column % WIDTH]);
    }
}
