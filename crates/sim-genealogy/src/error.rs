//! Why a simulation cannot be run, and the checks of its settings.

use std::ops::RangeInclusive;

use base::Cancelled;
use base::memory::OutOfMemory;
use base::words::{number, quoted};

/// Why a simulation cannot be run or was not finished.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is out of its range.
    #[error("{name} is {}; it must be {expected}", shown(*.found))]
    Setting {
        /// What the number stands for.
        name: String,
        /// The number.
        found: f64,
        /// Its range, in words.
        expected: String,
    },
    /// The settings contradict each other or the data. The text gives the cause and the remedy.
    #[error("{0}")]
    Model(String),
    /// Lineages can end up in these two demes, between which no path leads.
    #[error(
        "lineages in the demes {} and {} can never meet; give the demes a common ancestor, or \
         migration that has no start time",
        quoted(.0), quoted(.1)
    )]
    NeverMeet(String, String),
    /// This many events passed with no coalescence.
    #[error(
        "no lineages met in {} events; raise the migration rates, join the demes sooner, or \
         raise the limit on idle events",
        number(*.0 as usize)
    )]
    Stalled(u64),
    /// The result does not fit.
    #[error("the result {0}; ask for less")]
    Memory(#[from] OutOfMemory),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The genotypes cannot be read.
    #[error(transparent)]
    Genotypes(genotypes::Error),
    /// The genealogy breaks a rule of tree sequences, as one with 2 billion edges does.
    #[error(transparent)]
    Genealogy(#[from] arg_core::Invalid),
}

impl From<genotypes::Error> for Error {
    fn from(error: genotypes::Error) -> Self {
        match error {
            genotypes::Error::Cancelled(cancelled) => cancelled.into(),
            other => Self::Genotypes(other),
        }
    }
}

fn shown(value: f64) -> String {
    let value = value + 0.0; // An empty sum is -0.
    match value.abs() {
        0.0 | 1e-4..1e9 => value.to_string(),
        _ => format!("{value:e}"),
    }
}

/// Fails unless `found` lies in `range`, which NaN never does.
pub(crate) fn within(
    name: impl ToString,
    found: f64,
    range: RangeInclusive<f64>,
) -> Result<(), Error> {
    if range.contains(&found) {
        return Ok(());
    }
    let expected = match (shown(*range.start()), *range.end()) {
        (least, f64::MAX) => format!("a number of at least {least}"),
        (least, most) => format!("from {least} to {}", shown(most)),
    };
    Err(Error::Setting { name: name.to_string(), found, expected })
}

/// Fails unless `found` is finite and not negative.
pub(crate) fn not_negative(name: impl ToString, found: f64) -> Result<(), Error> {
    within(name, found, 0.0..=f64::MAX)
}

/// Fails unless `found` is from 0 to 1.
pub(crate) fn share(name: impl ToString, found: f64) -> Result<(), Error> {
    within(name, found, 0.0..=1.0)
}
