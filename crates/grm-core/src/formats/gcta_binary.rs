//! GCTA's `.grm.bin` and `.grm.N.bin`: float32 lower triangles of the values and the weights.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base::words::{count, number};
use base::{FileError, InFile, memory};
use samples::Samples;

use super::bands::{Sink, push_words};
use super::{WriteError, checked, square};
use crate::{Matrix, Triangle};

pub fn read(mut file: File, counts: &Path, samples: Samples) -> Result<Matrix, FileError> {
    check_size(&file, samples.len())?;
    let mut values = Triangle::zeros(samples.len())?;
    square::read_floats(&mut file, 4, values.values_mut())?;
    let matrix = checked(samples, values)?;
    if !counts.exists() {
        return Ok(matrix);
    }
    let weights = read_weights(counts, matrix.samples.len()).in_file(counts)?;
    Ok(matrix.with_pair_weights(weights))
}

fn read_weights(path: &Path, n: usize) -> Result<Vec<f32>, FileError> {
    let mut file = File::open(path)?;
    check_size(&file, n)?;
    let mut weights: Vec<f32> = memory::zeroed(Triangle::entries(n))?;
    file.read_exact(bytemuck::cast_slice_mut(&mut weights))?;
    weights.iter_mut().for_each(|w| *w = f32::from_bits(u32::from_le(w.to_bits())));
    if !weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0) {
        return Err(FileError::new("a count is negative or not a number; make the matrix again"));
    }
    Ok(weights)
}

fn check_size(file: &File, n: usize) -> Result<(), FileError> {
    let (found, expected) = (file.metadata()?.len() as usize, 4 * Triangle::entries(n));
    if found == expected {
        return Ok(());
    }
    Err(FileError::new(format!(
        "{} bytes do not fit the {} of its .grm.id, which take {}; the file is cut short or \
         belongs to another .grm.id",
        number(found),
        count(n, "sample"),
        number(expected),
    )))
}

pub fn write(values: Sink, counts: Sink, matrix: &Matrix) -> Result<(), WriteError> {
    let n = matrix.samples.len();
    let entries =
        |rows: std::ops::Range<_>| Triangle::entries(rows.start)..Triangle::entries(rows.end);
    let write_values = || {
        values.write_rows(n, |rows, bytes| {
            let values = &matrix.values.values()[entries(rows)];
            push_words(values.iter().map(|&value| (value as f32).to_le_bytes()), bytes);
        })
    };
    let shared = (matrix.weight.unwrap_or(1.0) as f32).to_le_bytes();
    let write_counts = || {
        counts.write_rows(n, |rows, bytes| match matrix.pair_weights() {
            Some(weights) => {
                push_words(weights[entries(rows)].iter().map(|w| w.to_le_bytes()), bytes)
            }
            None => push_words(entries(rows).map(|_| shared), bytes),
        })
    };
    let (values, counts) = rayon::join(write_values, write_counts);
    values.and(counts)
}
