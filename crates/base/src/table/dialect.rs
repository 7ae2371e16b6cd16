//! Judging a table's separator and decimal mark from its first lines.

use super::Row;
use super::splitter::Splitter;

/// What stands between the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Separator {
    /// Any run of blanks and tabs.
    #[default]
    Blanks,
    /// One tab.
    Tab,
    /// One semicolon.
    Semicolon,
    /// One comma.
    Comma,
}

impl Separator {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Blanks => b' ',
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Dialect {
    pub separator: Separator,
    /// Unknown until a number shows its mark, which may be far down a column of whole numbers.
    pub decimal_comma: Option<bool>,
}

impl Dialect {
    pub fn judge(lines: &[&str], fixed: Option<Separator>) -> Self {
        let separator = fixed.unwrap_or_else(|| separator(lines));
        let mut dialect = Self { separator, decimal_comma: None };
        let rows = rows(lines, separator);
        if rows.iter().any(|row| dialect.shows_comma(row)) {
            dialect.decimal_comma = Some(true);
        } else if fixed.is_some() || rows.iter().any(shows_point) {
            dialect.decimal_comma = Some(false);
        }
        dialect
    }

    /// Takes the decimal mark from this row, if it is the first to show one.
    pub fn learn_mark(&mut self, row: &Row) {
        if self.decimal_comma.is_none()
            && memchr::memchr2(b',', b'.', row.text.as_bytes()).is_some()
        {
            let comma = self.shows_comma(row);
            self.decimal_comma = (comma || shows_point(row)).then_some(comma);
        }
    }

    /// In a file with semicolons, 1,234 is a decimal; elsewhere it may be a thousand.
    fn shows_comma(self, row: &Row) -> bool {
        let semicolons = self.separator == Separator::Semicolon;
        row.cells().any(|cell| is_comma_decimal(cell) && (semicolons || !is_thousands(cell)))
    }
}

fn shows_point(row: &Row) -> bool {
    row.cells().any(|cell| cell.contains('.') && cell.parse::<f64>().is_ok())
}

fn rows(lines: &[&str], separator: Separator) -> Vec<Row> {
    let mut splitter = Splitter::new(Dialect { separator, decimal_comma: Some(false) });
    let split = |text: &&str| {
        let mut row = Row::default();
        splitter.split(text, 0, &mut row);
        row
    };
    lines.iter().map(split).filter(|row| !row.is_empty()).collect()
}

fn separator(lines: &[&str]) -> Separator {
    // Titles and headers come first, so the later lines speak for the table. Where they are notes
    // below a short one, they have no common shape, and its rows are still most of the lines.
    let later = &lines[lines.len() / 2..];
    let by_blanks = rows(later, Separator::Blanks);
    let are_notes = !is_even(&by_blanks) || by_blanks.iter().all(|row| row.len() == 1);
    separator_of(later)
        .or_else(|| separator_of(lines).filter(|_| are_notes))
        .unwrap_or(Separator::Blanks)
}

fn is_even(rows: &[Row]) -> bool {
    rows.array_windows().all(|[a, b]| a.cells_written() == b.cells_written())
}

/// The mark that splits most of these lines.
fn separator_of(body: &[&str]) -> Option<Separator> {
    let by_blanks = rows(body, Separator::Blanks);
    let splits = |&separator: &Separator| {
        let rows = rows(body, separator);
        let split = rows.iter().filter(|row| row.cells_written() > 1).count();
        2 * split > rows.len()
            && match separator {
                // PLINK's files may mix tabs with blanks, or align columns with several tabs.
                Separator::Tab => is_even(&rows) || !is_even(&by_blanks),
                // Commas that only ever stand inside numbers between blanks are decimal marks.
                Separator::Comma => !by_blanks.iter().all(|row| {
                    row.len() > 1 && row.cells().all(|c| !c.contains(',') || is_comma_decimal(c))
                }),
                _ => true,
            }
    };
    [Separator::Tab, Separator::Semicolon, Separator::Comma].into_iter().find(splits)
}

fn is_comma_decimal(cell: &str) -> bool {
    cell.trim_end_matches(',').contains(',') && cell.replace(',', ".").parse::<f64>().is_ok()
}

fn is_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(high, low)| {
        (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3
    })
}
