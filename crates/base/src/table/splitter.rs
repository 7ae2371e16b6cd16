//! Splitting lines into rows.

use std::ops::Range;

use csv_core::ReadFieldResult;

use super::Row;
use super::dialect::{Dialect, Separator};

pub(super) struct Splitter {
    pub dialect: Dialect,
    /// Kept between rows, since building one costs as much as splitting fifty.
    quoted: csv_core::Reader,
    line: Vec<u8>,
    cell: Vec<u8>,
}

impl Splitter {
    pub fn new(dialect: Dialect) -> Self {
        let quoted = csv_core::ReaderBuilder::new().delimiter(dialect.separator.byte()).build();
        Self { dialect, quoted, line: Vec::new(), cell: Vec::new() }
    }

    /// Replaces `row` by the cells of `text`. Returns false if the text ends inside quotes.
    pub fn split(&mut self, text: &str, line: u64, row: &mut Row) -> bool {
        row.line = line;
        row.text.clear();
        row.cells.clear();
        let blanks = self.dialect.separator == Separator::Blanks;
        let mut closed = true;
        if self.split_plain(text, blanks, row).is_none() {
            row.cells.clear();
            closed = self.split_quoted(text, blanks, row);
        }
        row.len = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        self.dialect.learn_mark(row);
        row.decimal_comma = self.dialect.decimal_comma == Some(true);
        closed
    }

    /// Splits a line that has no quote. Cells are too short for a vectorised search to pay.
    fn split_plain(&self, text: &str, blanks: bool, row: &mut Row) -> Option<()> {
        let separator = self.dialect.separator.byte();
        let (other, mut start) = (if blanks { b'\t' } else { separator }, 0);
        for (at, byte) in text.bytes().enumerate() {
            if byte == separator || byte == other {
                push_unpadded(&mut row.cells, text, start..at, blanks);
                start = at + 1;
            } else if byte == b'"' {
                return None;
            }
        }
        push_unpadded(&mut row.cells, text, start..text.len(), blanks);
        row.text.push_str(text);
        Some(())
    }

    fn split_quoted(&mut self, text: &str, blanks: bool, row: &mut Row) -> bool {
        self.line.clear();
        self.line
            .extend(text.bytes().map(|byte| if blanks && byte == b'\t' { b' ' } else { byte }));
        // Inside quotes, this ends no cell.
        self.line.push(b'\n');
        self.cell.resize(self.line.len() + 1, 0);
        self.quoted.reset();
        let mut rest = &self.line[..];
        while !rest.is_empty() {
            // A quote after padding still opens the cell.
            rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
            let (result, read, written) = self.quoted.read_field(rest, &mut self.cell);
            rest = &rest[read..];
            let start = row.text.len();
            row.text.push_str(&String::from_utf8_lossy(&self.cell[..written]));
            push_unpadded(&mut row.cells, &row.text, start..row.text.len(), blanks);
            if !matches!(result, ReadFieldResult::Field { .. }) {
                return false;
            }
        }
        true
    }
}

/// Adds a cell without its padding. Where blanks separate the cells, none is empty.
#[inline(always)]
fn push_unpadded(cells: &mut Vec<Range<usize>>, text: &str, mut cell: Range<usize>, blanks: bool) {
    let bytes = &text.as_bytes()[cell.clone()];
    if ![bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(u8::is_ascii_graphic)) {
        let unpadded = text[cell.clone()].trim_start();
        cell.start = cell.end - unpadded.len();
        cell.end = cell.start + unpadded.trim_end().len();
    }
    if !(blanks && cell.is_empty()) {
        cells.push(cell);
    }
}
