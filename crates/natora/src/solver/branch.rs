//! Branch-and-reduce on bit sets: domination, components and a clique cover at every node.

use super::bits::Bits;
use crate::budget::Budget;
use crate::graph::Graph;

#[derive(Default)]
pub struct Outcome {
    /// The heaviest independent set that was found above the floor.
    pub better: Option<Vec<bool>>,
    /// Whether there is no heavier one.
    pub is_complete: bool,
}

/// Looks for an independent set that weighs more than `floor`. `order` lists a cover clique by
/// clique. Graphs of more than 2,048 vertices are not tried.
pub fn search(
    graph: &Graph,
    weights: &[u64],
    order: &[usize],
    floor: u64,
    budget: Budget,
) -> Outcome {
    let run = match graph.len().div_ceil(64) {
        _ if budget.is_spent() => return Outcome::default(),
        0..=1 => run::<1>,
        2 => run::<2>,
        3..=4 => run::<4>,
        5..=8 => run::<8>,
        9..=16 => run::<16>,
        17..=32 => run::<32>,
        _ => return Outcome::default(),
    };
    run(&graph.induced(order), weights, order, floor, budget)
}

fn run<const WORDS: usize>(
    ordered: &Graph,
    weights: &[u64],
    order: &[usize],
    floor: u64,
    budget: Budget,
) -> Outcome {
    let mut search = Search::<WORDS> {
        adjacent: (0..order.len()).map(|v| ordered.neighbours(v).collect()).collect(),
        weights: order.iter().map(|&v| weights[v] as i64).collect(),
        uncovered: vec![0; order.len()],
        budget,
    };
    let all = (0..order.len()).collect();
    let better = search.above(floor as i64, all, all).map(|best| {
        let mut kept = vec![false; order.len()];
        best.members.members().for_each(|v| kept[order[v]] = true);
        kept
    });
    Outcome { better, is_complete: !search.budget.is_spent() }
}

/// An independent set.
#[derive(Clone, Copy)]
struct Chosen<const WORDS: usize> {
    members: Bits<WORDS>,
    weight: i64,
}

impl<const WORDS: usize> Chosen<WORDS> {
    fn and(self, other: Self) -> Self {
        Self { members: self.members | other.members, weight: self.weight + other.weight }
    }
}

struct Search<'a, const WORDS: usize> {
    adjacent: Vec<Bits<WORDS>>,
    weights: Vec<i64>,
    uncovered: Vec<i64>,
    budget: Budget<'a>,
}

impl<const WORDS: usize> Search<'_, WORDS> {
    /// The steps that one operation on sets counts for.
    const COST: usize = 4 + WORDS;

    /// The heaviest independent set of `open`, if it weighs more than `floor`. Only the vertices
    /// in `changed` can dominate another.
    fn above(
        &mut self,
        mut floor: i64,
        mut open: Bits<WORDS>,
        mut changed: Bits<WORDS>,
    ) -> Option<Chosen<WORDS>> {
        let (mut best, mut chosen) = (None, Chosen { members: Bits::EMPTY, weight: 0 });
        while !self.budget.is_spent() {
            chosen = self.reduce(&mut open, changed, chosen);
            let wanted = floor - chosen.weight;
            if self.cover(open) <= wanted {
                break;
            }
            let Some(first) = open.first() else { return Some(chosen) };
            let part = self.component(first, open);
            if part != open {
                let small = if 2 * part.len() <= open.len() { part } else { open - part };
                (open, changed) = (open - small, Bits::EMPTY);
                let wanted = wanted - self.cover(open);
                let Some(found) = self.above(wanted.max(0), small, changed) else { break };
                chosen = chosen.and(found);
                continue;
            }
            let hub = open.members().max_by_key(|&v| (self.adjacent[v] & open).len())?;
            self.budget.spend(4 * Self::COST * open.len() as usize);
            open.remove(hub);
            changed = self.adjacent[hub] & open;
            let with_hub = chosen.and(self.single(hub));
            let touched = changed.members().fold(Bits::EMPTY, |all, v| all | self.adjacent[v]);
            if let Some(found) = self.above(floor - with_hub.weight, open - changed, touched) {
                floor = best.insert(with_hub.and(found)).weight;
            }
        }
        best
    }

    fn single(&self, v: usize) -> Chosen<WORDS> {
        Chosen { members: [v].into_iter().collect(), weight: self.weights[v] }
    }

    /// Drops each vertex that has all the neighbours of a neighbour at least as heavy, and chooses
    /// each that has none left.
    fn reduce(
        &mut self,
        open: &mut Bits<WORDS>,
        mut changed: Bits<WORDS>,
        mut chosen: Chosen<WORDS>,
    ) -> Chosen<WORDS> {
        let mut operations = 0;
        while let Some(v) = (changed & *open).first() {
            changed.remove(v);
            let neighbours = self.adjacent[v] & *open;
            if neighbours.is_empty() {
                open.remove(v);
                chosen = chosen.and(self.single(v));
            }
            let mut dominated = neighbours;
            for u in neighbours.members() {
                let mut closed = self.adjacent[u];
                closed.insert(u);
                dominated = dominated & closed;
                operations += 2;
                if dominated.is_empty() {
                    break;
                }
            }
            for u in dominated.members().filter(|&u| self.weights[u] <= self.weights[v]) {
                open.remove(u);
                changed = changed | self.adjacent[u];
            }
            operations += 2;
        }
        self.budget.spend(Self::COST * operations);
        chosen
    }

    /// The weight of cliques that together cover each vertex's weight, which no set exceeds.
    fn cover(&mut self, mut open: Bits<WORDS>) -> i64 {
        let (mut total, mut operations) = (0, 0);
        open.members().for_each(|v| self.uncovered[v] = self.weights[v]);
        while let Some(first) = open.first() {
            let (weight, mut candidates) = (self.uncovered[first], open);
            total += weight;
            while let Some(v) = candidates.first() {
                candidates = candidates & self.adjacent[v];
                self.uncovered[v] -= weight;
                if self.uncovered[v] <= 0 {
                    open.remove(v);
                }
                operations += 2;
            }
        }
        self.budget.spend(Self::COST * operations);
        total
    }

    fn component(&self, first: usize, open: Bits<WORDS>) -> Bits<WORDS> {
        let mut reached = self.single(first).members;
        let mut frontier = reached;
        while !frontier.is_empty() && reached != open {
            let next = frontier.members().fold(Bits::EMPTY, |all, v| all | self.adjacent[v]);
            frontier = (next & open) - reached;
            reached = reached | frontier;
        }
        reached
    }
}
