//! One row of a table: its cells, and their values as numbers.

use std::fmt::Display;
use std::ops::Range;

use crate::{FileError, words};

/// The cells of one line, unquoted and trimmed.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub(super) text: String,
    pub(super) cells: Vec<Range<usize>>,
    /// The number of cells up to the last that has any text.
    pub(super) len: usize,
    pub(super) line: u64,
    pub(super) decimal_comma: bool,
}

impl Row {
    /// The number of cells, trailing empty ones included.
    pub fn cells_written(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells up to the last that has any text.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no cell has any text.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The line that the row stands on, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The text of a cell, counted from 0. Past the end of the row it is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &self.text[cell.clone()])
    }

    /// The first [`len`](Self::len) cells.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len).map(|column| self.cell(column))
    }

    /// The column of the first of `names` that the row holds, ignoring case and a leading `#`.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            self.cells().position(|cell| cell.trim_start_matches('#').eq_ignore_ascii_case(name))
        })
    }

    /// The value of a cell, if it is a finite number written with the table's decimal mark.
    pub fn parse(&self, column: usize) -> Option<f64> {
        let cell = self.cell(column);
        let value: f64 = match self.decimal_comma {
            false => cell.parse().ok()?,
            true if cell.contains('.') => return None,
            true => cell.replace(',', ".").parse().ok()?,
        };
        value.is_finite().then_some(value)
    }

    /// As [`parse`](Self::parse), with an error that names the line, the column and the cause.
    pub fn number(&self, column: usize) -> Result<f64, FileError> {
        self.parse(column).ok_or_else(|| {
            let cell = self.cell(column);
            let marks_only = cell.replace([',', '.'], "").parse::<i128>().is_ok();
            let fault = match cell {
                "" => "is empty, where a number should stand".to_owned(),
                _ if marks_only => format!(
                    "holds {}, which is ambiguous; use one decimal mark throughout the file \
                     and no thousands separators",
                    words::quoted(cell)
                ),
                _ => format!("holds {}, which is not a finite number", words::quoted(cell)),
            };
            self.error(format!("column {} {fault}", column + 1))
        })
    }

    /// The value of a cell, if it is a whole number from 0 up, however spelled: R writes `1e+05`.
    /// `2.000` is none, since it may be two thousand.
    pub fn whole(&self, column: usize) -> Option<u64> {
        let cell = self.cell(column);
        if let Ok(integer) = cell.parse::<i64>() {
            return integer.try_into().ok();
        }
        let is_exact = |value: &f64| (0.0..=9e15).contains(value) && value.fract() == 0.0;
        let is_grouped = cell.ends_with(".000") || cell.ends_with(",000");
        self.parse(column).filter(|value| is_exact(value) && !is_grouped).map(|value| value as u64)
    }

    /// The memory that a copy takes, with the allocator's own share.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len() + size_of_val(&self.cells[..]) + 48
    }

    /// An error on this row's line.
    pub fn error(&self, message: impl Display) -> FileError {
        FileError::at_line(self.line, message)
    }
}
