//! One Markov chain: its state, and an iteration over all of it.

use std::mem::replace;

use rand::RngExt;
use rand_distr::Exp1;

use crate::ancestors::{Ancestors, MOST_LEAVES};
use crate::block::Mover;
use crate::clock::ClockTree;
use crate::likelihood::Pruning;
use crate::prior::Ages;
use crate::process::Process;
use crate::{Error, Generator, Model, Sampler, Sites, start};

/// The steps are tuned for this many iterations, which are never kept.
pub const WARM_UP: usize = 100;

/// The moves on the whole tree's ages.
const RETIMINGS: [Retiming; 5] = [
    Retiming::Scale,
    Retiming::Warp,
    Retiming::Stretch(1, 1),
    Retiming::Stretch(2, 5),
    Retiming::Stretch(6, 20),
];

#[derive(Clone, Copy)]
enum Retiming {
    Scale,
    /// A power of time, which moves the young nodes against the old ones.
    Warp,
    /// Scales the top of the tree, with from so many to so many nodes. Where the deep branches are
    /// saturated, drawn states hold those nodes far tighter than the data do.
    Stretch(usize, usize),
}

/// The fewest leaves that make a cut.
const FEWEST_LEAVES: usize = 4;

/// Metropolis's rule. A ratio that is not a number is refused.
#[inline]
pub fn accepts(log_ratio: f64, rng: &mut Generator) -> bool {
    log_ratio >= 0.0 || -rng.sample::<f64, _>(Exp1) < log_ratio
}

/// The size of a move, which tuning takes to where a third of its tries succeed.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub size: f64,
    tries: f64,
}

impl Step {
    fn new(size: f64) -> Self {
        Self { size, tries: 0.0 }
    }

    pub fn tune(&mut self, has_succeeded: bool) {
        self.tries += 1.0;
        let miss = f64::from(u8::from(has_succeeded)) - 1.0 / 3.0;
        self.size *= (miss * 2.0 / self.tries.powf(0.6)).exp();
    }

    /// Two humps, which waste no try on a tiny change (Yang and Rodríguez 2013).
    fn draw(self, rng: &mut Generator) -> f64 {
        let uniform = rng.random_range(-1.0..1.0_f64);
        self.size * (uniform + 0.5_f64.copysign(uniform))
    }
}

pub struct Chain<'a, const S: usize> {
    sites: &'a Sites,
    model: Model,
    pub tree: ClockTree,
    ages: Ages,
    /// Those of [`Model::weights`].
    weights: Vec<f64>,
    process: Process<S>,
    pruning: Pruning<S>,
    log_likelihood: f64,
    /// Whether `pruning` holds the messages of a state that was refused.
    is_stale: bool,
    leaps: Vec<Step>,
    /// Those of the retimings, and then of each weight.
    steps: Vec<Step>,
    pub iterations: usize,
    rng: Generator,
}

impl<'a, const S: usize> Chain<'a, S> {
    pub fn new(sampler: &Sampler, sites: &'a Sites, mut rng: Generator) -> Result<Self, Error> {
        let (model, tree) = (sampler.model, start::tree(sites, &mut rng)?);
        let weights: Vec<_> =
            (0..model.weights().iter().sum()).map(|_| rng.random_range(0.5..2.0)).collect();
        let changes = sites.variable() as f64 + 1.0;
        let mut chain = Self {
            sites,
            model,
            ages: Ages::new(sampler.prior, &tree),
            process: Process::new(&model.parameters(&weights)),
            pruning: Pruning::default(),
            log_likelihood: 0.0,
            is_stale: false,
            leaps: vec![Step::new(tree.length() / changes); tree.ages.len()],
            steps: vec![
                Step::new((4.0 / changes.sqrt()).min(1.0));
                RETIMINGS.len() + weights.len()
            ],
            iterations: 0,
            tree,
            weights,
            rng,
        };
        chain.prepare()?;
        Ok(chain)
    }

    fn prepare(&mut self) -> Result<(), Error> {
        self.pruning.prepare(self.sites, &self.tree, self.process.rates.len())?;
        self.log_likelihood = self.evaluate();
        if !self.log_likelihood.is_finite() {
            return crate::error::invalid(
                "the likelihood is too small to compute; check the alignment, and the counts of constant sites",
            );
        }
        Ok(())
    }

    fn evaluate(&mut self) -> f64 {
        self.is_stale = false;
        self.pruning.evaluate(self.sites, &self.tree, &self.process)
    }

    pub fn iterate(&mut self) -> Result<(), Error> {
        self.iterations += 1;
        (0..self.steps.len()).for_each(|step| self.update_whole(step));
        self.ages.draw_theta(&mut self.rng);
        self.model.redraw_sums(&mut self.weights, &mut self.rng);
        if self.is_stale {
            self.evaluate();
        }
        self.update_blocks();
        self.prepare()
    }

    /// Tries a move that changes the likelihood of every branch.
    fn update_whole(&mut self, step: usize) {
        let change = self.steps[step].draw(&mut self.rng);
        let root = self.tree.ages[self.tree.root];
        let (factor, joins) = (change.exp(), self.tree.tips() - 1);
        let has_moved = match RETIMINGS.get(step) {
            Some(Retiming::Scale) => self.retime(|age| age * factor, change * joins as f64),
            Some(Retiming::Warp) => {
                let logs: f64 =
                    self.tree.ages[joins + 1..].iter().map(|age| (age / root).ln()).sum();
                self.retime(
                    |age| root * (age / root).powf(factor),
                    change * (joins - 1) as f64 + (factor - 1.0) * logs,
                )
            }
            Some(&Retiming::Stretch(fewest, most)) => {
                let nodes = self.rng.random_range(fewest..=most).min(joins - 1);
                let pivot = self.ages.below(nodes);
                self.retime(
                    |age| if age > pivot { pivot + (age - pivot) * factor } else { age },
                    change * nodes as f64,
                )
            }
            None => self.reweigh(step - RETIMINGS.len(), change),
        };
        if self.iterations <= WARM_UP {
            self.steps[step].tune(has_moved);
        }
    }

    fn retime(&mut self, map: impl Fn(f64) -> f64, log_ratio: f64) -> bool {
        let ((ages, more), mapped) =
            (self.ages.mapped(&map), self.tree.ages.iter().map(|&age| map(age)).collect());
        let old = replace(&mut self.tree.ages, mapped);
        let has_moved = self.tree.lengths().iter().all(|&length| length > 0.0)
            && self.keeps(ages.log_density() - self.ages.log_density() + log_ratio + more);
        if has_moved {
            self.ages = ages;
        } else {
            self.tree.ages = old;
        }
        has_moved
    }

    fn reweigh(&mut self, index: usize, change: f64) -> bool {
        let mut weights = self.weights.clone();
        let log_jacobian = self.model.shift(&mut weights, index, change);
        // The prior has no mass to speak of out here, where the arithmetic would lose its digits.
        if !weights.iter().all(|weight| (1e-8..200.0).contains(weight)) {
            return false;
        }
        let old = replace(&mut self.process, Process::new(&self.model.parameters(&weights)));
        let log_ratio =
            log_jacobian + self.weights.iter().sum::<f64>() - weights.iter().sum::<f64>();
        let has_moved = if self.sites.only_snps {
            // SNPs alone fix the tree's scale only through the sites that change twice.
            let factor = old.clumping() / self.process.clumping();
            self.retime(|age| age * factor, log_ratio + factor.ln() * (self.tree.tips() - 1) as f64)
        } else {
            self.keeps(log_ratio)
        };
        if has_moved {
            self.weights = weights;
        } else {
            self.process = old;
        }
        has_moved
    }

    /// Judges the state as it now stands, given the rest of the move's log ratio.
    fn keeps(&mut self, log_ratio: f64) -> bool {
        let log_likelihood = self.evaluate();
        self.is_stale = !accepts(log_ratio + log_likelihood - self.log_likelihood, &mut self.rng);
        if !self.is_stale {
            self.log_likelihood = log_likelihood;
        }
        !self.is_stale
    }

    fn update_blocks(&mut self) {
        let Self { sites, tree, process, pruning, ages, leaps, rng, .. } = self;
        let ancestors = Ancestors { sites, tree, process, pruning };
        let weights = ancestors.weights(rng);
        let leaves = FEWEST_LEAVES as f64
            * ((MOST_LEAVES + 1) as f64 / FEWEST_LEAVES as f64).powf(rng.random());
        let blocks = ancestors.blocks(&weights, (leaves as usize).min(MOST_LEAVES), rng);
        // Among SNPs alone the tree's scale wanders far, and the drawn constant sites follow it.
        let unit = (sites.count() + 1) as f64 / (weights.iter().sum::<u64>() + 1) as f64;
        let mut mover =
            Mover { process, ages, steps: leaps, unit, is_tuning: self.iterations <= WARM_UP, rng };
        blocks.iter().for_each(|block| mover.update(block, tree));
    }

    /// The quantities that are traced.
    pub fn row(&self) -> Vec<(&'static str, f64)> {
        let mut row = vec![
            ("log_likelihood", self.log_likelihood),
            ("log_tree_prior", self.ages.log_density()),
            ("root_age", self.tree.ages[self.tree.root]),
            ("tree_length", self.tree.length()),
        ];
        row.extend(self.ages.theta.map(|theta| ("theta", theta)));
        row.extend(self.model.free(&self.model.parameters(&self.weights)));
        row
    }
}
