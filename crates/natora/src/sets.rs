//! Everyone in as few unrelated sets as possible: a colouring of the network.
//!
//! DSATUR (Brélaz 1979) gives the first. Tabu search then takes away one colour at a time, until a
//! clique shows that none can go or a fixed amount of work is spent.

mod tabu;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use base::Progress;
use rustc_hash::FxHashSet;

use crate::budget::{Budget, Supervisor};
use crate::graph::Graph;
use crate::{Error, Network};

/// The steps of the search for fewer colours, and of each search for a clique.
const STEPS: u64 = 400_000_000;
const CLIQUE_STEPS: u64 = 30_000_000;
const UNCOLOURED: usize = usize::MAX;

/// Sets in none of which two people are related.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sets {
    /// Each sample's set, the largest being 0; `None` for those with no relative, who are in all.
    pub of: Vec<Option<usize>>,
    /// The number of sets.
    pub count: usize,
    /// This many people are all related to each other, so fewer sets cannot do.
    pub lower_bound: usize,
}

impl Sets {
    /// The rows of a set, with those who have no relative.
    pub fn members(&self, set: usize) -> impl Iterator<Item = usize> {
        (0..self.of.len()).filter(move |&row| self.of[row].is_none_or(|own| own == set))
    }
}

/// Places everyone in an unrelated set.
/// ```
/// use grm_core::{Kind, Pair, Pairs};
///
/// let samples = samples::Samples::new(["ann", "her twin", "bo"])?;
/// let pairs = Pairs { samples, kind: Kind::King, pairs: vec![Pair { i: 1, j: 0, value: 0.5 }] };
/// let sets = natora::unrelated_sets(&natora::Network::new(pairs, 0.0884)?, base::Progress::NONE)?;
/// assert_eq!(sets.of, [Some(0), Some(1), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unrelated_sets(network: &Network, progress: Progress) -> Result<Sets, Error> {
    let (graph, supervisor) = (&network.graph, Supervisor::new(progress, "forming sets", STEPS));
    let (mut colours, mut budget) = (dsatur(graph), supervisor.budget(STEPS));
    let count = |colours: &[usize]| colours.iter().max().map_or(0, |last| last + 1);
    let mut lower_bound = count(&colours).min(2);
    while count(&colours) > lower_bound {
        let fewer = count(&colours) - 1;
        let (members, fringe) = core(graph, fewer);
        let core = graph.induced(&members);
        lower_bound = clique(&core, lower_bound, fewer + 1, supervisor.budget(CLIQUE_STEPS));
        let start = members.iter().map(|&v| colours[v]).collect();
        let found = (lower_bound <= fewer).then(|| tabu::colour(&core, start, fewer, &mut budget));
        let Some(found) = found.flatten() else { break };
        colours.fill(UNCOLOURED);
        members.iter().zip(found).for_each(|(&v, colour)| colours[v] = colour);
        fringe.iter().rev().for_each(|&v| colours[v] = first_free(graph, &colours, v));
    }
    supervisor.report(0)?;
    if let Some((pair, _)) = network.find_pair(|a, b| colours[a] == colours[b]) {
        return Err(Error::RelativesRemain(pair));
    }
    let mut sizes: Vec<_> = (0..count(&colours)).map(|colour| (Reverse(0), colour)).collect();
    (0..graph.len()).filter(|&v| graph.degree(v) > 0).for_each(|v| sizes[colours[v]].0.0 += 1);
    sizes.sort_unstable();
    let mut places = vec![0; sizes.len()];
    sizes.iter().enumerate().for_each(|(place, &(_, colour))| places[colour] = place);
    let of: Vec<_> =
        (0..graph.len()).map(|v| (graph.degree(v) > 0).then(|| places[colours[v]])).collect();
    Ok(Sets { of: network.by_row(&of), count: places.len(), lower_bound })
}

fn first_free(graph: &Graph, colours: &[usize], v: usize) -> usize {
    let mut taken = vec![false; graph.degree(v)];
    for colour in graph.neighbours(v).map(|u| colours[u]).filter(|&c| c < graph.degree(v)) {
        taken[colour] = true;
    }
    taken.iter().position(|taken| !taken).unwrap_or(taken.len())
}

/// Colours next the vertex whose neighbours have the most colours.
fn dsatur(graph: &Graph) -> Vec<usize> {
    let mut colours = vec![UNCOLOURED; graph.len()];
    let mut seen = vec![FxHashSet::default(); graph.len()];
    let mut queue: BinaryHeap<_> =
        (0..graph.len()).map(|v| (0, graph.degree(v), Reverse(v))).collect();
    while let Some((.., Reverse(v))) = queue.pop() {
        if colours[v] != UNCOLOURED {
            continue;
        }
        colours[v] = first_free(graph, &colours, v);
        seen[v] = FxHashSet::default();
        for u in graph.neighbours(v).filter(|&u| colours[u] == UNCOLOURED) {
            if seen[u].insert(colours[v] as u32) {
                queue.push((seen[u].len(), graph.degree(u), Reverse(u)));
            }
        }
    }
    colours
}

/// The vertices that have at least `least` neighbours among themselves, and the others. Taken
/// backwards, each of those finds one of `least` colours free.
fn core(graph: &Graph, least: usize) -> (Vec<usize>, Vec<usize>) {
    let mut degrees: Vec<_> = (0..graph.len()).map(|v| graph.degree(v)).collect();
    let mut fringe: Vec<_> = (0..graph.len()).filter(|&v| degrees[v] < least).collect();
    let mut next = 0;
    while let Some(&v) = fringe.get(next) {
        for u in graph.neighbours(v) {
            degrees[u] -= 1;
            if degrees[u] + 1 == least {
                fringe.push(u);
            }
        }
        next += 1;
    }
    ((0..graph.len()).filter(|&v| degrees[v] >= least).collect(), fringe)
}

/// The size of a clique, from `known` up to `enough`. From each vertex's neighbours, the one with
/// the fewest neighbours among the rest is dropped until they form one.
fn clique(graph: &Graph, mut known: usize, enough: usize, mut budget: Budget) -> usize {
    let mut order: Vec<_> = (0..graph.len()).collect();
    order.sort_by_key(|&v| graph.degree(v));
    let (mut inside, mut degrees) = (vec![false; graph.len()], vec![0; graph.len()]);
    for v in order {
        if known >= enough || budget.is_spent() {
            break;
        }
        let mut members: Vec<_> = graph.neighbours(v).collect();
        members.iter().for_each(|&u| inside[u] = true);
        for &u in &members {
            degrees[u] = graph.neighbours(u).filter(|&x| inside[x]).count();
            budget.spend(2 * graph.degree(u) + members.len());
        }
        while members.len() >= known
            && let Some(loosest) = (0..members.len()).min_by_key(|&at| degrees[members[at]])
        {
            if degrees[members[loosest]] + 1 == members.len() {
                known = members.len() + 1;
                break;
            }
            let u = members.swap_remove(loosest);
            inside[u] = false;
            graph.neighbours(u).filter(|&x| inside[x]).for_each(|x| degrees[x] -= 1);
        }
        members.iter().for_each(|&u| inside[u] = false);
    }
    known
}
