//! The one reader of text tables, as people and spreadsheets save them.
//!
//! Cells may be separated by tabs, semicolons, commas or runs of blanks; the first lines decide
//! which. Cells may be quoted or padded. Blank rows and rows of empty cells are skipped. Numbers
//! may have decimal commas. Unless blanks separate the cells, a line break inside quotes is a blank.
//! Gzip, byte-order marks and line endings are as in [`text`].

mod dialect;
mod row;
mod splitter;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

pub use dialect::Separator;
pub use row::Row;

use crate::text::{self, Lines};
use crate::{FileError, InFile, held, memory};
use dialect::Dialect;
use splitter::Splitter;

/// The dialect is judged on this many lines, or on fewer if they hold this many bytes.
const SAMPLE_LINES: usize = 48;
const SAMPLE_BYTES: usize = 1 << 22;
/// A quote that is still open after this many lines is a stray one.
const QUOTED_LINES: usize = 32;
/// At most, the memory that each byte of a line takes once it is split into cells and copied.
const SPLIT_BYTES: f64 = 32.0;

/// Whether a cell is one of the spellings that always mean a missing value.
/// ```
/// assert!(["", ".", "NA", "nan", "n/a"].into_iter().all(base::table::is_missing));
/// ```
pub fn is_missing(cell: &str) -> bool {
    ["", ".", "NA", "nan", "N/A", "#N/A", "<NA>"].iter().any(|code| cell.eq_ignore_ascii_case(code))
}

/// Text as one cell of a table with tabs, which [`Table`] reads back. A line break becomes a blank.
///
/// PLINK knows no quoting, so a cell is quoted only where its end would otherwise be lost.
/// ```
/// use base::table::cell;
///
/// assert_eq!([cell("5'11\""), cell("a\tb"), cell("\"a")], ["5'11\"", "\"a\tb\"", "\"\"\"a\""]);
/// ```
pub fn cell(text: &str) -> Cow<'_, str> {
    match text.trim_start().starts_with('"') || text.contains(['\t', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"").replace(['\n', '\r'], " ")).into(),
        false => text.into(),
    }
}

/// The bytes of the longest line so far.
#[derive(Default)]
struct Longest(usize);

impl Longest {
    /// Fails if there is not the memory to split this line.
    fn admit(&mut self, line: &[u8]) -> Result<(), memory::OutOfMemory> {
        if line.len() > self.0 {
            self.0 = line.len();
            memory::require(SPLIT_BYTES * line.len() as f64)?;
        }
        Ok(())
    }
}

/// A table that is read row by row. Its errors give the line; add the path with [`InFile`].
pub struct Table<'a> {
    lines: Lines<'a>,
    splitter: Splitter,
    /// The lines that were read to judge the dialect, with their numbers, and then their rows.
    sample: VecDeque<(u64, Vec<u8>)>,
    ahead: VecDeque<Row>,
    buffer: Vec<u8>,
    longest: Longest,
    /// The cells written in each of the last two rows.
    widths: [usize; 2],
}

impl<'a> Table<'a> {
    /// Opens a file, or [held text](held::Text).
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let fixed = Dialect { separator: Separator::Tab, decimal_comma: Some(false) };
        let judge =
            |lines: &[&str]| if held::holds(path) { fixed } else { Dialect::judge(lines, None) };
        Self::start(Lines::open(path)?, judge).in_file(path)
    }

    /// Reads a stream, whose first lines decide the separator.
    pub fn new(reader: impl Read + Send + 'a) -> Result<Self, FileError> {
        Self::start(Lines::new(reader)?, |lines| Dialect::judge(lines, None))
    }

    /// Reads a stream whose format fixes the separator.
    pub fn with_separator(
        reader: impl Read + Send + 'a,
        separator: Separator,
    ) -> Result<Self, FileError> {
        Self::start(Lines::new(reader)?, |lines| Dialect::judge(lines, Some(separator)))
    }

    fn start(
        mut lines: Lines<'a>,
        judge: impl FnOnce(&[&str]) -> Dialect,
    ) -> Result<Self, FileError> {
        let (mut buffer, mut sample, mut bytes) = (Vec::new(), VecDeque::new(), 0);
        let mut longest = Longest::default();
        while sample.len() < SAMPLE_LINES
            && (bytes < SAMPLE_BYTES || sample.len() < 4)
            && lines.read_nonblank(&mut buffer)?
        {
            bytes += buffer.len();
            longest.admit(&buffer)?;
            sample.push_back((lines.number(), buffer.clone()));
        }
        let texts = sample.iter().map(|(line, bytes)| text::utf8(bytes, *line));
        let dialect = judge(&texts.collect::<Result<Vec<_>, _>>()?);
        let splitter = Splitter::new(dialect);
        let mut table = Self {
            lines,
            splitter,
            sample,
            ahead: VecDeque::new(),
            buffer,
            longest,
            widths: [0; 2],
        };
        let mut row = Row::default();
        while !table.sample.is_empty() && table.split_next(&mut row)? {
            table.ahead.extend((!row.is_empty()).then(|| row.clone()));
        }
        Ok(table)
    }

    /// Puts the next line in the buffer, and returns its number.
    fn next_line(&mut self) -> Result<Option<u64>, FileError> {
        if let Some((line, bytes)) = self.sample.pop_front() {
            self.buffer = bytes;
            return Ok(Some(line));
        }
        let more = self.lines.read(&mut self.buffer)?;
        self.longest.admit(&self.buffer)?;
        Ok(more.then(|| self.lines.number()))
    }

    /// A last row that lacks both cells and its line ending was cut. A single cell may be a note.
    fn watch_for_cut(&mut self, row: &Row) {
        let ([earlier, last], width) = (self.widths, row.cells_written());
        self.widths = [last, width];
        let is_unended = !self.lines.terminated() && row.line() == self.lines.number();
        let is_short = earlier == last && (2..last).contains(&width);
        if is_unended && is_short && self.separator() != Separator::Blanks {
            self.require_ending();
        }
    }

    fn split_next(&mut self, row: &mut Row) -> Result<bool, FileError> {
        let Some(line) = self.next_line()? else { return Ok(false) };
        let text = text::utf8(&self.buffer, line)?;
        if self.splitter.split(text, line, row) || self.separator() == Separator::Blanks {
            self.watch_for_cut(row);
            return Ok(true);
        }
        let mut text = text.to_owned();
        for _ in 0..QUOTED_LINES {
            let Some(next) = self.next_line()? else { break };
            let more = text::utf8(&self.buffer, next)?;
            text.extend([" ", more]);
            // A later cell's opening quote would close a stray one, and swallow the rows between.
            let separator = char::from(self.separator().byte());
            let closes = |(_, after): (_, &str)| {
                after.trim_start_matches(' ').chars().next().is_none_or(|c| c == separator)
            };
            if !more.replace("\"\"", "").split_once('"').is_none_or(closes) {
                break;
            }
            if self.splitter.split(&text, line, row) {
                return Ok(true);
            }
        }
        Err(FileError::at_line(line, "a quote opens a cell and does not close; close or remove it"))
    }

    /// What separates the cells.
    pub fn separator(&self) -> Separator {
        self.splitter.dialect.separator
    }

    /// As [`Lines::require_ending`], for a table that a program wrote.
    pub fn require_ending(&mut self) {
        self.lines.require_ending();
    }

    /// Removes and returns the title: the leading rows that do not have the shape of the rest.
    ///
    /// A header may be one cell short, as R writes it above row names.
    pub fn skip_title(&mut self) -> Vec<Row> {
        // A last line of prose says nothing of the table's shape.
        let noted = self.separator() != Separator::Blanks
            && self.ahead.back().is_some_and(|row| row.cells_written() == 1);
        let rows = self.ahead.len() - usize::from(noted);
        let body = self.ahead.range(rows / 2..rows).map(Row::len);
        let (Some(least), Some(most)) = (body.clone().min(), body.max()) else {
            return Vec::new();
        };
        let is_title = |row: &&Row| match self.separator() {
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
        while self.split_next(row)? {
            if !row.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// All the remaining rows.
    pub fn rows(mut self) -> Result<Vec<Row>, FileError> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        let mut gathered = memory::Gathered::default();
        while self.read(&mut row)? {
            gathered.add(row.bytes())?;
            memory::reserve(&mut rows, 1)?;
            // A copy is allocated once and at its size, where a new row would grow.
            rows.push(row.clone());
        }
        Ok(rows)
    }
}
