//! The moves inside one block.
//!
//! One node is the *focus*, and every other holds the message that it sends toward it. The focus tours
//! the block, which costs one message a step. At each stop it tries to move, with one of its subtrees,
//! to another age and perhaps another branch. That costs one message for each node on the way.

mod lanes;
mod proposals;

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

/// The share of the moves that are jumps; the others are leaps.
const JUMPS: f64 = 0.2;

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
    /// A move's way from the focus, to the far end of the branch that it joins.
    route: Vec<usize>,
    /// The new messages of the nodes in between.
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
                let subtree = tour.nodes[focus].links[link];
                let (step, is_leap) = (tour.members[subtree].node, !self.rng.random_bool(JUMPS));
                let proposal = match is_leap {
                    true => tour
                        .leap(focus, link, self.unit * self.steps[step].size, self.rng)
                        .map(|age| (age, 0.0)),
                    false => tour.jump(focus, link, self.rng),
                };
                let mut has_moved = false;
                if let Some((age, log_ratio)) = proposal {
                    has_moved = self.regraft(&mut tour, link, age, log_ratio);
                }
                if is_leap && self.is_tuning {
                    self.steps[step].tune(has_moved);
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

    /// Tries to move the focus, with the subtree at its `link`, to this `age` at the end of the route.
    #[inline(always)]
    fn regraft(&mut self, tour: &mut Tour<S>, link: usize, age: f64, log_ratio: f64) -> bool {
        let (focus, last) = (tour.route[0], tour.route.len() - 1);
        let Node { links, age: old, .. } = tour.nodes[focus];
        let (parent, subtree, sibling) = (links[0], links[link], links[3 - link]);
        let start = if tour.route[1] == parent { sibling } else { parent };
        let (behind, ahead) =
            (if last == 1 { start } else { tour.route[last - 1] }, tour.route[last]);
        let (lower, upper) =
            if tour.nodes[behind].age < age { (behind, ahead) } else { (ahead, behind) };
        if age <= tour.nodes[subtree].age.max(tour.nodes[lower].age) || age >= tour.nodes[upper].age
        {
            return false;
        }
        let log_likelihood = tour.score_at(age, start, subtree);
        if !accepts(
            log_ratio + log_likelihood - tour.log_likelihood + self.ages.change(old, age),
            self.rng,
        ) {
            return false;
        }
        self.ages.replace(old, age);
        (tour.log_likelihood, tour.nodes[focus].age) = (log_likelihood, age);
        for (&node, message) in tour.route[1..last].iter().zip(&mut tour.passed) {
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
        let (route, passed, scratch) = Default::default();
        Self {
            members: &block.members,
            nodes,
            columns,
            log_likelihood: 0.0,
            route,
            passed,
            scratch,
        }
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

    /// The log-likelihood with `subtree` joined at this `age`. The route's first message is that of `start`.
    #[inline(always)]
    fn score_at(&mut self, age: f64, start: usize, subtree: usize) -> f64 {
        while self.passed.len() + 2 < self.route.len() {
            self.passed.push(self.columns.blank());
        }
        let nodes = &self.nodes[..];
        let (mut carried, mut since) = (&nodes[start].message, nodes[start].age);
        for (&[before, node, after], message) in self.route.array_windows().zip(&mut self.passed) {
            let (age, aside) =
                (nodes[node].age, nodes[node].links.iter().sum::<usize>() - before - after);
            self.columns
                .join([(carried, (age - since).abs()), Self::arrival(nodes, aside, age)], message);
            (carried, since) = (message, age);
        }
        let [ahead, subtree] =
            [self.route[self.route.len() - 1], subtree].map(|node| Self::arrival(nodes, node, age));
        self.columns.score([(carried, (age - since).abs()), ahead, subtree], &mut self.scratch)
    }
}
