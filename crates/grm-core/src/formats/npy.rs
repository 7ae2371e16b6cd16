//! NumPy's `.npy`: a square array with no IDs, or for a part the flat list of its entries.

use std::fs::File;
use std::io::Seek;

use base::FileError;
use npyz::WriterBuilder;
use samples::Samples;

use super::bands::{Sink, push_words};
use super::{WriteError, checked, square};
use crate::{Matrix, Trapezoid};

/// The shape, and the bytes of an entry, of an array that is all there.
pub fn read_header(file: &mut File) -> Result<(Vec<usize>, usize), FileError> {
    let header = npyz::NpyHeader::from_reader(&mut *file)?;
    let width = match header.dtype().descr().trim_matches('\'') {
        "<f8" => 8,
        "<f4" => 4,
        other => {
            let message = format!("the array holds {other}; save it as float64 or float32");
            return Err(FileError::new(message));
        }
    };
    let stored = file.metadata()?.len().saturating_sub(file.stream_position()?);
    if header.shape().iter().fold(width, |bytes: u64, &side| bytes.saturating_mul(side)) > stored {
        return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
    }
    Ok((header.shape().iter().map(|&side| side as usize).collect(), width as usize))
}

pub fn read(mut file: File) -> Result<Matrix, FileError> {
    let (shape, width) = read_header(&mut file)?;
    let n = match shape[..] {
        [rows, columns] if rows == columns && rows > 0 => rows,
        _ => return Err(FileError::new(format!("shape {shape:?} is not a square matrix"))),
    };
    // A symmetric array is the same in C and in Fortran order.
    let read_row = |_, row: &mut [f64]| square::read_floats(&mut file, width, row);
    let values = square::read(n, read_row)?;
    checked(Samples::unnamed(values.n()), values)
}

pub fn write_header(sink: &Sink, shape: &[usize]) -> Result<(), FileError> {
    let (shape, mut header) = (Vec::from_iter(shape.iter().map(|&side| side as u64)), Vec::new());
    let options = npyz::WriteOptions::new_header_only().dtype(npyz::DType::parse("'<f8'")?);
    options.shape(&shape).writer(&mut header).write_header_only()?;
    sink.write(&header)
}

pub fn write_flat(sink: &Sink, values: &Trapezoid) -> Result<(), WriteError> {
    sink.write_rows(values.rows(), |rows, bytes| {
        let values = &values.values()[values.places(rows)];
        push_words(values.iter().map(|value| value.to_le_bytes()), bytes);
    })
}
