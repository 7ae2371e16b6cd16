//! Tabu search for a colouring with a given number of colours (Blöchliger and Zufferey 2008).
//!
//! A move colours a waiting vertex, and its neighbours of that colour then wait in turn.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::UNCOLOURED;
use crate::budget::Budget;
use crate::graph::Graph;

/// A vertex is barred from the colour it lost for up to this many moves, and more if many wait.
const TENURE: u32 = 10;

/// A colouring with `count` colours, starting from one with more. Every vertex has at least that
/// many neighbours, so the tables are no larger than the graph.
pub fn colour(
    graph: &Graph,
    mut colours: Vec<usize>,
    count: usize,
    budget: &mut Budget,
) -> Option<Vec<usize>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(count as u64);
    // For each vertex and colour: the neighbours that have it, and the move that lifts its bar.
    let (mut clashes, mut barred) = (vec![0u32; graph.len() * count], vec![0; graph.len() * count]);
    let mut waiting = Vec::new();
    for (v, colour) in colours.iter_mut().enumerate() {
        if *colour < count {
            graph.neighbours(v).for_each(|u| clashes[u * count + *colour] += 1);
        } else {
            *colour = UNCOLOURED;
            waiting.push(v);
        }
    }
    let mut now = 0;
    while !waiting.is_empty() {
        if budget.is_spent() {
            return None;
        }
        now += 1;
        budget.spend(waiting.len() * (count + 8));
        let (mut fewest, mut ties, mut choice) = (u32::MAX, 0u32, None);
        for (place, &v) in waiting.iter().enumerate() {
            for (colour, &clash) in clashes[v * count..][..count].iter().enumerate() {
                if clash <= fewest && (clash == 0 || barred[v * count + colour] < now) {
                    (ties, fewest) = (if clash < fewest { 1 } else { ties + 1 }, clash);
                    if random.random_range(0..ties) == 0 {
                        choice = Some((place, colour));
                    }
                }
            }
        }
        let Some((place, colour)) = choice else { continue };
        let v = waiting.swap_remove(place);
        colours[v] = colour;
        budget.spend(2 * graph.degree(v));
        for u in graph.neighbours(v) {
            clashes[u * count + colour] += 1;
            if colours[u] == colour {
                colours[u] = UNCOLOURED;
                waiting.push(u);
                barred[u * count + colour] =
                    now + random.random_range(1..=TENURE) + waiting.len() as u32;
                graph.neighbours(u).for_each(|x| clashes[x * count + colour] -= 1);
                budget.spend(graph.degree(u));
            }
        }
    }
    Some(colours)
}
