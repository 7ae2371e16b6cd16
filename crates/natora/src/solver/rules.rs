//! The exact reductions, in their weighted forms (Lamm et al. 2019; Xiao et al. 2021). Each keeps
//! at least one heaviest independent set.

use super::reducer::{Reducer, Step, Vertex};

/// Folding copies two lists of neighbours, so it is not worth doing to long ones.
const LONGEST_FOLD: u32 = 128;
/// The most vertices that the test for confinement assumes to be kept.
const LARGEST_CONFINING_SET: usize = 12;

impl Reducer<'_> {
    pub fn apply_quick_rules(&mut self, v: usize, neighbours: &mut Vec<usize>) {
        let degree = self.vertices[v].degree;
        // In a clique, no neighbour has fewer neighbours. Most vertices fail this at once.
        let has_fewer = |u: usize| self.is_left(u) && self.vertices[u].degree < degree;
        let fewer = if degree > 2 { self.listed(v).position(has_fewer) } else { None };
        if let Some(read) = fewer {
            return self.budget.spend(read);
        }
        self.tidy(v);
        neighbours.clear();
        neighbours.extend(self.listed(v));
        self.budget.spend(neighbours.len());
        if self.is_clique(neighbours) {
            self.take_simplicial(v, neighbours);
        } else if let [a, b] = neighbours[..] {
            self.fold(v, a, b);
        }
    }

    fn is_clique(&mut self, members: &[usize]) -> bool {
        let degree = |&u: &usize| self.vertices[u].degree;
        // The longest list need not be read: the others show all its edges.
        let Some(hub) = members.iter().copied().max_by_key(degree) else { return true };
        // One missing edge is found in one list, without a visit to each vertex in it.
        if let Some(&u) = members.iter().find(|&&u| u != hub) {
            self.budget.spend(self.vertices[u].listed as usize);
            if !self.arena[self.vertices[u].places()].contains(&(hub as u32)) {
                return false;
            }
        }
        let mark = self.new_mark();
        members.iter().for_each(|&u| self.vertices[u].mark = mark);
        members.iter().filter(|&&u| u != hub).all(|&u| {
            self.budget.spend(self.vertices[u].listed as usize);
            self.listed(u).filter(|&x| self.vertices[x].mark == mark).count() + 1 == members.len()
        })
    }

    /// At most one of a clique is kept, so `v` is unless a heavier neighbour is. Those stay, and
    /// count only for what they would add.
    fn take_simplicial(&mut self, v: usize, neighbours: &[usize]) {
        let (weight, mut rivals) = (self.vertices[v].weight, Vec::new());
        self.remove(v);
        for &u in neighbours {
            if self.vertices[u].weight > weight {
                self.vertices[u].weight -= weight;
                rivals.push(u as u32);
            } else {
                self.remove(u);
            }
        }
        self.record(Step::KeepUnless(v, rivals), weight);
    }

    /// With two unrelated neighbours, neither heavier than it, either `v` is kept or both are.
    fn fold(&mut self, v: usize, a: usize, b: usize) {
        let [own, first, second] = [v, a, b].map(|u| self.vertices[u]);
        if own.weight >= first.weight + second.weight {
            [v, a, b].into_iter().for_each(|u| self.remove(u));
            return self.record(Step::KeepUnless(v, Vec::new()), own.weight);
        }
        if own.weight < first.weight.max(second.weight)
            || first.degree + second.degree > LONGEST_FOLD
        {
            return;
        }
        let (merged, absorbed) = if first.degree >= second.degree { (a, b) } else { (b, a) };
        self.remove(v);
        self.absorb(merged, absorbed);
        self.vertices[merged].weight = first.weight + second.weight - own.weight;
        self.record(Step::Fold { middle: v, merged, absorbed }, own.weight);
    }

    /// Removes `absorbed`, and gives its neighbours to `merged`, in the place that it has left in
    /// their lists. The list of `merged` moves to the arena's end, where it can grow.
    fn absorb(&mut self, merged: usize, absorbed: usize) {
        self.remove(absorbed);
        if self.vertices[merged].listed > 2 * self.vertices[merged].degree {
            self.tidy(merged);
        }
        let start = self.arena.len();
        self.arena.extend_from_within(self.vertices[merged].places());
        for at in self.vertices[absorbed].places() {
            let u = self.arena[at] as usize;
            let list = &mut self.arena[self.vertices[u].places()];
            self.budget.spend(list.len());
            if self.vertices[u].weight > 0 && !list.contains(&(merged as u32)) {
                list.iter_mut()
                    .filter(|x| **x as usize == absorbed)
                    .for_each(|x| *x = merged as u32);
                self.arena.push(u as u32);
                self.vertices[u].degree += 1;
                self.vertices[merged].degree += 1;
            }
        }
        let listed = (self.arena.len() - start) as u32;
        self.vertices[merged] = Vertex { start, listed, ..self.vertices[merged] };
    }

    /// Whether some heaviest set lacks `v`, which includes that a neighbour dominates it.
    ///
    /// Suppose that all have it, and with it a set S. A neighbour of S that outweighs the members
    /// it touches could replace them, unless one of its other neighbours is kept. If those are too
    /// light to matter, the supposition fails; if there is only one, it joins S.
    pub fn is_unconfined(&mut self, v: usize, frontier: &mut Vec<usize>) -> bool {
        let (mark, mut member) = (self.new_mark(), v);
        frontier.clear();
        for _ in 0..LARGEST_CONFINING_SET {
            self.tidy(member);
            self.vertices[member].mark = mark;
            let weight = self.vertices[member].weight;
            for u in self.arena[self.vertices[member].places()].iter().map(|&u| u as usize) {
                if std::mem::replace(&mut self.vertices[u].mark, mark) != mark {
                    self.pressure[u] = 0;
                    frontier.push(u);
                }
                self.pressure[u] += weight;
            }
            let mut forced = None;
            for &u in frontier.iter() {
                let Some(slack) = self.vertices[u].weight.checked_sub(self.pressure[u]) else {
                    continue;
                };
                match self.outsiders(u, mark, slack) {
                    Outsiders::Negligible => return true,
                    Outsiders::One(x) => forced = forced.or(Some(x)),
                    Outsiders::Several => {}
                }
            }
            let Some(next) = forced else { break };
            member = next;
        }
        false
    }

    fn outsiders(&mut self, u: usize, mark: u32, slack: u64) -> Outsiders {
        self.tidy(u);
        let (mut found, mut weight, mut steps) = (Outsiders::Negligible, 0, 1);
        for x in self.listed(u) {
            steps += 1;
            if self.vertices[x].mark != mark {
                found = if weight == 0 { Outsiders::One(x) } else { Outsiders::Several };
                weight += self.vertices[x].weight;
                if weight > slack && matches!(found, Outsiders::Several) {
                    break;
                }
            }
        }
        self.budget.spend(steps);
        if weight <= slack { Outsiders::Negligible } else { found }
    }
}

/// A vertex's neighbours that are neither in the confining set nor next to it.
enum Outsiders {
    Negligible,
    One(usize),
    Several,
}
