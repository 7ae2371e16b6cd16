//! A checked tree sequence, and the walk along it.

use std::ops::Range;

use crate::{Invalid, NODE_IS_SAMPLE, Tables, validate};

/// An ancestral recombination graph: valid [`Tables`], with the edges sorted and indexed.
#[derive(Debug, Clone, PartialEq)]
pub struct Arg {
    tables: Tables,
    /// The edges by their left ends, and by their right ends.
    pub(crate) index: [Vec<u32>; 2],
    sample_nodes: Vec<u32>,
    trees: usize,
    /// Where the trees start. Only ARG-Needle's files start after 0.
    pub(crate) start: f64,
}

/// What tells one local tree from the one before it.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeDiff<'a> {
    /// The stretch that the tree covers.
    pub interval: Range<f64>,
    /// The edges that end at its start.
    pub removed: &'a [u32],
    /// The edges that begin there.
    pub inserted: &'a [u32],
    /// The number of edges in the tree.
    pub edges: usize,
}

impl Arg {
    /// Checks the tables, and sorts their edges into tskit's order if they are in another.
    pub fn new(tables: Tables) -> Result<Self, Invalid> {
        Self::with_index(tables, Default::default())
    }

    /// As [`new`](Self::new), using a file's index if it is right.
    pub(crate) fn with_index(mut tables: Tables, index: [Vec<u32>; 2]) -> Result<Self, Invalid> {
        validate::check(&tables)?;
        sort_edges(&mut tables);
        let (edges, [insertion, removal]) = (&tables.edges, index);
        let all = 0..edges.left.len() as u32;
        // As in tskit, the youngest edges come in first and go out last.
        let index =
            [by_end(&edges.left, insertion, all.clone()), by_end(&edges.right, removal, all.rev())];
        let nodes = (0..).zip(&tables.nodes.flags);
        let sample_nodes =
            nodes.filter(|(_, flags)| *flags & NODE_IS_SAMPLE != 0).map(|(node, _)| node);
        let mut arg =
            Self { sample_nodes: sample_nodes.collect(), tables, index, trees: 0, start: 0.0 };
        arg.trees = arg.count_trees()?;
        Ok(arg)
    }

    /// The number of trees, unless a node has two parents in one.
    fn count_trees(&self) -> Result<usize, Invalid> {
        let children = &self.tables.edges.child;
        let mut has_parent = vec![false; self.tables.nodes.time.len()];
        self.edge_diffs().try_fold(0, |trees, diff| {
            for &edge in diff.removed {
                has_parent[children[edge as usize] as usize] = false;
            }
            for &edge in diff.inserted {
                let child = children[edge as usize];
                if std::mem::replace(&mut has_parent[child as usize], true) {
                    return Err(Invalid::Overlap { child, position: diff.interval.start });
                }
            }
            Ok(trees + 1)
        })
    }

    /// The tables.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The tables, to change and check again.
    pub fn into_tables(self) -> Tables {
        self.tables
    }

    /// The node of each haplotype: the sample nodes, in increasing order.
    pub fn sample_nodes(&self) -> &[u32] {
        &self.sample_nodes
    }

    /// The number of local trees, empty ones included.
    pub fn tree_count(&self) -> usize {
        self.trees
    }

    /// The local trees from left to right, each as its difference from the one before.
    pub fn edge_diffs(&self) -> impl Iterator<Item = EdgeDiff<'_>> + Send {
        let Tables { edges, sequence_length, .. } = &self.tables;
        let [mut to_insert, mut to_remove] = self.index.each_ref().map(Vec::as_slice);
        let mut left = 0.0;
        std::iter::from_fn(move || {
            if left >= *sequence_length {
                return None;
            }
            let (removed, next_end) = take_at(&mut to_remove, &edges.right, left);
            let (inserted, next_start) = take_at(&mut to_insert, &edges.left, left);
            let interval = left..sequence_length.min(next_end).min(next_start);
            left = interval.end;
            Some(EdgeDiff { interval, removed, inserted, edges: to_remove.len() - to_insert.len() })
        })
    }
}

/// Takes the leading edges whose end is at `position`, and finds the end of the next.
fn take_at<'a>(edges: &mut &'a [u32], ends: &[f64], position: f64) -> (&'a [u32], f64) {
    let count = edges.iter().take_while(|&&edge| ends[edge as usize] == position).count();
    let taken;
    (taken, *edges) = edges.split_at(count);
    (taken, edges.first().map_or(f64::INFINITY, |&edge| ends[edge as usize]))
}

/// `stored` if it lists each edge once and by its end; else `edges`, stably sorted so.
fn by_end(ends: &[f64], stored: Vec<u32>, edges: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut seen = vec![false; ends.len()];
    let is_new =
        |&edge: &u32| seen.get_mut(edge as usize).is_some_and(|s| !std::mem::replace(s, true));
    if stored.len() == ends.len()
        && stored.iter().all(is_new)
        && stored.is_sorted_by_key(|&edge| ends[edge as usize])
    {
        return stored;
    }
    // Floats that are not negative sort as their bits do; adding 0 removes the sign of -0.
    let mut keyed: Vec<_> =
        edges.map(|edge| ((ends[edge as usize] + 0.0).to_bits(), edge)).collect();
    keyed.sort_by_key(|&(end, _)| end);
    keyed.into_iter().map(|(_, edge)| edge).collect()
}

fn sort_edges(tables: &mut Tables) {
    fn permute<T: Copy>(values: &mut Vec<T>, order: &[usize]) {
        *values = order.iter().map(|&row| values[row]).collect();
    }
    let Tables { edges, nodes, extras, .. } = tables;
    let key = |edge: usize| {
        let parent = edges.parent[edge];
        (nodes.time[parent as usize], parent, edges.child[edge], edges.left[edge])
    };
    if (0..edges.left.len()).map(key).is_sorted() {
        return;
    }
    let mut order: Vec<_> = (0..edges.left.len()).collect();
    order.sort_by(|&a, &b| key(a).partial_cmp(&key(b)).expect("times and positions are finite"));
    permute(&mut edges.left, &order);
    permute(&mut edges.right, &order);
    permute(&mut edges.parent, &order);
    permute(&mut edges.child, &order);
    if let Some(metadata) = extras.ragged("edges/metadata").filter(|rows| rows.len() == order.len())
    {
        extras.set_ragged("edges/metadata", &order.iter().map(|&row| metadata.get(row)).collect());
    }
}
