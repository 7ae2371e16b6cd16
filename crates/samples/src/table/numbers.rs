//! A column as numbers, and the codes that stand for missing ones.

use base::FileError;
use base::words::{count, quoted};

use super::Joined;
use super::layout::Column;
use super::scan::{Cell, PLINK_MISSING, Scan};

/// A column of numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct Numbers {
    /// The column's name.
    pub name: String,
    /// Each record's value, if it has one.
    pub values: Vec<Option<f64>>,
    /// Lines for a run's summary, on codes that were taken for missing values.
    pub notes: Vec<String>,
}

impl Joined {
    /// A column as numbers, such as weights, or a trait that is not to be taken for binary.
    ///
    /// Text is an error, and so is a `-9` that could be a value as well as a code.
    pub fn numbers(&self, column: usize) -> Result<Numbers, FileError> {
        let column = self.aligned(column)?;
        self.numbers_of(column, &self.scan(column), "")
    }

    /// `or_else` is a further remedy for a cell of text.
    pub(super) fn numbers_of(
        &self,
        column: &Column,
        scan: &Scan,
        or_else: &str,
    ) -> Result<Numbers, FileError> {
        let value = |(record, &cell)| {
            let remedy = match cell {
                Cell::Missing => return Ok(None),
                Cell::Number(value) => return Ok(Some(value)),
                Cell::Ambiguous => "use one decimal mark in the file and no thousands separators",
                Cell::Word => "write NA for a missing value, or name its code with --missing",
            };
            let text = quoted(self.cells.text(self.rows[record], column.place));
            let fault = format!("{} holds {text}, which is not a number", self.describe(column));
            Err(self.error_at(record, format!("{fault}; {remedy}{or_else}")))
        };
        let mut values: Vec<_> =
            scan.records.iter().enumerate().map(value).collect::<Result<_, _>>()?;
        let mut notes = Vec::new();
        let coded = values.iter().position(|&value| value == Some(PLINK_MISSING));
        if let (Some(record), None) = (coded, &self.missing) {
            if !is_far_outside(&scan.all_numbers) {
                let message = format!(
                    "{} holds -9 close to its other values; give --missing=-9 if it marks a \
                     missing value, or --missing=NA if it is a value",
                    self.describe(column)
                );
                return Err(self.error_at(record, message));
            }
            notes.push(self.drop_code(column, &mut values, PLINK_MISSING));
        }
        Ok(Numbers { name: column.name.clone(), values, notes })
    }

    /// Makes `code` missing, and says so.
    pub(super) fn drop_code(
        &self,
        column: &Column,
        values: &mut [Option<f64>],
        code: f64,
    ) -> String {
        let dropped = values.iter_mut().filter_map(|v| v.take_if(|v| *v == code)).count();
        let (column, rows) = (self.describe(column), count(dropped, "row"));
        self.error(format!("{code} is missing in {column}, for {rows}")).to_string()
    }
}

/// Whether -9 is the only negative value, or two standard deviations beyond the range of `others`.
fn is_far_outside(others: &[f64]) -> bool {
    let n = others.len() as f64;
    let mean = others.iter().sum::<f64>() / n;
    let deviation = (others.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / n).sqrt();
    let least = others.iter().copied().fold(f64::INFINITY, f64::min);
    let most = others.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    least >= 0.0 || (least - PLINK_MISSING).max(PLINK_MISSING - most) > 2.0 * deviation
}
