//! GCTA's `.grm.gz` and PLINK 2's `.grm`: a line of row, column, weight and value for each entry.

use std::fs::File;

use base::table::{Row, Separator, Table};
use base::{FileError, memory};
use samples::Samples;

use super::bands::{Sink, Weighted};
use super::{WriteError, checked};
use crate::{Matrix, Triangle};

pub fn read(file: File, samples: Samples) -> Result<Matrix, FileError> {
    let n = samples.len();
    let mut table = Table::with_separator(file, Separator::Blanks)?;
    table.require_ending();
    let mut values = Triangle::zeros(n)?;
    let mut weights: Vec<f32> = memory::zeroed(Triangle::entries(n))?;
    let mut row = Row::default();
    let pairs = (1..=n).flat_map(|i| (1..=i).map(move |j| (i, j)));
    for (((i, j), value), weight) in pairs.zip(values.values_mut()).zip(&mut weights) {
        if !table.read(&mut row)? {
            let message = format!(
                "the entry {i} {j} is missing; the file is cut short or belongs to another .grm.id"
            );
            return Err(FileError::new(message));
        }
        if (row.cell(0).parse(), row.cell(1).parse()) != (Ok(i), Ok(j)) {
            return Err(
                row.error(format!("the entry {i} {j} should stand here; keep GCTA's order"))
            );
        }
        (*weight, *value) = (row.number(2)? as f32, row.number(3)?);
    }
    if table.read(&mut row)? {
        return Err(row.error(format!("this entry is past the {n} samples of the .grm.id file")));
    }
    Ok(checked(samples, values)?.with_pair_weights(weights))
}

/// Values have float32's digits, as in `.grm.bin`.
pub fn write(sink: &Sink, weighted: Weighted) -> Result<(), WriteError> {
    let Weighted { values, weight, pair_weights } = weighted;
    let shared = zmij::Buffer::new().format(weight.unwrap_or(1.0) as f32).to_owned();
    sink.write_rows(values.rows(), |rows, bytes| {
        let (mut column, mut count, mut digits) =
            (itoa::Buffer::new(), zmij::Buffer::new(), zmij::Buffer::new());
        for i in rows {
            let row = (i + 1).to_string();
            for (j, &value) in values.row(i).iter().enumerate() {
                let weight = match pair_weights {
                    Some(weights) => count.format(weights[values.places(i..i).start + j]),
                    None => &shared,
                };
                let cells = [&row, column.format(j + 1), weight, digits.format(value as f32)];
                for (cell, end) in cells.into_iter().zip(*b"\t\t\t\n") {
                    bytes.extend_from_slice(cell.as_bytes());
                    bytes.push(end);
                }
            }
        }
    })
}
