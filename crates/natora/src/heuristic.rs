//! NAToRA's heuristic (Leal et al. 2022), in O(m log n) time for m pairs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use grm_core::Pair;

use crate::Network;

/// A person's number of pairs, and then the sum of their values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Centrality {
    degree: u32,
    sum: i128,
}

/// Whole numbers add up to the same sum in any order, so ties are true ties.
fn fixed_point(value: f64) -> i128 {
    i128::from((value * 1e12).round() as i64)
}

pub fn centralities<'a>(n: usize, pairs: impl Iterator<Item = &'a Pair>) -> Vec<Centrality> {
    let mut all = vec![Centrality::default(); n];
    for pair in pairs {
        let value = fixed_point(pair.value);
        for v in [pair.i, pair.j] {
            all[v as usize].degree += 1;
            all[v as usize].sum += value;
        }
    }
    all
}

/// Removes the most central person until only couples remain. Of each couple, it then removes the
/// one who is more central among the pairs with a value in `ties`. Last ties go against
/// the earlier in `order`, and then by ID.
pub fn keep(network: &Network, ties: &RangeInclusive<f64>, order: &[usize]) -> Vec<bool> {
    let (graph, n) = (&network.graph, network.graph.len());
    // The graph lists each vertex's neighbours in the order of the edges.
    let (mut next, mut values) = (graph.starts.clone(), vec![0.0; graph.targets.len()]);
    for (v, value) in network.edges().flat_map(|pair| [(pair.i, pair.value), (pair.j, pair.value)])
    {
        values[next[v as usize]] = value;
        next[v as usize] += 1;
    }
    let (mut left, mut kept) = (centralities(n, network.edges()), vec![true; n]);
    let mut places = vec![usize::MAX; n];
    for (place, &row) in order.iter().enumerate().filter(|&(_, &row)| row < n) {
        places[network.vertex(row)] = place;
    }
    let key = |centralities: &[Centrality], v: usize| (centralities[v], Reverse((places[v], v)));
    let mut queue: BinaryHeap<_> = (0..n).map(|v| key(&left, v)).collect();
    while let Some((queued, Reverse((_, v)))) = queue.pop().filter(|(queued, _)| queued.degree > 1)
    {
        if queued != left[v] {
            queue.push(key(&left, v));
            continue;
        }
        kept[v] = false;
        for (u, &value) in graph.neighbours(v).zip(&values[graph.starts[v]..]) {
            left[u].degree -= 1;
            left[u].sum -= fixed_point(value);
        }
    }
    let wider = centralities(n, network.listed().iter().filter(|pair| ties.contains(&pair.value)));
    for (a, b) in network.edges().map(|pair| (pair.i as usize, pair.j as usize)) {
        if kept[a] && kept[b] {
            kept[if key(&wider, a) > key(&wider, b) { a } else { b }] = false;
        }
    }
    kept
}
