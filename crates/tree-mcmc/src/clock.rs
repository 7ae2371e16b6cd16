//! A binary tree whose tips are all of age 0.

use arg_core::Tree;

/// The tips are the first nodes. The others keep their numbers as the tree changes.
#[derive(Debug, Clone)]
pub struct ClockTree {
    /// Those of a tip mean nothing.
    pub children: Vec<[usize; 2]>,
    pub ages: Vec<f64>,
    pub root: usize,
}

impl ClockTree {
    /// None unless the tree is binary and ultrametric.
    pub fn new(tree: &Tree) -> Option<Self> {
        let mut below = vec![Vec::new(); tree.parents().len() + 1];
        tree.parents()
            .iter()
            .enumerate()
            .for_each(|(node, &parent)| below[parent as usize].push(node));
        below[..tree.tips()].fill(vec![0, 0]);
        let children =
            below.iter().map(|nodes| nodes.as_array().copied()).collect::<Option<_>>()?;
        Some(Self { children, ages: tree.ultrametric_times()?, root: tree.parents().len() })
    }

    pub fn tips(&self) -> usize {
        self.ages.len().div_ceil(2)
    }

    /// The inner nodes, each after those below it.
    pub fn postorder(&self) -> Vec<usize> {
        let (tips, mut waiting) = (self.tips(), vec![self.root]);
        let mut order = Vec::with_capacity(tips - 1);
        while let Some(node) = waiting.pop() {
            order.push(node);
            waiting.extend(self.children[node].into_iter().filter(|&child| child >= tips));
        }
        order.reverse();
        order
    }

    /// The length of the branch above each node. The root's is infinite.
    pub fn lengths(&self) -> Vec<f64> {
        let mut lengths = vec![f64::INFINITY; self.ages.len()];
        for node in self.tips()..self.ages.len() {
            self.children[node]
                .iter()
                .for_each(|&child| lengths[child] = self.ages[node] - self.ages[child]);
        }
        lengths
    }

    /// The sum of the branches. Each node's age ends two of them and starts one.
    pub fn length(&self) -> f64 {
        self.ages.iter().sum::<f64>() + self.ages[self.root]
    }

    pub fn to_tree(&self) -> Tree {
        let (tips, order) = (self.tips(), self.postorder());
        let mut numbers = Vec::from_iter(0..self.ages.len());
        let (mut parents, mut lengths) = (vec![0; 2 * tips - 2], vec![0.0; 2 * tips - 2]);
        for (number, &node) in (tips..).zip(&order) {
            numbers[node] = number;
            for child in self.children[node] {
                parents[numbers[child]] = number as u32;
                lengths[numbers[child]] = self.ages[node] - self.ages[child];
            }
        }
        Tree::new(tips, parents, lengths).expect("no move puts a node above its parent")
    }
}
