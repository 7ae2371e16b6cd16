//! The separation index of Fan, Mancuso and Chiang (2022).

use base::Progress;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::{Coordinates, Error, Estimate};

/// Each sample is compared with all others up to this many samples.
const MOST_EXACT: usize = 7000;
/// Beyond that, at least this many are, which bounds the standard error by 0.016.
const FEWEST_DRAWN: usize = 1000;

/// How well the first axis, the first two, and so on, tell the labels apart: 1 at best, and about one
/// over the number of labels by chance.
///
/// A sample whose label m samples have looks at the m nearest, itself first, and scores the share of
/// them with its label. Samples that tie for the last places share those places equally. The index is
/// the mean score. Samples with no label take no part.
///
/// With more than 7,000 labelled samples, the mean is over a fixed random draw of them.
pub fn separation(
    coordinates: &Coordinates,
    labels: &[Option<u32>],
    progress: Progress,
) -> Result<Vec<Estimate>, Error> {
    let mut rows: Vec<_> = (0..labels.len()).filter(|&row| labels[row].is_some()).collect();
    if labels.len() != coordinates.points().len() || rows.is_empty() {
        return Err(Error::Data("each point needs a label or none, and some need one".into()));
    }
    rows.sort_by_key(|&row| labels[row]);
    let axis = |axis| rows.iter().map(|&row| coordinates.point(row)[axis]).collect();
    let axes: Vec<Vec<f64>> = (0..coordinates.dimensions()).map(axis).collect();
    let (n, drawn) = (rows.len(), (MOST_EXACT.pow(2) / rows.len()).max(FEWEST_DRAWN));
    let anchors = match drawn < n {
        true => rand::seq::index::sample(&mut ChaCha8Rng::seed_from_u64(0), n, drawn).into_vec(),
        false => (0..n).collect(),
    };
    let scores_of = |scratch: &mut Scratch, (index, &anchor): (usize, &usize)| {
        if index.is_multiple_of(64) {
            progress.report("separation index", index as f64 / anchors.len() as f64)?;
        }
        let label = labels[rows[anchor]];
        let own = rows.partition_point(|&row| labels[row] < label)
            ..rows.partition_point(|&row| labels[row] <= label);
        Ok::<_, Error>(scratch.scores(&axes, anchor, own))
    };
    let scores = anchors.par_iter().enumerate().map_init(Scratch::default, scores_of);
    let scores: Vec<Vec<f64>> = scores.collect::<Result<_, _>>()?;
    let index = |axis: usize| {
        let mean = Estimate::mean(&scores.iter().map(|each| each[axis]).collect::<Vec<_>>());
        match drawn < n {
            true => Estimate { error: mean.error * (1.0 - drawn as f64 / n as f64).sqrt(), ..mean },
            false => Estimate::exact(mean.value),
        }
    };
    Ok((0..axes.len()).map(index).collect())
}

#[derive(Default)]
struct Scratch {
    squares: Vec<f64>,
    /// Floats that are not negative have the order of their bits, which compare faster.
    bits: Vec<u64>,
}

impl Scratch {
    /// One sample's score as axes are added. The samples with its label are `own`.
    fn scores(
        &mut self,
        axes: &[Vec<f64>],
        anchor: usize,
        own: std::ops::Range<usize>,
    ) -> Vec<f64> {
        let Self { squares, bits } = self;
        squares.clear();
        squares.resize(axes[0].len(), 0.0);
        squares[anchor] = f64::INFINITY;
        let Some(last) = own.len().checked_sub(2) else { return vec![1.0; axes.len()] };
        let score = |axis: &Vec<f64>| {
            let here = axis[anchor];
            squares.iter_mut().zip(axis).for_each(|(sum, there)| *sum += (there - here).powi(2));
            bits.clear();
            bits.extend(squares.iter().map(|square| square.to_bits()));
            let radius = f64::from_bits(*bits.select_nth_unstable(last).1);
            let counts = |squares: &[f64]| {
                let inside = squares.iter().filter(|&&square| square < radius).count();
                (inside as f64, squares.iter().filter(|&&square| square == radius).count() as f64)
            };
            let ((inside, tied), (own_inside, own_tied)) =
                (counts(squares), counts(&squares[own.clone()]));
            let places = (last + 1) as f64 - inside;
            (1.0 + own_inside + places * own_tied / tied) / own.len() as f64
        };
        axes.iter().map(score).collect()
    }
}
