//! A column as numbers, and the codes that stand for missing ones.

use base::FileError;
use base::words::{count, quoted};

use super::Joined;
use super::cells::is_missing;
use super::layout::Column;

/// The code for a missing value in PLINK's and GCTA's files.
pub(super) const PLINK_MISSING: f64 = -9.0;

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

/// What a cell holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    Text,
}

impl Joined {
    /// A column as numbers, such as weights, or a trait that is not to be taken for binary.
    ///
    /// Text is an error, and so is a `-9` that could be a value as well as a code.
    pub fn numbers(&self, column: usize) -> Result<Numbers, FileError> {
        let column = self.get(column)?;
        self.check_widths()?;
        let value = |(record, &row)| match self.cell(row, column) {
            Cell::Missing => Ok(None),
            Cell::Number(value) => Ok(Some(value)),
            Cell::Text => Err(self.not_a_number(record, column, "")),
        };
        let mut values: Vec<_> =
            self.rows.iter().enumerate().map(value).collect::<Result<_, _>>()?;
        let mut notes = Vec::new();
        let coded = values.iter().position(|&value| value == Some(PLINK_MISSING));
        if let (Some(record), None) = (coded, &self.missing) {
            if !is_far_outside(&self.all_numbers(column)) {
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

    pub(super) fn cell(&self, row: usize, column: &Column) -> Cell {
        let number = self.cells.number(row, column.place);
        let is_code = |code: &str| {
            code.eq_ignore_ascii_case(&self.cells.text(row, column.place))
                || number.is_some() && number == code.parse().ok()
        };
        match number {
            _ if self.missing.as_deref().is_some_and(is_code) => Cell::Missing,
            Some(number) => Cell::Number(number),
            None if is_missing(&self.cells.text(row, column.place)) => Cell::Missing,
            None => Cell::Text,
        }
    }

    /// The cell's text, unless it is missing. Among words and codes, `-9` is never a value.
    pub(super) fn word(&self, row: usize, column: &Column) -> Option<std::borrow::Cow<'_, str>> {
        match self.cell(row, column) {
            Cell::Missing => None,
            Cell::Number(PLINK_MISSING) if self.missing.is_none() => None,
            _ => Some(self.cells.text(row, column.place)),
        }
    }

    /// The numbers other than -9 in all rows, so that a coding does not depend on who is analysed.
    pub(super) fn all_numbers(&self, column: &Column) -> Vec<f64> {
        let number = |row| match self.cell(row, column) {
            Cell::Number(value) if value != PLINK_MISSING => Some(value),
            _ => None,
        };
        (self.layout.first_row..self.cells.len()).filter_map(number).collect()
    }

    /// Makes `code` missing, and says so.
    pub(super) fn drop_code(
        &self,
        column: &Column,
        values: &mut [Option<f64>],
        code: f64,
    ) -> String {
        let dropped = values.iter_mut().filter_map(|v| v.take_if(|v| *v == code)).count();
        let column = self.describe(column);
        self.error(format!("{code} is missing in {column}, for {}", count(dropped, "row")))
            .to_string()
    }

    pub(super) fn not_a_number(&self, record: usize, column: &Column, or_else: &str) -> FileError {
        let text = self.cells.text(self.rows[record], column.place);
        let remedy = match has_marks_only(&text) {
            true => "use one decimal mark throughout the file and no thousands separators",
            false => "write NA for a missing value, or name its code with --missing",
        };
        let (column, text) = (self.describe(column), quoted(text));
        let message = format!("{column} holds {text}, which is not a number; {remedy}{or_else}");
        self.error_at(record, message)
    }

    /// Fails on a row whose cells cannot be told to their columns.
    pub(super) fn check_widths(&self) -> Result<(), FileError> {
        let width = self.layout.width;
        // Between blanks an empty cell leaves no trace, so it could be any of several.
        let may_be_short = !self.cells.by_blanks() || self.layout.columns.len() == 1;
        for (record, &row) in self.rows.iter().enumerate() {
            let cells = self.cells.row(row).map_or(width, |row| row.len());
            let remedy = match cells {
                _ if cells > width => "put quotes around a cell that holds the separator",
                _ if cells < width && !may_be_short => "write NA for a missing value",
                _ => continue,
            };
            let cells = count(cells, "cell");
            let message = format!("the row has {cells}, and the table {width}; {remedy}");
            return Err(self.error_at(record, message));
        }
        Ok(())
    }
}

/// Whether this is a number but for its decimal marks and thousands separators.
pub(super) fn has_marks_only(text: &str) -> bool {
    text.replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "").parse::<i128>().is_ok()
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
