//! The columns of data frames, to and from the text that the commands read and write.

use std::fmt::Write;

use base::FileError;
use base::table::{Row, Separator, Table, cell};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::buffer::{Borrowed, array};
use crate::errors::raised;

/// Cells of text in one buffer, which spares an allocation for each.
#[derive(Default)]
pub struct Cells {
    all: String,
    ends: Vec<usize>,
}

impl Cells {
    fn push(&mut self, cell: &str) {
        self.all.push_str(cell);
        self.ends.push(self.all.len());
    }

    fn get(&self, row: usize) -> &str {
        &self.all[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

/// The `str` of each item of a list.
impl FromPyObject<'_, '_> for Cells {
    type Error = PyErr;

    fn extract(list: pyo3::Borrowed<PyAny>) -> PyResult<Self> {
        let mut cells = Self::default();
        for item in list.cast::<PyList>()?.iter() {
            cells.push(item.str()?.to_str()?);
        }
        Ok(cells)
    }
}

/// A column from Python.
#[derive(FromPyObject)]
pub enum Column {
    Numbers(Borrowed<f64>),
    Text(Cells),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.values().len(),
            Self::Text(texts) => texts.ends.len(),
        }
    }

    /// A number has the fewest digits that read back as the same. A whole one has no decimal point,
    /// since it may be a name or a level.
    fn push(&self, row: usize, out: &mut String) {
        match self {
            Self::Numbers(numbers) => match numbers.values()[row] {
                number if number.is_nan() => out.push_str("NA"),
                number if number.fract() == 0.0 => drop(write!(out, "{number}")),
                number => out.push_str(zmij::Buffer::new().format(number)),
            },
            Self::Text(texts) => out.push_str(&cell(texts.get(row))),
        }
    }
}

/// The table with tabs.
pub fn text(header: Option<&[String]>, columns: &[Column]) -> String {
    let mut out = String::new();
    let end = |at: usize| if at + 1 == columns.len() { '\n' } else { '\t' };
    for (at, name) in header.into_iter().flatten().enumerate() {
        out.push_str(&cell(name));
        out.push(end(at));
    }
    for row in 0..columns.iter().map(Column::len).min().unwrap_or(0) {
        for (at, column) in columns.iter().enumerate() {
            column.push(row, &mut out);
            out.push(end(at));
        }
    }
    out
}

/// A column for Python.
enum Read {
    Numbers(Vec<f64>),
    Text(Cells),
}

fn read(table: &[u8], texts: &[String]) -> Result<Vec<(String, Read)>, FileError> {
    let (mut table, mut row) = (Table::with_separator(table, Separator::Tab)?, Row::default());
    table.read(&mut row)?;
    let empty = |name: &str| match texts.iter().any(|text| text == name) {
        true => Read::Text(Cells::default()),
        false => Read::Numbers(Vec::new()),
    };
    let mut columns: Vec<_> = row.cells().map(|name| (name.to_owned(), empty(name))).collect();
    while table.read(&mut row)? {
        for (at, (_, column)) in columns.iter_mut().enumerate() {
            match (column, row.cell(at)) {
                (Read::Numbers(numbers), "NA") => numbers.push(f64::NAN),
                (Read::Numbers(numbers), cell) => {
                    numbers.push(cell.parse().or_else(|_| row.number(at))?)
                }
                (Read::Text(cells), cell) => cells.push(cell),
            }
        }
    }
    Ok(columns)
}

/// The columns of a table with a header: lists for those named in `texts`, and else arrays.
#[pyfunction]
pub fn columns<'py>(
    py: Python<'py>,
    table: &[u8],
    texts: Vec<String>,
) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (name, column) in py.detach(|| read(table, &texts)).map_err(raised)? {
        let column = match column {
            Read::Numbers(numbers) => array(py, numbers, None)?,
            Read::Text(cells) => {
                PyList::new(py, (0..cells.ends.len()).map(|row| cells.get(row)))?.into_any()
            }
        };
        columns.set_item(name, column)?;
    }
    Ok(columns)
}
