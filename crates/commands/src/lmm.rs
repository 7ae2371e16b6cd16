//! `argkin reml`, `blup` and `gwas`: mixed models on any source of relatedness.

pub mod blup;
mod effects;
mod given;
pub mod gwas;
mod hsq;
pub(crate) mod kinship;
pub mod reml;
pub(crate) mod scan;
mod snp_effects;
pub(crate) mod traits;

use base::FileError;
use base::words::examples;
use genotypes::{Chromosomes, Filter};
use samples::Samples;

use crate::Error;
pub use effects::ModelOptions;
pub use scan::{Scan, Tested};
pub use traits::TraitOptions;

impl From<lmm_reml::Error> for Error {
    fn from(error: lmm_reml::Error) -> Self {
        match error {
            lmm_reml::Error::Cancelled(error) => error.into(),
            lmm_reml::Error::Memory(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

/// The rows of `first` whose samples `other` has too.
pub(crate) fn shared_rows(first: &Samples, other: &Samples) -> Result<Vec<usize>, FileError> {
    let found = other.locate(first).map_err(FileError::new)?;
    let rows: Vec<_> = (0..first.len()).filter(|&row| found[row].is_some()).collect();
    if rows.is_empty() {
        let (these, those) = (examples(other.iter()), examples(first.iter()));
        return Err(FileError::new(format!(
            "no ID in common: this input has {these}, and the first has {those}; name them alike with --ids"
        )));
    }
    Ok(rows)
}

/// The row in `all` of each `wanted` sample.
pub(crate) fn rows_of(wanted: &Samples, all: &Samples) -> Result<Vec<usize>, FileError> {
    let found = all.locate(wanted).map_err(FileError::new)?;
    let lacking = wanted.iter().zip(&found).filter(|(_, row)| row.is_none()).map(|(id, _)| id);
    found.iter().copied().collect::<Option<_>>().ok_or_else(|| {
        FileError::new(format!(
            "this input lacks {}; list the samples to use with --keep",
            examples(lacking)
        ))
    })
}

/// The filter of a matrix, which takes the autosomes unless it is told otherwise.
fn on_autosomes(filter: Filter) -> Filter {
    Filter { chromosomes: filter.chromosomes.or(Some(Chromosomes::Autosomes)), ..filter }
}

/// The decimals of the numbers in a table: enough to read, or in memory enough to lose nothing.
fn decimals(table: &std::path::Path) -> usize {
    if base::held::Folder::of(table).is_some() { LOSSLESS } else { DECIMALS }
}

const DECIMALS: usize = 6;
const LOSSLESS: usize = 16;

/// A cell of a table: seven digits unless a precision is given, or `NA`.
struct Cell(Option<f64>);

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0.filter(|value| value.is_finite()) {
            // The shortest digits that lose nothing are several times quicker to find.
            Some(value) if f.precision() == Some(LOSSLESS) => {
                f.write_str(zmij::Buffer::new().format_finite(value + 0.0))
            }
            Some(value) => write!(f, "{:.*e}", f.precision().unwrap_or(DECIMALS), value + 0.0),
            None => f.write_str("NA"),
        }
    }
}
