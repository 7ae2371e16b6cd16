//! What the square and binary formats share: reading a square into a triangle, and raw floats.

use std::io::Read;

use base::FileError;

use super::WriteError;
use super::bands::{Sink, push_words};
use crate::{Trapezoid, Triangle};

/// Programs round the two halves of a symmetric matrix apart by less than this share.
const ROUNDING: f64 = 1e-4;

/// Reads `n` whole rows from `next_row`, and keeps the lower triangle if they are symmetric.
///
/// Comparing each entry with its mirror image would miss the cache every time, so each row's
/// right part and each column's lower part are compared by a sum with uneven weights.
pub fn read(
    n: usize,
    mut next_row: impl FnMut(usize, &mut [f64]) -> Result<(), FileError>,
) -> Result<Triangle, FileError> {
    let mut triangle = Triangle::zeros(n)?;
    let weights: Vec<_> = (0..n).map(|j| 1.0 + (j as f64 * std::f64::consts::E).fract()).collect();
    let (mut row, mut gap, mut scale) = (vec![0.0; n], vec![0.0; n], vec![0.0; n]);
    for i in 0..n {
        next_row(i, &mut row)?;
        triangle.row_mut(i).copy_from_slice(&row[..=i]);
        gap.iter_mut().zip(&row[..i]).for_each(|(gap, value)| *gap -= weights[i] * value);
        let right = row[i + 1..].iter().zip(&weights[i + 1..]);
        gap[i] = right.fold(0.0, |sum: f64, (value, weight)| sum.algebraic_add(value * weight));
        scale[i] = row.iter().fold(0.0, |sum: f64, value| sum.algebraic_add(value.abs()));
    }
    match (0..n).find(|&i| gap[i].abs() > ROUNDING * scale[i]) {
        Some(i) => Err(FileError::new(format!(
            "row {0} differs from column {0}; a relationship matrix must be symmetric",
            i + 1
        ))),
        None => Ok(triangle),
    }
}

/// Fills `values` from little-endian floats of `width` bytes, 4 or 8.
pub fn read_floats(
    reader: &mut impl Read,
    width: usize,
    values: &mut [f64],
) -> Result<(), FileError> {
    let mut buffer = [0; 1 << 15];
    for values in values.chunks_mut(buffer.len() / width) {
        let bytes = &mut buffer[..width * values.len()];
        reader.read_exact(bytes)?;
        if width == 4 {
            let floats = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word));
            values.iter_mut().zip(floats).for_each(|(value, float)| *value = float.into());
        } else {
            let floats = bytes.as_chunks().0.iter().map(|&word| f64::from_le_bytes(word));
            values.iter_mut().zip(floats).for_each(|(value, float)| *value = float);
        }
    }
    Ok(())
}

/// Writes the whole square as little-endian float64.
pub fn write_f64(sink: &Sink, matrix: &Triangle) -> Result<(), WriteError> {
    sink.write_rows(0..matrix.n(), |rows, bytes| {
        let mut square = vec![0.0; rows.len() * matrix.n()];
        matrix.square_rows(rows.start, &mut square);
        push_words(square.iter().map(|value| value.to_le_bytes()), bytes);
    })
}

/// Puts rows, and their mirror image, in their places in the float64 square of side `n` that starts
/// at byte `start`.
pub fn write_mirrored(
    sink: &Sink,
    start: u64,
    n: usize,
    values: &Trapezoid,
) -> Result<(), WriteError> {
    let (rows, mut bytes) = (values.rows(), Vec::new());
    for i in 0..rows.end {
        let below = rows.start.max(i + 1)..rows.end;
        let own = if rows.contains(&i) { values.row(i) } else { &[] };
        let place = i * n + below.start - own.len();
        bytes.clear();
        push_words(own.iter().map(|value| value.to_le_bytes()), &mut bytes);
        push_words(below.map(|j| values.row(j)[i].to_le_bytes()), &mut bytes);
        sink.write_at(start + 8 * place as u64, &bytes)?;
    }
    Ok(())
}
