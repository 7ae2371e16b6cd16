//! Matrices that a front end [holds](base::held) in memory, in place of stored ones.

use std::path::Path;

use base::InFile;
use base::held::{self, Folder};
use base::words::count;
use grm_core::formats::Settings;
use grm_core::{Kind, Matrix};
use samples::Samples;

use crate::cohort::Cohort;
use crate::{Error, Input, SampleOptions, Summary};

/// What a [`Folder`] gets in place of a matrix's files.
#[derive(Debug, Clone, PartialEq)]
pub struct Square {
    /// The samples, in row order.
    pub samples: Samples,
    /// All the entries, row by row.
    pub values: Vec<f64>,
    /// What they are.
    pub kind: Kind,
    /// How much genome they average over.
    pub weight: Option<f64>,
    /// The epoch or part, as file names show it.
    pub tag: Option<String>,
    /// How it was computed.
    pub settings: Settings,
}

/// Gives the matrix to the held folder that `path` is in. Returns false if it is in none.
pub(crate) fn keep(
    path: &Path,
    matrix: &Matrix,
    tag: Option<&str>,
    settings: &Settings,
) -> Result<bool, Error> {
    let Some(folder) = Folder::of(path) else { return Ok(false) };
    let square = Square {
        samples: matrix.samples().clone(),
        values: matrix.values().to_square()?,
        kind: matrix.kind,
        weight: matrix.weight,
        tag: tag.map(str::to_owned),
        settings: settings.clone(),
    };
    folder.put(path, square);
    Ok(true)
}

/// The held matrix that the inputs name, if they name one, with the chosen samples.
pub(crate) fn matrix(
    inputs: &[Input],
    samples: &SampleOptions,
    summary: &mut Summary,
) -> Result<Option<Matrix>, Error> {
    let Some((path, matrix)) =
        inputs.iter().find_map(|Input { path, .. }| Some((path, held::load::<Matrix>(path)?)))
    else {
        return Ok(None);
    };
    if inputs.len() > 1 {
        return Err(Error::usage(
            "matrices in memory are not merged; compute one matrix from all the parts, or give \
             each further one as a --component",
        ));
    }
    if samples.ploidy.is_some() {
        return Err(Error::usage("--ploidy is for an ARG; a matrix has its own rows"));
    }
    let (matrix, cohort) = (matrix?, Cohort::open(samples)?);
    let (kind, size) = (matrix.kind.name(), count(matrix.samples().len(), "sample"));
    summary.note(format!("Read {}: the {kind} of {size}", path.display()));
    let names = cohort.rename(matrix.samples()).in_file(path)?;
    Ok(Some(match cohort.kept(&names, summary)? {
        Some(rows) => matrix.renamed(names).select(&rows)?,
        None => matrix.renamed(names),
    }))
}
