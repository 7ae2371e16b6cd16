//! Choosing whom to keep.

use std::ops::RangeInclusive;
use std::time::Duration;

use base::Progress;

use crate::{Error, Network, heuristic, priorities, solver};

/// The share of the usual work that goes into a bound, where the solver gives only that.
const BOUND_EFFORT: f64 = 0.01;

/// How to choose.
#[derive(Debug, Clone, PartialEq, Default)]
pub enum Method {
    /// The most people: exact reductions, branch-and-reduce, and local search where a proof is out
    /// of reach. Nobody who is removed could be put back.
    #[default]
    Maximum,
    /// NAToRA's heuristic, which removes the most central person until no pair remains.
    Heuristic {
        /// Of the last two relatives, the one with more pairs in this range of values is removed.
        ties: RangeInclusive<f64>,
        /// Rows; where all else is equal, the earlier is removed. Those not listed follow by ID.
        /// NAToRA's order is that of its input's lines in a large family, and random in a small one.
        order: Vec<usize>,
    },
    /// Everyone who has a relative is removed.
    AllRelatives,
}

/// The options of [`prune`].
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// How to choose. Only [`Method::Maximum`] takes the other options.
    pub method: Method,
    /// A weight of at least 0 for each sample. The largest total weight is kept, and with that
    /// weight the most people. Weights count to a billionth of the largest; to a millionth where a
    /// family has 500,000 members.
    pub weights: Option<Vec<f64>>,
    /// The rows that must be kept.
    pub must_keep: Vec<usize>,
    /// The work that the search may do, where 1 is a few seconds' worth. It is counted in steps, so
    /// the result is the same on any machine.
    pub effort: f64,
    /// Without a proof after that work, search on until this much time has passed in all.
    pub time_limit: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        let method = Method::Maximum;
        Self { method, weights: None, must_keep: Vec::new(), effort: 1.0, time_limit: None }
    }
}

/// People of whom no two are related.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selection {
    /// For each sample, whether it is kept.
    pub kept: Vec<bool>,
    /// The best selection under the same priorities has at most this many people.
    pub upper_bound: usize,
    /// Whether it is proven that no selection is better.
    pub optimal: bool,
}

impl Selection {
    /// The number kept.
    pub fn count(&self) -> usize {
        self.kept.iter().filter(|&&kept| kept).count()
    }

    /// The sum of the kept samples' weights.
    pub fn weight(&self, weights: &[f64]) -> f64 {
        weights.iter().zip(&self.kept).fold(0.0, |sum, (w, &kept)| if kept { sum + w } else { sum })
    }
}

/// Chooses people of whom no two are related, and checks that this is so.
/// ```
/// use grm_core::{Kind, Pair, Pairs};
/// use natora::{Network, Options};
///
/// let samples = samples::Samples::new(["mother", "father", "case"])?;
/// let pairs = vec![Pair { i: 2, j: 0, value: 0.25 }, Pair { i: 2, j: 1, value: 0.25 }];
/// let network = Network::new(Pairs { samples, kind: Kind::Kinship, pairs }, 0.0884)?;
/// let cases_first = Options { weights: Some(vec![0.0, 0.0, 1.0]), ..Options::default() };
/// let selection = natora::prune(&network, &cases_first, base::Progress::NONE)?;
/// assert_eq!(selection.kept, [false, false, true]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn prune(network: &Network, options: &Options, progress: Progress) -> Result<Selection, Error> {
    if options.method != Method::Maximum && options.has_priorities() {
        return Err(Error::Invalid("only the default method takes priorities"));
    }
    if !(0.0..f64::INFINITY).contains(&options.effort) {
        return Err(Error::Invalid("the effort is negative or not finite"));
    }
    let (graph, eligible) = (&network.graph, priorities::eligible(network, &options.must_keep)?);
    let solve = |weights: &[u64]| {
        solver::solve(graph, weights, options.effort, options.time_limit, progress)
    };
    let most_people = || {
        let effort = BOUND_EFFORT * options.effort;
        solver::solve(graph, &eligible, effort, None, progress).map(|found| found.bound as usize)
    };
    let count = |kept: &[bool]| kept.iter().filter(|&&kept| kept).count();
    let bounded = |kept: Vec<bool>, bound| (count(&kept) == bound, kept, bound);
    let (optimal, kept, upper_bound) = match (&options.method, &options.weights) {
        (Method::Maximum, None) => {
            let found = solve(&eligible)?;
            bounded(found.kept, found.bound as usize)
        }
        (Method::Maximum, Some(weights)) => {
            let found = solve(&priorities::weighted(network, weights, &eligible)?)?;
            let optimal = found.weight == found.bound;
            let bound = if optimal { count(&found.kept) } else { most_people()? };
            (optimal, found.kept, bound)
        }
        (Method::Heuristic { ties, order }, _) => {
            bounded(heuristic::keep(network, ties, order), most_people()?)
        }
        (Method::AllRelatives, _) => {
            bounded((0..graph.len()).map(|v| graph.degree(v) == 0).collect(), most_people()?)
        }
    };
    match network.find_pair(|a, b| kept[a] && kept[b]) {
        Some((pair, _)) => Err(Error::RelativesRemain(pair)),
        None => Ok(Selection { kept: network.by_row(&kept), upper_bound, optimal }),
    }
}
