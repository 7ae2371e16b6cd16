//! Samples as points.

use crate::Error;

/// A point for each sample.
#[derive(Debug, Clone, PartialEq)]
pub struct Coordinates {
    dimensions: usize,
    values: Vec<f64>,
}

impl Coordinates {
    /// Points of `dimensions` finite values each, one after another.
    pub fn new(values: Vec<f64>, dimensions: usize) -> Result<Self, Error> {
        let whole = dimensions > 0 && values.len().is_multiple_of(dimensions);
        match whole && values.iter().all(|value| value.is_finite()) {
            true => Ok(Self { dimensions, values }),
            false => Err(Error::Data(format!("each point needs {dimensions} finite values"))),
        }
    }

    pub(crate) fn from_fn(n: usize, dimensions: usize, of: impl Fn(usize, usize) -> f64) -> Self {
        let values = (0..n * dimensions).map(|at| of(at / dimensions, at % dimensions));
        Self { dimensions, values: values.collect() }
    }

    /// The number of values in a point.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// One sample's point.
    pub fn point(&self, row: usize) -> &[f64] {
        &self.values[row * self.dimensions..][..self.dimensions]
    }

    /// The points, in row order.
    pub fn points(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.dimensions)
    }

    /// One value of each point.
    pub fn axis(&self, axis: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.points().map(move |point| point[axis])
    }
}
