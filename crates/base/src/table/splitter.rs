//! Splitting lines into rows.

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
        let separator = self.dialect.separator.byte();
        let blanks = self.dialect.separator == Separator::Blanks;
        let mut closed = true;
        if memchr::memchr(b'"', text.as_bytes()).is_some() {
            closed = self.split_quoted(text, blanks, row);
        } else {
            row.text.push_str(text);
            let other = if blanks { b'\t' } else { separator };
            let mut start = 0;
            for end in memchr::memchr2_iter(separator, other, text.as_bytes()).chain([text.len()]) {
                row.cells.push(start..end);
                start = end + 1;
            }
        }
        for cell in &mut row.cells {
            let unpadded = row.text[cell.clone()].trim_start();
            cell.start = cell.end - unpadded.len();
            cell.end = cell.start + unpadded.trim_end().len();
        }
        if blanks {
            row.cells.retain(|cell| !cell.is_empty());
        }
        row.len = row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        self.dialect.learn_mark(row);
        row.decimal_comma = self.dialect.decimal_comma == Some(true);
        closed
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
            row.cells.push(start..row.text.len());
            if !matches!(result, ReadFieldResult::Field { .. }) {
                return false;
            }
        }
        true
    }
}
