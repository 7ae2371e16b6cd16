//! A relatedness that Python multiplies vectors by.

use std::num::NonZero;

use commands::Error;
use grm_core::Relatedness;
use pyo3::prelude::*;

use crate::buffer::{Borrowed, array};
use crate::errors::raised;
use crate::outputs::{Ids, ids};
use crate::running;

/// The columns that are multiplied between two chances to stop.
const STRIP: usize = 64;

/// A source that has been read.
#[pyclass(frozen)]
pub struct Operator {
    pub relatedness: Box<dyn Relatedness + Send>,
    pub threads: Option<NonZero<u16>>,
}

#[pymethods]
impl Operator {
    fn samples(&self) -> Ids<'_> {
        ids(self.relatedness.samples())
    }

    /// The matrix times `block`, which has a row of `columns` values for each sample.
    fn multiply<'py>(
        &self,
        py: Python<'py>,
        block: Borrowed<f64>,
        columns: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        let block = block.values();
        if columns == 0
            || Some(block.len()) != columns.checked_mul(self.relatedness.samples().len())
        {
            return Err(raised(Error::Usage("give vectors with a value for each sample".into())));
        }
        let product = running::run(py, &running::pool(self.threads)?, |progress| {
            let mut product = base::memory::zeroed(block.len())?;
            for first in (0..columns).step_by(STRIP) {
                progress.report("multiplying", first as f64 / columns as f64)?;
                let strip = first..columns.min(first + STRIP);
                let rows: Vec<_> = block.chunks(columns).map(|row| &row[strip.clone()]).collect();
                let part = self.relatedness.multiply(&rows.concat(), strip.len());
                for (row, part) in product.chunks_mut(columns).zip(part.chunks(strip.len())) {
                    row[strip.clone()].copy_from_slice(part);
                }
            }
            Ok(product)
        })?;
        array(py, product, Some(columns))
    }
}
