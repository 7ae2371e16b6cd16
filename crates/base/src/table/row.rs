//! One row of a table: its cells, and their values as numbers.

use std::fmt::Display;
use std::ops::Range;

use super::dialect::{Dialect, Separator};
use crate::{FileError, words};

/// The cells of one line, unquoted and trimmed.
#[derive(Debug, Clone, Default)]
pub struct Row {
    text: String,
    cells: Vec<Range<usize>>,
    /// The number of cells up to the last that has any text.
    len: usize,
    line: u64,
    decimal_comma: bool,
}

impl Row {
    pub(super) fn split(text: &str, line: u64, dialect: Dialect) -> Self {
        let mut row = Self::default();
        row.refill(text, line, dialect);
        row
    }

    pub(super) fn refill(&mut self, text: &str, line: u64, dialect: Dialect) {
        (self.line, self.decimal_comma) = (line, dialect.decimal_comma);
        self.text.clear();
        self.cells.clear();
        let separator = dialect.separator.byte();
        let blanks = dialect.separator == Separator::Blanks;
        if memchr::memchr(b'"', text.as_bytes()).is_some() {
            self.split_quoted(text, separator);
        } else {
            self.text.push_str(text);
            let other = if blanks { b'\t' } else { separator };
            let mut start = 0;
            for end in memchr::memchr2_iter(separator, other, text.as_bytes()).chain([text.len()]) {
                self.cells.push(start..end);
                start = end + 1;
            }
        }
        for cell in &mut self.cells {
            let unpadded = self.text[cell.clone()].trim_start();
            cell.start = cell.end - unpadded.len();
            cell.end = cell.start + unpadded.trim_end().len();
        }
        if blanks {
            self.cells.retain(|cell| !cell.is_empty());
        }
        self.len = self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    }

    fn split_quoted(&mut self, text: &str, separator: u8) {
        let text = if separator == b' ' { &text.replace('\t', " ") } else { text };
        let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        let (mut rest, mut unquoted) = (text.as_bytes(), vec![0; text.len() + 1]);
        let mut filled = 0;
        loop {
            // A quote after padding still opens the cell.
            if filled == 0 && separator != b' ' {
                rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            }
            let (result, read, written) = reader.read_field(rest, &mut unquoted[filled..]);
            (rest, filled) = (&rest[read..], filled + written);
            match result {
                csv_core::ReadFieldResult::InputEmpty => continue,
                csv_core::ReadFieldResult::Field { .. } => {}
                _ => return,
            }
            let start = self.text.len();
            self.text.push_str(&String::from_utf8_lossy(&unquoted[..std::mem::take(&mut filled)]));
            self.cells.push(start..self.text.len());
        }
    }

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

    /// An error on this row's line.
    pub fn error(&self, message: impl Display) -> FileError {
        FileError::at_line(self.line, message)
    }
}
