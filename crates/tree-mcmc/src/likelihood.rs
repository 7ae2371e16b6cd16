//! The likelihood of a whole tree, by Felsenstein's pruning over site repeats.

use std::array::from_fn;

use arg_core::Tree;
use base::memory::{self, OutOfMemory};
use base::simd::vectorised;

use crate::clock::ClockTree;
use crate::error::{Error, invalid};
use crate::process::{CATEGORIES, Process, Transitions};
use crate::repeats::Repeats;
use crate::{Parameters, Sites};

/// A class whose likelihoods fall below this is scaled up by its inverse.
const TINY: f64 = 1e-100;

/// A tree on which a site varies more seldom than this cannot be told from rounding.
const LEAST_VARYING: f64 = 1e-10;

/// The log-likelihood of a binary, ultrametric tree whose tips are the samples of `sites`, in order.
pub fn log_likelihood(sites: &Sites, tree: &Tree, parameters: &Parameters) -> Result<f64, Error> {
    let (Parameters { frequencies, rates, shape, invariant }, states) = (parameters, sites.states);
    let fits = frequencies.len() == states
        && rates.len() == states * (states - 1) / 2
        && frequencies.iter().chain(rates).chain(shape).all(|value| (1e-30..1e6).contains(value))
        && (frequencies.iter().sum::<f64>() - 1.0).abs() < 1e-6
        && (0.0..1.0).contains(invariant);
    let tree = match ClockTree::new(tree) {
        _ if !fits => {
            return invalid(
                "the parameters are out of range, or are for other states than the data's",
            );
        }
        Some(tree) if tree.tips() == sites.tips.len() => tree,
        _ => {
            return invalid(
                "the tree must be binary and ultrametric, with a tip for each sequence",
            );
        }
    };
    fn on<const S: usize>(
        sites: &Sites,
        tree: &ClockTree,
        parameters: &Parameters,
    ) -> Result<f64, Error> {
        let (mut pruning, process) = (Pruning::<S>::default(), Process::new(parameters));
        pruning.prepare(sites, tree, process.rates.len())?;
        Ok(pruning.evaluate(sites, tree, &process))
    }
    if states == 2 { on::<2>(sites, &tree, parameters) } else { on::<4>(sites, &tree, parameters) }
}

/// The partial likelihoods of one topology.
#[derive(Debug, Default)]
pub(crate) struct Pruning<const S: usize> {
    pub repeats: Repeats,
    /// For each class and category, the chance of the tips below given each state at the *top* of the branch.
    /// The root's branch is endless, so all of its entries are the site's likelihood.
    messages: Vec<[f64; S]>,
    /// How often each class was scaled up, here and below.
    scalings: Vec<u32>,
    categories: usize,
}

impl<const S: usize> Pruning<S> {
    /// Must follow each change of topology.
    pub fn prepare(
        &mut self,
        sites: &Sites,
        tree: &ClockTree,
        categories: usize,
    ) -> Result<(), OutOfMemory> {
        self.repeats.find(sites, tree);
        let classes = self.repeats.parts.len();
        if classes * categories > self.messages.len() {
            self.messages = Vec::new();
            self.messages = memory::zeroed((classes + classes / 8) * categories)?;
        }
        self.scalings.resize(classes, 0);
        self.categories = categories;
        Ok(())
    }

    /// The chance of the tips below an inner node's class, given each state at the node, up to a factor.
    #[inline(always)]
    pub fn below(&self, class: usize, category: usize) -> [f64; S] {
        let [a, b] = self.repeats.parts[class]
            .map(|part| &self.messages[part as usize * self.categories + category]);
        from_fn(|state| a[state] * b[state])
    }

    pub fn evaluate(&mut self, sites: &Sites, tree: &ClockTree, process: &Process<S>) -> f64 {
        vectorised(
            #[inline(always)]
            || match self.categories {
                1 => self.prune::<1>(tree, process),
                _ => self.prune::<CATEGORIES>(tree, process),
            },
        );
        let root = self.repeats.classes[tree.root].start;
        let site = |pattern: usize| {
            let (shares, fixed) = self.shares(sites, tree, process, pattern);
            let (varying, scale) =
                (shares.iter().sum::<f64>(), f64::from(self.scalings[root + pattern]) * TINY.ln());
            (varying + fixed).ln() + if fixed > 0.0 { 0.0 } else { scale }
        };
        let weighted = sites.weights.iter().enumerate().filter(|&(_, &weight)| weight > 0);
        let sum: f64 = weighted.map(|(pattern, &weight)| weight as f64 * site(pattern)).sum();
        match 1.0 - self.constants(sites, tree, process).iter().sum::<f64>() {
            _ if !sites.only_snps => sum,
            varying @ LEAST_VARYING.. => sum - sites.count() as f64 * varying.ln(),
            _ => f64::NEG_INFINITY,
        }
    }

    #[inline(always)]
    fn prune<const C: usize>(&mut self, tree: &ClockTree, process: &Process<S>) {
        let (Repeats { order, classes, parts }, lengths) = (&self.repeats, tree.lengths());
        let (messages, tips) = (self.messages.as_chunks_mut::<C>().0, tree.tips());
        for node in (0..tips).chain(order.iter().copied()) {
            let mut branch = [[[0.0; S]; S]; C];
            for (category, chances) in branch.iter_mut().enumerate() {
                *chances = process.transitions(category, lengths[node]);
            }
            for class in classes[node].clone() {
                let [a, b] = parts[class].map(|part| part as usize);
                let (mut below, mut total) = ([[0.0; S]; C], [0.0; S]);
                if node < tips {
                    below = [from_fn(|state| (a >> state & 1) as f64); C];
                } else {
                    let (left, right) = (&messages[a], &messages[b]);
                    for c in 0..C {
                        for state in 0..S {
                            below[c][state] = left[c][state] * right[c][state];
                            total[state] += below[c][state];
                        }
                    }
                    let (mut total, mut scalings) =
                        (total.iter().sum::<f64>(), self.scalings[a] + self.scalings[b]);
                    while total < TINY && total > 0.0 {
                        std::hint::cold_path();
                        below.as_flattened_mut().iter_mut().for_each(|chance| *chance /= TINY);
                        (total, scalings) = (total / TINY, scalings + 1);
                    }
                    self.scalings[class] = scalings;
                }
                for c in 0..C {
                    messages[class][c] = times(&branch[c], &below[c]);
                }
            }
        }
    }

    /// A pattern's likelihood, split over the categories and the invariant sites. Unless the last is
    /// positive, the others are still scaled.
    pub fn shares(
        &self,
        sites: &Sites,
        tree: &ClockTree,
        process: &Process<S>,
        pattern: usize,
    ) -> ([f64; CATEGORIES], f64) {
        let class = self.repeats.classes[tree.root].start + pattern;
        let allowed = (0..S).filter(|state| sites.shared[pattern] >> state & 1 == 1);
        let fixed =
            process.invariant * allowed.map(|state| process.frequencies[state]).sum::<f64>();
        let (mut shares, mut factor) =
            ([0.0; CATEGORIES], (1.0 - process.invariant) / self.categories as f64);
        if fixed > 0.0 {
            factor *= TINY.powi(self.scalings[class] as i32);
        }
        for (share, message) in
            shares.iter_mut().zip(&self.messages[class * self.categories..][..self.categories])
        {
            *share = factor * message[0];
        }
        (shares, fixed)
    }

    /// The chance that a site is constant, in each state.
    pub fn constants(&self, sites: &Sites, tree: &ClockTree, process: &Process<S>) -> [f64; S] {
        from_fn(|state| {
            let (shares, fixed) = self.shares(sites, tree, process, state);
            let scalings = if fixed > 0.0 {
                0
            } else {
                self.scalings[self.repeats.classes[tree.root].start + state]
            };
            fixed + shares.iter().sum::<f64>() * TINY.powi(scalings as i32)
        })
    }
}

#[inline(always)]
fn times<const S: usize>(branch: &Transitions<S>, below: &[f64; S]) -> [f64; S] {
    let mut above = branch[0].map(|chance| chance * below[0]);
    for to in 1..S {
        for from in 0..S {
            above[from] = above[from].algebraic_add(branch[to][from].algebraic_mul(below[to]));
        }
    }
    above
}
