//! `argkin prune`: the most people of whom no two are related.

mod checks;
mod lists;
mod options;
mod priorities;
mod relatives;
mod report;
mod tables;

use std::io::Write;

use base::output::Outputs;
use base::{FileError, Progress};
use natora::{Loss, Network, Selection, Sets};

pub use checks::Checks;
pub(crate) use lists::{list_at, table as open_list};
pub use options::{Method, Options};
pub use tables::Spelling;

use crate::text::write_text;
use crate::{Draft, Error, Summary};
use relatives::Relatives;

/// The cutoffs of a scan.
const SCANNED: usize = 50;

/// Who is related at one cutoff, and who is kept.
#[derive(Debug, Clone)]
pub struct Solution {
    /// The related pairs.
    pub network: Network,
    /// The people kept.
    pub selection: Selection,
}

/// All that `prune` finds.
#[derive(Debug, Clone)]
pub struct Pruning {
    /// The result at the chosen cutoff.
    pub chosen: Solution,
    /// The results at the [other cutoffs](Options::other_cutoffs).
    pub others: Vec<Solution>,
    /// What the values are, as a label.
    pub measure: String,
    /// Whether the samples are known to be everyone, and not only those in a pair.
    pub is_everyone: bool,
    /// How the lists name a sample.
    pub spelling: Spelling,
    /// The unrelated sets, if asked for.
    pub sets: Option<Sets>,
    /// The loss at each cutoff, if asked for.
    pub scan: Option<Vec<Loss>>,
    /// What pruning does to the genotypes, if asked for.
    pub checks: Option<Checks>,
}

/// Prunes, and writes the lists and tables.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Pruning>, Error> {
    options.check()?;
    let (mut outputs, mut summary) = (Outputs::default(), Summary::default());
    outputs.protect(options.inputs.iter().map(|input| &input.path));
    outputs.protect(options.prefer.iter().chain(&options.must_keep));
    outputs.protect(options.source.samples.paths());
    tables::paths(options).iter().try_for_each(|path| outputs.check(path))?;

    let Relatives { pairs, limits, measure, is_everyone, spelling } =
        relatives::open(options, &mut outputs, &mut summary, progress)?;
    let largest = pairs.pairs.iter().fold(f64::MIN, |largest, pair| pair.value.max(largest));
    let network = Network::new(pairs, limits.cutoff)?;
    let solving = natora::Options {
        method: limits.method.clone(),
        time_limit: options.time_limit,
        ..priorities::open(options, network.samples(), &mut summary)?
    };
    let selection = natora::prune(&network, &solving, progress).map_err(|error| {
        match (&error, &options.must_keep) {
            (natora::Error::MustKeepRelatives { .. }, Some(path)) => {
                Error::from(error).in_file(path)
            }
            _ => error.into(),
        }
    })?;
    let others = solve_others(&network, &limits.others, &solving, progress)?;
    let sets = options.sets.then(|| natora::unrelated_sets(&network, progress)).transpose()?;
    let scanned = limits.scan_from.map(|first| {
        let last =
            options.scan_range.as_ref().map_or(largest.max(limits.cutoff), |range| range.end);
        natora::scan(&network, &evenly(first, last), &solving, progress)
    });
    let checks = options.checks.then(|| checks::run(options, &selection, &mut outputs, progress));
    let (scan, checks) = (scanned.transpose()?, checks.transpose()?);

    let (families, chosen) = (network.families(), Solution { network, selection });
    let result = Pruning { chosen, others, measure, is_everyone, spelling, sets, scan, checks };
    tables::write(options, &result, &families, &mut outputs)?;
    let json = report::json(options, &result, &families, &solving);
    write_text(&mut outputs, &options.path(".json"), |out| writeln!(out, "{json:#}"))?;
    report::note(options, &result, &families, &solving, &mut summary);
    Ok(Draft { result, outputs, summary })
}

/// A cutoff at which two who must be kept are related has no solution, and is left out.
fn solve_others(
    network: &Network,
    cutoffs: &[f64],
    solving: &natora::Options,
    progress: Progress,
) -> Result<Vec<Solution>, Error> {
    let (solving, mut solutions) =
        (natora::Options { time_limit: None, ..solving.clone() }, Vec::new());
    for (index, &cutoff) in cutoffs.iter().enumerate() {
        let network = network.at(cutoff)?;
        match natora::prune(&network, &solving, progress.part(index, cutoffs.len())) {
            Err(natora::Error::MustKeepRelatives { .. }) => {}
            outcome => solutions.push(Solution { selection: outcome?, network }),
        }
    }
    Ok(solutions)
}

/// The cutoffs between the ends have six digits, so that they can be typed.
fn evenly(first: f64, last: f64) -> Vec<f64> {
    let between = (1..SCANNED - 1).map(|step| {
        let cutoff = first + (last - first) * step as f64 / (SCANNED - 1) as f64;
        format!("{cutoff:.5e}").parse().unwrap_or(cutoff).clamp(first, last)
    });
    let mut cutoffs: Vec<_> = [first].into_iter().chain(between).chain([last]).collect();
    cutoffs.dedup();
    cutoffs
}

impl From<natora::Error> for Error {
    fn from(error: natora::Error) -> Self {
        match error {
            natora::Error::Invalid(message) => Self::usage(message),
            natora::Error::File(error) => error.into(),
            natora::Error::Cancelled(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}
