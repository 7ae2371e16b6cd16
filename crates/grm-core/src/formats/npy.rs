//! NumPy's `.npy`: a square array with no IDs.

use std::fs::File;
use std::io::Seek;

use base::FileError;
use npyz::WriterBuilder;
use samples::Samples;

use super::bands::Sink;
use super::{WriteError, checked, square};
use crate::{Matrix, Triangle};

pub fn read(mut file: File) -> Result<Matrix, FileError> {
    let header = npyz::NpyHeader::from_reader(&mut file)?;
    let width = match header.dtype().descr().trim_matches('\'') {
        "<f8" => 8,
        "<f4" => 4,
        other => {
            let message = format!("the array holds {other}; save it as float64 or float32");
            return Err(FileError::new(message));
        }
    };
    let n = match *header.shape() {
        [rows, columns] if rows == columns && rows > 0 => rows,
        ref shape => return Err(FileError::new(format!("shape {shape:?} is not a square matrix"))),
    };
    let stored = file.metadata()?.len().saturating_sub(file.stream_position()?);
    if stored / width / n < n {
        return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
    }
    // A symmetric array is the same in C and in Fortran order.
    let read_row = |_, row: &mut [f64]| square::read_floats(&mut file, width as usize, row);
    let values = square::read(n as usize, read_row)?;
    checked(Samples::unnamed(values.n()), values)
}

pub fn write(sink: Sink, matrix: &Triangle) -> Result<(), WriteError> {
    let (n, mut header) = (matrix.n() as u64, Vec::new());
    let float64 = npyz::DType::parse("'<f8'").map_err(FileError::from)?;
    let options = npyz::WriteOptions::new_header_only().dtype(float64).shape(&[n, n]);
    options.writer(&mut header).write_header_only().map_err(FileError::from)?;
    sink.write(&header)?;
    square::write_f64(sink, matrix)
}
