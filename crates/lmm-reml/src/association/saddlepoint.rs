//! The tails of a score Σ g (y - μ) of independent binary y (Dey et al. 2017).

use crate::PValue;
use crate::algebra::root;
use crate::pvalue::ln_normal_tail;

pub fn logistic(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}

/// ln(1 + eˣ).
fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

pub struct ScoreDistribution<'a> {
    variant: &'a [f64],
    log_odds: &'a [f64],
    means: Vec<f64>,
}

impl<'a> ScoreDistribution<'a> {
    pub fn new(variant: &'a [f64], log_odds: &'a [f64]) -> Self {
        Self { variant, log_odds, means: log_odds.iter().copied().map(logistic).collect() }
    }

    fn terms(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let terms = self.variant.iter().zip(self.log_odds).zip(&self.means);
        terms.map(|((&g, &odds), &mean)| (g, odds, mean))
    }

    pub fn variance(&self) -> f64 {
        self.terms().map(|(g, _, mean)| g * g * mean * (1.0 - mean)).sum()
    }

    /// The first four derivatives of the cumulant generating function.
    fn cumulants(&self, t: f64) -> [f64; 4] {
        self.terms().fold([0.0; 4], |[first, second, third, fourth], (g, odds, mean)| {
            let tilted = logistic(odds + t * g);
            let variance = tilted * (1.0 - tilted);
            [
                first + g * (tilted - mean),
                second + g * g * variance,
                third + g.powi(3) * variance * (1.0 - 2.0 * tilted),
                fourth + g.powi(4) * variance * (1.0 - 6.0 * variance),
            ]
        })
    }

    /// Where a rising function is zero, on the side of 0 that `score` is on.
    fn solve(&self, score: f64, function: impl Fn([f64; 4]) -> (f64, f64)) -> f64 {
        let largest = self.variant.iter().fold(0.0, |most, g| g.abs().max(most));
        let mut far = (score.abs() / self.variance()).min(1.0 / largest).copysign(score);
        let mut near = 0.0;
        for _ in 0..30 {
            if function(self.cumulants(far)).0 * score < 0.0 {
                (near, far) = (far, 2.0 * far);
            } else {
                break;
            }
        }
        root((near.min(far), near.max(far)), far, |t| function(self.cumulants(t)))
    }

    /// The logarithm of the probability of a score at least this far out, on its side.
    fn ln_tail(&self, score: f64) -> f64 {
        let extreme = |(g, _, mean): (f64, f64, f64)| g * (f64::from(g * score > 0.0) - mean);
        let furthest: f64 = self.terms().map(extreme).sum();
        let beyond = score / furthest - 1.0;
        if beyond > 1e-4 {
            return f64::MIN;
        }
        // The null model is fitted to a tolerance, so the furthest score can seem a little past.
        let score = score / (1.0 + beyond + 1e-9).max(1.0);
        let t = self.solve(score, |[first, second, ..]| (first - score, second));
        let term = |(g, odds, mean): (f64, f64, f64)| {
            softplus(odds + t * g) - softplus(odds) - t * g * mean
        };
        let rate = t * score - self.terms().map(term).sum::<f64>();
        let (w, v) = ((2.0 * rate).sqrt(), t.abs() * self.cumulants(t)[1].sqrt());
        // Barndorff-Nielsen's formula fails at the furthest score, where Chernoff's bound is exact.
        ln_normal_tail(w + (v / w).ln() / w).min(-rate)
    }

    /// The probability of a score at least this far from 0.
    pub fn p_value(&self, score: f64) -> PValue {
        let (own, other) = (self.ln_tail(score), self.ln_tail(-score));
        PValue::from_ln(own.max(other) + softplus(-(own - other).abs()))
    }

    /// The variant's coefficient with all else held fixed, by Firth's penalised likelihood, which
    /// keeps it finite when all carriers are cases.
    pub fn log_odds_ratio(&self, score: f64) -> f64 {
        self.solve(score, |[first, second, third, fourth]| {
            let skew = third / second;
            (first - score - 0.5 * skew, second - 0.5 * (fourth / second - skew * skew))
        })
    }
}
