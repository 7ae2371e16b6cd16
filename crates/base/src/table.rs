//! The one reader of text tables, as people and spreadsheets save them.
//!
//! Cells may be separated by tabs, semicolons, commas or runs of blanks; the first lines decide
//! which. Cells may be quoted or padded. Blank rows and rows of empty cells are skipped. Numbers
//! may have decimal commas. Gzip, byte-order marks and line endings are as in [`text`](crate::text).

mod dialect;
mod row;

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use dialect::Separator;
pub use row::Row;

use crate::text::{self, Lines};
use crate::{FileError, InFile};
use dialect::Dialect;

/// The dialect is judged on this many lines, or on fewer if they hold this many bytes.
const SAMPLE_LINES: usize = 48;
const SAMPLE_BYTES: usize = 1 << 22;

/// A table that is read row by row. Its errors give the line; add the path with [`InFile`].
pub struct Table<'a> {
    lines: Lines<'a>,
    dialect: Dialect,
    /// The rows that were read to judge the dialect.
    ahead: VecDeque<Row>,
    buffer: Vec<u8>,
}

impl<'a> Table<'a> {
    /// Opens a file.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(File::open(path).in_file(path)?).in_file(path)
    }

    /// Reads a stream, whose first lines decide the separator.
    pub fn new(reader: impl Read + Send + 'a) -> Result<Self, FileError> {
        Self::start(Lines::new(reader)?, None)
    }

    /// Reads a stream whose format fixes the separator.
    pub fn with_separator(
        reader: impl Read + Send + 'a,
        separator: Separator,
    ) -> Result<Self, FileError> {
        Self::start(Lines::new(reader)?, Some(separator))
    }

    fn start(mut lines: Lines<'a>, separator: Option<Separator>) -> Result<Self, FileError> {
        let (mut buffer, mut sample, mut bytes) = (Vec::new(), Vec::new(), 0);
        while sample.len() < SAMPLE_LINES
            && (bytes < SAMPLE_BYTES || sample.len() < 4)
            && lines.read_nonblank(&mut buffer)?
        {
            bytes += buffer.len();
            sample.push((lines.number(), text::utf8(&buffer, lines.number())?.to_owned()));
        }
        let texts: Vec<_> = sample.iter().map(|(_, text)| text.as_str()).collect();
        let dialect = Dialect::judge(&texts, separator);
        let rows = sample.iter().map(|(line, text)| Row::split(text, *line, dialect));
        let ahead = rows.filter(|row| !row.is_empty()).collect();
        Ok(Self { lines, dialect, ahead, buffer })
    }

    /// What separates the cells.
    pub fn separator(&self) -> Separator {
        self.dialect.separator
    }

    /// Whether the last line read from the stream had a line ending.
    pub fn terminated(&self) -> bool {
        self.lines.terminated()
    }

    /// Removes and returns the title: the leading rows that do not have the shape of the rest.
    ///
    /// A header may be one cell short, as R writes it above row names.
    pub fn skip_title(&mut self) -> Vec<Row> {
        let body = self.ahead.iter().skip(self.ahead.len() / 2).map(Row::len);
        let (Some(least), Some(most)) = (body.clone().min(), body.max()) else {
            return Vec::new();
        };
        let is_title = |row: &&Row| match self.dialect.separator {
            Separator::Blanks => least == most && row.len() != most && row.len() + 1 != most,
            _ => row.len() == 1 && least > 1,
        };
        let titles = self.ahead.iter().take_while(is_title).count();
        self.ahead.drain(..titles).collect()
    }

    /// Replaces `row` by the next row that has any text. Returns false at the end of the table.
    pub fn read(&mut self, row: &mut Row) -> Result<bool, FileError> {
        if let Some(next) = self.ahead.pop_front() {
            *row = next;
            return Ok(true);
        }
        while self.lines.read(&mut self.buffer)? {
            let line = self.lines.number();
            row.refill(text::utf8(&self.buffer, line)?, line, self.dialect);
            if !row.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All the remaining rows.
    pub fn rows(mut self) -> Result<Vec<Row>, FileError> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        while self.read(&mut row)? {
            rows.push(std::mem::take(&mut row));
        }
        Ok(rows)
    }
}
