//! An upper bound: at most one member of each clique is kept.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::budget::Budget;
use crate::graph::Graph;

/// The steps that a pass counts for each edge and vertex.
const COST: usize = 4;

/// A partition of the vertices into cliques.
#[derive(Clone)]
pub struct Cover {
    /// The vertices, clique by clique.
    pub order: Vec<usize>,
    /// The clique of each vertex.
    cliques: Vec<u32>,
    /// The sum of each clique's largest weight.
    pub weight: u64,
}

impl Cover {
    pub fn new(graph: &Graph, weights: &[u64]) -> Self {
        let mut order: Vec<_> = (0..graph.len()).collect();
        order.sort_by_key(|&v| (Reverse(weights[v]), graph.degree(v)));
        Self::first_fit(graph, weights, order)
    }

    /// Puts each vertex into the first clique that it completes.
    fn first_fit(graph: &Graph, weights: &[u64], mut order: Vec<usize>) -> Self {
        #[derive(Default)]
        struct Clique {
            size: u32,
            weight: u64,
            /// How many members are adjacent to the vertex `visitor`.
            adjacent: u32,
            visitor: usize,
        }
        let (mut cliques, mut all) = (vec![u32::MAX; graph.len()], Vec::<Clique>::new());
        for &v in &order {
            let mut first = all.len();
            for index in graph.neighbours(v).map(|u| cliques[u] as usize) {
                let Some(clique) = all.get_mut(index) else { continue };
                clique.adjacent = if clique.visitor == v { clique.adjacent + 1 } else { 1 };
                clique.visitor = v;
                if clique.adjacent == clique.size {
                    first = first.min(index);
                }
            }
            all.resize_with(all.len().max(first + 1), Clique::default);
            cliques[v] = first as u32;
            all[first].size += 1;
            all[first].weight = all[first].weight.max(weights[v]);
        }
        order.sort_by_key(|&v| cliques[v]);
        Self { order, cliques, weight: all.iter().map(|clique| clique.weight).sum() }
    }

    /// Fits the vertices again with the cliques shuffled, which never takes more cliques
    /// (Culberson's iterated greedy), until the bound is down to `floor`.
    pub fn improve(
        &mut self,
        graph: &Graph,
        weights: &[u64],
        floor: u64,
        seed: u64,
        mut budget: Budget,
    ) {
        let (mut random, cost) =
            (Xoshiro256PlusPlus::seed_from_u64(seed), COST * graph.size() as usize);
        while self.weight > floor && budget.left() >= cost as u64 {
            let mut cliques: Vec<_> =
                self.order.chunk_by(|&a, &b| self.cliques[a] == self.cliques[b]).collect();
            cliques.shuffle(&mut random);
            cliques.sort_by_cached_key(|clique| Reverse(clique.iter().map(|&v| weights[v]).max()));
            let next = Self::first_fit(graph, weights, cliques.concat());
            if next.weight <= self.weight {
                *self = next;
            }
            budget.spend(cost);
        }
    }
}
