//! A demography as the changes that lineages meet on their way into the past.

use std::ops::Range;

use rand::RngExt;

use super::sampling::Cohort;
use crate::demography::{Demography, Epoch, Migration, ROUNDING};
use crate::random::Generator;

/// A changing size is cut into steps of at most this log ratio. Within a step, coalescences are
/// proposed at the highest rate and thinned, which is exact and wastes one in forty.
const SIZE_STEP: f64 = 0.05;

pub struct Change {
    pub time: f64,
    pub deme: usize,
    pub kind: Kind,
}

pub enum Kind {
    /// These sample nodes start their lineages.
    Sample(Range<u32>),
    /// Every lineage draws a deme, which may be its own.
    Move(Destinations),
    /// From now on, lineages leave at these rates.
    Migration(Destinations),
    /// From now on, pairs of lineages coalesce at this rate.
    Size(PairRate),
}

/// Demes, with the running sums of their positive weights.
#[derive(Default)]
pub struct Destinations {
    pub demes: Vec<usize>,
    sums: Vec<f64>,
}

impl Destinations {
    fn new(weights: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut all = Self::default();
        for (deme, weight) in weights.into_iter().filter(|&(_, weight)| weight > 0.0) {
            all.sums.push(all.total() + weight);
            all.demes.push(deme);
        }
        all
    }

    pub fn total(&self) -> f64 {
        self.sums.last().copied().unwrap_or(0.0)
    }

    pub fn draw(&self, rng: &mut Generator) -> usize {
        let point = rng.random::<f64>() * self.total();
        self.demes[self.sums[..self.sums.len() - 1].partition_point(|&sum| sum <= point)]
    }
}

/// The rate at which a pair of lineages coalesces, during one step of an epoch.
#[derive(Clone, Copy, Default)]
pub struct PairRate {
    /// The highest rate of the step.
    pub bound: f64,
    /// Where the size changes, the epoch with its start time, and the step's least size.
    curve: Option<(Epoch, f64, f64)>,
}

impl PairRate {
    /// Whether a coalescence that was proposed at the highest rate takes place.
    pub fn accepts(&self, time: f64, rng: &mut Generator) -> bool {
        let Some((Epoch { end_time, start_size, end_size, linear }, start_time, least)) =
            self.curve
        else {
            return true;
        };
        let back = (time - end_time) / (start_time - end_time);
        let size = match linear {
            true => end_size + back * (start_size - end_size),
            false => end_size * (start_size / end_size).powf(back),
        };
        rng.random::<f64>() * size < least
    }
}

/// The changes in order. At one time, samples come first, then pulses, then the founding of demes.
pub fn build(model: &Demography, cohorts: &[Cohort], ploidy: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut add = |time, deme, kind| changes.push(Change { time, deme, kind });
    let mut nodes = 0..0;
    for cohort in cohorts {
        nodes = nodes.end..nodes.end + (cohort.individuals * ploidy) as u32;
        add(cohort.time, cohort.deme, Kind::Sample(nodes.clone()));
    }
    for pulse in model.pulses.iter().rev() {
        let staying = 1.0 - pulse.sources.iter().map(|&(_, share)| share).sum::<f64>();
        let staying = (staying > ROUNDING).then_some((pulse.dest, staying));
        let shares = pulse.sources.iter().copied().chain(staying);
        add(pulse.time, pulse.dest, Kind::Move(Destinations::new(shares)));
    }
    let mut inflows = vec![Vec::<&Migration>::new(); model.demes.len()];
    model.migrations.iter().for_each(|migration| inflows[migration.dest].push(migration));
    for (index, (deme, inflows)) in model.demes.iter().zip(inflows).enumerate() {
        if deme.start_time.is_finite() {
            add(deme.start_time, index, Kind::Move(Destinations::new(deme.ancestors.clone())));
        }
        let mut times: Vec<_> = inflows.iter().flat_map(|m| [m.end_time, m.start_time]).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        for time in times.into_iter().filter(|time| time.is_finite()) {
            let open = inflows.iter().filter(|m| (m.end_time..m.start_time).contains(&time));
            add(time, index, Kind::Migration(Destinations::new(open.map(|m| (m.source, m.rate)))));
        }
        let epochs: Vec<_> = deme.dated_epochs().collect();
        for &(start_time, epoch) in epochs.iter().rev() {
            steps(epoch, start_time, ploidy)
                .for_each(|(at, rate)| add(at, index, Kind::Size(rate)));
        }
    }
    changes.sort_by(|a, b| a.time.partial_cmp(&b.time).expect("times were checked"));
    changes
}

/// The steps of an epoch from its end backwards, each with the time at which lineages enter it.
fn steps(epoch: Epoch, start_time: f64, ploidy: usize) -> impl Iterator<Item = (f64, PairRate)> {
    let Epoch { end_time, start_size, end_size, linear } = epoch;
    let log_ratio = (start_size / end_size).ln();
    let count = (log_ratio.abs() / SIZE_STEP).ceil().max(1.0);
    (0..count as u32).map(f64::from).map(move |step| {
        let [size, next] = [step, step + 1.0].map(|i| end_size * (log_ratio * i / count).exp());
        let back = if linear { (size - end_size) / (start_size - end_size) } else { step / count };
        let time = if step == 0.0 { end_time } else { end_time + back * (start_time - end_time) };
        let least = size.min(next);
        let curve = (start_size != end_size).then_some((epoch, start_time, least));
        (time.min(start_time), PairRate { bound: 1.0 / (ploidy as f64 * least), curve })
    })
}
