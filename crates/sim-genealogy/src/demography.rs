//! Population histories, in the terms of the Demes specification (Gower et al. 2022).
//!
//! Times are generations ago, so a start time is greater than its end time. Sizes count
//! individuals. Migrants move forwards in time, from `source` to `dest`.

mod check;
mod presets;

pub(crate) use check::ROUNDING;
pub use presets::Grid;

/// Demes, and the gene flow between them. Demes are referred to by their place in the list.
/// ```
/// use sim_genealogy::demography::{Deme, Demography, Epoch};
///
/// let ancestor = Deme::new("ancestor", [Epoch::constant(5000.0, 800.0)]);
/// let island = |name| Deme::new(name, [Epoch::constant(1000.0, 0.0)]).split_from(0, 800.0);
/// let demes = vec![ancestor, island("east"), island("west")];
/// let split = Demography { demes, ..Demography::EMPTY };
/// assert!(split.check().is_ok());
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Demography {
    /// The demes.
    pub demes: Vec<Deme>,
    /// Continuous gene flow.
    pub migrations: Vec<Migration>,
    /// Gene flow at one moment. Pulses that share a time happen in this order.
    pub pulses: Vec<Pulse>,
}

/// A population that mates at random.
#[derive(Debug, Clone, PartialEq)]
pub struct Deme {
    /// Its name.
    pub name: String,
    /// When it was founded; infinite if it has no ancestors.
    pub start_time: f64,
    /// The demes that founded it, with shares that add up to 1.
    pub ancestors: Vec<(usize, f64)>,
    /// Its sizes, from the oldest to the latest. Each epoch starts where the one before ends.
    pub epochs: Vec<Epoch>,
}

/// A stretch of time in which a deme's size follows one curve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Epoch {
    /// When it ends.
    pub end_time: f64,
    /// The size at its start.
    pub start_size: f64,
    /// The size at its end.
    pub end_size: f64,
    /// Whether the size changes linearly, and not exponentially.
    pub linear: bool,
}

/// Gene flow in one direction over a stretch of time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Migration {
    /// Where the migrants are born.
    pub source: usize,
    /// Where they breed.
    pub dest: usize,
    /// The share of each generation of `dest` whose parents come from `source`.
    pub rate: f64,
    /// When it starts, which may be infinitely long ago.
    pub start_time: f64,
    /// When it ends.
    pub end_time: f64,
}

/// Admixture at one moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Pulse {
    /// Where the migrants are born, with the share of `dest` that each source replaces.
    pub sources: Vec<(usize, f64)>,
    /// Where they breed.
    pub dest: usize,
    /// When.
    pub time: f64,
}

impl Demography {
    /// No demes and no gene flow, to fill in.
    pub const EMPTY: Self = Self { demes: Vec::new(), migrations: Vec::new(), pulses: Vec::new() };
}

impl Deme {
    /// A deme that has always existed.
    pub fn new(name: impl Into<String>, epochs: impl Into<Vec<Epoch>>) -> Self {
        let (name, epochs) = (name.into(), epochs.into());
        Self { name, start_time: f64::INFINITY, ancestors: Vec::new(), epochs }
    }

    /// The same deme, founded from `ancestor` at `time`.
    pub fn split_from(self, ancestor: usize, time: f64) -> Self {
        Self { start_time: time, ancestors: vec![(ancestor, 1.0)], ..self }
    }

    /// When it died out, or 0 if it lives today.
    pub fn end_time(&self) -> f64 {
        self.epochs.last().map_or(self.start_time, |epoch| epoch.end_time)
    }

    /// Whether it exists at `time`, as it does at its end time but not at its start time.
    pub fn exists_at(&self, time: f64) -> bool {
        (self.end_time()..self.start_time).contains(&time)
    }

    /// Each epoch with its start time.
    pub(crate) fn dated_epochs(&self) -> impl Iterator<Item = (f64, Epoch)> {
        let ends = self.epochs.iter().map(|epoch| epoch.end_time);
        std::iter::once(self.start_time).chain(ends).zip(self.epochs.iter().copied())
    }
}

impl Epoch {
    /// An epoch of one size.
    pub fn constant(size: f64, end_time: f64) -> Self {
        Self::exponential(size, size, end_time)
    }

    /// An epoch of exponential growth or decline.
    pub fn exponential(start_size: f64, end_size: f64, end_time: f64) -> Self {
        Self { end_time, start_size, end_size, linear: false }
    }
}
