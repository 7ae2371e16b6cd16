//! Python's tree sequences, matrices and genotypes as the library's.

use std::path::PathBuf;

use arg_core::Arg;
use arg_core::formats::arrays::{self, Array};
use base::FileError;
use base::output::Outputs;
use base::words::quoted;
use genotypes::{Block, Genotypes, MISSING, Variant};
use grm_core::formats::MatrixFile;
use grm_core::{Matrix, Triangle};
use pyo3::prelude::*;
use rayon::prelude::*;
use samples::{SampleId, Samples};

use crate::buffer::Borrowed;
use crate::running;

/// The two halves of a symmetric matrix differ by less than this share, as float32 rounds them.
const ROUNDING: f64 = 1e-4;
/// The variants that are packed at a time: one cache line of each sample's calls.
const STRIP: usize = 64;

/// Reads the name, type and bytes of each array that the function returns.
pub fn tree_sequence(function: &Py<PyAny>) -> Result<Arg, FileError> {
    let given: Vec<(String, String, Borrowed<u8>)> =
        Python::attach(|py| function.call0(py)?.extract(py)).map_err(FileError::new)?;
    let arg = arrays::read(given.iter().map(|(name, dtype, bytes)| Array {
        name,
        dtype,
        bytes: bytes.values(),
    }));
    // Each buffer needs the GIL to be given back, and would wait for it anew.
    Python::attach(|_| drop(given));
    arg
}

fn named(ids: &[String], fids: Option<&[String]>) -> Result<Samples, FileError> {
    let family = |row| fids.and_then(|fids: &[String]| fids.get(row)).map_or("", String::as_str);
    let ids = ids.iter().enumerate().map(|(row, iid)| SampleId::with_family(family(row), iid));
    Samples::new(ids).map_err(FileError::new)
}

/// The parts of an `argkin.Matrix`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Entries {
    values: Borrowed<f64>,
    ids: Vec<String>,
    fids: Option<Vec<String>>,
    kind: String,
    weight: Option<f64>,
}

impl Entries {
    pub fn matrix(&self) -> Result<Matrix, FileError> {
        let samples = named(&self.ids, self.fids.as_deref())?;
        let (n, values) = (samples.len(), self.values.values());
        if values.len() != n * n {
            return Err(FileError::new("give a row and a column for each ID"));
        }
        let kind = serde_json::from_value(self.kind.clone().into())
            .map_err(|error| FileError::new(format!("for the kind, {error}")))?;
        let at = |i: usize, j: usize| values[i * n + j];
        let diagonal: Vec<_> = (0..n).map(|i| at(i, i).abs()).collect();
        let is_sound = |i: usize, j: usize| {
            let scale = at(i, j).abs() + diagonal[i].min(diagonal[j]);
            at(i, j).is_finite() && (at(i, j) - at(j, i)).abs() <= ROUNDING * scale
        };
        let fault = |i| (0..=i).find(|&j| !is_sound(i, j)).map(|j| (i, j));
        if let Some((i, j)) = (0..n).into_par_iter().find_map_first(fault) {
            return Err(FileError::new(format!(
                "the entries of {} and {} are {} and {}; a relationship matrix must be finite and \
                 symmetric",
                samples[j],
                samples[i],
                at(j, i),
                at(i, j)
            )));
        }
        let matrix = Matrix::new(samples, Triangle::from_fn(n, at)?, kind);
        Ok(match self.weight {
            Some(weight) => matrix.with_weight(weight),
            None => matrix,
        })
    }
}

/// Writes a matrix in the format that its name picks, and returns the files. `settings` is JSON.
#[pyfunction]
pub fn save_matrix(
    py: Python,
    entries: Entries,
    settings: &str,
    path: PathBuf,
) -> PyResult<Vec<PathBuf>> {
    running::run(py, &running::pool(None)?, |progress| {
        let settings = serde_json::from_str(settings).map_err(FileError::new)?;
        let mut outputs = Outputs::default();
        commands::MatrixOutput::from(path.clone()).check(&mut outputs)?;
        MatrixFile::to_write(&path)?.write(
            &entries.matrix()?,
            &settings,
            &mut outputs,
            progress,
        )?;
        Ok(outputs.commit()?)
    })
}

/// The parts of an `argkin.Genotypes`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Calls {
    calls: Borrowed<i8>,
    /// Whether `calls` has a row for each variant, and not for each sample.
    by_variant: bool,
    ids: Vec<String>,
    fids: Option<Vec<String>>,
    variants: Vec<String>,
    chromosomes: Option<Vec<String>>,
    positions: Option<Vec<u64>>,
    effect_alleles: Option<Vec<String>>,
    other_alleles: Option<Vec<String>>,
    haploid: bool,
}

impl Calls {
    pub fn genotypes(&self) -> Result<Genotypes, FileError> {
        let samples = named(&self.ids, self.fids.as_deref())?;
        let (n, m) = (samples.len(), self.variants.len());
        if self.calls.values().len() != n * m || n == 0 {
            return Err(FileError::new("give a row for each ID and a column for each variant"));
        }
        let strips = (0..m).into_par_iter().step_by(STRIP);
        let strips: Vec<_> = strips.map(|first| self.pack(first..m.min(first + STRIP))).collect();
        let mut all = Block::new(n);
        for strip in strips {
            let strip = strip?;
            (0..strip.len()).for_each(|variant| all.push_from(&strip, variant));
        }
        Genotypes::in_memory(samples, all).map_err(FileError::new)
    }

    fn pack(&self, variants: std::ops::Range<usize>) -> Result<Block, FileError> {
        let (n, m, all) = (self.ids.len(), self.variants.len(), self.calls.values());
        let gathered: Vec<[i8; STRIP]> = match self.by_variant {
            true => Vec::new(),
            false => all
                .chunks_exact(m)
                .map(|row| {
                    let mut line = [0; STRIP];
                    line[..variants.len()].copy_from_slice(&row[variants.clone()]);
                    line
                })
                .collect(),
        };
        let (mut block, mut calls) = (Block::new(n), vec![0; n]);
        for (column, at) in variants.enumerate() {
            match self.by_variant {
                true => {
                    calls.iter_mut().zip(&all[at * n..]).for_each(|(to, &from)| *to = from as u8)
                }
                false => calls
                    .iter_mut()
                    .zip(&gathered)
                    .for_each(|(to, line)| *to = line[column % STRIP] as u8),
            }
            let most = calls.iter().fold(0, |most, &call| most.max(call as i8));
            if most > 2 {
                let variant = quoted(&self.variants[at]);
                return Err(FileError::new(format!(
                    "the variant {variant} has the call {most}; count alleles as 0, 1 or 2, and \
                     write NaN or a negative number for a missing call"
                )));
            }
            calls.iter_mut().for_each(|call| *call = MISSING.min(*call));
            block.push(self.variant(at), &calls).map_err(FileError::new)?;
        }
        Ok(block)
    }

    fn variant(&self, at: usize) -> Variant {
        fn of<T>(column: &Option<Vec<T>>, at: usize) -> Option<&T> {
            column.as_ref()?.get(at)
        }
        let chromosome = of(&self.chromosomes, at).map_or("1", String::as_str);
        let position = of(&self.positions, at).copied().unwrap_or(0);
        let plain = Variant::new(chromosome, position, &self.variants[at]);
        Variant {
            alternate: of(&self.effect_alleles, at).map_or(plain.alternate, Into::into),
            reference: of(&self.other_alleles, at).map_or(plain.reference, Into::into),
            haploid: self.haploid,
            ..plain
        }
    }
}
