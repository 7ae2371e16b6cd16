//! A matrix at the size of a picture.

use base::{Cancelled, Progress};
use grm_core::{Kind, Relatedness};

/// The means of a matrix over square cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Overview {
    /// What the matrix holds.
    pub kind: Kind,
    /// Its number of samples.
    pub samples: usize,
    /// Each row of cells.
    pub cells: Vec<Vec<f64>>,
}

impl Overview {
    /// At most `side` cells along each side, for the samples in `order`, which lists each row once.
    ///
    /// # Panics
    /// If `order` has a row that does not exist.
    /// ```
    /// use grm_core::{Kind, Matrix, Triangle};
    ///
    /// let values = Triangle::from_fn(4, |i, j| f64::from(i % 2 == j % 2))?;
    /// let matrix = Matrix::new(samples::Samples::unnamed(4), values, Kind::Unknown);
    /// let overview = popstruct::Overview::new(&matrix, &[0, 2, 1, 3], 2, base::Progress::NONE)?;
    /// assert_eq!(overview.cells, [[1.0, 0.0], [0.0, 1.0]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(
        relatedness: &dyn Relatedness,
        order: &[usize],
        side: usize,
        progress: Progress,
    ) -> Result<Self, Cancelled> {
        const COLUMNS: usize = 16;
        let n = relatedness.samples().len();
        let side = side.max(1).min(n);
        let (mut cell_of, mut sizes) = (vec![0; n], vec![0.0; side]);
        order.iter().enumerate().for_each(|(place, &row)| cell_of[row] = place * side / n);
        cell_of.iter().for_each(|&cell| sizes[cell] += 1.0);
        let mut sums = vec![vec![0.0; side]; side];
        if let Some(matrix) = relatedness.stored() {
            // Half the diagonal, since each cell is added to its mirror image below.
            for (i, &cell) in cell_of.iter().enumerate() {
                let row = matrix.values().row(i);
                row.iter().zip(&cell_of).for_each(|(value, &other)| sums[cell][other] += value);
                sums[cell][cell] -= row[i] / 2.0;
            }
        } else {
            for first in (0..side).step_by(COLUMNS) {
                progress.report("heat map", first as f64 / side as f64)?;
                let half =
                    |at: usize| 0.5 * f64::from(cell_of[at / COLUMNS] == first + at % COLUMNS);
                let block: Vec<_> = (0..n * COLUMNS).map(half).collect();
                for (row, &cell) in
                    relatedness.multiply(&block, COLUMNS).chunks(COLUMNS).zip(&cell_of)
                {
                    sums[cell][first..].iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
                }
            }
        }
        let mean = |a: usize, b: usize| (sums[a][b] + sums[b][a]) / (sizes[a] * sizes[b]);
        let cells = (0..side).map(|a| (0..side).map(|b| mean(a, b)).collect()).collect();
        Ok(Self { kind: relatedness.kind(), samples: n, cells })
    }
}
