//! Priorities as whole-number weights, whose largest sum is the wanted result.

use crate::{Error, Network, Options};

/// Weights are told apart to at most this many steps of the largest.
const FINEST: f64 = 1e10;

/// For each vertex 1, or 0 if a relative must be kept.
pub fn eligible(network: &Network, must_keep: &[usize]) -> Result<Vec<u64>, Error> {
    let graph = &network.graph;
    if must_keep.iter().any(|&row| row >= graph.len()) {
        return Err(Error::Invalid("a row that must be kept is past the samples"));
    }
    let (mut weights, mut required) = (vec![1; graph.len()], vec![false; graph.len()]);
    for v in must_keep.iter().map(|&row| network.vertex(row)) {
        required[v] = true;
        graph.neighbours(v).for_each(|u| weights[u] = 0);
    }
    match network.find_pair(|a, b| required[a] && required[b]) {
        Some((pair, value)) => Err(Error::MustKeepRelatives { pair, value }),
        None => Ok(weights),
    }
}

/// For each vertex, 1 for being a person, plus a multiple of its weight that outweighs all the
/// people of a family. No family's sum overflows an `i64`.
pub fn weighted(network: &Network, weights: &[f64], eligible: &[u64]) -> Result<Vec<u64>, Error> {
    if weights.len() != eligible.len() {
        return Err(Error::Invalid("each sample needs one weight"));
    }
    if !weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) {
        return Err(Error::Invalid("a weight is negative or not finite"));
    }
    let people = network.graph.components().1.into_iter().max().unwrap_or(0) as u64 + 1;
    let steps = steps(weights, FINEST.min(4e18 / (people as f64 * people as f64)));
    let steps = network.by_vertex(&steps);
    Ok(steps
        .iter()
        .zip(eligible)
        .map(|(steps, eligible)| eligible * (steps * people + 1))
        .collect())
}

/// Weights in steps of a power of ten, so that decimals whose sums are equal stay so.
fn steps(weights: &[f64], most: f64) -> Vec<u64> {
    let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let scale = libm::exp10(libm::log10(most / largest).floor().min(300.0));
    weights.iter().map(|weight| (weight * scale).round() as u64).collect()
}

impl Options {
    pub(crate) fn has_priorities(&self) -> bool {
        self.weights.is_some() || !self.must_keep.is_empty()
    }
}
