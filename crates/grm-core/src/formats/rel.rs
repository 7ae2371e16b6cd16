//! PLINK's `.rel` and `.rel.bin`: a triangle or a square, with the IDs in another file.

use std::fs::File;

use base::FileError;
use base::table::{Row, Separator, Table};
use base::words::{count, number};
use samples::Samples;

use super::bands::{Sink, push_line};
use super::{WriteError, checked, square};
use crate::{Matrix, Trapezoid, Triangle};

/// Only the lower triangle is read, since PLINK's `square0` has zeros above it.
pub fn read_text(file: File, samples: Samples) -> Result<Matrix, FileError> {
    let n = samples.len();
    let misfit = format!(
        "does not fit the {} of its .rel.id; the file is cut short or belongs to another",
        count(n, "sample")
    );
    let mut table = Table::with_separator(file, Separator::Blanks)?;
    table.require_ending();
    let (mut values, mut row) = (Triangle::zeros(n)?, Row::default());
    for i in 0..n {
        if !table.read(&mut row)? || (row.len() != i + 1 && row.len() != n) {
            return Err(FileError::new(format!("row {} {misfit}", i + 1)));
        }
        for (j, value) in values.row_mut(i).iter_mut().enumerate() {
            *value = row.number(j)?;
        }
    }
    if table.read(&mut row)? {
        return Err(row.error(format!("this row {misfit}")));
    }
    checked(samples, values)
}

/// The file's size tells the shape and the precision.
pub fn read_binary(mut file: File, samples: Samples) -> Result<Matrix, FileError> {
    let (n, size) = (samples.len(), file.metadata()?.len() as usize);
    let layouts = [(8, true), (4, true), (8, false), (4, false)];
    let fits = |&(width, whole): &(usize, bool)| {
        size == width * if whole { n * n } else { Triangle::entries(n) }
    };
    let Some((width, whole)) = layouts.into_iter().find(fits) else {
        return Err(FileError::new(format!(
            "{} bytes are no triangle or square of the {} of its .rel.id; the file is cut short \
             or belongs to another",
            number(size),
            count(n, "sample")
        )));
    };
    let (mut values, mut upper) = (Triangle::zeros(n)?, vec![0.0; if whole { n } else { 0 }]);
    for i in 0..n {
        square::read_floats(&mut file, width, values.row_mut(i))?;
        square::read_floats(&mut file, width, upper.get_mut(i + 1..).unwrap_or_default())?;
    }
    checked(samples, values)
}

pub fn write_text(sink: &Sink, values: &Trapezoid) -> Result<(), WriteError> {
    sink.write_rows(values.rows(), |rows, bytes| rows.for_each(|i| push_line(values.row(i), bytes)))
}
