//! Covariates from several tables, lined up with the records of a trait.

use base::FileError;
use base::words::{count, examples, quoted};

use super::Joined;
use super::layout::Column;
use super::scan::{Cell, Levels, Scan};

/// A covariate's value for each record.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Covariate {
    Numbers(Vec<Option<f64>>),
    /// Indices into `levels`, which are sorted as text.
    Factor {
        levels: Vec<String>,
        codes: Vec<Option<usize>>,
    },
}

/// Covariates by record, of which a [`design`](Self::design) is made once the records are chosen.
#[derive(Debug, Clone, PartialEq)]
pub struct Covariates {
    pub(super) columns: Vec<(String, Covariate)>,
    /// Lines for a run's summary, on codes that were taken for missing values.
    pub notes: Vec<String>,
}

impl Covariates {
    /// Reads the given columns of each of `tables` for the records of `records`.
    ///
    /// All must be joined to the same samples. A table that is `records` itself, or has its path,
    /// gives each record its own values; any other has one row for a sample. Columns of text are
    /// factors, and so are those that `factors` name: as `NAME`, `FILE:NAME` or `FILE:NUMBER`, or
    /// as `NUMBER` if there is one table, or one without a header.
    pub fn read(
        records: &Joined,
        tables: &[(&Joined, Vec<usize>)],
        factors: &[String],
    ) -> Result<Self, FileError> {
        let mut marked = Vec::new();
        for name in factors {
            marked.extend(find_factor(tables, name)?);
        }
        let mut read = Self { columns: Vec::new(), notes: Vec::new() };
        for (index, (table, columns)) in tables.iter().enumerate() {
            let source = sources(records, table)?;
            for &column in columns {
                let is_marked = marked.contains(&(index, column));
                let column = table.aligned(column)?;
                let scan = table.scan(column);
                let covariate = if is_marked || table.is_text(&scan) {
                    let Levels { names, records } = table.factor(column, is_marked)?;
                    Covariate::Factor { levels: names, codes: pick(&records, &source) }
                } else {
                    let or_else = "; if it is a factor, say so with --factor";
                    let numbers = table.numbers_of(column, &scan, or_else)?;
                    read.notes.extend(numbers.notes);
                    Covariate::Numbers(pick(&numbers.values, &source))
                };
                let name = &column.name;
                let taken = read.columns.iter().any(|(other, _)| other == name);
                let name = match file_name(table) {
                    Some(file) if taken || !table.layout.has_header => format!("{file}:{name}"),
                    _ => name.clone(),
                };
                read.columns.push((name, covariate));
            }
        }
        Ok(read)
    }

    /// Whether the record has a value for every covariate.
    pub fn is_complete(&self, record: usize) -> bool {
        self.columns.iter().all(|(_, covariate)| match covariate {
            Covariate::Numbers(values) => values.get(record).is_some_and(Option::is_some),
            Covariate::Factor { codes, .. } => codes.get(record).is_some_and(Option::is_some),
        })
    }
}

fn file_name(table: &Joined) -> Option<&str> {
    table.path()?.file_name()?.to_str()
}

fn pick<T: Copy>(values: &[Option<T>], source: &[Option<usize>]) -> Vec<Option<T>> {
    source.iter().map(|&record| values[record?]).collect()
}

/// For each of `records`, the record of `table` that holds its covariates.
fn sources(records: &Joined, table: &Joined) -> Result<Vec<Option<usize>>, FileError> {
    if records.cohort != table.cohort {
        return Err(table.error("the traits and the covariates are joined to different samples"));
    }
    let same_file = records.path.is_some() && records.path == table.path;
    if std::ptr::eq(records, table) || same_file && records.samples() == table.samples() {
        return Ok((0..records.rows.len()).map(Some).collect());
    }
    table.check_single("put covariates that differ between records in the file of the traits")?;
    Ok(records.samples().iter().map(|sample| table.samples().binary_search(sample).ok()).collect())
}

/// The tables and columns that `--factor name` marks.
fn find_factor(
    tables: &[(&Joined, Vec<usize>)],
    name: &str,
) -> Result<Vec<(usize, usize)>, FileError> {
    let mut found = Vec::new();
    for (index, (table, columns)) in tables.iter().enumerate() {
        let files = [table.path().and_then(|path| path.to_str()), file_name(table)];
        let own = files.iter().flatten().find_map(|&f| name.strip_prefix(f)?.strip_prefix(':'));
        let column = match own {
            Some(name) => Some(table.column(name)?),
            None if tables.len() == 1 => Some(table.column(name)?),
            None => table.find(name)?,
        };
        found.extend(column.filter(|column| columns.contains(column)).map(|c| (index, c)));
    }
    let fault = match found.len() {
        0 => {
            let names = tables.iter().flat_map(|(table, columns)| {
                columns.iter().filter_map(|&column| Some(&table.get(column).ok()?.name))
            });
            match examples(names).as_str() {
                "" => "is given without covariates; add them with --covar".to_owned(),
                names => format!("is not a covariate; name one of {names}, or give FILE:NUMBER"),
            }
        }
        2.. if name.parse::<usize>().is_ok() => "fits several files; give FILE:NUMBER".to_owned(),
        _ => return Ok(found),
    };
    Err(FileError::new(format!("the factor {} {fault}", quoted(name))))
}

impl Joined {
    /// Whether a column is mostly words. A stray word among numbers is an error, never a factor.
    fn is_text(&self, scan: &Scan) -> bool {
        let words = scan.records.iter().filter(|&&cell| cell == Cell::Word).count();
        2 * words > scan.records.iter().filter(|&&cell| self.is_level(cell)).count()
    }

    fn factor(&self, column: &Column, is_marked: bool) -> Result<Levels, FileError> {
        let levels = self.levels(column);
        // Dates, "12 kg" and second IDs would silently use up the degrees of freedom.
        if !is_marked && levels.names.len() > (self.matched() / 2).max(10) {
            return Err(self.error(format!(
                "{} is text with {} ({}); write numbers, leave it out, or mark it with --factor",
                self.describe(column),
                count(levels.names.len(), "different value"),
                examples(&levels.names)
            )));
        }
        match super::cells::look_alikes(levels.names.iter()).filter(|_| !is_marked) {
            Some(both) => Err(self.error(format!(
                "{} has {both}; spell them alike, or mark it with --factor if they differ",
                self.describe(column)
            ))),
            None => Ok(levels),
        }
    }
}
