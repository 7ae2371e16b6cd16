//! GCTA's `.grm.sp`: a line of row, column and value for each entry that is not 0, counted from 0.

use std::fs::File;

use base::table::{Row, Separator, Table};
use base::{FileError, memory, words};
use samples::Samples;

use super::WriteError;
use super::bands::{Sink, push_line};
use crate::{Kind, Pair, Pairs, Trapezoid};

pub fn read(file: File, samples: Samples) -> Result<Pairs, FileError> {
    let mut table = Table::with_separator(file, Separator::Blanks)?;
    table.require_ending();
    let (mut row, mut pairs) = (Row::default(), Vec::new());
    while table.read(&mut row)? {
        let index =
            |column| row.cell(column).parse().ok().filter(|&i: &u32| (i as usize) < samples.len());
        let (Some(a), Some(b), 3) = (index(0), index(1), row.len()) else {
            let listed = words::count(samples.len(), "sample");
            return Err(row.error(format!(
                "a line needs two rows, counted from 0 among the {listed} of the .grm.id, and a value"
            )));
        };
        memory::reserve(&mut pairs, 1)?;
        pairs.push(Pair { i: a.max(b), j: a.min(b), value: row.number(2)? });
    }
    pairs.sort_by_key(|pair| (pair.i, pair.j));
    // Some programs list both sides of the diagonal.
    pairs.dedup();
    if let Some([pair, _]) = pairs.array_windows().find(|[a, b]| (a.i, a.j) == (b.i, b.j)) {
        let Pair { i, j, .. } = pair;
        return Err(FileError::new(format!("the entry {i} {j} has two values; keep one")));
    }
    // A file that is cut at the end of a line has lost at least the last sample's own entry.
    let mut diagonal = pairs.iter().filter(|pair| pair.i == pair.j).map(|pair| pair.i as usize);
    if let Some(i) = (0..samples.len()).find(|&i| diagonal.next() != Some(i)) {
        return Err(FileError::new(format!(
            "the entry {i} {i} is missing; the file is cut short or belongs to another .grm.id"
        )));
    }
    Ok(Pairs { samples, kind: Kind::Unknown, pairs })
}

pub fn push(pair: &Pair, bytes: &mut Vec<u8>) {
    for index in [pair.i, pair.j] {
        bytes.extend_from_slice(itoa::Buffer::new().format(index).as_bytes());
        bytes.push(b'\t');
    }
    push_line(&[pair.value], bytes);
}

pub fn write(sink: &Sink, values: &Trapezoid) -> Result<(), WriteError> {
    sink.write_rows(values.rows(), |rows, bytes| {
        let listed = |pair: &Pair| pair.value != 0.0 || pair.i == pair.j;
        rows.flat_map(|i| values.pairs(i)).filter(listed).for_each(|pair| push(&pair, bytes));
    })
}
