//! The tails of a score Σ g (y - μ) of independent binary y, given the number of cases.
//!
//! This is the saddlepoint test of Dey et al. (2017) in the conditional form of Skovgaard (1987).
//! Without the condition, the tails are too heavy where cases are few.

use crate::PValue;
use crate::algebra::{dot, root};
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
    cases: f64,
    largest: f64,
    untilted: Tilted,
}

/// The distribution with t g added to the log odds, and a shift that keeps the expected cases.
#[derive(Default)]
struct Tilted {
    shift: f64,
    /// The variance of the number of cases, and its slope in t.
    of_cases: [f64; 2],
    /// The first four cumulants of the score, given that number.
    cumulants: [f64; 4],
}

impl<'a> ScoreDistribution<'a> {
    pub fn new(variant: &'a [f64], log_odds: &'a [f64]) -> Self {
        let means: Vec<_> = log_odds.iter().copied().map(logistic).collect();
        let largest = variant.iter().fold(0.0, |most, g| g.abs().max(most));
        let cases = means.iter().sum();
        let partial =
            Self { variant, log_odds, means, cases, largest, untilted: Tilted::default() };
        Self { untilted: partial.tilt(0.0), ..partial }
    }

    pub fn variance(&self) -> f64 {
        self.untilted.cumulants[1]
    }

    fn tilt(&self, t: f64) -> Tilted {
        let against = |(g, odds): (&f64, &f64)| (-odds - t * g).clamp(-300.0, 300.0).exp();
        let against: Vec<_> = self.variant.iter().zip(self.log_odds).map(against).collect();
        let means = |shift: f64| {
            let factor = (-shift).exp();
            against.iter().map(move |odds| (1.0 + odds * factor).recip())
        };
        let reach = (t.abs() * self.largest).min(300.0);
        let shift = root((-reach, reach), 0.0, |shift| {
            let add = |(sum, slope), mean: f64| (sum + mean, slope + mean * (1.0 - mean));
            means(shift).fold((-self.cases, 0.0), add)
        });
        let (mut tilted, mut centre) = (Tilted { shift, ..Tilted::default() }, 0.0);
        for ((mean, g), before) in means(shift).zip(self.variant).zip(&self.means) {
            tilted.cumulants[0] += g * (mean - before);
            tilted.of_cases[0] += mean * (1.0 - mean);
            centre += g * mean * (1.0 - mean);
        }
        centre /= tilted.of_cases[0];
        for (mean, g) in means(shift).zip(self.variant) {
            let (g, variance, skew) = (g - centre, mean * (1.0 - mean), 1.0 - 2.0 * mean);
            tilted.of_cases[1] += g * variance * skew;
            tilted.cumulants[1] += g * g * variance;
            tilted.cumulants[2] += g * g * g * variance * skew;
            tilted.cumulants[3] += g * g * g * g * variance * (1.0 - 6.0 * variance);
        }
        tilted
    }

    /// Where a rising function of t is zero, on the side of 0 that `score` is on.
    fn solve(&self, score: f64, function: impl Fn(Tilted) -> (f64, f64)) -> f64 {
        let (mut near, mut far) =
            (0.0, (score.abs() / self.variance()).min(1.0 / self.largest).copysign(score));
        while function(self.tilt(far)).0 * score < 0.0 {
            if far.abs() * self.largest > 100.0 {
                return far;
            }
            (near, far) = (far, 2.0 * far);
        }
        root((near.min(far), near.max(far)), far, |t| function(self.tilt(t)))
    }

    /// The score if the cases are those with the highest, or with the lowest, dosages.
    fn furthest(&self, side: f64) -> f64 {
        let mut sorted = self.variant.to_vec();
        sorted.sort_unstable_by(|a, b| (side * b).total_cmp(&(side * a)));
        let cases = sorted
            .iter()
            .enumerate()
            .map(|(rank, g)| g * (self.cases - rank as f64).clamp(0.0, 1.0));
        cases.sum::<f64>() - dot(self.variant, &self.means)
    }

    /// The logarithm of the probability of a score at least this far out, on its side.
    fn ln_tail(&self, score: f64) -> f64 {
        let share = score / self.furthest(score.signum());
        if share > 1.0 + 1e-4 {
            return f64::MIN;
        }
        // The null model is fitted to a tolerance, so the furthest score can seem a little past.
        let score = score / (share + 1e-6).max(1.0);
        let t = self.solve(score, |at| (at.cumulants[0] - score, at.cumulants[1]));
        let at = self.tilt(t);
        let term = |((g, &odds), mean): ((&f64, &f64), &f64)| {
            let change = at.shift + t * g;
            softplus(odds + change) - softplus(odds) - change * mean
        };
        let terms = self.variant.iter().zip(self.log_odds).zip(&self.means).map(term);
        let rate = t * score - terms.sum::<f64>();
        let w = (2.0 * rate).sqrt();
        let v = t.abs() * (at.cumulants[1] * at.of_cases[0] / self.untilted.of_cases[0]).sqrt();
        // Barndorff-Nielsen's formula fails at the furthest score, where the rate gives the tail.
        ln_normal_tail(w + (v / w).ln() / w).min(-rate)
    }

    /// The probability of a score at least this far from 0.
    pub fn p_value(&self, score: f64) -> PValue {
        // What was observed is possible, whatever rounding says.
        let score = score.abs().min(self.furthest(score.signum()).abs());
        let (upper, lower) = (self.ln_tail(score), self.ln_tail(-score));
        PValue::from_ln(upper.max(lower) + softplus(-(upper - lower).abs()))
    }

    /// The variant's coefficient with all else but the mean held fixed, by Firth's penalised
    /// likelihood, which keeps it finite when all carriers are cases.
    pub fn log_odds_ratio(&self, score: f64) -> f64 {
        self.solve(
            score,
            |Tilted { of_cases, cumulants: [first, second, third, fourth], .. }| {
                let (skew, of_cases) = (third / second, of_cases[1] / of_cases[0]);
                let bend = (skew * skew - fourth / second).max(0.0);
                (first - score - 0.5 * (skew + of_cases), second + 0.5 * bend)
            },
        )
    }
}
