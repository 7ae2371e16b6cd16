//! Average-information steps, kept within the parameter space and halved until they gain.
//!
//! The search is over variances and correlations, so that its limits are a box.

use base::Progress;
use faer::{Mat, MatRef};

use super::{Optimum, bounded};
use crate::algebra::{apply, difference, dot, sandwich};
use crate::cholesky::Cholesky;
use crate::gls::Gls;
use crate::stack::{Effect, Stack, Term};
use crate::{Error, RATIOS};

const MOST_STEPS: usize = 200;
const MOST_HALVINGS: i32 = 25;

/// A log-likelihood that falls by less than this may only have been rounded.
const ROUNDING: f64 = 1e-9;

/// A variance that keeps less than this share of its information, given the others, is confounded.
const CONFOUNDED: f64 = 1e-9;

/// The likelihood's derivatives in the variances and covariances.
pub struct Point {
    pub score: Vec<f64>,
    pub information: Mat<f64>,
    /// The covariance of a stochastic score. Such a point's `gls` lacks ln |V|.
    pub noise: Option<Mat<f64>>,
    pub gls: Gls,
}

pub trait Engine {
    /// The search ends when a step promises less than half of this in log-likelihood.
    const TOLERANCE: f64;

    /// Learns what a step from the last point promises. If its score is too rough for such a step,
    /// replaces it and returns true.
    fn approach(&mut self, _point: &mut Point, _promise: f64) -> Result<bool, Error> {
        Ok(false)
    }

    fn evaluate(&mut self, variances: &[f64], progress: Progress) -> Result<Point, Error>;

    /// The log-likelihood at a point, or each probe's estimate of it.
    fn log_likelihoods(
        &self,
        variances: &[f64],
        point: &Point,
        progress: Progress,
    ) -> Result<Vec<f64>, Error>;
}

pub fn mean_weight(stack: &Stack) -> f64 {
    dot(&stack.roots, &stack.roots) / stack.len() as f64
}

/// Equal shares of each trait's variance, and no correlation.
pub fn start(stack: &Stack, terms: &[Term], scales: &[f64]) -> Vec<f64> {
    let effects = terms.iter().filter(|term| term.traits == [0, 0]).count() as f64;
    let share = |(term, scale): (&Term, &f64)| {
        let weight = if term.effect == Effect::Residual { 1.0 } else { mean_weight(stack) };
        f64::from(term.is_variance()) * stack.units[term.traits[0]] / (effects * scale * weight)
    };
    terms.iter().zip(scales).map(share).collect()
}

/// The variances and covariances at some parameters, and their derivatives.
fn unfold(terms: &[Term], parameters: &[f64]) -> (Vec<f64>, Mat<f64>) {
    let (mut variances, mut jacobian) =
        (parameters.to_vec(), Mat::identity(terms.len(), terms.len()));
    for (at, term) in terms.iter().enumerate().filter(|(_, term)| !term.is_variance()) {
        let pair = term.variances_in(terms);
        jacobian[(at, at)] = parameters[pair[0]].sqrt() * parameters[pair[1]].sqrt();
        variances[at] *= jacobian[(at, at)];
        pair.into_iter()
            .for_each(|own| jacobian[(at, own)] = 0.5 * variances[at] / parameters[own]);
    }
    (variances, jacobian)
}

/// A singular matrix needs some residual, and a correlation needs some variance.
fn limits(stack: &Stack, term: Term, start: f64) -> (f64, f64) {
    let floor = *RATIOS.start();
    match (term.effect == Effect::Residual, term.is_variance()) {
        (true, false) => (floor - 1.0, 1.0 - floor),
        (false, false) => (-1.0, 1.0),
        (false, true) if stack.units.len() == 1 => (0.0, f64::INFINITY),
        (_, true) => (floor * start, f64::INFINITY),
    }
}

pub fn maximise<E: Engine>(
    engine: &mut E,
    stack: &Stack,
    terms: &[Term],
    mut parameters: Vec<f64>,
    progress: Progress,
) -> Result<Optimum, Error> {
    let limits: Vec<_> =
        terms.iter().zip(&parameters).map(|(&term, &start)| limits(stack, term, start)).collect();
    let mut point = first_point(engine, terms, &mut parameters, progress)?;
    inverse(stack, terms, point.information.as_ref())?;
    let mut secants: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
    for iterations in 1..=MOST_STEPS {
        let (variances, jacobian) = unfold(terms, &parameters);
        let mut curvature = sandwich(jacobian.transpose(), point.information.as_ref());
        secants.iter().for_each(|(moved, fall)| correct(&mut curvature, moved, fall));
        let room = |at: usize| {
            // V is slow to solve with, and the step is least reliable, where the residual is small.
            let is_residual = terms[at].effect == Effect::Residual && terms[at].is_variance();
            let least =
                if is_residual { limits[at].0.max(0.1 * parameters[at]) } else { limits[at].0 };
            (least - parameters[at], limits[at].1 - parameters[at])
        };
        let room: Vec<_> = (0..terms.len()).map(room).collect();
        let (score, step, promise) = loop {
            let score = apply(jacobian.transpose(), &point.score);
            let step = bounded::step(&score, curvature.as_ref(), &room)?;
            let promise = dot(&score, &step);
            if !engine.approach(&mut point, promise)? {
                break (score, step, promise);
            }
        };
        let along = |share: f64| -> Vec<f64> {
            let moved = |at: usize| match share * step[at] {
                change if change <= limits[at].0 - parameters[at] => limits[at].0,
                change if change >= limits[at].1 - parameters[at] => limits[at].1,
                change => parameters[at] + change,
            };
            (0..terms.len()).map(moved).collect()
        };
        progress.report(
            "REML",
            1.0 - (promise / E::TOLERANCE).max(1.0).ln() / (1e3 / E::TOLERANCE).ln(),
        )?;
        if promise < E::TOLERANCE {
            let last = along(1.0);
            return Ok(Optimum {
                boundary: last
                    .iter()
                    .zip(&limits)
                    .map(|(value, limits)| [limits.0, limits.1].contains(value))
                    .collect(),
                log_likelihoods: engine.log_likelihoods(&variances, &point, progress)?,
                variances: unfold(terms, &last).0,
                information: point.information,
                noise: point.noise,
                gls: point.gls,
                iterations,
            });
        }
        let mut shares = (0..MOST_HALVINGS).map(|halvings| 0.5_f64.powi(halvings));
        let (next, there, fall) = loop {
            let next = along(shares.next().ok_or(Error::NoConvergence("REML"))?);
            let (variances, jacobian) = unfold(terms, &next);
            let there = match engine.evaluate(&variances, progress) {
                Err(Error::NotPositive) => continue,
                other => other?,
            };
            let new_score = apply(jacobian.transpose(), &there.score);
            // With no likelihood, the trapezoid rule on the score tells a gain.
            let gain = match point.noise {
                Some(_) => promise + dot(&new_score, &step),
                None => there.gls.log_likelihood() - point.gls.log_likelihood(),
            };
            if gain > -E::TOLERANCE.max(ROUNDING) {
                break (next, there, difference(&score, &new_score));
            }
        };
        secants.push((difference(&next, &parameters), fall));
        let kept = if promise < 1.0 { terms.len() } else { 0 };
        secants.drain(..secants.len().saturating_sub(kept));
        (parameters, point) = (next, there);
    }
    Err(Error::NoConvergence("REML"))
}

/// An indefinite matrix may need more residual than the start gives it.
fn first_point(
    engine: &mut impl Engine,
    terms: &[Term],
    parameters: &mut [f64],
    progress: Progress,
) -> Result<Point, Error> {
    for _ in 0..4 {
        match engine.evaluate(parameters, progress) {
            Err(Error::NotPositive) => {}
            other => return other,
        }
        let genetic =
            parameters.iter_mut().zip(terms).filter(|(_, term)| term.effect != Effect::Residual);
        genetic.for_each(|(variance, _)| *variance /= 4.0);
    }
    Err(Error::NotPositive)
}

/// Near the top, the average information is only roughly the curvature, and plain steps converge
/// slowly. This BFGS update makes it agree with how the score fell along an earlier step.
fn correct(curvature: &mut Mat<f64>, moved: &[f64], fall: &[f64]) {
    let expected = apply(curvature.as_ref(), moved);
    let (assumed, seen) = (dot(moved, &expected), dot(moved, fall));
    if assumed > 0.0 && seen > 0.01 * assumed {
        let entry = |i: usize, j: usize| {
            curvature[(i, j)] - expected[i] * expected[j] / assumed + fall[i] * fall[j] / seen
        };
        *curvature = Mat::from_fn(moved.len(), moved.len(), entry);
    }
}

/// The covariance of the estimates, or which terms cannot be told apart.
pub fn inverse(stack: &Stack, terms: &[Term], information: MatRef<f64>) -> Result<Mat<f64>, Error> {
    if let Some(factor) =
        Cholesky::of(information).ok().filter(|factor| factor.least_pivot > CONFOUNDED)
    {
        return factor.into_small_inverse();
    }
    let name = |at: usize| stack.name(terms[at].effect).to_owned();
    if let Some(flat) = (0..terms.len()).find(|&at| information[(at, at)] <= 0.0) {
        return Err(Error::Flat(name(flat)));
    }
    let likeness = |&(i, j): &(usize, usize)| {
        information[(i, j)].powi(2) / (information[(i, i)] * information[(j, j)])
    };
    let pairs = (0..terms.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
    let (i, j) = pairs.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
    let other = if likeness(&(i, j)) > 1.0 - 1e-6 {
        name(j)
    } else {
        "a sum of the other effects".to_owned()
    };
    Err(Error::Confounded(name(i), other))
}
