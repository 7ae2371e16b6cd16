//! One rooted tree with branch lengths.

/// Tips whose depths differ by less than this share of the height are taken to be level. Programs
/// print lengths to a few digits only.
const ULTRAMETRIC: f64 = 1e-3;

/// Why parents and lengths are not a tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTree {
    /// There is not one length for each parent, or there are too few nodes for the tips.
    #[error("the numbers of parents, lengths and tips do not fit together")]
    Sizes,
    /// This node's parent is a tip, or is no node.
    #[error("the parent of node {0} is not an inner node")]
    Parent(usize),
    /// This node's branch is negative or not finite.
    #[error("the branch above node {0} is negative or not a number")]
    Length(usize),
    /// Some nodes do not lead to the root.
    #[error("the nodes form a cycle")]
    Cycle,
}

/// A rooted tree. The tips are the first nodes, each node comes before its parent, and so the root
/// is last. The root has no entry among the parents and lengths.
/// ```
/// let tree = arg_core::Tree::new(3, vec![3, 3, 4, 4], vec![1.0, 1.0, 3.0, 2.0])?;
/// assert_eq!(tree.ultrametric_times(), Some(vec![0.0, 0.0, 0.0, 1.0, 3.0]));
/// # Ok::<(), arg_core::InvalidTree>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    tips: usize,
    parents: Vec<u32>,
    lengths: Vec<f64>,
}

impl Tree {
    /// The tree whose first `tips` nodes are its tips, and whose root is node `parents.len()`.
    /// The other nodes are numbered anew if any comes after its parent.
    pub fn new(tips: usize, parents: Vec<u32>, lengths: Vec<f64>) -> Result<Self, InvalidTree> {
        if parents.len() != lengths.len() || tips > parents.len() + 1 {
            return Err(InvalidTree::Sizes);
        }
        let inner = tips..=parents.len();
        if let Some(node) = parents.iter().position(|&parent| !inner.contains(&(parent as usize))) {
            return Err(InvalidTree::Parent(node));
        }
        if let Some(node) = lengths.iter().position(|length| !(0.0..f64::INFINITY).contains(length))
        {
            return Err(InvalidTree::Length(node));
        }
        let tree = Self { tips, parents, lengths };
        match (0..).zip(&tree.parents).all(|(node, &parent)| node < parent) {
            true => Ok(tree),
            false => tree.renumbered(),
        }
    }

    fn renumbered(self) -> Result<Self, InvalidTree> {
        let root = self.parents.len();
        let mut waiting = vec![0_u32; root + 1];
        self.parents.iter().for_each(|&parent| waiting[parent as usize] += 1);
        let mut order: Vec<_> = (0..root).filter(|&node| waiting[node] == 0).collect();
        let mut number = vec![root as u32; root + 1];
        for next in 0..root {
            let node = *order.get(next).ok_or(InvalidTree::Cycle)?;
            let parent = self.parents[node] as usize;
            number[node] = next as u32;
            waiting[parent] -= 1;
            if waiting[parent] == 0 && parent != root {
                order.push(parent);
            }
        }
        Ok(Self {
            tips: self.tips,
            parents: order.iter().map(|&node| number[self.parents[node] as usize]).collect(),
            lengths: order.iter().map(|&node| self.lengths[node]).collect(),
        })
    }

    /// The number of tips.
    pub fn tips(&self) -> usize {
        self.tips
    }

    /// The parent of each node but the root.
    pub fn parents(&self) -> &[u32] {
        &self.parents
    }

    /// The length of the branch above each node but the root.
    pub fn lengths(&self) -> &[f64] {
        &self.lengths
    }

    /// The time of each node, where the first tips have `ages`, the others are at 0, and a parent
    /// is as old as its longest path down makes it.
    pub fn times(&self, ages: &[f64]) -> Vec<f64> {
        let mut times = ages.to_vec();
        times.resize(self.parents.len() + 1, 0.0);
        for (node, (&parent, length)) in self.parents.iter().zip(&self.lengths).enumerate() {
            times[parent as usize] = times[parent as usize].max(times[node] + length);
        }
        times
    }

    /// The time of each node, if all tips are equally far from the root.
    pub fn ultrametric_times(&self) -> Option<Vec<f64>> {
        let times = self.times(&[]);
        let mut depths = vec![0.0; times.len()];
        for (node, &parent) in self.parents.iter().enumerate().rev() {
            depths[node] = depths[parent as usize] + self.lengths[node];
        }
        let least = times[self.parents.len()] * (1.0 - ULTRAMETRIC);
        depths[..self.tips].iter().all(|&depth| depth >= least).then_some(times)
    }
}
