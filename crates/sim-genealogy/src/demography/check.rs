//! The rules that make a demography one that can be simulated.

use std::ops::RangeInclusive;

use base::words::quoted;
use rustc_hash::FxHashSet;

use super::{Deme, Demography, Migration, Pulse};
use crate::Error;
use crate::error::{not_negative, share, within};

/// Wide enough for sizes in coalescent units, and narrow enough that no rate overflows.
const SIZES: RangeInclusive<f64> = 1e-12..=1e15;
/// How far shares may miss a sum of 1, as in the Demes specification.
pub(crate) const ROUNDING: f64 = 1e-9;

impl Demography {
    /// Checks sizes, rates and times, and that gene flow only joins demes that exist at the time.
    pub fn check(&self) -> Result<(), Error> {
        let mut names = FxHashSet::default();
        if let Some(deme) = self.demes.iter().find(|deme| !names.insert(&deme.name)) {
            return Err(fault(deme, "is named twice; give each deme its own name"));
        }
        self.demes.iter().try_for_each(check_epochs)?;
        self.demes.iter().try_for_each(|deme| self.check_ancestors(deme))?;
        self.migrations.iter().try_for_each(|migration| self.check_migration(migration))?;
        self.pulses.iter().try_for_each(|pulse| self.check_pulse(pulse))
    }

    fn deme(&self, index: usize) -> Result<&Deme, Error> {
        let unknown = || Error::Model(format!("there is no deme number {index}; count from 0"));
        self.demes.get(index).ok_or_else(unknown)
    }

    /// The sum of the shares of `sources`, each of which must exist at `time`.
    fn inflow(&self, sources: &[(usize, f64)], dest: &Deme, time: f64) -> Result<f64, Error> {
        let checked = |&(source, part): &(usize, f64)| {
            let source = self.deme(source)?;
            let (from, to) = (quoted(&source.name), quoted(&dest.name));
            share(format_args!("the share of {from} in {to}"), part)?;
            let absent = format!("does not exist at time {time}, when {to} draws on it");
            if source.exists_at(time) { Ok(part) } else { Err(fault(source, &absent)) }
        };
        sources.iter().map(checked).sum()
    }

    fn check_ancestors(&self, deme: &Deme) -> Result<(), Error> {
        let sum = self.inflow(&deme.ancestors, deme, deme.start_time)?;
        if deme.start_time.is_finite() && (sum - 1.0).abs() > ROUNDING {
            return Err(fault(deme, "has a start time, so it needs ancestors whose shares make 1"));
        }
        Ok(())
    }

    fn check_migration(&self, migration: &Migration) -> Result<(), Error> {
        let Migration { rate, start_time, end_time, .. } = *migration;
        let (source, dest) = (self.deme(migration.source)?, self.deme(migration.dest)?);
        let (from, to) = (&source.name, &dest.name);
        share(format_args!("the migration rate from {from:?} to {to:?}"), rate)?;
        let covers = |deme: &Deme| deme.exists_at(end_time) && start_time <= deme.start_time;
        if covers(source) && covers(dest) && end_time < start_time {
            return Ok(());
        }
        Err(Error::Model(format!(
            "the migration from {from:?} to {to:?} lasts from time {start_time} to {end_time}; \
             it must start before it ends, and while both demes exist"
        )))
    }

    fn check_pulse(&self, pulse: &Pulse) -> Result<(), Error> {
        let dest = self.deme(pulse.dest)?;
        within(
            format_args!("the time of a pulse into {}", quoted(&dest.name)),
            pulse.time,
            dest.end_time()..=dest.start_time.min(f64::MAX),
        )?;
        if self.inflow(&pulse.sources, dest, pulse.time)? > 1.0 + ROUNDING {
            return Err(fault(dest, "gets a pulse whose shares exceed 1; lower them"));
        }
        Ok(())
    }
}

fn check_epochs(deme: &Deme) -> Result<(), Error> {
    if deme.epochs.is_empty() {
        return Err(fault(deme, "has no epoch; give it a size"));
    }
    let name = quoted(&deme.name);
    for (start_time, epoch) in deme.dated_epochs() {
        for size in [epoch.start_size, epoch.end_size] {
            within(format_args!("the size of the deme {name}"), size, SIZES)?;
        }
        not_negative(format_args!("an end time of the deme {name}"), epoch.end_time)?;
        if !(..start_time).contains(&epoch.end_time) {
            return Err(fault(
                deme,
                "has an epoch that ends before it starts; list the oldest first",
            ));
        }
        if start_time.is_infinite() && epoch.start_size != epoch.end_size {
            return Err(fault(deme, "changes size for ever; make its oldest epoch constant"));
        }
    }
    Ok(())
}

fn fault(deme: &Deme, what: &str) -> Error {
    Error::Model(format!("the deme {} {what}", quoted(&deme.name)))
}
