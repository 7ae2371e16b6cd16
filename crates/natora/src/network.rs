//! Who is related to whom, at a cutoff.

use std::sync::Arc;

use grm_core::{Pair, Pairs};
#[cfg(feature = "petgraph")]
use petgraph::graph::UnGraph;
use rayon::prelude::*;
use samples::{SampleId, Samples};

use crate::Error;
use crate::graph::Graph;

/// Samples, with an edge between each two whose value is at least a cutoff.
///
/// Inside, a sample's vertex is its rank by ID, so no result depends on the order of the input.
#[derive(Debug, Clone)]
pub struct Network {
    listed: Arc<Listed>,
    cutoff: f64,
    pub(crate) graph: Graph,
}

/// What the networks at all cutoffs share.
#[derive(Debug)]
struct Listed {
    samples: Samples,
    /// The row of each vertex, and the vertex of each row.
    rows: Vec<u32>,
    vertices: Vec<u32>,
    /// Distinct pairs of vertices, in order.
    pairs: Vec<Pair>,
}

impl Network {
    /// The network of `pairs`, which may be in any order. Self pairs and NaN are dropped, and a
    /// pair that is listed twice has its larger value. Pairs below the cutoff are kept for
    /// [`at`](Self::at) and for the heuristic's ties.
    pub fn new(Pairs { samples, mut pairs, .. }: Pairs, cutoff: f64) -> Result<Self, Error> {
        let n = u32::try_from(samples.len())
            .map_err(|_| Error::Invalid("a network holds at most 4 billion samples"))?;
        if pairs.iter().any(|pair| pair.i.max(pair.j) >= n) {
            return Err(Error::Invalid("a pair names a row that is past the samples"));
        }
        let mut rows: Vec<_> = (0..n).collect();
        rows.par_sort_unstable_by_key(|&row| &samples[row as usize]);
        let mut vertices = vec![0; rows.len()];
        rows.iter().zip(0..).for_each(|(&row, vertex)| vertices[row as usize] = vertex);
        pairs.retain_mut(|pair| {
            let (a, b) = (vertices[pair.i as usize], vertices[pair.j as usize]);
            (pair.i, pair.j) = (a.max(b), a.min(b));
            a != b && !pair.value.is_nan()
        });
        let key = |pair: &Pair| u64::from(pair.i) << 32 | u64::from(pair.j);
        pairs.par_sort_unstable_by_key(key);
        pairs.dedup_by(|repeat, first| {
            let same = key(repeat) == key(first);
            if same {
                first.value = first.value.max(repeat.value);
            }
            same
        });
        Self::cut(Arc::new(Listed { samples, rows, vertices, pairs }), cutoff)
    }

    /// The network of the same pairs at another cutoff.
    pub fn at(&self, cutoff: f64) -> Result<Self, Error> {
        Self::cut(Arc::clone(&self.listed), cutoff)
    }

    fn cut(listed: Arc<Listed>, cutoff: f64) -> Result<Self, Error> {
        if cutoff.is_nan() {
            return Err(Error::Invalid("the cutoff is not a number"));
        }
        let edges = listed.pairs.iter().filter(|pair| pair.value >= cutoff);
        let graph = Graph::from_edges(listed.rows.len(), edges.map(|pair| (pair.i, pair.j)));
        Ok(Self { listed, cutoff, graph })
    }

    /// Everyone, in the order that results have.
    pub fn samples(&self) -> &Samples {
        &self.listed.samples
    }

    /// The least value of a related pair.
    pub fn cutoff(&self) -> f64 {
        self.cutoff
    }

    /// The number of related pairs.
    pub fn pair_count(&self) -> usize {
        self.graph.targets.len() / 2
    }

    /// The related pairs, as rows of the samples.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> + Clone {
        self.edges().map(|pair| {
            let (a, b) = (self.listed.rows[pair.i as usize], self.listed.rows[pair.j as usize]);
            Pair { i: a.max(b), j: a.min(b), value: pair.value }
        })
    }

    /// The rows of a sample's relatives.
    ///
    /// # Panics
    /// If the row is past the samples.
    pub fn relatives(&self, row: usize) -> impl ExactSizeIterator<Item = usize> {
        self.graph.neighbours(self.vertex(row)).map(|v| self.row(v))
    }

    /// The network for petgraph's algorithms. A node's index is its row.
    #[cfg(feature = "petgraph")]
    pub fn to_petgraph(&self) -> UnGraph<&SampleId, f64> {
        let mut graph = UnGraph::with_capacity(self.samples().len(), self.pair_count());
        self.samples().iter().for_each(|id| _ = graph.add_node(id));
        self.pairs().for_each(|pair| _ = graph.add_edge(pair.j.into(), pair.i.into(), pair.value));
        graph
    }

    /// All pairs of vertices, those below the cutoff too.
    pub(crate) fn listed(&self) -> &[Pair] {
        &self.listed.pairs
    }

    /// The related pairs of vertices.
    pub(crate) fn edges(&self) -> impl Iterator<Item = &Pair> + Clone {
        self.listed().iter().filter(|pair| pair.value >= self.cutoff)
    }

    /// The first related pair whose vertices pass a test: its IDs and its value.
    pub(crate) fn find_pair(
        &self,
        test: impl Fn(usize, usize) -> bool,
    ) -> Option<(Box<[SampleId; 2]>, f64)> {
        let pair = self.edges().find(|pair| test(pair.i as usize, pair.j as usize))?;
        let ids = [pair.j, pair.i].map(|v| self.samples()[self.row(v as usize)].clone());
        Some((Box::new(ids), pair.value))
    }

    pub(crate) fn row(&self, vertex: usize) -> usize {
        self.listed.rows[vertex] as usize
    }

    pub(crate) fn vertex(&self, row: usize) -> usize {
        self.listed.vertices[row] as usize
    }

    pub(crate) fn by_row<T: Copy>(&self, by_vertex: &[T]) -> Vec<T> {
        self.listed.vertices.iter().map(|&vertex| by_vertex[vertex as usize]).collect()
    }

    pub(crate) fn by_vertex<T: Copy>(&self, by_row: &[T]) -> Vec<T> {
        self.listed.rows.iter().map(|&row| by_row[row as usize]).collect()
    }
}
