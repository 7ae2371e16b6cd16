//! Which leaves make up each row of a matrix.

use std::ops::Range;

/// Each row is a run of consecutive leaves: one for a haplotype, two for a diploid.
#[derive(Debug, Clone, PartialEq)]
pub struct Rows {
    /// Each row's first leaf, and then the number of leaves.
    starts: Vec<u32>,
    row_of: Vec<u32>,
}

impl Rows {
    pub fn new(ploidies: impl IntoIterator<Item = usize>) -> Self {
        let (mut starts, mut row_of) = (vec![0], Vec::new());
        for (row, ploidy) in (0..).zip(ploidies) {
            row_of.extend(std::iter::repeat_n(row, ploidy));
            starts.push(row_of.len() as u32);
        }
        Self { starts, row_of }
    }

    pub fn haploid(leaves: usize) -> Self {
        Self::new(std::iter::repeat_n(1, leaves))
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn leaves(&self) -> usize {
        self.row_of.len()
    }

    pub fn is_haploid(&self) -> bool {
        self.len() == self.leaves()
    }

    pub fn leaves_of(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn ploidy(&self, row: usize) -> f64 {
        self.leaves_of(row).len() as f64
    }

    pub fn highest_ploidy(&self, rows: Range<usize>) -> usize {
        rows.map(|row| self.leaves_of(row).len()).fold(0, usize::max)
    }

    /// The row of each leaf.
    pub fn of_leaves(&self) -> &[u32] {
        &self.row_of
    }

    pub fn row_of(&self, leaf: usize) -> usize {
        self.row_of[leaf] as usize
    }
}
