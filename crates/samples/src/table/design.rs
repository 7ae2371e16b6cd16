//! The design matrix of the fixed effects, at full rank.

use base::FileError;
use base::words::{count, quoted};

use super::Covariates;
use super::covariates::Covariate;

/// A centred column is collinear if earlier ones leave less than this share of its length.
const COLLINEAR: f64 = 1e-7;

/// An intercept and covariates, with a row for each analysed record.
#[derive(Debug, Clone, PartialEq)]
pub struct Design {
    /// The number of records.
    pub rows: usize,
    /// `intercept`, then a name for each numeric covariate and `factor=level` for each indicator.
    pub names: Vec<String>,
    /// The columns, one after another, neither centred nor scaled.
    pub values: Vec<f64>,
    /// The columns left out for being constant or collinear with earlier ones.
    pub dropped: Vec<String>,
}

impl Design {
    /// The column called `names[index]`.
    pub fn column(&self, index: usize) -> &[f64] {
        &self.values[index * self.rows..][..self.rows]
    }
}

impl Covariates {
    /// The design for these records, which must be [complete](Self::is_complete).
    ///
    /// A factor gets an indicator for each level that the records have, except the first as text
    /// sorts. Costs O(n p²) for n records and p columns, and fails unless p < n.
    pub fn design(&self, records: &[usize]) -> Result<Design, FileError> {
        let rows = records.len();
        if rows == 0 || !records.iter().all(|&record| self.is_complete(record)) {
            let fault = if rows == 0 { "no sample has" } else { "an analysed sample lacks" };
            return Err(FileError::new(format!(
                "{fault} the trait and every covariate; check the IDs and the missing values"
            )));
        }
        let present: Vec<_> =
            self.columns.iter().map(|(_, c)| levels_present(c, records)).collect();
        let widths = present.iter().map(|levels| levels.as_ref().map_or(1, |l| l.len() - 1));
        let width = widths.sum::<usize>();
        if width + 1 >= rows {
            return Err(too_many(self, &present, width, rows));
        }
        // The design and its orthonormal basis.
        base::memory::require(16.0 * rows as f64 * width as f64)
            .map_err(|lack| FileError::new(format!("the design {lack}; use fewer covariates")))?;
        let (names, values) = (vec!["intercept".to_owned()], vec![1.0; rows]);
        let mut design = Design { rows, names, values, dropped: Vec::new() };
        let mut basis = Vec::new();
        let mut add = |name: String, column: Vec<f64>| match residual(&column, &basis) {
            Some(direction) => {
                basis.push(direction);
                design.names.push(name);
                design.values.extend(column);
            }
            None => design.dropped.push(name),
        };
        for ((name, covariate), present) in self.columns.iter().zip(present) {
            match (covariate, &present.unwrap_or_default()[..]) {
                (Covariate::Numbers(values), _) => {
                    add(name.clone(), records.iter().filter_map(|&r| values[r]).collect());
                }
                (Covariate::Factor { .. }, [] | [_]) => add(name.clone(), vec![1.0; rows]),
                (Covariate::Factor { levels, codes }, [_, others @ ..]) => {
                    for &level in others {
                        let indicator = records.iter().map(|&r| f64::from(codes[r] == Some(level)));
                        add(format!("{name}={}", levels[level]), indicator.collect());
                    }
                }
            }
        }
        Ok(design)
    }
}

fn levels_present(covariate: &Covariate, records: &[usize]) -> Option<Vec<usize>> {
    let Covariate::Factor { levels, codes } = covariate else { return None };
    let mut present = vec![false; levels.len()];
    records.iter().filter_map(|&record| codes[record]).for_each(|level| present[level] = true);
    Some((0..levels.len()).filter(|&level| present[level]).collect())
}

fn too_many(
    all: &Covariates,
    present: &[Option<Vec<usize>>],
    width: usize,
    rows: usize,
) -> FileError {
    let factors = all.columns.iter().zip(present);
    let largest =
        factors.filter_map(|((name, _), levels)| Some((levels.as_ref()?.len(), name))).max();
    let largest = largest.map(|(n, name)| format!(" ({} has {})", quoted(name), count(n, "level")));
    FileError::new(format!(
        "too few samples: {} cannot fit an intercept and {}{}; use fewer covariates or more samples",
        count(rows, "record"),
        count(width, "covariate"),
        largest.unwrap_or_default()
    ))
}

/// The unit vector of what `column` adds to the intercept and the orthonormal `basis`, if anything.
fn residual(column: &[f64], basis: &[Vec<f64>]) -> Option<Vec<f64>> {
    let dot = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).fold(0.0, |sum: f64, (a, b)| sum.algebraic_add(a * b))
    };
    // Shifted and scaled, so that a constant is exactly 0 and no square overflows.
    let shifted = column.iter().map(|value| value / 2.0 - column[0] / 2.0);
    let scale = shifted.clone().map(f64::abs).fold(0.0, f64::max);
    if scale == 0.0 {
        return None;
    }
    let mut rest: Vec<_> = shifted.map(|value| value / scale).collect();
    let mean = rest.iter().sum::<f64>() / rest.len() as f64;
    rest.iter_mut().for_each(|value| *value -= mean);
    let length = dot(&rest, &rest).sqrt();
    // One pass of Gram-Schmidt leaves too much behind when columns are nearly collinear.
    for direction in basis.iter().chain(basis) {
        let along = dot(&rest, direction);
        rest.iter_mut().zip(direction).for_each(|(value, unit)| *value -= along * unit);
    }
    let left = dot(&rest, &rest).sqrt();
    (left > COLLINEAR * length).then(|| rest.iter().map(|value| value / left).collect())
}
