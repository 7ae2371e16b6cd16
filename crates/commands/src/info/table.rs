//! A table of traits or covariates, as `argkin info` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base::FileError;
use base::table::{Row, Table};
use base::words::{count, examples, number, quoted};
use samples::table::{Covariates, Joined};
use samples::{IdList, SampleTable};

use super::Report;

/// The rows by which a table is told from a list of pairs.
const HEAD: usize = 48;
/// The columns that are described, of each kind.
const MOST_SHOWN: usize = 5;

/// Whether text that may read as a list of pairs is a table of samples.
pub fn is_likelier(path: &Path) -> bool {
    let Ok(mut table) = Table::open(path) else { return false };
    let (mut rows, mut row) = (Vec::new(), Row::default());
    while rows.len() < HEAD && table.read(&mut row) == Ok(true) {
        rows.push(row.clone());
    }
    let (top, body) = (&rows[..rows.len().min(4)], &rows[rows.len() / 2..]);
    // PLINK's FID is often 0 or the IID, and relationships are fractions, none far above 1.
    let codes: Option<BTreeSet<_>> = body.iter().map(|row| row.whole(2)).collect();
    top.iter().any(|row| row.len() > 1 && row.find(IdList::HEADERS).is_some())
        || body.len() > 1 && body.iter().all(|row| ["0", row.cell(1)].contains(&row.cell(0)))
        || codes.is_some_and(|codes| codes.len() > 1)
        || body.iter().any(|row| row.parse(2).is_some_and(|value| value.abs() > 2.0))
}

/// The table's description, and whether any column can be a trait of several samples.
pub fn describe(path: &Path) -> Result<(Report, bool), FileError> {
    let ((samples, table), mut report) = (SampleTable::open(path)?.join_own()?, Report::default());
    report.add("format", "table of traits or covariates");
    report.add("samples", number(samples.len()));
    report.add("records", number(table.samples().len()));
    report.add("names", examples(samples.iter()));
    report.add("columns", number(table.names().len()));
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (column, name) in table.names().into_iter().enumerate() {
        let (kind, detail) = reading(&table, column);
        kinds.entry(kind).or_default().push(format!("{} ({detail})", quoted(name)));
    }
    let has_trait = kinds.contains_key("quantitative") || kinds.contains_key("binary");
    for (kind, mut columns) in kinds {
        if columns.len() > MOST_SHOWN {
            let more = number(columns.split_off(MOST_SHOWN).len());
            columns.push(format!("and {more} more"));
        }
        report.add(kind, columns.join(", "));
    }
    Ok((report, has_trait && samples.len() > 1))
}

/// What the models would make of a column.
fn reading(table: &Joined, column: usize) -> (&'static str, String) {
    let records = table.samples().len();
    let tally =
        |present| format!("{}, {} missing", count(present, "value"), number(records - present));
    if let Ok(read) = table.phenotype(column) {
        let values = read.values.iter().flatten();
        let present = tally(values.clone().count());
        let Some(binary) = read.binary else { return ("quantitative", present) };
        let cases = count(values.filter(|&&value| value == 1.0).count(), "case");
        return ("binary", format!("{present}; {cases}, written {}", quoted(binary.case)));
    }
    match Covariates::read(table, &[(table, vec![column])], &[]) {
        Ok(read) => ("covariates", tally((0..records).filter(|&at| read.is_complete(at)).count())),
        Err(error) => ("unusable", FileError { path: None, ..error }.to_string()),
    }
}
