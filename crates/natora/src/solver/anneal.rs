//! Local search by annealing. A move keeps one vertex and drops its neighbours.
//!
//! It uses only arithmetic that IEEE 754 fixes to the bit, so it runs alike on every machine.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::budget::Budget;
use crate::graph::Graph;

/// A move that loses one person is 2^HOT times rarer than an even swap at first, and 2^COLD at last.
const HOT: f64 = 4.0;
const COLD: f64 = 9.0;
/// An even swap is taken once in 2^TOLL times. Siblings would otherwise spend the steps on them.
const TOLL: f64 = 3.0;
/// Where weights differ, this share of the steps settles large differences, and the rest small ones.
const COARSE: f64 = 0.75;
/// With steps for fewer passes over the graph, heat would only undo the start.
const FEWEST_PASSES: u64 = 100;
/// The sweeps between two merges of the current set into the best.
const MERGE_EVERY: u64 = 4;

/// An independent set that is at least as heavy as `start`.
pub fn improve(
    graph: &Graph,
    weights: &[u64],
    start: &[bool],
    seed: u64,
    mut budget: Budget,
) -> Vec<bool> {
    let (mut best, total) = (start.to_vec(), budget.left());
    if total < graph.size() {
        return best;
    }
    let mut walk = Walk::new(graph, weights, start, seed);
    let hot = if total / graph.size() < FEWEST_PASSES { 2.0 * COLD } else { HOT };
    let (heaviest, finest) = scales(weights);
    let (coarse, mut sweeps) = (if finest < heaviest { COARSE } else { 1.0 }, 0);
    while !budget.is_spent() {
        let done = 1.0 - budget.left() as f64 / total as f64;
        let coldness = hot + (COLD - hot).max(0.0) * (done / coarse).min(1.0);
        let scale = between(heaviest, finest, (done - coarse).max(0.0) / (1.0 - COARSE));
        budget.spend(walk.sweep(coldness, scale));
        sweeps += 1;
        if sweeps % MERGE_EVERY == 0 || budget.is_spent() {
            budget.spend(merge(graph, weights, &mut best, &walk.kept));
        }
    }
    best
}

/// The largest weight, and the smallest that is a weight or the difference of two.
fn scales(weights: &[u64]) -> (f64, f64) {
    let mut distinct = [weights, &[0]].concat();
    distinct.sort_unstable();
    distinct.dedup();
    let finest = distinct.array_windows().map(|[a, b]| b - a).min();
    (distinct[distinct.len() - 1] as f64, finest.unwrap_or(1) as f64)
}

/// A float's bits are nearly its logarithm, so this interpolates nearly geometrically.
fn between(high: f64, low: f64, share: f64) -> f64 {
    f64::from_bits(high.to_bits() - (share * (high.to_bits() - low.to_bits()) as f64) as u64)
}

struct Walk<'a> {
    graph: &'a Graph,
    weights: &'a [u64],
    kept: Vec<bool>,
    /// For each vertex, the weight of its kept neighbours less its own.
    losses: Vec<i64>,
    random: Xoshiro256PlusPlus,
}

impl<'a> Walk<'a> {
    fn new(graph: &'a Graph, weights: &'a [u64], start: &[bool], seed: u64) -> Self {
        let (kept, random) = (vec![false; graph.len()], Xoshiro256PlusPlus::seed_from_u64(seed));
        let losses = weights.iter().map(|&weight| -(weight as i64)).collect();
        let mut walk = Self { graph, weights, kept, losses, random };
        (0..graph.len()).filter(|&v| start[v]).for_each(|v| _ = walk.keep(v));
        walk
    }

    /// Offers a move to each vertex, and returns the steps taken. A move that loses the vertex's
    /// own weight, or `scale` if that is less, is 2^`coldness` times rarer than an even swap.
    fn sweep(&mut self, coldness: f64, scale: f64) -> usize {
        let mut steps = 3 * self.graph.len();
        for v in 0..self.graph.len() {
            let loss = self.losses[v];
            // Dearer moves are too rare to be worth a draw.
            if loss > 2 * self.weights[v] as i64 || self.kept[v] {
                continue;
            }
            let unit = scale.min(self.weights[v] as f64);
            steps += 8;
            if loss as f64 * coldness <= unit * (self.surprise() - TOLL) {
                steps += self.keep(v);
            }
        }
        steps
    }

    /// Nearly -log₂ of a uniform number.
    fn surprise(&mut self) -> f64 {
        let uniform = ((self.random.next_u64() >> 11) + 1) as f64;
        (1023 + 53) as f64 - uniform.to_bits() as i64 as f64 / (1u64 << 52) as f64
    }

    fn keep(&mut self, v: usize) -> usize {
        let (graph, weight) = (self.graph, self.weights[v] as i64);
        let mut steps = graph.degree(v) + 16;
        self.kept[v] = true;
        for u in graph.neighbours(v) {
            self.losses[u] += weight;
            if self.kept[u] {
                self.kept[u] = false;
                let dropped = self.weights[u] as i64;
                graph.neighbours(u).for_each(|x| self.losses[x] -= dropped);
                steps += graph.degree(u) + 16;
            }
        }
        steps
    }
}

/// Takes from `other` each connected part of the two sets' difference in which it is no lighter.
/// So a gain in one corner of a family is kept, whatever was lost elsewhere. Returns the steps taken.
pub fn merge(graph: &Graph, weights: &[u64], best: &mut [bool], other: &[bool]) -> usize {
    let mut differs: Vec<_> = best.iter().zip(other).map(|(a, b)| a != b).collect();
    let (mut part, mut steps) = (Vec::new(), graph.len());
    for first in 0..graph.len() {
        if !std::mem::take(&mut differs[first]) {
            continue;
        }
        part.clear();
        part.push(first);
        let (mut gain, mut next) = (0, 0);
        while let Some(&v) = part.get(next) {
            gain += if other[v] { weights[v] as i64 } else { -(weights[v] as i64) };
            for u in graph.neighbours(v) {
                if differs[u] {
                    differs[u] = false;
                    part.push(u);
                }
            }
            (next, steps) = (next + 1, steps + graph.degree(v) + 16);
        }
        if gain >= 0 {
            part.iter().for_each(|&v| best[v] = other[v]);
        }
    }
    steps
}
