//! Best linear unbiased prediction of genetic values.

use base::Progress;
use grm_core::Triangle;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::algebra::{Square, add_scaled, dot, mean_and_error, view};
use crate::cholesky::Cholesky;
use crate::error::ensure;
use crate::gls::Gls;
use crate::iterative::Operator;
use crate::stack::Stack;
use crate::{Error, FixedEffect, Model, Records, Solver};

/// The predictions for every sample of the components, with records or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// The sum of the components' effects.
    pub breeding_values: Vec<f64>,
    /// Each component's effects.
    pub components: Vec<Vec<f64>>,
    /// 1 less the prediction error variance over the genetic variance. It takes the dense solver,
    /// and room for the matrices of all samples.
    pub reliabilities: Option<Vec<f64>>,
    /// Z′Py. An effect is its variance times its matrix times these.
    pub loadings: Vec<f64>,
    /// The mean, then the covariates.
    pub fixed_effects: Vec<FixedEffect>,
}

/// How well samples are predicted when their own records are left out.
#[derive(Debug, Clone, PartialEq)]
pub struct CrossValidation {
    /// For each sample that has records, its fold and its breeding value from the other folds.
    pub held_out: Vec<Option<(usize, f64)>>,
    /// Between those values and the records less their fixed effects.
    pub correlation: f64,
    /// Of the same records on those values; 1 if they are neither over- nor under-dispersed.
    pub slope: f64,
}

impl Model<'_> {
    /// Predicts at known variances: those of the components, of any permanent environment, and of
    /// the residual. [`Fit::variances`](crate::Fit::variances) gives estimates.
    pub fn predict(
        &self,
        records: &Records,
        variances: &[f64],
        progress: Progress,
    ) -> Result<Prediction, Error> {
        self.solve(records, variances, true, progress)
    }

    fn solve(
        &self,
        records: &Records,
        variances: &[f64],
        is_rated: bool,
        progress: Progress,
    ) -> Result<Prediction, Error> {
        let stack = Stack::new(self, &[records])?;
        let is_sound = variances.len() == stack.terms.len()
            && variances.iter().all(|variance| (0.0..f64::INFINITY).contains(variance))
            && variances.last() > Some(&0.0);
        ensure(
            is_sound,
            "give a variance of 0 or more for each effect, and last a positive residual",
        )?;
        let (gls, reliabilities) = match self.solver_for(stack.len(), 2) {
            Solver::Dense => exact(&stack, variances, is_rated, progress)?,
            Solver::MatrixFree => {
                let (regression, mut solved) = (&stack.regression, Vec::new());
                let block = (&regression.block[..], regression.columns());
                Operator::new(&stack, &stack.terms, variances, progress)?.solve(
                    variances,
                    block,
                    &mut solved,
                    1e-8,
                    progress,
                )?;
                (regression.fit_solved(view(&solved, block.1), 0.0)?, None)
            }
        };
        let loadings = stack.gather(0, gls.projected(), 1);
        let (mut breeding_values, mut components) = (vec![0.0; loadings.len()], Vec::new());
        for (component, variance) in self.components.iter().zip(variances) {
            let scaled: Vec<_> = loadings.iter().map(|loading| variance * loading).collect();
            let effects = component.relatedness.multiply(&scaled, 1);
            add_scaled(&mut breeding_values, 1.0, &effects);
            components.push(effects);
        }
        let fixed_effects = crate::reml::fixed_effects(&stack, &gls);
        Ok(Prediction { breeding_values, components, reliabilities, loadings, fixed_effects })
    }

    /// Deals the samples that have records into `folds`, and predicts each fold from the others.
    /// Unless they are `known`, the variances are estimated without the fold too. The records are
    /// adjusted by the `fixed_effects` of the whole.
    pub fn cross_validate(
        &self,
        records: &Records,
        fixed_effects: &[FixedEffect],
        known: Option<&[f64]>,
        folds: usize,
        progress: Progress,
    ) -> Result<CrossValidation, Error> {
        let stack = Stack::new(self, &[records])?;
        let (mut samples, mut held_out) = (stack.distinct(None), vec![None; stack.all_samples()]);
        ensure(
            (2..=samples.len()).contains(&folds),
            "the folds must be from 2 to the number of samples with records",
        )?;
        samples.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        samples
            .iter()
            .enumerate()
            .for_each(|(at, &sample)| held_out[sample] = Some((at % folds, 0.0)));
        let untested = Self { tested: None, ..self.clone() };
        for fold in 0..folds {
            let progress = progress.part(fold, folds);
            let trains =
                |&at: &usize| held_out[records.samples[at]].is_some_and(|(own, _)| own != fold);
            let training = select(records, &(0..stack.len()).filter(trains).collect::<Vec<_>>())?;
            let variances = match known {
                Some(known) => known.to_vec(),
                None => untested.fit(&training, progress)?.variances(),
            };
            let predicted = self.solve(&training, &variances, false, progress)?.breeding_values;
            for &sample in samples[fold..].iter().step_by(folds) {
                held_out[sample] = Some((fold, predicted[sample]));
            }
        }
        let mut adjusted = records.values.clone();
        for (effect, column) in fixed_effects.iter().zip(&records.design.columns) {
            add_scaled(&mut adjusted, -effect.value, column);
        }
        let predicted =
            records.samples.iter().filter_map(|&sample| Some(held_out[sample]?.1)).collect();
        let [x, y] = [predicted, adjusted].map(|values: Vec<f64>| {
            let mean = mean_and_error(&values).0;
            values.iter().map(|value| value - mean).collect::<Vec<_>>()
        });
        let slope = dot(&x, &y) / dot(&x, &x);
        Ok(CrossValidation {
            held_out,
            correlation: slope * (dot(&x, &x) / dot(&y, &y)).sqrt(),
            slope,
        })
    }
}

fn select(records: &Records, chosen: &[usize]) -> Result<Records, Error> {
    let pick = |all: &Vec<f64>| chosen.iter().map(|&at| all[at]).collect();
    Ok(Records {
        samples: chosen.iter().map(|&at| records.samples[at]).collect(),
        values: pick(&records.values),
        design: records.design.select(chosen)?,
        weights: records.weights.as_ref().map(pick),
    })
}

fn exact(
    stack: &Stack,
    variances: &[f64],
    is_rated: bool,
    progress: Progress,
) -> Result<(Gls, Option<Vec<f64>>), Error> {
    const WIDTH: usize = 192;
    let (n, all) = (stack.len(), stack.all_samples());
    let unstored = stack.model.components.iter().filter(|each| each.relatedness.stored().is_none());
    let bytes = 2.0 * unstored.count() as f64 * Triangle::bytes(all) + 1.5 * Square::bytes(n);
    let is_rated = is_rated && base::memory::require(bytes).is_ok();
    let entries = stack
        .entries(&if is_rated { (0..all).collect() } else { stack.distinct(None) }, progress)?;
    let terms = || stack.terms.iter().zip(variances);
    let entry =
        |i, j| terms().map(|(&term, variance)| variance * stack.entry(&entries, term, i, j)).sum();
    let factor = Cholesky::new(Square::lower(n, entry)?)?;
    let gls = stack.regression.fit(&factor)?;
    if !is_rated {
        return Ok((gls, None));
    }
    // With g a sample's genetic covariances with the records, its prediction has variance g′Pg.
    let genetic = |a, b| {
        entries
            .iter()
            .zip(variances)
            .map(|(matrix, variance)| variance * matrix.get(a, b))
            .sum::<f64>()
    };
    let rate = |first: usize| {
        progress.report("reliabilities", first as f64 / all as f64)?;
        let (samples, unit) = (first..all.min(first + WIDTH), variances.iter().sum::<f64>());
        let row = |at: usize| {
            samples
                .clone()
                .map(move |sample| stack.roots[at] * genetic(stack.samples[at], sample) / unit)
        };
        let scores = gls.scores(&factor, &(0..n).flat_map(row).collect::<Vec<_>>(), samples.len());
        let share = |(sample, score): (usize, crate::gls::Score)| match genetic(sample, sample) {
            variance if variance > 0.0 => {
                (score.information * unit * unit / variance).clamp(0.0, 1.0)
            }
            _ => 0.0,
        };
        Ok(samples.clone().zip(scores).map(share).collect())
    };
    let parts: Result<Vec<Vec<f64>>, Error> =
        (0..all).into_par_iter().step_by(WIDTH).map(rate).collect();
    let reliabilities = parts?.concat();
    Ok((gls, Some(reliabilities)))
}
