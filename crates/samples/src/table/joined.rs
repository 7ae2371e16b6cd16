//! A table joined to the samples of a study: its records, and its columns by name or number.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use base::FileError;
use base::words::{count, examples, number, quoted};

use super::SampleTable;
use super::cells::Cells;
use super::layout::{self, Column, Layout};
use crate::index::{self, Index, Name};
use crate::{SampleId, Samples};

/// How a table is joined and its values are read.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct JoinOptions {
    /// Whether a sample may have several rows, each a record.
    pub repeated: bool,
    /// A further code for a missing value. With one, `-9` is a value unless it is that code.
    pub missing: Option<String>,
}

/// The rows of a table that name a sample: its records, in the samples' order and then the table's.
///
/// Methods take a column by its index in [`names`](Self::names), as [`column`](Self::column) gives it.
#[derive(Debug, Clone)]
pub struct Joined {
    pub(super) path: Option<PathBuf>,
    pub(super) cells: Cells,
    pub(super) layout: Layout,
    pub(super) missing: Option<String>,
    pub(super) cohort: Samples,
    /// Each record's row in `cells`.
    pub(super) rows: Vec<usize>,
    samples: Vec<usize>,
    /// The first record whose cells cannot be told to their columns. A last label can still be read.
    misaligned: Option<FileError>,
}

impl SampleTable {
    /// Joins the table to `samples` by ID. Rows that name no sample are left out.
    ///
    /// Fails if no row names a sample, or if two name the same one and are not to be records.
    pub fn join(self, samples: &Samples, options: &JoinOptions) -> Result<Joined, FileError> {
        let Self { path, cells } = self;
        let in_file = |error| FileError { path: path.clone(), ..error };
        let index = Index::new(samples);
        let (layout, names): (_, Vec<_>) = match &cells {
            Cells::Text { rows, titles, .. } => {
                let (layout, ids) = layout::judge(rows, *titles, &index).map_err(in_file)?;
                let names = rows[layout.first_row..].iter().map(|row| ids.name(row)).collect();
                (layout, names)
            }
            Cells::Memory { ids, columns } => {
                let names = columns.iter().map(|(name, _)| name.clone());
                let columns: Vec<_> =
                    names.zip(0..).map(|(name, place)| Column { name, place }).collect();
                let layout =
                    Layout { first_row: 0, has_header: true, width: columns.len(), columns };
                (layout, ids.iter().map(index::name).collect())
            }
        };
        let found = index.locate(names.iter().copied()).map_err(|e| in_file(FileError::new(e)))?;
        let found = found.into_iter().zip(layout.first_row..);
        let mut records: Vec<_> = found.filter_map(|(sample, row)| Some((sample?, row))).collect();
        if records.is_empty() {
            return Err(in_file(none_in_common(&names, samples)));
        }
        let misaligned = records.iter().find_map(|&(_, row)| misaligned(&cells, row, &layout));
        let misaligned = misaligned.map(in_file);
        records.sort_unstable();
        let (missing, cohort) = (options.missing.clone(), samples.clone());
        let (samples, rows) = records.into_iter().unzip();
        let joined = Joined { path, cells, layout, missing, cohort, rows, samples, misaligned };
        if !options.repeated {
            joined.check_single("keep one row for each sample")?;
        }
        if joined.layout.columns.is_empty() {
            return Err(joined
                .error("there are no values after the IDs; add a column of them, or a header"));
        }
        Ok(joined)
    }
}

fn misaligned(cells: &Cells, row: usize, layout: &Layout) -> Option<FileError> {
    let (row, width) = (cells.row(row)?, layout.width);
    let remedy = match row.len() {
        len if len > width => "put quotes around a cell that holds the separator",
        // Between blanks an empty cell leaves no trace, so it could be any of several.
        len if len < width && cells.by_blanks() && layout.columns.len() > 1 => {
            "write NA for a missing value"
        }
        _ => return None,
    };
    Some(row.error(format!(
        "the row has {}, and the table {width}; {remedy}",
        count(row.len(), "cell")
    )))
}

fn none_in_common(ids: &[Name], samples: &Samples) -> FileError {
    FileError::new(match ids {
        [] => "there are no rows below the header; write an ID and values on each line".to_owned(),
        _ => format!(
            "no ID in common: the table has {}, and the samples are {}; use the same IDs in both",
            examples(ids.iter().map(|&(fid, iid)| SampleId::with_family(fid, iid))),
            examples(samples.iter())
        ),
    })
}

impl Joined {
    /// For each record, the row of its sample. They ascend, and repeat only if that was asked for.
    pub fn samples(&self) -> &[usize] {
        &self.samples
    }

    /// The number of samples that have a record.
    pub fn matched(&self) -> usize {
        self.samples.chunk_by(|a, b| a == b).count()
    }

    /// The number of rows that name no sample.
    pub fn unmatched(&self) -> usize {
        self.cells.len() - self.layout.first_row - self.rows.len()
    }

    /// A line for a run's summary: `traits.csv matches 95 of 100 samples; 3 rows name no sample`.
    pub fn summary(&self) -> String {
        let name = self.path().unwrap_or(Path::new("the table")).display();
        let (matched, all) = (self.matched(), count(self.cohort.len(), "sample"));
        let mut line = format!("{name} matches {} of {all}", number(matched));
        if self.rows.len() > matched {
            line += &format!(", with {}", count(self.rows.len(), "record"));
        }
        match self.unmatched() {
            0 => line,
            1 => line + "; 1 row names no sample",
            rows => format!("{line}; {} name no sample", count(rows, "row")),
        }
    }

    /// The file, or the name that the table was given.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The names of the columns other than the IDs. Without a header they are `1`, `2`, ….
    pub fn names(&self) -> Vec<&str> {
        self.layout.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The index of the column with this name, in any case, or else this number, counted from 1.
    pub fn column(&self, name: &str) -> Result<usize, FileError> {
        let (names, name) = (self.names(), name.trim());
        let numbered = name.parse().ok().filter(|n| (1..=names.len()).contains(n));
        self.find(name)?.or(numbered.map(|n| n - 1)).ok_or_else(|| {
            let choices = match self.layout.has_header {
                true => format!("name one of {}, or give", examples(&names)),
                false => "there is no header, so give".to_owned(),
            };
            let (name, last) = (quoted(name), names.len());
            self.error(format!("there is no column {name}; {choices} a number from 1 to {last}"))
        })
    }

    /// The indices of the columns that `names` pick, or of all columns if there are no names.
    pub fn columns(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>, FileError> {
        match names {
            [] => Ok((0..self.layout.columns.len()).collect()),
            _ => names.iter().map(|name| self.column(name.as_ref())).collect(),
        }
    }

    /// The column with this name, or failing that with this name in another case.
    pub(super) fn find(&self, name: &str) -> Result<Option<usize>, FileError> {
        let (names, lower) = (self.names(), name.to_lowercase());
        let exact = names.contains(&name);
        let fits =
            |&i: &usize| if exact { names[i] == name } else { names[i].to_lowercase() == lower };
        let mut fitting = (0..names.len()).filter(fits);
        match (fitting.next(), fitting.next()) {
            (Some(a), Some(b)) => Err(self.error(format!(
                "two columns are called {}; rename one, or give the number {} or {}",
                quoted(name),
                a + 1,
                b + 1
            ))),
            (found, _) => Ok(found),
        }
    }

    pub(super) fn get(&self, column: usize) -> Result<&Column, FileError> {
        let columns = &self.layout.columns;
        columns.get(column).ok_or_else(|| {
            self.error(format!("index {column} is past the {}", count(columns.len(), "column")))
        })
    }

    /// As [`get`](Self::get), if every record's cells stand under their columns.
    pub(super) fn aligned(&self, column: usize) -> Result<&Column, FileError> {
        self.misaligned.clone().map_or_else(|| self.get(column), Err)
    }

    /// Fails if a sample has two records.
    pub(super) fn check_single(&self, remedy: &str) -> Result<(), FileError> {
        let Some(first) = self.samples.array_windows().position(|[a, b]| a == b) else {
            return Ok(());
        };
        let id = quoted(&self.cohort[self.samples[first]]);
        let place = self.cells.row(self.rows[first]).map(|row| format!(" on line {}", row.line()));
        let place = place.unwrap_or_default();
        let message = format!("duplicate ID: the sample {id} already has a row{place}; {remedy}");
        Err(self.error_at(first + 1, message))
    }

    pub(super) fn error(&self, message: impl Display) -> FileError {
        FileError { path: self.path.clone(), ..FileError::new(message) }
    }

    /// An error on a record's line, or in memory at its row.
    pub(super) fn error_at(&self, record: usize, message: impl Display) -> FileError {
        let row = self.rows[record];
        match self.cells.row(row) {
            Some(row) => FileError { line: Some(row.line()), ..self.error(message) },
            None => self.error(format!("row {}: {message}", row + 1)),
        }
    }

    /// A column as messages name it: its place in the file, and its name if it has one.
    pub(super) fn describe(&self, column: &Column) -> String {
        match self.layout.has_header {
            true => format!("column {} ({})", column.place + 1, quoted(&column.name)),
            false => format!("column {}", column.place + 1),
        }
    }
}
