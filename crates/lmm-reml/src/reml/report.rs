//! From an optimum to shares, correlations and their errors, by the delta method.

use faer::Mat;

use super::scale::Scale;
use super::{Optimum, ascent};
use crate::algebra::{apply, dot, mean_and_error, product, sandwich};
use crate::gls::Gls;
use crate::stack::{Effect, Stack, Term};
use crate::{
    Correlation, Error, Estimate, Fit, FixedEffect, LikelihoodRatio, Partition, Records, Solver,
    Variance,
};

struct Errors<'a> {
    terms: &'a [Term],
    variances: &'a [f64],
    scales: &'a [Scale],
    sampling: Mat<f64>,
    monte_carlo: Option<Mat<f64>>,
}

impl Errors<'_> {
    /// `extra` is a further Monte Carlo variance.
    fn estimate(&self, value: f64, gradient: &[f64], extra: f64) -> Estimate {
        let variance =
            |covariance: &Mat<f64>| dot(gradient, &apply(covariance.as_ref(), gradient)).max(0.0);
        let noise = self.monte_carlo.as_ref().map(|covariance| variance(covariance) + extra);
        let standard_error = (variance(&self.sampling) + noise.unwrap_or(0.0)).sqrt();
        Estimate { value, standard_error, monte_carlo_error: noise.map(f64::sqrt) }
    }

    fn sum(&self, chosen: impl Fn(Term) -> bool) -> Estimate {
        let gradient: Vec<_> = self.terms.iter().map(|&term| f64::from(chosen(term))).collect();
        self.estimate(dot(&gradient, self.variances), &gradient, 0.0)
    }

    /// The chosen effects' share of a trait's variance.
    fn share(&self, of: usize, is_scaled: bool, chosen: impl Fn(Effect) -> bool) -> Estimate {
        let all = 0..self.terms.len();
        let weight = |at: usize| {
            f64::from(self.terms[at].traits == [of; 2])
                * if is_scaled { self.scales[at].value } else { 1.0 }
        };
        let counts = |at: usize| f64::from(chosen(self.terms[at].effect));
        let total: f64 = all.clone().map(|at| weight(at) * self.variances[at]).sum();
        let share =
            all.clone().map(|at| counts(at) * weight(at) * self.variances[at]).sum::<f64>() / total;
        let gradient: Vec<_> =
            all.clone().map(|at| weight(at) * (counts(at) - share) / total).collect();
        let from_scale = |at: usize| {
            (gradient[at] * self.variances[at] * self.scales[at].error / self.scales[at].value)
                .powi(2)
        };
        self.estimate(share, &gradient, f64::from(is_scaled) * all.map(from_scale).sum::<f64>())
    }

    fn correlation(&self, at: usize) -> Estimate {
        let pair = self.terms[at].variances_in(self.terms);
        let mut gradient = vec![0.0; self.terms.len()];
        gradient[at] = (self.variances[pair[0]].sqrt() * self.variances[pair[1]].sqrt()).recip();
        let correlation = (self.variances[at] * gradient[at]).clamp(-1.0, 1.0);
        pair.into_iter().for_each(|own| gradient[own] = -0.5 * correlation / self.variances[own]);
        self.estimate(correlation, &gradient, 0.0)
    }
}

pub fn fixed_effects(stack: &Stack, gls: &Gls) -> Vec<FixedEffect> {
    let to_effects = stack.design.to_effects();
    let root = product(to_effects.as_ref(), gls.root.as_ref());
    let values = apply(to_effects.as_ref(), &gls.coefficients);
    let effect = |(at, name): (usize, &String)| FixedEffect {
        name: name.clone(),
        value: values[at],
        standard_error: root.row(at).iter().map(|entry| entry * entry).sum::<f64>().sqrt(),
    };
    stack.design.names().iter().enumerate().map(effect).collect()
}

/// The mean of some draws, in the records' and covariates' own units.
pub fn log_likelihood(stack: &Stack, draws: &[f64]) -> f64 {
    let of_weights: f64 = stack.roots.iter().map(|root| root.ln()).sum();
    mean_and_error(draws).0 + of_weights - 0.5 * stack.design.log_det()
}

pub fn report(
    stack: &Stack,
    each: &[&Records],
    scales: &[Scale],
    optimum: &Optimum,
    test: Option<LikelihoodRatio>,
    solver: Solver,
) -> Result<Fit, Error> {
    let terms = &stack.terms[..];
    let sampling = ascent::inverse(stack, terms, optimum.information.as_ref())?;
    let monte_carlo =
        optimum.noise.as_ref().map(|noise| sandwich(sampling.as_ref(), noise.as_ref()));
    let errors = Errors { terms, variances: &optimum.variances, scales, sampling, monte_carlo };
    let of_traits = |traits| (0..terms.len()).filter(move |&at| terms[at].traits == traits);
    let (name, is_genetic) = (
        |at: usize| stack.name(terms[at].effect).to_owned(),
        |effect| matches!(effect, Effect::Genetic(_)),
    );
    let mut effects = fixed_effects(stack, &optimum.gls).into_iter();
    let partition = |(own, records): (usize, &&Records)| {
        let variance = |at: usize| Variance {
            name: name(at),
            variance: errors.sum(|term| term == terms[at]),
            scale: scales[at].value,
            share: errors.share(own, true, |effect| effect == terms[at].effect),
            unscaled_share: errors.share(own, false, |effect| effect == terms[at].effect),
            boundary: optimum.boundary[at],
        };
        Partition {
            records: records.values.len(),
            samples: stack.distinct(Some(own)).len(),
            heritability: errors.share(own, true, is_genetic),
            unscaled_heritability: errors.share(own, false, is_genetic),
            repeatability: stack
                .model
                .permanent
                .then(|| errors.share(own, true, |effect| effect != Effect::Residual)),
            variances: of_traits([own; 2]).map(variance).collect(),
            total: errors.sum(|term| term.traits == [own; 2]),
            fixed_effects: effects.by_ref().take(records.design.names().len()).collect(),
        }
    };
    let correlation = |at: usize| Correlation {
        name: name(at),
        covariance: errors.sum(|term| term == terms[at]),
        correlation: errors.correlation(at),
        boundary: terms[at]
            .variances_in(terms)
            .into_iter()
            .chain([at])
            .any(|at| optimum.boundary[at]),
    };
    Ok(Fit {
        traits: each.iter().enumerate().map(partition).collect(),
        correlations: of_traits([0, 1]).map(correlation).collect(),
        log_likelihood: log_likelihood(stack, &optimum.log_likelihoods),
        test,
        solver,
        iterations: optimum.iterations,
    })
}
