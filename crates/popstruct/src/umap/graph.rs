//! The fuzzy graph of neighbours.

use rayon::prelude::*;

use super::neighbours::Neighbour;

pub struct Edge {
    pub head: u32,
    pub tail: u32,
    /// The chance that either end counts the other as a neighbour.
    pub weight: f32,
}

/// Each edge in both directions, by head.
pub fn edges(nearest: &[Vec<Neighbour>]) -> Vec<Edge> {
    let both_ways = |(row, own): (usize, &Vec<Neighbour>)| {
        let (row, others) = (row as u32, own.iter().map(|other| other.1).collect::<Vec<_>>());
        others.into_iter().zip(memberships(own)).flat_map(move |(other, weight)| {
            [(row, other), (other, row)].map(|(head, tail)| Edge { head, tail, weight })
        })
    };
    let mut edges: Vec<_> = nearest.par_iter().enumerate().flat_map_iter(both_ways).collect();
    edges.par_sort_by_key(|edge| (edge.head, edge.tail));
    edges.dedup_by(|later, kept| {
        let same = (later.head, later.tail) == (kept.head, kept.tail);
        if same {
            kept.weight += later.weight * (1.0 - kept.weight);
        }
        same
    });
    edges
}

/// Weights that fall off from the nearest distinct neighbour, at the rate that makes them sum to the
/// binary logarithm of the neighbourhood's size.
fn memberships(nearest: &[Neighbour]) -> Vec<f32> {
    let distances: Vec<_> = nearest.iter().map(|other| other.0.sqrt()).collect();
    let first = distances.iter().copied().find(|&distance| distance > 0.0).unwrap_or(0.0);
    let at = |width: f32| distances.iter().map(move |far| (-(far - first).max(0.0) / width).exp());
    let size = distances.len() as f32 + 1.0;
    let mean = (distances.iter().sum::<f32>() / size).max(1e-20);
    let (mut low, mut high) = (1e-3 * mean, 1e3 * mean);
    for _ in 0..20 {
        let middle = low.sqrt() * high.sqrt();
        *(if at(middle).sum::<f32>() > size.log2() { &mut high } else { &mut low }) = middle;
    }
    at(high).collect()
}

#[test]
fn memberships_sum_to_the_logarithm_of_the_size_at_any_scale() {
    for unit in [1e-6_f32, 1.0, 1e6] {
        let nearest: Vec<_> = (1..16).map(|rank| (rank as f32 * unit * unit, rank)).collect();
        let weights = memberships(&nearest);
        assert!(
            weights[0] == 1.0 && (weights.iter().sum::<f32>() - 4.0).abs() < 1e-3,
            "{weights:?}"
        );
    }
}
