//! The columns of data frames, to and from the text that the commands read and write.

use std::fmt::Write;

use base::FileError;
use base::table::{Row, Separator, Table, cell};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::buffer::{Borrowed, array};
use crate::errors::raised;

/// A column from Python.
#[derive(FromPyObject)]
pub enum Column {
    Numbers(Borrowed<f64>),
    Text(Vec<String>),
}

impl Column {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.values().len(),
            Self::Text(texts) => texts.len(),
        }
    }

    /// A number has the fewest digits that read back as the same.
    fn push(&self, row: usize, out: &mut String) {
        match self {
            Self::Numbers(numbers) if numbers.values()[row].is_nan() => out.push_str("NA"),
            Self::Numbers(numbers) => drop(write!(out, "{}", numbers.values()[row])),
            Self::Text(texts) => out.push_str(&cell(&texts[row])),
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
    /// The cells one after another, and where each ends.
    Text(String, Vec<usize>),
}

fn read(table: &[u8], texts: &[String]) -> Result<Vec<(String, Read)>, FileError> {
    let (mut table, mut row) = (Table::with_separator(table, Separator::Tab)?, Row::default());
    table.read(&mut row)?;
    let empty = |name: &str| match texts.iter().any(|text| text == name) {
        true => Read::Text(String::new(), Vec::new()),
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
                (Read::Text(all, ends), cell) => {
                    all.push_str(cell);
                    ends.push(all.len());
                }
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
            Read::Text(all, ends) => {
                let starts = [0].into_iter().chain(ends.iter().copied());
                let cells = starts.zip(&ends).map(|(start, &end)| &all[start..end]);
                let cells: Vec<_> = cells.map(|cell| PyString::new(py, cell)).collect();
                PyList::new(py, cells)?.into_any()
            }
        };
        columns.set_item(name, column)?;
    }
    Ok(columns)
}
