//! Finding or adding clades, and giving them area.

use std::ops::Range;

use base::hash::random_word;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::CladeGraph;
use crate::{Request, Tree};

/// The clade with no leaves.
pub const EMPTY: u32 = u32::MAX;

/// Builds one graph after another.
pub struct Builder<'a> {
    request: &'a Request,
    windowed: bool,
    pub(super) graph: CladeGraph,
    hashes: Vec<u128>,
    by_hash: HashTable<u32>,
    /// For each clade, the last one that it was joined with, and their union. Most branches of a
    /// whole tree were in the tree before, and this spares them the table.
    last_union: Vec<[u32; 2]>,
    /// The clade below each node of the last whole tree.
    below: Vec<u32>,
}

impl<'a> Builder<'a> {
    pub fn new(request: &'a Request) -> Self {
        let word = |index| u128::from(random_word(index));
        Self {
            request,
            windowed: request.is_windowed(),
            graph: Self::only_leaves(request, 0),
            hashes: (0..request.haplotypes.len())
                .map(|leaf| word(2 * leaf) << 64 | word(2 * leaf + 1))
                .collect(),
            by_hash: HashTable::new(),
            last_union: Vec::new(),
            below: Vec::new(),
        }
    }

    fn only_leaves(request: &Request, capacity: usize) -> CladeGraph {
        let (leaves, epochs) = (request.haplotypes.len(), request.epochs.len().max(2) - 1);
        let mut graph = CladeGraph { epochs, ..CladeGraph::default() };
        graph.children.reserve(capacity);
        graph.sizes.reserve(capacity);
        graph.areas.reserve(capacity * epochs);
        graph.sizes.resize(leaves, 1);
        graph.areas.resize(leaves * epochs, 0.0);
        graph
    }

    /// Whether the graph has a tree and is past its size.
    pub fn is_full(&self) -> bool {
        self.graph.coverage.trees > 0 && self.graph.sizes.len() >= self.request.graph_size
    }

    /// Whether a clade holds every leaf.
    pub(super) fn is_everyone(&self, clade: u32) -> bool {
        clade != EMPTY && self.graph.sizes[clade as usize] as usize == self.request.haplotypes.len()
    }

    /// The union of two disjoint clades.
    #[inline]
    pub(super) fn union(&mut self, a: u32, b: u32) -> u32 {
        if a == EMPTY || b == EMPTY {
            return a.min(b);
        }
        let Self { graph, hashes, by_hash, .. } = self;
        let hash = hashes[a as usize].wrapping_add(hashes[b as usize]);
        let hash_of = |&clade: &u32| hashes[clade as usize];
        match by_hash.entry(hash as u64, |c| hash_of(c) == hash, |c| hash_of(c) as u64) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let clade = hashes.len() as u32;
                place.insert(clade);
                hashes.push(hash);
                graph.children.push([a, b]);
                graph.sizes.push(graph.sizes[a as usize] + graph.sizes[b as usize]);
                graph.areas.extend(std::iter::repeat_n(0.0, graph.epochs));
                clade
            }
        }
    }

    /// Adds a branch that lasts for `times` above `clade`.
    #[inline]
    pub(super) fn add_branch(&mut self, clade: u32, span: f64, times: Range<f64>) {
        if clade == EMPTY {
            return;
        }
        if !self.windowed {
            self.graph.areas[clade as usize] += span * (times.end - times.start);
            return;
        }
        let areas = &mut self.graph.areas[clade as usize * self.graph.epochs..];
        for (epoch, length) in lengths_in(&self.request.epochs, times) {
            areas[epoch] += span * length;
        }
    }

    /// Finds the clade below each node of a whole tree, and notes the tree.
    fn add_clades(&mut self, tree: &Tree, times: Option<&[f64]>, span: f64) {
        self.below.clear();
        self.below.resize(tree.parents().len() + 1, EMPTY);
        for (leaf, &haplotype) in (0..).zip(&self.request.haplotypes) {
            self.below[..tree.tips()][haplotype as usize] = leaf;
        }
        self.last_union.resize(self.hashes.len() + self.below.len(), [EMPTY; 2]);
        for (node, &parent) in tree.parents().iter().enumerate() {
            let (a, b) = (self.below[parent as usize], self.below[node]);
            let (first, second) = (a.min(b), a.max(b));
            if second != EMPTY && self.last_union[first as usize][0] != second {
                self.last_union[first as usize] = [second, self.union(first, second)];
            }
            self.below[parent as usize] =
                if second == EMPTY { first } else { self.last_union[first as usize][1] };
        }
        let root = self.below[tree.tips()..].iter().position(|&clade| self.is_everyone(clade));
        self.graph.coverage.add_tree(span, root.and_then(|root| Some(times?[tree.tips() + root])));
    }

    /// Adds a whole tree whose nodes have `times`, over a `span` of the genome.
    #[cfg(feature = "relate")]
    pub fn add_local_tree(&mut self, tree: &Tree, times: &[f64], span: f64) {
        self.add_clades(tree, Some(times), span);
        for (node, &parent) in tree.parents().iter().enumerate() {
            self.add_branch(self.below[node], span, times[node]..times[parent as usize]);
        }
    }

    /// Adds a tree of the whole genome. It has `times` if the request has time windows.
    pub fn add_phylogeny(&mut self, tree: &Tree, times: Option<&[f64]>) {
        self.add_clades(tree, times, 1.0);
        let Self { request, graph, below, .. } = self;
        let times = times.filter(|_| self.windowed);
        let lasts = |node: usize| match times {
            Some(times) => times[node]..times[tree.parents()[node] as usize],
            None => 0.0..tree.lengths()[node],
        };
        let branches = below.iter().enumerate().take(tree.parents().len());
        let counted =
            branches.filter(|&(_, &c)| c != EMPTY && counts(request, graph.sizes[c as usize]));
        let pieces = counted.flat_map(|(node, &clade)| {
            lengths_in(&request.epochs, lasts(node)).map(move |piece| (clade as usize, piece))
        });
        let pieces: Vec<_> = pieces.filter(|(_, (_, length))| *length > 0.0).collect();
        let mut totals = vec![0.0; graph.epochs];
        pieces.iter().for_each(|&(_, (epoch, length))| totals[epoch] += length);
        for (clade, (epoch, length)) in pieces {
            let unit = if request.raw_lengths { 1.0 } else { totals[epoch] };
            graph.areas[clade * graph.epochs + epoch] += length / unit;
        }
    }

    /// Hands over the graph, and starts the next.
    pub fn finish(&mut self, done: f64) -> CladeGraph {
        let capacity = if done < 1.0 { self.graph.sizes.len() * 17 / 16 } else { 0 };
        let mut graph =
            std::mem::replace(&mut self.graph, Self::only_leaves(self.request, capacity));
        self.hashes.truncate(graph.leaves());
        self.by_hash.clear();
        self.last_union.clear();
        for (areas, &size) in graph.areas.chunks_exact_mut(graph.epochs).zip(&graph.sizes) {
            if !counts(self.request, size) {
                areas.fill(0.0);
            }
        }
        CladeGraph { done, ..graph }
    }
}

/// Whether a mutation above a clade of this size is polymorphic and within the requested counts.
fn counts(request: &Request, size: u32) -> bool {
    let minor = size.min(request.haplotypes.len() as u32 - size);
    minor > 0 && request.minor_counts.contains(&minor)
}

/// The epochs that `times` reaches into, each with the length that lies in it.
fn lengths_in(epochs: &[f64], times: Range<f64>) -> impl Iterator<Item = (usize, f64)> {
    let first = epochs.partition_point(|&limit| limit <= times.start).saturating_sub(1);
    let reached = epochs[first..].array_windows().take_while(move |[start, _]| *start < times.end);
    (first..).zip(reached.map(move |[start, end]| end.min(times.end) - start.max(times.start)))
}
