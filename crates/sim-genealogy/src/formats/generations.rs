//! The parameter file of NAToRA's simulator. Each line is a generation, the oldest first: men,
//! women, the share that is unrelated, and the share of half-siblings.

use std::path::Path;

use base::table::{Row, Table};
use base::{FileError, InFile, words};

use crate::pedigree::Generation;

const COLUMNS: &str = "men, women, the share unrelated and the share of half-siblings";

/// Reads the generations at `path`.
pub fn open(path: &Path) -> Result<Vec<Generation>, FileError> {
    read(Table::open(path)?).in_file(path)
}

/// Reads generations from a table, which may have a title and a header.
/// ```
/// let table = base::table::Table::new("10\t12\t0\t0\n20\t20\t0.1\t0.05\n".as_bytes())?;
/// let plan = sim_genealogy::formats::generations::read(table)?;
/// assert_eq!((plan[0].women, plan[1].unrelated), (12, 0.1));
/// # Ok::<(), base::FileError>(())
/// ```
pub fn read(table: Table) -> Result<Vec<Generation>, FileError> {
    let rows = table.rows()?;
    let is_text = |row: &&Row| row.parse(0).is_none() && row.parse(1).is_none();
    let (above, body) = rows.split_at(rows.iter().take_while(is_text).count());
    if body.is_empty() {
        return Err(FileError::new(format!(
            "no generation is listed; on each line, write {COLUMNS}"
        )));
    }
    let named = above.last().and_then(|header| Some((by_header(header)?, header.len())));
    let (columns, width) = named.unwrap_or(([0, 1, 2, 3], 4));
    body.iter().map(|row| generation(row, columns, width)).collect()
}

/// The four columns, if the header names them all.
fn by_header(header: &Row) -> Option<[usize; 4]> {
    let about = |word| header.cells().position(|cell| cell.to_lowercase().contains(word));
    let men = header.find(&["men", "males", "male"])?;
    Some([men, header.find(&["women", "females", "female"])?, about("unrelated")?, about("half")?])
}

fn generation(row: &Row, columns: [usize; 4], width: usize) -> Result<Generation, FileError> {
    if row.len() != width {
        let found = words::count(row.len(), "column");
        return Err(row.error(format!("found {found}, not {width}; write {COLUMNS}")));
    }
    let count = |column: usize| {
        let (place, found) = (column + 1, row.cell(column));
        let fault = || row.error(format!("column {place} holds {found}, which is not a count"));
        row.number(column).and(row.whole(column).map(|count| count as usize).ok_or_else(fault))
    };
    let generation = Generation {
        men: count(columns[0])?,
        women: count(columns[1])?,
        unrelated: row.number(columns[2])?,
        half_siblings: row.number(columns[3])?,
    };
    generation.check().map_err(|fault| row.error(fault))?;
    Ok(generation)
}
