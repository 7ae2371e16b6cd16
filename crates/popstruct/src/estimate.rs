//! A number that may come from sampling.

/// A value and its standard error, which is 0 where the value is exact.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    /// The value.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
}

impl Estimate {
    /// The mean of independent draws.
    /// ```
    /// let mean = popstruct::Estimate::mean(&[1.0, 3.0]);
    /// assert_eq!((mean.value, mean.error), (2.0, 1.0));
    /// ```
    pub fn mean(draws: &[f64]) -> Self {
        let n = draws.len() as f64;
        let value = draws.iter().sum::<f64>() / n;
        let squares: f64 = draws.iter().map(|draw| (draw - value).powi(2)).sum();
        Self { value, error: (squares / (n * (n - 1.0))).sqrt() }
    }

    pub(crate) fn exact(value: f64) -> Self {
        Self { value, error: 0.0 }
    }
}
