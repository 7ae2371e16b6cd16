//! Demes YAML files (Gower et al. 2022), in any time unit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base::words::{bytes, quoted};
use base::{FileError, InFile, text};

use crate::demography::{Deme, Demography, Epoch, Migration, Pulse};

/// A model of 10,000 demes, each with its migrations, takes a fifth of this.
const LARGEST_FILE: u64 = 10_000_000;
const DEEPEST: usize = 128;

/// Reads the model at `path`.
pub fn open(path: &Path) -> Result<Demography, FileError> {
    read(File::open(path).in_file(path)?).in_file(path)
}

/// Reads a model, and converts its times to generations.
/// ```
/// let yaml = "{time_units: years, generation_time: 25, demes: [{name: A, epochs: [
///     {start_size: 100, end_time: 500}, {end_size: 900}]}]}";
/// let model = sim_genealogy::formats::demes::read(yaml.as_bytes())?;
/// assert_eq!(model.demes[0].epochs[0].end_time, 20.0);
/// # Ok::<(), base::FileError>(())
/// ```
pub fn read(reader: impl Read + Send) -> Result<Demography, FileError> {
    let mut yaml = Vec::new();
    text::decode(reader)?.take(LARGEST_FILE + 1).read_to_end(&mut yaml)?;
    if yaml.len() as u64 > LARGEST_FILE {
        let limit = bytes(LARGEST_FILE as f64);
        return Err(FileError::new(format!("the file is over {limit}; is it a Demes model?")));
    }
    // The parser's time goes with the square of the depth.
    let depths = yaml.iter().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"[{".contains(byte)))
            .saturating_sub(b"]}".contains(byte).into());
        Some(*depth)
    });
    if depths.max() > Some(DEEPEST) {
        return Err(FileError::new(format!(
            "brackets are nested over {DEEPEST} deep; is it a Demes model?"
        )));
    }
    let graph = demes::loads(&String::from_utf8_lossy(&yaml))
        .and_then(demes::Graph::into_generations)
        .map_err(|fault| FileError::new(format!("this is not a valid Demes model: {fault}")))?;
    let index = |name: &str| {
        let unknown = || FileError::new(format!("no deme is named {}", quoted(name)));
        graph.deme_index(name).ok_or_else(unknown)
    };
    let shares = |names: &[String], proportions: &[demes::Proportion]| {
        let share = |(name, &part): (&String, _)| Ok((index(name)?, f64::from(part)));
        names.iter().zip(proportions).map(share).collect::<Result<Vec<_>, FileError>>()
    };
    let mut model = Demography::EMPTY;
    for deme in graph.demes() {
        let epochs = deme.epochs().iter().map(|found| epoch(deme.name(), found));
        model.demes.push(Deme {
            name: deme.name().to_owned(),
            start_time: deme.start_time().into(),
            ancestors: shares(deme.ancestor_names(), deme.proportions())?,
            epochs: epochs.collect::<Result<_, _>>()?,
        });
    }
    for migration in graph.migrations() {
        model.migrations.push(Migration {
            source: index(migration.source())?,
            dest: index(migration.dest())?,
            rate: migration.rate().into(),
            start_time: migration.start_time().into(),
            end_time: migration.end_time().into(),
        });
    }
    for pulse in graph.pulses() {
        let sources = shares(pulse.sources(), pulse.proportions())?;
        model.pulses.push(Pulse { sources, dest: index(pulse.dest())?, time: pulse.time().into() });
    }
    model.check().map_err(FileError::new)?;
    Ok(model)
}

fn epoch(deme: &str, epoch: &demes::Epoch) -> Result<Epoch, FileError> {
    if f64::from(epoch.selfing_rate()) > 0.0 || f64::from(epoch.cloning_rate()) > 0.0 {
        return Err(FileError::new(format!(
            "the deme {} has a selfing or cloning rate, which the coalescent does not model; \
             remove it, and scale the size and the recombination rate instead",
            quoted(deme)
        )));
    }
    Ok(Epoch {
        end_time: epoch.end_time().into(),
        start_size: epoch.start_size().into(),
        end_size: epoch.end_size().into(),
        linear: epoch.size_function() == demes::SizeFunction::Linear,
    })
}
