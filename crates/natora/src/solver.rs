//! The independent set of largest weight, and a bound on that weight.
//!
//! Exact reductions leave a kernel, which is empty for most cohorts. Each of its components is a
//! knot: a greedy set gives it a start and a clique cover a bound, and rounds of branch-and-reduce
//! and annealing, each longer than the last, close the gap.

mod anneal;
mod bits;
mod branch;
mod cover;
mod reducer;
mod rules;

use std::time::{Duration, Instant};

use base::{Cancelled, Progress};
use rayon::prelude::*;

use crate::budget::Supervisor;
use crate::graph::Graph;
use cover::Cover;
use reducer::Reducer;

const STAGE: &str = "pruning";
/// The steps of a search with an effort of 1, and the share of them in each round.
const STEPS: f64 = 3e9;
const ROUNDS: [f64; 3] = [0.004, 0.066, 0.93];
/// A knot's steps in a round go to branch-and-reduce, the cover and annealing in these parts.
const PARTS: [u64; 3] = [3, 1, 12];
/// The independent runs of annealing in a round, which can go side by side.
const RUNS: u64 = 4;
/// A knot with more vertices misses the processor's cache at each step, and could not be cooled
/// slowly in any case. It gets this many times fewer steps, all in one run.
const CACHED: usize = 1 << 15;
const CACHE_MISS: u64 = 48;

pub struct Solution {
    /// A maximal independent set.
    pub kept: Vec<bool>,
    pub weight: u128,
    pub bound: u128,
}

/// Vertices of weight 0 are left out. Each must have a neighbour whose neighbours all weigh 0.
pub fn solve(
    graph: &Graph,
    weights: &[u64],
    effort: f64,
    time_limit: Option<Duration>,
    progress: Progress,
) -> Result<Solution, Cancelled> {
    let (start, steps) = (Instant::now(), effort * STEPS);
    let supervisor = Supervisor::new(progress, STAGE, steps as u64);
    let mut reducer = Reducer::new(graph, weights, &supervisor);
    reducer.reduce();
    let (vertices, kernel, kernel_weights) = reducer.kernel();
    let knot = |(members, graph): (Vec<usize>, Graph)| {
        let weights = members.iter().map(|&v| kernel_weights[v]).collect();
        Knot::new(members.iter().map(|&v| vertices[v]).collect(), graph, weights, &supervisor)
    };
    let mut knots: Vec<_> = kernel.split().into_par_iter().map(knot).collect();
    for (round, share) in (0..).zip(ROUNDS) {
        search(&mut knots, share * steps, round, &supervisor)?;
    }
    if let Some(limit) = time_limit {
        let (mut round, mut steps) = (ROUNDS.len() as u64, STEPS);
        while start.elapsed() < limit && knots.iter().any(Knot::is_open) {
            let overtime = Supervisor::new(progress, STAGE, steps as u64);
            search(&mut knots, steps, round, &overtime.until(start.checked_add(limit)))?;
            (round, steps) = (round + 1, 1.5 * steps);
        }
    }
    let mut kept = vec![false; graph.len()];
    for knot in &knots {
        knot.vertices.iter().zip(&knot.best).for_each(|(&v, &best)| kept[v] = best);
    }
    let bound = reducer.gained() + knots.iter().map(|knot| u128::from(knot.bound)).sum::<u128>();
    reducer.lift(&mut kept);
    graph.fill(&mut kept);
    let weight = kept_weights(weights, &kept).map(u128::from).sum();
    Ok(Solution { kept, weight, bound })
}

fn kept_weights(weights: &[u64], kept: &[bool]) -> impl Iterator<Item = u64> {
    weights.iter().zip(kept).map(|(&weight, &kept)| weight * u64::from(kept))
}

/// One round, whose steps the open knots share by size.
fn search(
    knots: &mut [Knot],
    steps: f64,
    round: u64,
    supervisor: &Supervisor,
) -> Result<(), Cancelled> {
    let open: Vec<_> = knots.iter_mut().filter(|knot| knot.is_open()).collect();
    let size: u64 = open.iter().map(|knot| knot.graph.size()).sum();
    open.into_par_iter().for_each(|knot| {
        let share = knot.graph.size() as f64 / size as f64;
        knot.search((share * steps) as u64, round, supervisor);
    });
    supervisor.report(0)
}

/// A connected part of the kernel.
struct Knot {
    /// Its vertices in the whole graph.
    vertices: Vec<usize>,
    graph: Graph,
    weights: Vec<u64>,
    cover: Cover,
    best: Vec<bool>,
    bound: u64,
}

impl Knot {
    fn new(vertices: Vec<usize>, graph: Graph, weights: Vec<u64>, supervisor: &Supervisor) -> Self {
        let (mut best, cover) = rayon::join(
            || Reducer::new(&graph, &weights, supervisor).peel(),
            || Cover::new(&graph, &weights),
        );
        graph.fill(&mut best);
        Self { vertices, bound: cover.weight, graph, weights, cover, best }
    }

    fn weight(&self) -> u64 {
        kept_weights(&self.weights, &self.best).sum()
    }

    fn is_open(&self) -> bool {
        self.weight() < self.bound
    }

    fn search(&mut self, steps: u64, round: u64, supervisor: &Supervisor) {
        let (steps, runs) =
            if self.graph.len() > CACHED { (steps / CACHE_MISS, 1) } else { (steps, RUNS) };
        let [branching, covering, annealing] =
            PARTS.map(|part| steps / PARTS.iter().sum::<u64>() * part);
        let (floor, Self { graph, weights, cover, best, bound, .. }) = (self.weight(), self);
        let found =
            branch::search(graph, weights, &cover.order, floor, supervisor.budget(branching));
        if let Some(better) = found.better {
            *best = better;
        }
        if found.is_complete {
            *bound = kept_weights(weights, best).sum();
            return;
        }
        let run = |run| {
            let budget = supervisor.budget(annealing / runs);
            anneal::improve(graph, weights, best, round * RUNS + run, budget)
        };
        let (results, ()): (Vec<_>, _) = rayon::join(
            || (0..runs).into_par_iter().map(run).collect(),
            || cover.improve(graph, weights, floor, round, supervisor.budget(covering)),
        );
        results.iter().for_each(|result| _ = anneal::merge(graph, weights, best, result));
        *bound = cover.weight;
    }
}
