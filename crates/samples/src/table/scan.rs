//! What the cells of a column hold.
//!
//! A column is read in the table's order, which is several times faster than in the records'.

use base::table::is_missing;
use rustc_hash::FxHashMap;

use super::Joined;
use super::layout::Column;

/// The code for a missing value in PLINK's and GCTA's files.
pub(super) const PLINK_MISSING: f64 = -9.0;

/// What a cell holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Missing,
    Number(f64),
    /// A number but for its decimal marks and thousands separators.
    Ambiguous,
    Word,
}

/// A column's cells.
pub(super) struct Scan {
    pub records: Vec<Cell>,
    /// The numbers other than -9 in all rows, so that a coding does not depend on who is analysed.
    pub all_numbers: Vec<f64>,
}

/// A column's distinct texts, sorted, and which of them each record has.
pub(super) struct Levels {
    pub names: Vec<String>,
    pub records: Vec<Option<usize>>,
}

impl Joined {
    pub(super) fn scan(&self, column: &Column) -> Scan {
        let rows = self.layout.first_row..self.cells.len();
        let cells: Vec<_> = rows.map(|row| self.cell(row, column)).collect();
        let number = |cell: &Cell| match *cell {
            Cell::Number(value) if value != PLINK_MISSING => Some(value),
            _ => None,
        };
        Scan {
            records: self.by_record(&cells),
            all_numbers: cells.iter().filter_map(number).collect(),
        }
    }

    pub(super) fn levels(&self, column: &Column) -> Levels {
        let mut seen = FxHashMap::default();
        let code = |row| {
            let next = seen.len();
            self.is_level(self.cell(row, column))
                .then(|| *seen.entry(self.cells.text(row, column.place)).or_insert(next))
        };
        let codes: Vec<_> = (self.layout.first_row..self.cells.len()).map(code).collect();
        let mut records = self.by_record(&codes);
        let mut rank = vec![None; seen.len()];
        records.iter().flatten().for_each(|&code| rank[code] = Some(0));
        let mut names: Vec<_> =
            seen.into_iter().filter(|&(_, code)| rank[code].is_some()).collect();
        names.sort_unstable();
        names.iter().zip(0..).for_each(|(&(_, code), place)| rank[code] = Some(place));
        records.iter_mut().for_each(|code| *code = code.and_then(|code| rank[code]));
        Levels { names: names.into_iter().map(|(name, _)| name.into_owned()).collect(), records }
    }

    /// Whether a cell names a level. Among words and codes, `-9` never does by default.
    pub(super) fn is_level(&self, cell: Cell) -> bool {
        cell != Cell::Missing && (cell != Cell::Number(PLINK_MISSING) || self.missing.is_some())
    }

    fn by_record<T: Copy>(&self, body: &[T]) -> Vec<T> {
        self.rows.iter().map(|row| body[row - self.layout.first_row]).collect()
    }

    fn cell(&self, row: usize, column: &Column) -> Cell {
        let (number, text) =
            (self.cells.number(row, column.place), || self.cells.text(row, column.place));
        let is_code = |code: &str| {
            code.eq_ignore_ascii_case(&text()) || number.is_some() && number == code.parse().ok()
        };
        match number {
            _ if self.missing.as_deref().is_some_and(is_code) => Cell::Missing,
            Some(number) => Cell::Number(number),
            None if is_missing(&text()) => Cell::Missing,
            None if has_marks_only(&text()) => Cell::Ambiguous,
            None => Cell::Word,
        }
    }
}

fn has_marks_only(text: &str) -> bool {
    let is_mark = |c| matches!(c, ',' | '.' | ' ' | '\'' | '\u{a0}' | '\u{202f}');
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    digits.ends_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || is_mark(c))
}
