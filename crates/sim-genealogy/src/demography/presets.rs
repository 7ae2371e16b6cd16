//! One constant population, and the two models of Fan, Mancuso and Chiang (2022).

use super::{Deme, Demography, Epoch, Migration};
use crate::Error;
use crate::error::within;

/// A square of stepping stones that split from one ancestor, as large as each of them.
///
/// The demes come row by row, named `r1c1`, `r1c2`, …, and then the `ancestor`. The default is
/// the paper's model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    /// The number of demes along a side, at most 300.
    pub side: usize,
    /// The individuals in each deme.
    pub deme_size: f64,
    /// The migration rate from each deme to each of its up to four neighbours.
    pub migration_rate: f64,
    /// How many generations ago the ancestor split.
    pub split_time: f64,
}

impl Default for Grid {
    fn default() -> Self {
        Self { side: 5, deme_size: 500.0, migration_rate: 0.01, split_time: 100.0 }
    }
}

impl Demography {
    /// One population of `size` individuals, named `pop_0` as in msprime.
    pub fn constant(size: f64) -> Self {
        Self { demes: vec![Deme::new("pop_0", [Epoch::constant(size, 0.0)])], ..Self::EMPTY }
    }

    /// The European branch of the out-of-Africa model of Gutenkunst et al. (2009), without the
    /// other branches and their migrants, at 25 years to a generation.
    pub fn european() -> Self {
        let (founders, growth, generations) = (1000.0, 0.004, 848.0);
        let epochs = [
            Epoch::constant(7300.0, 8800.0),
            Epoch::constant(12_300.0, 5600.0),
            Epoch::constant(2100.0, generations),
            Epoch::exponential(founders, founders * f64::exp(growth * generations), 0.0),
        ];
        Self { demes: vec![Deme::new("european", epochs)], ..Self::EMPTY }
    }

    /// The stepping stones of `grid`.
    pub fn grid(grid: Grid) -> Result<Self, Error> {
        let Grid { side, deme_size, migration_rate: rate, split_time } = grid;
        within("the side of the grid", side as f64, 1.0..=300.0)?;
        within("the split time", split_time, 1e-12..=f64::MAX)?;
        let (stones, mut model) = (side * side, Self::EMPTY);
        for deme in 0..stones {
            let (row, column) = (deme / side, deme % side);
            let name = format!("r{}c{}", row + 1, column + 1);
            let stone = Deme::new(name, [Epoch::constant(deme_size, 0.0)]);
            model.demes.push(stone.split_from(stones, split_time));
            let neighbours = [(row > 0).then(|| deme - side), (column > 0).then(|| deme - 1)];
            for other in neighbours.into_iter().flatten() {
                model.migrations.extend([(deme, other), (other, deme)].map(|(source, dest)| {
                    Migration { source, dest, rate, start_time: split_time, end_time: 0.0 }
                }));
            }
        }
        model.demes.push(Deme::new("ancestor", [Epoch::constant(deme_size, split_time)]));
        model.check().map(|()| model)
    }
}
