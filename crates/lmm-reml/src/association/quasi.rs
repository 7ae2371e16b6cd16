//! A logistic mixed model by penalised quasi-likelihood (Breslow and Clayton 1993).

use base::Progress;

use super::saddlepoint::logistic;
use crate::algebra::{add_scaled, apply, difference, dot};
use crate::gls::{Gls, Regression};
use crate::{Design, Diagonal, Error, Factor, Weighted};

/// The variance stays between these limits. The least stands for 0.
const VARIANCES: (f64, f64) = (1e-6, 1e3);

/// A level of a factor that has no case would take its log odds to minus infinity.
const LARGEST_LOG_ODDS: f64 = 20.0;

const MOST_ROUNDS: usize = 500;
const TOLERANCE: f64 = 1e-6;

/// The fitted null model.
pub struct Null {
    pub variance: f64,
    pub log_odds: Vec<f64>,
    /// The working model with the random effect.
    pub mixed: Working,
    /// The working model with the random effect taken as known.
    pub conditional: Gls,
}

/// The linear model that approximates the logistic one around some log odds.
pub struct Working {
    pub factor: Box<dyn Factor>,
    pub gls: Gls,
}

/// The variance of a working value: 1 / μ(1 - μ).
pub fn working_variance(log_odds: f64) -> f64 {
    2.0 + 2.0 * log_odds.cosh()
}

pub fn fit(
    matrix: Option<&dyn Weighted>,
    design: &Design,
    cases: &[f64],
    progress: Progress,
) -> Result<Null, Error> {
    let (n, share) = (cases.len(), cases.iter().sum::<f64>() / cases.len() as f64);
    // The log odds, and last the variance.
    let mut state = vec![(share / (1.0 - share)).ln(); n];
    state.push(if matrix.is_some() { 0.5 } else { VARIANCES.0 });
    let (mut last, mut damping) = (None::<Round>, 1.0);
    for _ in 0..MOST_ROUNDS {
        let (log_odds, variance) = (&state[..n], state[n]);
        if log_odds.iter().zip(cases).all(|(&odds, case)| (case - logistic(odds)).abs() < 1e-3) {
            return Err(Error::Explained);
        }
        let residuals: Vec<_> = log_odds.iter().copied().map(working_variance).collect();
        let working_value =
            |i: usize| log_odds[i] + (cases[i] - logistic(log_odds[i])) * residuals[i];
        let mut next: Vec<_> = (0..n).map(working_value).collect();
        let regression = Regression::new(design, &next)?;
        let at = |matrix: Option<&dyn Weighted>, variance| {
            let factor = match matrix {
                Some(matrix) => matrix.factor_with(variance, &residuals)?,
                None => Box::new(Diagonal(residuals.clone())),
            };
            Ok::<_, Error>(Working { gls: regression.fit(&*factor)?, factor })
        };
        let mixed = at(matrix, variance)?;
        (0..n).for_each(|i| next[i] -= residuals[i] * mixed.gls.projected()[i]);
        let step = match matrix {
            Some(_) => step(&mixed, variance, design, &next, |variance| at(matrix, variance))?,
            None => 0.0,
        };
        next.push(variance + step);
        restrain(&mut next, &state);

        // Changes count by what they do to the means.
        let scales = residuals.iter().map(|residual| residual.sqrt()).chain([1.0 + variance]);
        let changes: Vec<_> = difference(&next, &state)
            .iter()
            .zip(scales)
            .map(|(change, scale)| change / scale)
            .collect();
        let largest = changes.iter().fold(0.0, |most, change| change.abs().max(most));
        progress.report("logistic model", largest.ln() / TOLERANCE.ln())?;
        if largest < TOLERANCE {
            let variance = if variance > VARIANCES.0 { variance } else { 0.0 };
            return Ok(Null {
                variance,
                log_odds: log_odds.to_vec(),
                conditional: at(None, 0.0)?.gls,
                mixed,
            });
        }
        let round = Round { next, changes };
        let mut next = round.next.clone();
        if let Some(last) = last.filter(|_| matrix.is_some()) {
            let has_grown = dot(&round.changes, &round.changes) > dot(&last.changes, &last.changes);
            damping = if has_grown { 0.5 * damping } else { f64::min(1.5 * damping, 1.0) };
            round.extrapolate(&last, damping, &mut next);
        }
        restrain(&mut next, &state);
        (state, last) = (next, Some(round));
    }
    Err(Error::NoConvergence("the logistic model"))
}

/// Where a round led, and how far that is.
struct Round {
    next: Vec<f64>,
    changes: Vec<f64>,
}

impl Round {
    /// The variance and the weights chase each other, and plain rounds converge slowly. This is
    /// Anderson's secant step from the last two, of which only the share `damping` goes forward.
    fn extrapolate(&self, last: &Self, damping: f64, next: &mut [f64]) {
        let turn = difference(&self.changes, &last.changes);
        let ahead = -dot(&self.changes, &turn) / dot(&turn, &turn).max(f64::MIN_POSITIVE);
        let ahead = if ahead < -1.0 { 0.0 } else { ahead.min(5.0 * damping) };
        add_scaled(next, ahead, &difference(&self.next, &last.next));
    }
}

/// Newton's steps overshoot where a case is unlikely, and the variance's far from its estimate.
fn restrain(next: &mut [f64], state: &[f64]) {
    let n = state.len() - 1;
    for (new, old) in next[..n].iter_mut().zip(state) {
        *new = new.clamp(old - 2.0, old + 2.0).clamp(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS);
    }
    let least = if state[n] > 0.02 { state[n] / 8.0 } else { VARIANCES.0 };
    next[n] = next[n].min(2.0 * state[n] + 0.5).clamp(least, VARIANCES.1);
}

/// The average-information step on the variance, given the working model's fitted values.
fn step(
    here: &Working,
    variance: f64,
    design: &Design,
    fitted: &[f64],
    at: impl Fn(f64) -> Result<Working, Error>,
) -> Result<f64, Error> {
    // tr(PK) is the slope of the determinants, which spares the covariance an inverse.
    let (gap, log_dets) = (1e-5 * (1.0 + variance), |gls: &Gls| gls.log_det + gls.log_det_design);
    let trace = (log_dets(&at(variance + gap)?.gls) - log_dets(&here.gls)) / gap;
    // The random effects are the variance times KPy.
    let mut direction: Vec<_> = fitted.iter().map(|value| value / variance).collect();
    for (unit, coefficient) in design.basis.iter().zip(&here.gls.coefficients) {
        add_scaled(&mut direction, -coefficient / variance, unit);
    }
    let (mut solved, along) =
        (direction.clone(), apply(here.gls.correction().transpose(), &direction));
    here.factor.solve(&mut solved, 1);
    let information = (dot(&direction, &solved) - dot(&along, &along)).max(f64::MIN_POSITIVE);
    Ok((dot(&direction, here.gls.projected()) - trace) / information)
}
