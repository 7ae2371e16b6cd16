//! The bare graph that the algorithms work on.

use std::collections::VecDeque;

/// An undirected graph, as one array of neighbours.
#[derive(Debug, Clone)]
pub struct Graph {
    pub starts: Vec<usize>,
    pub targets: Vec<u32>,
}

impl Graph {
    /// The graph of distinct edges, none of them a loop.
    pub fn from_edges(len: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; len + 1];
        for (a, b) in edges.clone() {
            starts[a as usize + 1] += 1;
            starts[b as usize + 1] += 1;
        }
        (0..len).for_each(|v| starts[v + 1] += starts[v]);
        let (mut next, mut targets) = (starts.clone(), vec![0; starts[len]]);
        for (a, b) in edges {
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                targets[next[from]] = to;
                next[from] += 1;
            }
        }
        Self { starts, targets }
    }

    /// The graph of each vertex's neighbours.
    pub fn from_lists(lists: impl Iterator<Item = impl Iterator<Item = u32>>) -> Self {
        let (mut starts, mut targets) = (vec![0], Vec::new());
        for list in lists {
            targets.extend(list);
            starts.push(targets.len());
        }
        Self { starts, targets }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The work of one pass over the graph.
    pub fn size(&self) -> u64 {
        (self.len() + self.targets.len()) as u64
    }

    #[inline]
    pub fn neighbours(&self, v: usize) -> impl ExactSizeIterator<Item = usize> + Clone + use<'_> {
        self.targets[self.starts[v]..self.starts[v + 1]].iter().map(|&u| u as usize)
    }

    #[inline]
    pub fn degree(&self, v: usize) -> usize {
        self.starts[v + 1] - self.starts[v]
    }

    /// The subgraph of `members`, numbered in their order.
    pub fn induced(&self, members: &[usize]) -> Self {
        let mut places = vec![None; self.len()];
        members.iter().zip(0..).for_each(|(&v, place)| places[v] = Some(place));
        Self::from_lists(members.iter().map(|&v| self.neighbours(v).filter_map(|u| places[u])))
    }

    /// Each vertex's connected component, numbered by first vertex, and the components' sizes.
    pub fn components(&self) -> (Vec<usize>, Vec<usize>) {
        const UNSEEN: usize = usize::MAX;
        let (mut numbers, mut sizes, mut waiting) =
            (vec![UNSEEN; self.len()], vec![], VecDeque::new());
        for first in 0..self.len() {
            if numbers[first] != UNSEEN {
                continue;
            }
            let (number, mut size) = (sizes.len(), 0);
            numbers[first] = number;
            waiting.push_back(first);
            // Breadth first, so that the next vertices' cache misses overlap.
            while let Some(v) = waiting.pop_front() {
                size += 1;
                for u in self.neighbours(v) {
                    if numbers[u] == UNSEEN {
                        numbers[u] = number;
                        waiting.push_back(u);
                    }
                }
            }
            sizes.push(size);
        }
        (numbers, sizes)
    }

    /// The members of each connected component, and its graph.
    pub fn split(&self) -> Vec<(Vec<usize>, Self)> {
        let (components, sizes) = self.components();
        let mut groups: Vec<_> = sizes.into_iter().map(Vec::with_capacity).collect();
        let mut places = Vec::with_capacity(self.len());
        for (v, component) in components.into_iter().enumerate() {
            places.push(groups[component].len() as u32);
            groups[component].push(v);
        }
        let with_graph = |members: Vec<usize>| {
            let lists = members.iter().map(|&v| self.neighbours(v).map(|u| places[u]));
            let graph = Self::from_lists(lists);
            (members, graph)
        };
        groups.into_iter().map(with_graph).collect()
    }

    /// Adds to an independent set every vertex that has no neighbour in it.
    pub fn fill(&self, kept: &mut [bool]) {
        for v in 0..self.len() {
            kept[v] = kept[v] || self.neighbours(v).all(|u| !kept[u]);
        }
    }
}
