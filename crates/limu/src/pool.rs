//! The tests of each pattern, combined over trees.

use base::{Progress, memory};
use lmm_reml::association::{Association, Test, Untestable, block_len};
use lmm_reml::{Covariance, PValue};
use rayon::prelude::*;

use crate::origins::States;
use crate::{Brownian, Error, Patterns};

/// How p-values are combined over trees.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Combination {
    #[default]
    Mean,
    Median,
    GeometricMean,
    Min,
    Max,
}

/// A variant's p-values over the trees.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub struct PValues {
    pub mean: PValue,
    pub median: PValue,
    pub geometric_mean: PValue,
    pub min: PValue,
    pub max: PValue,
    pub standard_deviation: f64,
}

impl PValues {
    /// One of them.
    pub fn by(&self, combination: Combination) -> PValue {
        match combination {
            Combination::Mean => self.mean,
            Combination::Median => self.median,
            Combination::GeometricMean => self.geometric_mean,
            Combination::Min => self.min,
            Combination::Max => self.max,
        }
    }

    fn of(logs: &mut [f64]) -> Self {
        logs.sort_unstable_by(f64::total_cmp);
        let (n, max) = (logs.len(), logs[logs.len() - 1]);
        // Shares of the greatest keep the sum from underflowing.
        let log_mean = |logs: &[f64]| {
            let max = logs[logs.len() - 1];
            max + (logs.iter().map(|ln| (ln - max).exp()).sum::<f64>() / logs.len() as f64).ln()
        };
        let (mean, median) = (log_mean(logs), log_mean(&logs[(n - 1) / 2..=n / 2]));
        let squares: f64 = logs.iter().map(|ln| (ln - mean).exp_m1().powi(2)).sum();
        let standard_deviation = mean.exp() * (squares / (n - 1).max(1) as f64).sqrt();
        let [mean, median, geometric_mean, min, max] =
            [mean, median, logs.iter().sum::<f64>() / n as f64, logs[0], max].map(PValue::from_ln);
        Self { mean, median, geometric_mean, min, max, standard_deviation }
    }
}

/// A variant's tests over the trees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Combined {
    /// The mean effect.
    pub beta: f64,
    /// Its standard error by Rubin's rules, which adds the spread between trees.
    pub standard_error: f64,
    /// That spread, as a standard deviation.
    pub beta_deviation: f64,
    /// The p-values.
    pub p: PValues,
    /// The mean, over trees, of the fewest gains and losses that explain the variant.
    pub origins: Option<f64>,
}

/// Welford's running sums for one pattern.
#[derive(Debug, Clone, Copy, Default)]
struct Effect {
    mean: f64,
    squares: f64,
    variances: f64,
    untestable: Option<Untestable>,
}

/// Collects the tests of all patterns, one tree after another.
pub struct Pool<'a> {
    patterns: &'a Patterns,
    effects: Vec<Effect>,
    /// For each tree, each pattern's ln p.
    logs: Vec<Vec<f64>>,
    states: Option<States>,
    changes: Vec<u32>,
    trees_counted: usize,
}

impl<'a> Pool<'a> {
    /// Fails unless there is memory for this many trees.
    pub fn new(patterns: &'a Patterns, trees: usize) -> Result<Self, Error> {
        let each = 8.0 * trees as f64 + 130.0 + patterns.firsts.samples() as f64 / 4.0;
        memory::require(patterns.len() as f64 * each)?;
        let (effects, changes) = (vec![Effect::default(); patterns.len()], vec![0; patterns.len()]);
        Ok(Self { patterns, effects, logs: Vec::new(), states: None, changes, trees_counted: 0 })
    }

    /// Adds the tests under one null model, and counts origins on its `tree` if it has one. After an
    /// error the pool is incomplete, and must be dropped.
    pub fn add(
        &mut self,
        test: &dyn Test,
        tree: Option<&Brownian>,
        progress: Progress,
    ) -> Result<(), Error> {
        let (firsts, draws) = (&self.patterns.firsts, self.logs.len() as f64 + 1.0);
        if tree.is_some_and(|tree| tree.rows() != firsts.samples()) {
            return Err(Error::Invalid("the tree needs a tip for each sample"));
        }
        let (mut logs, len) = (Vec::with_capacity(firsts.len()), 4 * block_len(firsts.samples()));
        for (effects, first) in self.effects.chunks_mut(len).zip((0..).step_by(len)) {
            progress.report("testing", first as f64 / firsts.len() as f64)?;
            for (outcome, effect) in
                test.test_genotypes(firsts, first..first + effects.len())?.into_iter().zip(effects)
            {
                logs.push(outcome.map_or(0.0, |found| found.p_value.ln()));
                match outcome {
                    Ok(Association { beta, standard_error, .. }) => {
                        let step = beta - effect.mean;
                        effect.mean += step / draws;
                        effect.squares += step * (beta - effect.mean);
                        effect.variances += standard_error * standard_error;
                    }
                    Err(reason) => effect.untestable = Some(reason),
                }
            }
        }
        self.logs.push(logs);
        if let Some(tree) = tree {
            self.states
                .get_or_insert_with(|| States::new(firsts))
                .add_changes(&tree.0, &mut self.changes);
            self.trees_counted += 1;
        }
        Ok(())
    }

    /// Combines the trees.
    ///
    /// # Panics
    /// If none was added.
    pub fn finish(self) -> Results<'a> {
        assert!(!self.logs.is_empty(), "a pool needs at least one test");
        let draws = self.logs.len() as f64;
        let combine = |logs: &mut Vec<f64>, (pattern, effect): (usize, &Effect)| {
            effect.untestable.map_or(Ok(()), Err)?;
            logs.clear();
            logs.extend(self.logs.iter().map(|each| each[pattern]));
            let between = effect.squares / (draws - 1.0).max(1.0);
            Ok(Combined {
                beta: effect.mean,
                standard_error: (effect.variances / draws + (1.0 + 1.0 / draws) * between).sqrt(),
                beta_deviation: between.sqrt(),
                p: PValues::of(logs),
                origins: (self.trees_counted > 0)
                    .then(|| f64::from(self.changes[pattern]) / self.trees_counted as f64),
            })
        };
        let combined = self.effects.par_iter().enumerate().map_init(Vec::new, combine).collect();
        Results { patterns: self.patterns, combined }
    }
}

/// The combined tests.
#[derive(Debug, Clone)]
pub struct Results<'a> {
    patterns: &'a Patterns,
    combined: Vec<Result<Combined, Untestable>>,
}

impl Results<'_> {
    /// The result of a variant, by its number among those added to the patterns.
    ///
    /// # Panics
    /// If there is no such variant.
    pub fn of_variant(&self, variant: usize) -> Result<Combined, Untestable> {
        let (pattern, is_turned) = self.patterns.of[variant];
        let found = self.combined[pattern as usize]?;
        Ok(Combined { beta: if is_turned { -found.beta } else { found.beta }, ..found })
    }

    /// The number of patterns that could be tested, which Bonferroni's threshold divides by.
    pub fn tests(&self) -> usize {
        self.combined[self.patterns.inherited..].iter().flatten().count()
    }
}
