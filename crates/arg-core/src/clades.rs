//! The clade graph: each distinct clade of a run of trees, once.
//!
//! Adjacent trees share most clades. A clade is known by the 128-bit sum of fixed random words, one
//! for each of its leaves, so that the union of two is looked up in O(1). A tree sequence costs
//! O(depth) for each edge, and a whole tree O(N).

mod builder;
mod forest;
mod sweep;

pub(crate) use builder::Builder;

/// A directed acyclic graph of clades. The first are the leaves; each later one is the disjoint
/// union of two earlier ones.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct CladeGraph {
    children: Vec<[u32; 2]>,
    sizes: Vec<u32>,
    /// For each clade, its area in each epoch.
    areas: Vec<f64>,
    epochs: usize,
    /// The trees that the graph covers.
    pub coverage: Coverage,
    /// The share of the genealogy that this graph and those before it cover.
    pub done: f64,
}

/// Sums over the trees that have branches and a span that counts. A phylogeny's span is 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Coverage {
    /// Their number.
    pub trees: usize,
    /// Their span.
    pub span: f64,
    /// Span times the time of the most recent common ancestor of all leaves, where there is one.
    pub root_area: f64,
    /// The number that have no such time: those with several roots, and phylogenies that are not
    /// ultrametric.
    pub rootless: usize,
}

impl Coverage {
    fn add_tree(&mut self, span: f64, root_time: Option<f64>) {
        let root_area = span * root_time.unwrap_or(0.0);
        *self += Self { trees: 1, span, root_area, rootless: root_time.is_none().into() };
    }
}

impl std::ops::AddAssign for Coverage {
    fn add_assign(&mut self, other: Self) {
        self.trees += other.trees;
        self.span += other.span;
        self.root_area += other.root_area;
        self.rootless += other.rootless;
    }
}

impl CladeGraph {
    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.sizes.len() - self.children.len()
    }

    /// The two parts of each clade that is not a leaf.
    pub fn children(&self) -> &[[u32; 2]] {
        &self.children
    }

    /// The number of leaves in each clade.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// For each clade, the span times the length of the branches above it in an epoch. It is 0 for
    /// the clade of all leaves, and for those outside the requested counts.
    pub fn areas(&self, epoch: usize) -> impl ExactSizeIterator<Item = f64> {
        self.areas.chunks_exact(self.epochs).map(move |areas| areas[epoch])
    }
}
