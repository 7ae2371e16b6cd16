//! Bases, and the genetic distances between them.

use arg_core::GeneticMap;

use super::segments::Segment;
use crate::Error;
use crate::error::share;

/// How often crossovers fall between neighbouring bases.
#[derive(Debug, Clone, PartialEq)]
pub enum Recombination {
    /// This many for each base and generation.
    Rate(f64),
    /// As a genetic map says. There are none before its first point or after its last, so the
    /// length is usually the position of the last.
    Map(GeneticMap),
}

/// The simulated stretch. The crossovers that part two bases are the rise in morgans between them.
pub struct Genome<'a> {
    pub length: u32,
    recombination: &'a Recombination,
}

impl<'a> Genome<'a> {
    pub fn new(length: u32, recombination: &'a Recombination) -> Result<Self, Error> {
        let genome = Self { length, recombination };
        match recombination {
            Recombination::Rate(rate) => share("the recombination rate", *rate)?,
            Recombination::Map(map) if map.points()[0].0 >= f64::from(length) => {
                return Err(Error::Model(format!(
                    "the genetic map starts at base {}, after the {length} that are simulated; \
                     raise the length, or shift the map",
                    map.points()[0].0
                )));
            }
            Recombination::Map(_) => {
                share("the map's mean recombination rate", genome.morgans() / f64::from(length))?;
            }
        }
        Ok(genome)
    }

    /// The whole genetic length.
    pub fn morgans(&self) -> f64 {
        self.morgans_at(self.length - 1) - self.morgans_at(0)
    }

    pub fn morgans_at(&self, base: u32) -> f64 {
        match self.recombination {
            Recombination::Rate(rate) => rate * f64::from(base),
            Recombination::Map(map) => 0.01 * map.centimorgans_at(base.into()),
        }
    }

    /// The genetic positions of the first and last base of `segments`.
    pub fn span(&self, segments: &[Segment]) -> [f64; 2] {
        let ends = segments.first().zip(segments.last());
        ends.map_or([0.0; 2], |(a, z)| [a.left, z.right - 1].map(|base| self.morgans_at(base)))
    }

    /// The first base to the right of a crossover at `morgans`.
    pub fn base_after(&self, morgans: f64) -> u32 {
        let position = match self.recombination {
            Recombination::Rate(rate) => morgans / rate,
            Recombination::Map(map) => {
                let (points, at) = (map.points(), 100.0 * morgans);
                let after =
                    points.partition_point(|point| point.1 <= at).clamp(1, points.len() - 1);
                let ((start, low), (end, high)) = (points[after - 1], points[after]);
                start + (end - start) * (at - low) / (high - low)
            }
        };
        (position as u32).saturating_add(1)
    }
}
