//! The priors on trees. Both give every order of joining the same chance, and so depend on the ages alone.

use rand::RngExt;
use rand_distr::Gamma;
use statrs::function::factorial::ln_factorial;

use crate::Generator;
use crate::clock::ClockTree;

/// The prior on trees. Time is in expected changes for each site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Prior {
    /// Kingman's coalescent. The mean time θ in which two lineages meet has an Exp(1) prior.
    #[default]
    Coalescent,
    /// MrBayes's `clock:uniform`: the root's age is Exp(1), and the others are uniform below it.
    Uniform,
}

/// The ages of a tree's inner nodes, under a prior.
#[derive(Debug, Clone)]
pub(crate) struct Ages {
    /// The coalescent's; none under the uniform prior.
    pub theta: Option<f64>,
    rising: Vec<f64>,
}

impl Ages {
    pub fn new(prior: Prior, tree: &ClockTree) -> Self {
        let mut rising = tree.ages[tree.tips()..].to_vec();
        rising.sort_unstable_by(f64::total_cmp);
        let mut ages = Self { theta: None, rising };
        ages.theta =
            (prior == Prior::Coalescent).then(|| ages.pair_time() / ages.rising.len() as f64);
        ages
    }

    /// The time that pairs of lineages spend side by side.
    fn pair_time(&self) -> f64 {
        self.rising.iter().rev().zip(1..).map(|(age, rank)| age * f64::from(rank)).sum()
    }

    pub fn log_density(&self) -> f64 {
        let (joins, root) = (self.rising.len() as f64, self.rising[self.rising.len() - 1]);
        match self.theta {
            Some(theta) => -joins * theta.ln() - self.pair_time() / theta - theta,
            None => {
                let constant = joins * 2_f64.ln() - ln_factorial(joins as u64 + 1) - joins.ln();
                constant - (joins - 1.0) * root.ln() - root
            }
        }
    }

    /// The age of the node that has this many older ones.
    pub fn below(&self, older: usize) -> f64 {
        self.rising[self.rising.len() - 1 - older]
    }

    fn rank(&self, age: f64) -> usize {
        self.rising.partition_point(|&other| other < age)
    }

    /// The change in the log density if the node of age `old` moves.
    #[inline]
    pub fn change(&self, old: f64, new: f64) -> f64 {
        let joins = self.rising.len();
        let Some(theta) = self.theta else {
            let root = self.rising[joins - 1];
            let next = new.max(if old < root { root } else { self.rising[joins - 2] });
            return if next == root {
                0.0
            } else {
                root - next - (joins - 1) as f64 * (next / root).ln()
            };
        };
        // The pair time grows with a node's age by one more than the number of older nodes.
        let (from, to) = (self.rank(old), self.rank(new));
        let (passed, origin, rank) = match to > from {
            true => (&self.rising[from + 1..to], old, to - 1),
            false => (&self.rising[to..from], new, from),
        };
        let beyond = passed.iter().fold(0.0_f64, |sum, age| sum.algebraic_add(age - origin));
        -((joins - rank) as f64 * (new - old) + beyond.copysign(new - old)) / theta
    }

    pub fn replace(&mut self, old: f64, new: f64) {
        let (from, to) = (self.rank(old), self.rank(new));
        if to > from {
            self.rising.copy_within(from + 1..to, from);
            self.rising[to - 1] = new;
        } else {
            self.rising.copy_within(to..from, to + 1);
            self.rising[to] = new;
        }
    }

    /// After a rising map of time, with θ in step; and the log of θ's factor.
    pub fn mapped(&self, map: impl Fn(f64) -> f64) -> (Self, f64) {
        let mut next =
            Self { theta: None, rising: self.rising.iter().map(|&age| map(age)).collect() };
        let factor = next.pair_time() / self.pair_time();
        next.theta = self.theta.map(|theta| theta * factor);
        (next, self.theta.map_or(0.0, |_| factor.ln()))
    }

    /// Proposes θ from its distribution under a flat prior.
    pub fn draw_theta(&mut self, rng: &mut Generator) {
        let Some(theta) = self.theta else { return };
        let shape = Gamma::new(self.rising.len() as f64 - 1.0, 1.0).expect("there are three tips");
        let next = self.pair_time() / rng.sample(shape);
        if crate::chain::accepts(theta - next, rng) {
            self.theta = Some(next);
        }
    }
}

#[test]
fn a_change_is_the_difference_of_densities() {
    for theta in [None, Some(0.7)] {
        for (old, new) in
            [(1.0, 0.5), (1.0, 1.5), (1.0, 7.5), (8.0, 0.5), (8.0, 9.0), (2.0, 9.0), (4.0, 1.5)]
        {
            let before = Ages { theta, rising: vec![1.0, 2.0, 4.0, 7.0, 8.0] };
            let mut after = before.clone();
            after.replace(old, new);
            assert!(
                after.rising.is_sorted()
                    && after.rising.contains(&new)
                    && !after.rising.contains(&old)
            );
            assert!(
                (after.log_density() - before.log_density() - before.change(old, new)).abs()
                    < 1e-12
            );
        }
    }
}
