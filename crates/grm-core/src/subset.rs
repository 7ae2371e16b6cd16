//! The relatedness of some of the samples.

use std::ops::Deref;

use base::Progress;
use samples::Samples;

use crate::{Interrupted, Kind, Matrix, Relatedness, Triangle};

/// Some rows and columns of a [`Relatedness`], in any order. Its entries are not centred again.
/// ```
/// use grm_core::{Kind, Matrix, Relatedness, Subset, Triangle};
///
/// let values = Triangle::from_fn(3, |i, j| (i + j) as f64)?;
/// let whole = Matrix::new(samples::Samples::unnamed(3), values, Kind::Unknown);
/// assert_eq!(Subset::new(&whole, vec![2, 0]).multiply(&[1.0, 0.0], 1), [4.0, 2.0]);
/// # Ok::<(), base::memory::OutOfMemory>(())
/// ```
#[derive(Debug, Clone)]
pub struct Subset<K> {
    whole: K,
    rows: Vec<usize>,
    samples: Samples,
}

impl<K: Deref<Target: Relatedness>> Subset<K> {
    /// The distinct `rows` of `whole`, which is a reference or a box.
    ///
    /// # Panics
    /// If a row is past the samples.
    pub fn new(whole: K, rows: Vec<usize>) -> Self {
        Self { samples: whole.samples().select(&rows), whole, rows }
    }

    /// The whole matrix's columns of the subset, times `block`: a row for every sample.
    pub fn multiply_onto_all(&self, block: &[f64], columns: usize) -> Vec<f64> {
        assert_eq!(
            block.len(),
            self.rows.len() * columns,
            "the block needs one row for each sample"
        );
        let mut padded = vec![0.0; self.whole.samples().len() * columns];
        for (&row, values) in self.rows.iter().zip(block.chunks(columns.max(1))) {
            padded[row * columns..][..columns].copy_from_slice(values);
        }
        self.whole.multiply(&padded, columns)
    }
}

impl<K: Deref<Target: Relatedness> + Sync> Relatedness for Subset<K> {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn kind(&self) -> Kind {
        self.whole.kind()
    }

    fn weight(&self) -> Option<f64> {
        self.whole.weight()
    }

    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let all = self.multiply_onto_all(block, columns);
        self.rows.iter().flat_map(|row| &all[row * columns..][..columns]).copied().collect()
    }

    fn dense(&self, progress: Progress) -> Result<Matrix, Interrupted> {
        const COLUMNS: usize = 32;
        let (n, all) = (self.rows.len(), self.whole.samples().len());
        if let Some(matrix) = self.whole.stored() {
            return Ok(matrix.select(&self.rows)?);
        }
        // A dense kernel is several times quicker for each column than a product is.
        if 8 * n >= all && base::memory::require(Triangle::bytes(all) + Triangle::bytes(n)).is_ok()
        {
            return Ok(self.whole.dense(progress)?.select(&self.rows)?);
        }
        let mut values = Triangle::zeros(n)?;
        for first in (0..n).step_by(COLUMNS) {
            progress.report("matrix", first as f64 / n as f64)?;
            let unit = |at: usize| f64::from(at / COLUMNS == first + at % COLUMNS);
            let product = self.multiply(&(0..n * COLUMNS).map(unit).collect::<Vec<_>>(), COLUMNS);
            for (i, row) in product.chunks(COLUMNS).enumerate().skip(first) {
                values.row_mut(i)[first..].iter_mut().zip(row).for_each(|(to, from)| *to = *from);
            }
        }
        let matrix = Matrix::new(self.samples.clone(), values, self.kind());
        Ok(Matrix { weight: self.weight(), ..matrix })
    }
}
