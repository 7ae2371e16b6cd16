//! Judging a table's separator and decimal mark from its first lines.

use super::Row;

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
    pub decimal_comma: bool,
}

impl Dialect {
    pub fn judge(lines: &[&str], fixed: Option<Separator>) -> Self {
        // Titles and headers come first, so the later lines speak for the table.
        let separator = fixed.unwrap_or_else(|| separator(&lines[lines.len() / 2..]));
        // In a file with semicolons, 1,234 is a decimal; elsewhere it may be a thousand.
        let shows_comma = |cell: &str| {
            is_comma_decimal(cell) && (separator == Separator::Semicolon || !is_thousands(cell))
        };
        let decimal_comma = rows(lines, separator).iter().any(|row| row.cells().any(shows_comma));
        Self { separator, decimal_comma }
    }
}

fn rows(lines: &[&str], separator: Separator) -> Vec<Row> {
    let dialect = Dialect { separator, decimal_comma: false };
    lines.iter().map(|text| Row::split(text, 0, dialect)).filter(|row| !row.is_empty()).collect()
}

fn separator(body: &[&str]) -> Separator {
    let even =
        |rows: &[Row]| rows.array_windows().all(|[a, b]| a.cells_written() == b.cells_written());
    let by_blanks = rows(body, Separator::Blanks);
    let splits = |&separator: &Separator| {
        let rows = rows(body, separator);
        let split = rows.iter().filter(|row| row.cells_written() > 1).count();
        2 * split > rows.len()
            && match separator {
                // PLINK's files may mix tabs with blanks, or align columns with several tabs.
                Separator::Tab => even(&rows) || !even(&by_blanks),
                // Commas that only ever stand inside numbers between blanks are decimal marks.
                Separator::Comma => !by_blanks.iter().all(|row| {
                    row.len() > 1 && row.cells().all(|c| !c.contains(',') || is_comma_decimal(c))
                }),
                _ => true,
            }
    };
    let candidates = [Separator::Tab, Separator::Semicolon, Separator::Comma];
    candidates.into_iter().find(splits).unwrap_or(Separator::Blanks)
}

fn is_comma_decimal(cell: &str) -> bool {
    cell.contains(',') && cell.replace(',', ".").parse::<f64>().is_ok()
}

fn is_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(high, low)| {
        (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3
    })
}
