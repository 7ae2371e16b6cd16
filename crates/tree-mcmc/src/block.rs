//! The moves inside one block.
//!
//! One node is the *focus*, and every other holds the message that it sends toward it. The focus tours
//! the block, which costs one message a step. At each stop it may *leap*: with one of its subtrees, it
//! walks a random distance along the other branches, and takes either turn at each node. The walk is as
//! likely as its reverse. It changes the node's age, and the topology if it passes a node.

mod lanes;

use std::mem::{swap, take};

use base::simd::vectorised;
use rand::RngExt;

use crate::Generator;
use crate::ancestors::{Block, Member};
use crate::chain::{Step, accepts};
use crate::clock::ClockTree;
use crate::prior::Ages;
use crate::process::Process;
use lanes::{Columns, Message};

/// The work that a block gets, in groups of columns at each stop. One with few columns is toured more often.
const BUDGET: usize = 200;
/// What a stop costs besides its columns, in groups.
const OVERHEAD: usize = 12;

/// What the moves of all blocks share.
pub struct Mover<'a, const S: usize> {
    pub process: &'a Process<S>,
    pub ages: &'a mut Ages,
    /// For each node of the tree, the distance that its subtree leaps, in `unit`s.
    pub steps: &'a mut [Step],
    pub unit: f64,
    pub is_tuning: bool,
    pub rng: &'a mut Generator,
}

/// A node of the block, by its place among the members.
struct Node<const S: usize> {
    /// Its parent and its two children. The cut above has the block's top node as its first child.
    links: [usize; 3],
    age: f64,
    message: Message<S>,
}

struct Tour<'a, const S: usize> {
    members: &'a [Member],
    nodes: Vec<Node<S>>,
    columns: Columns<'a, S>,
    log_likelihood: f64,
    /// The nodes that a leap passes, each with the neighbour that it leaves aside, and their new messages.
    path: Vec<(usize, usize)>,
    passed: Vec<Message<S>>,
    scratch: Vec<[f64; 4]>,
}

impl<const S: usize> Mover<'_, S> {
    /// Moves the block's inner nodes, in `tree`.
    pub fn update(&mut self, block: &Block, tree: &mut ClockTree) {
        let members = &block.members[..];
        let nodes = vectorised(
            #[inline(always)]
            || self.tour(Tour::new(block, tree, self.process)),
        );
        let number = |place: usize| members[place].node;
        match tree.children.get_mut(number(0)) {
            Some(children) => children[members[1].side] = number(nodes[0].links[1]),
            None => tree.root = number(nodes[0].links[1]),
        }
        for (member, node) in
            members.iter().zip(&nodes).filter(|(member, _)| member.shift.is_none())
        {
            tree.children[member.node] = [number(node.links[1]), number(node.links[2])];
            tree.ages[member.node] = node.age;
        }
    }

    /// The start is uniform over the nodes' links, and a step permutes those. So every stop is uniform too.
    #[inline(always)]
    fn tour(&mut self, mut tour: Tour<S>) -> Vec<Node<S>> {
        let inner: Vec<_> = (0..tour.nodes.len()).filter(|&place| !tour.is_leaf(place)).collect();
        let (mut focus, mut link) =
            (inner[self.rng.random_range(0..inner.len())], self.rng.random_range(0..3));
        tour.face(focus);
        let rounds = BUDGET.div_ceil(tour.columns.groups() + OVERHEAD);
        for _ in 0..3 * inner.len() * rounds {
            if link > 0 {
                let subtree = tour.members[tour.nodes[focus].links[link]].node;
                // The odds of a uniform number have a tail that reaches far when the step is too short.
                let uniform: f64 = self.rng.random();
                let spread = uniform / (1.0 - uniform);
                let has_leapt = self.leap(
                    &mut tour,
                    focus,
                    link,
                    self.unit * self.steps[subtree].size * spread,
                );
                if self.is_tuning {
                    self.steps[subtree].tune(has_leapt);
                }
            }
            let next = tour.nodes[focus].links[link];
            if !tour.is_leaf(next) {
                tour.send(focus, link);
                (focus, link) = (next, tour.link(next, focus));
            }
            link = (link + 1) % 3;
        }
        tour.nodes
    }

    /// Tries to move `focus` with the subtree at its `link`.
    #[inline(always)]
    fn leap(&mut self, tour: &mut Tour<S>, focus: usize, link: usize, mut distance: f64) -> bool {
        let Node { links, age: old, .. } = tour.nodes[focus];
        let (parent, subtree, sibling, mut turns) =
            (links[0], links[link], links[3 - link], self.rng.random::<u64>());
        let mut rises = turns & 1 == 1;
        let (start, mut ahead) = if rises { (sibling, parent) } else { (parent, sibling) };
        let (mut behind, mut age, floor) = (focus, old, tour.nodes[subtree].age);
        tour.path.clear();
        while let gap = (tour.nodes[ahead].age - age).abs()
            && gap <= distance
        {
            (distance, age, turns) = (distance - gap, tour.nodes[ahead].age, turns >> 1);
            if tour.is_leaf(ahead) || age <= floor {
                return false;
            }
            let came = tour.link(ahead, behind);
            let onward = (came + 1 + (turns & 1) as usize) % 3;
            tour.path.push((ahead, tour.nodes[ahead].links[3 - came - onward]));
            (behind, ahead, rises) = (ahead, tour.nodes[ahead].links[onward], onward == 0);
        }
        let behind = if tour.path.is_empty() { start } else { behind };
        let (lower, upper, age) =
            if rises { (behind, ahead, age + distance) } else { (ahead, behind, age - distance) };
        if age <= floor.max(tour.nodes[lower].age) || age >= tour.nodes[upper].age {
            return false;
        }
        let log_likelihood = tour.score_at(age, start, ahead, subtree);
        if !accepts(log_likelihood - tour.log_likelihood + self.ages.change(old, age), self.rng) {
            return false;
        }
        self.ages.replace(old, age);
        (tour.log_likelihood, tour.nodes[focus].age) = (log_likelihood, age);
        for (&(node, _), message) in tour.path.iter().zip(&mut tour.passed) {
            swap(&mut tour.nodes[node].message, message);
        }
        tour.adopt(parent, focus, sibling);
        tour.adopt(upper, lower, focus);
        (tour.nodes[focus].links[3 - link], tour.nodes[lower].links[0]) = (lower, focus);
        true
    }
}

impl<'a, const S: usize> Tour<'a, S> {
    #[inline(always)]
    fn new(block: &'a Block, tree: &ClockTree, process: &'a Process<S>) -> Self {
        let (columns, mut nodes) = (
            Columns::new(&block.columns, process),
            Vec::<Node<S>>::with_capacity(block.members.len()),
        );
        for (place, &Member { node, parent, side, shift }) in block.members.iter().enumerate() {
            let message = match shift {
                Some(shift) => columns.leaf(shift),
                None => columns.blank(),
            };
            let age = tree.ages.get(node).copied().unwrap_or(f64::INFINITY);
            nodes.push(Node { links: [parent, 0, 0], age, message });
            nodes[parent].links[if parent == 0 { 1 } else { 1 + side }] = place;
        }
        let (path, passed, scratch) = Default::default();
        Self { members: &block.members, nodes, columns, log_likelihood: 0.0, path, passed, scratch }
    }

    fn is_leaf(&self, node: usize) -> bool {
        self.members[node].shift.is_some()
    }

    /// Which of an inner node's links leads to `neighbour`.
    fn link(&self, node: usize, neighbour: usize) -> usize {
        let [_, first, second] = self.nodes[node].links;
        usize::from(first == neighbour) + 2 * usize::from(second == neighbour)
    }

    fn adopt(&mut self, parent: usize, old: usize, new: usize) {
        let link = self.link(parent, old);
        (self.nodes[parent].links[link], self.nodes[new].links[0]) = (new, parent);
    }

    /// The message of `node` as it arrives at this `age`.
    #[inline(always)]
    fn arrival(nodes: &[Node<S>], node: usize, age: f64) -> (&Message<S>, f64) {
        (&nodes[node].message, (nodes[node].age - age).abs())
    }

    /// Computes the message that `node` sends along its `link`.
    #[inline(always)]
    fn send(&mut self, node: usize, link: usize) {
        let mut message = take(&mut self.nodes[node].message);
        let Node { links, age, .. } = self.nodes[node];
        let arrivals = [1, 2].map(|turn| Self::arrival(&self.nodes, links[(link + turn) % 3], age));
        self.columns.join(arrivals, &mut message);
        self.nodes[node].message = message;
    }

    /// Computes all messages toward `focus`, and the likelihood.
    #[inline(always)]
    fn face(&mut self, focus: usize) {
        let Node { links, age, .. } = self.nodes[focus];
        let (mut order, mut next) = (links.map(|node| (node, focus)).to_vec(), 0);
        while let Some(&(node, toward)) = order.get(next) {
            let beyond = self.nodes[node]
                .links
                .into_iter()
                .filter(|&other| other != toward && !self.is_leaf(node));
            order.extend(beyond.map(|other| (other, node)));
            next += 1;
        }
        for (node, toward) in order.into_iter().rev() {
            if !self.is_leaf(node) {
                self.send(node, self.link(node, toward));
            }
        }
        self.log_likelihood = self
            .columns
            .score(links.map(|node| Self::arrival(&self.nodes, node, age)), &mut self.scratch);
    }

    /// The log-likelihood with `subtree` joined at this `age`, on the way from `start` along the path to `ahead`.
    #[inline(always)]
    fn score_at(&mut self, age: f64, start: usize, ahead: usize, subtree: usize) -> f64 {
        while self.passed.len() < self.path.len() {
            self.passed.push(self.columns.blank());
        }
        let nodes = &self.nodes[..];
        let (mut carried, mut since) = (&nodes[start].message, nodes[start].age);
        for (&(node, aside), message) in self.path.iter().zip(&mut self.passed) {
            let age = nodes[node].age;
            self.columns
                .join([(carried, (age - since).abs()), Self::arrival(nodes, aside, age)], message);
            (carried, since) = (message, age);
        }
        let [ahead, subtree] = [ahead, subtree].map(|node| Self::arrival(nodes, node, age));
        self.columns.score([(carried, (age - since).abs()), ahead, subtree], &mut self.scratch)
    }
}
