//! Finding the header among the first rows of a table.

use base::table::{Row, is_missing};

use crate::index::Index;
use crate::list::{IID_HEADERS, is_oxford};

/// How many rows below a header are looked at to tell it from data.
const LOOK_AHEAD: usize = 200;

/// The header's row, if there is one, and the first row of data.
pub(super) fn find(rows: &[Row], titles: usize, samples: &Index) -> (Option<usize>, usize) {
    let is_sample = |cell: &str| samples.any_family(("", cell)).is_some();
    let has_sample = |row: &Row| row.cells().take(3).any(is_sample);
    let has_value = |row: &Row| {
        let mut filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        filled.any(|(column, cell)| is_missing(cell) || row.parse(column).is_some())
    };
    // In "sample A", "sample B", … the word is part of each name, and a label recurs as well.
    let recurs = |at: usize, column: usize| {
        let cell = rows[at].cell(column);
        rows[at + 1..].iter().take(LOOK_AHEAD).any(|row| row.cell(column) == cell)
    };
    let names_ids = |&at: &usize| {
        let row = &rows[at];
        let named = row.find(IID_HEADERS).is_some_and(|column| !recurs(at, column));
        is_oxford(row) || named && !is_sample(row.cell(0))
    };
    let only_words = |&at: &usize| {
        let row = &rows[at];
        let unique = |column| row.cell(column).is_empty() || !recurs(at, column);
        !has_sample(row) && !has_value(row) && (0..row.len()).all(unique)
    };
    // A header may lack only the cell above R's row names.
    let is_wide =
        |&at: &usize| rows.get(at + 1).is_none_or(|next| rows[at].len() + 1 >= next.len());
    let above_values = |at: &usize| rows.get(at + 1).is_some_and(has_value);

    // A title may have the shape of the table, so the header need not come first.
    let top = (titles..rows.len()).take(4);
    let top: Vec<_> = top.take_while(|at| names_ids(at) || only_words(at)).collect();
    let header = (top.iter().copied().rfind(names_ids))
        .or_else(|| top.last().copied().filter(above_values).filter(is_wide))
        .or_else(|| top.iter().copied().find(is_wide))
        // R's header of one column looks like a title, as does one above labels with blanks.
        .or_else(|| {
            let (at, width) = (titles.checked_sub(1)?, rows.get(titles)?.len());
            let short = names_ids(&at) && (2..width).contains(&rows[at].len());
            (short || rows[at].cells_written() == 1 && width == 2 && only_words(&at)).then_some(at)
        });
    let Some(header) = header else {
        return (None, rows[..titles].iter().position(has_sample).unwrap_or(titles));
    };
    // An Oxford .sample file gives the columns' types on its second line.
    let is_types = |row: &Row| row.cell(0) == "0" && row.cell(1) == "0";
    let types = is_oxford(&rows[header]) && rows.get(header + 1).is_some_and(is_types);
    (Some(header), header + 1 + usize::from(types))
}
