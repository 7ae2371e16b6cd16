//! NumPy's `.npy`: a square array with no IDs, or for a part the flat list of its entries.

use std::fs::File;
use std::io::{Read, Seek};

use base::FileError;
use npyz::WriterBuilder;
use samples::Samples;

use super::bands::{Sink, push_words};
use super::{WriteError, checked, square};
use crate::{Matrix, Trapezoid};

/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// The shape, and the bytes of an entry, of an array that is all there.
pub fn read_header(file: &mut File) -> Result<(Vec<usize>, usize), FileError> {
    check_header(file)?;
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

/// The parser allocates whatever length a header claims, multiplies the sides unchecked, and takes
/// twice as long for each bracket.
fn check_header(file: &mut File) -> Result<(), FileError> {
    let mut head = Vec::new();
    file.by_ref().take(12 + LONGEST_HEADER as u64).read_to_end(&mut head)?;
    file.rewind()?;
    let (length, text) = match head.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, a, b, ref text @ ..]) => (u32::from_le_bytes([a, b, 0, 0]) as usize, text),
        Some(&[_, _, a, b, c, d, ref text @ ..]) => {
            (u32::from_le_bytes([a, b, c, d]) as usize, text)
        }
        _ => return Ok(()),
    };
    let text = String::from_utf8_lossy(&text[..length.min(text.len())]);
    let shape = text.split_once('(').map_or("", |(_, shape)| shape);
    let sides = shape.split(|c: char| !c.is_ascii_digit()).filter_map(|side| side.parse().ok());
    let entries = sides.fold(1.0, |entries, side: f64| entries * side.max(1.0));
    if entries > u64::MAX as f64 / 2.0 {
        return Err(FileError::new(format!(
            "the header claims {entries:e} entries; make the file again"
        )));
    }
    if length > LONGEST_HEADER || text.matches(['{', '[', '(']).count() > 2 {
        return Err(FileError::new(
            "this is no plain array of numbers; save it as float64 or float32",
        ));
    }
    Ok(())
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
