//! The fixed effects of a model.

use faer::Mat;

use crate::Error;
use crate::algebra::{add_scaled, dot};
use crate::error::ensure;

/// A column that keeps less than this share of its length, given the earlier ones, is collinear.
const COLLINEAR: f64 = 1e-10;

/// A mean and covariates, of full rank.
/// ```
/// let (age, months) = (vec![3.0, 4.0, 6.0, 9.0, 2.0], vec![36.0, 48.0, 72.0, 108.0, 24.0]);
/// let design = lmm_reml::Design::new(5, [("age".into(), age), ("months".into(), months)])?;
/// assert_eq!(design.names(), ["mean", "age"]);
/// assert_eq!(design.dropped(), ["months"]);
/// # Ok::<(), lmm_reml::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    names: Vec<String>,
    dropped: Vec<String>,
    pub(crate) columns: Vec<Vec<f64>>,
    /// Q of X = QR, on which all the algebra is done.
    pub(crate) basis: Vec<Vec<f64>>,
    /// The columns of R, down to the diagonal.
    upper: Vec<Vec<f64>>,
}

impl Design {
    /// Only a mean.
    pub fn intercept(records: usize) -> Result<Self, Error> {
        Self::new(records, [])
    }

    /// A mean and named covariates, less those that are collinear with earlier ones.
    pub fn new(
        records: usize,
        covariates: impl IntoIterator<Item = (String, Vec<f64>)>,
    ) -> Result<Self, Error> {
        let mean = ("mean".to_owned(), vec![1.0; records]);
        Self::of(records, [mean].into_iter().chain(covariates).collect())
    }

    /// The same design with further covariates.
    pub fn with(
        &self,
        covariates: impl IntoIterator<Item = (String, Vec<f64>)>,
    ) -> Result<Self, Error> {
        let own = self.names.iter().cloned().zip(self.columns.iter().cloned());
        Self::of(self.records(), own.chain(covariates).collect())
    }

    pub(crate) fn of(records: usize, columns: Vec<(String, Vec<f64>)>) -> Result<Self, Error> {
        let too_few = Error::TooFewRecords { records, effects: columns.len() };
        let mut design =
            Self { names: vec![], dropped: vec![], columns: vec![], basis: vec![], upper: vec![] };
        for (name, column) in columns {
            let fits = column.len() == records && dot(&column, &column).is_finite();
            ensure(fits, &format!("the covariate {name} needs a finite value for each record"))?;
            let (mut along, mut rest) = split(&design.basis, &column);
            let length = dot(&rest, &rest).sqrt();
            if length <= COLLINEAR * dot(&column, &column).sqrt() {
                design.dropped.push(name);
                continue;
            }
            rest.iter_mut().for_each(|value| *value /= length);
            along.push(length);
            design.names.push(name);
            design.columns.push(column);
            design.basis.push(rest);
            design.upper.push(along);
        }
        // Two variances, or a variant and one variance, take two more.
        if design.names.len() + 2 > records { Err(too_few) } else { Ok(design) }
    }

    /// The names of the effects, the mean first.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The names of the collinear covariates.
    pub fn dropped(&self) -> &[String] {
        &self.dropped
    }

    /// The number of records.
    pub fn records(&self) -> usize {
        self.columns[0].len()
    }

    /// The design of some records.
    pub(crate) fn select(&self, records: &[usize]) -> Result<Self, Error> {
        let columns = self.columns.iter().map(|all| records.iter().map(|&at| all[at]).collect());
        Self::of(records.len(), self.names.iter().cloned().zip(columns).collect())
    }

    /// ln |X′X|.
    pub(crate) fn log_det(&self) -> f64 {
        self.upper.iter().enumerate().map(|(j, column)| 2.0 * column[j].ln()).sum()
    }

    /// R⁻¹, which takes coefficients of the basis to those of the columns.
    pub(crate) fn to_effects(&self) -> Mat<f64> {
        let effects = self.upper.len();
        let mut inverse = Mat::identity(effects, effects);
        for (j, column) in self.upper.iter().enumerate() {
            for i in 0..=j {
                let earlier: f64 = (i..j).map(|k| inverse[(i, k)] * column[k]).sum();
                inverse[(i, j)] = (inverse[(i, j)] - earlier) / column[j];
            }
        }
        inverse
    }
}

/// A vector's coordinates on an orthonormal basis, and what is left of it.
pub(crate) fn split(basis: &[Vec<f64>], vector: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let (mut along, mut rest) = (vec![0.0; basis.len()], vector.to_vec());
    // The second round takes what rounding left.
    for _ in 0..2 {
        for (unit, along) in basis.iter().zip(&mut along) {
            let part = dot(unit, &rest);
            add_scaled(&mut rest, -part, unit);
            *along += part;
        }
    }
    (along, rest)
}
