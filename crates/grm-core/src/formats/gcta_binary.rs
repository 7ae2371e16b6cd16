//! GCTA's `.grm.bin` and `.grm.N.bin`: float32 lower triangles of the values and the weights.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use base::words::{count, number};
use base::{FileError, InFile, memory};
use samples::Samples;

use super::bands::{Sink, Weighted, push_words};
use super::{Format, MatrixFile, WriteError, checked, square};
use crate::{Matrix, Trapezoid, Triangle};

pub fn read(mut file: File, counts: &Path, samples: Samples) -> Result<Matrix, FileError> {
    check_size(&file, &(0..samples.len()))?;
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
    check_size(&file, &(0..n))?;
    let mut weights: Vec<f32> = memory::zeroed(Triangle::entries(n))?;
    fill_weights(&mut file, &mut weights).map(|()| weights)
}

fn fill_weights(file: &mut File, weights: &mut [f32]) -> Result<(), FileError> {
    file.read_exact(bytemuck::cast_slice_mut(weights))?;
    weights.iter_mut().for_each(|w| *w = f32::from_bits(u32::from_le(w.to_bits())));
    if !weights.iter().fold(true, |valid, weight| valid & (0.0..f32::INFINITY).contains(weight)) {
        return Err(FileError::new("a count is negative or not a number; make the matrix again"));
    }
    Ok(())
}

/// The least and the greatest weight of a file that holds `rows`, if it has weights.
pub fn weight_range(file: &MatrixFile, rows: &Range<usize>) -> Result<Option<[f32; 2]>, FileError> {
    const CHUNK: usize = 1 << 15;
    let (path, entries) = (file.counts_path(), Trapezoid::entries(rows));
    if file.format() != Format::GrmBin || !path.exists() {
        return Ok(None);
    }
    let (mut file, mut buffer) = (File::open(&path).in_file(&path)?, vec![0.0; CHUNK]);
    check_size(&file, rows).in_file(&path)?;
    // Floats that are not negative are in the order of their bits, which compare faster.
    let (mut least, mut most) = (u32::MAX, 0);
    for first in (0..entries).step_by(CHUNK) {
        let weights = &mut buffer[..CHUNK.min(entries - first)];
        fill_weights(&mut file, weights).in_file(&path)?;
        for bits in weights.iter().map(|weight| weight.abs().to_bits()) {
            (least, most) = (least.min(bits), most.max(bits));
        }
    }
    Ok(Some([least, most].map(f32::from_bits)))
}

pub fn check_size(file: &File, rows: &Range<usize>) -> Result<(), FileError> {
    let (found, expected) = (file.metadata()?.len() as usize, 4 * Trapezoid::entries(rows));
    if found == expected {
        return Ok(());
    }
    Err(FileError::new(format!(
        "{} bytes do not fit the {} of its .grm.id, which take {}; the file is cut short or \
         belongs to another .grm.id",
        number(found),
        count(rows.len(), "sample"),
        number(expected),
    )))
}

pub fn write(main: &Sink, counts: &Sink, weighted: Weighted) -> Result<(), WriteError> {
    let Weighted { values, weight, pair_weights } = weighted;
    let write_values = || {
        main.write_rows(values.rows(), |rows, bytes| {
            let values = &values.values()[values.places(rows)];
            push_words(values.iter().map(|&value| (value as f32).to_le_bytes()), bytes);
        })
    };
    let shared = (weight.unwrap_or(1.0) as f32).to_le_bytes();
    let write_counts = || {
        counts.write_rows(values.rows(), |rows, bytes| match pair_weights {
            Some(weights) => {
                push_words(weights[values.places(rows)].iter().map(|w| w.to_le_bytes()), bytes)
            }
            None => push_words(values.places(rows).map(|_| shared), bytes),
        })
    };
    let (values, counts) = rayon::join(write_values, write_counts);
    values.and(counts)
}
