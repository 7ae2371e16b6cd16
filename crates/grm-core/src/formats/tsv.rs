//! A square table with the IDs in its first row and column, as R, pandas and pyseer have it.

use std::fs::File;

use base::FileError;
use base::table::{Row, Table, cell};
use base::words::{count, quoted};
use samples::{SampleId, Samples};

use super::bands::{Sink, push_line};
use super::{WriteError, checked, square};
use crate::Matrix;

/// One name for each sample: its IID, or both IDs if IIDs repeat.
pub fn labels(samples: &Samples) -> Vec<SampleId> {
    let distinct = Samples::new(samples.iter().map(|id| id.iid.as_str())).is_ok();
    let name = |id: &SampleId| if distinct { id.iid.clone() } else { id.to_string() };
    samples.iter().map(|id| name(id).trim().replace(char::is_control, "_").into()).collect()
}

/// Only a file that `is_ours` must end its last line.
pub fn read(file: File, is_ours: bool) -> Result<Matrix, FileError> {
    let mut table = Table::new(file)?;
    if is_ours {
        table.require_ending();
    }
    table.skip_title();
    let (mut header, mut row) = (Row::default(), Row::default());
    let has_rows = table.read(&mut header)? && table.read(&mut row)?;
    // R leaves out the corner cell.
    let n = row.len().saturating_sub(1);
    if !has_rows || n == 0 || !(n..=n + 1).contains(&header.len()) {
        let message = "this is not a square table; put the IDs in the first row and column";
        return Err(FileError::new(message));
    }
    let samples =
        Samples::new(header.cells().skip(header.len() - n)).map_err(|e| header.error(e))?;
    let values = square::read(n, |i, values| {
        if i > 0 && !table.read(&mut row)? {
            let rows = count(i, "row");
            return Err(FileError::new(format!("{rows} for {n} columns; is the file cut short?")));
        }
        if row.cell(0) != samples[i].iid {
            let (found, expected) = (quoted(row.cell(0)), quoted(&samples[i]));
            return Err(row.error(format!(
                "this row is {found} but column {} is {expected}; a matrix has the same IDs, \
                 in the same order, in its first row and column",
                i + 1
            )));
        }
        if row.len() > n + 1 {
            return Err(row.error(format!("this row has more than the header's {n} values")));
        }
        (1..).zip(values).try_for_each(|(column, value)| row.number(column).map(|x| *value = x))
    })?;
    if table.read(&mut row)? {
        return Err(row.error(format!("this row is past the header's {n} samples; remove it")));
    }
    checked(samples, values)
}

pub fn write(sink: &Sink, matrix: &Matrix) -> Result<(), WriteError> {
    let names: Vec<_> =
        labels(&matrix.samples).iter().map(|id| cell(&id.iid).into_owned()).collect();
    sink.write(format!("id\t{}\n", names.join("\t")).as_bytes())?;
    sink.write_rows(0..names.len(), |rows, bytes| {
        let mut square = vec![0.0; rows.len() * names.len()];
        matrix.values.square_rows(rows.start, &mut square);
        for (name, values) in names[rows].iter().zip(square.chunks_exact(names.len())) {
            bytes.extend_from_slice(name.as_bytes());
            bytes.push(b'\t');
            push_line(values, bytes);
        }
    })
}
