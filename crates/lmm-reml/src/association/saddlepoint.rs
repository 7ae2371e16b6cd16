//! The tails of a score Σ g (y - μ) of independent binary y, given the number of cases.
//!
//! This is the saddlepoint test of Dey et al. (2017) in the conditional form of Skovgaard (1987).
//! Without the condition, the tails are too heavy where cases are few.

use std::f64::consts::{LN_2, LOG2_E};

use base::simd::vectorised;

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

/// eˣ for |x| up to 700, to 13 digits. The library's is a call, which keeps a loop from being vectorised.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    const FACTORIALS: [u32; 12] =
        [1, 1, 2, 6, 24, 120, 720, 5040, 40_320, 362_880, 3_628_800, 39_916_800];
    let rounded = x * LOG2_E + ROUNDER;
    let (rest, mut series) = (x - (rounded - ROUNDER) * LN_2, 0.0_f64);
    for factorial in FACTORIALS.into_iter().rev() {
        series = series.algebraic_mul(rest).algebraic_add(f64::from(factorial).recip());
    }
    series * f64::from_bits((rounded.to_bits() + 1023) << 52)
}

/// Several sums over the samples, in one vectorised pass.
#[inline(always)]
fn sums<const N: usize>(terms: impl Iterator<Item = [f64; N]>) -> [f64; N] {
    vectorised(
        #[inline(always)]
        || {
            let mut sums = [0.0_f64; N];
            for term in terms {
                (0..N).for_each(|at| sums[at] = sums[at].algebraic_add(term[at]));
            }
            sums
        },
    )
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
    t: f64,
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
        let mut against = vec![0.0; self.variant.len()];
        vectorised(
            #[inline(always)]
            || {
                for ((against, g), odds) in against.iter_mut().zip(self.variant).zip(self.log_odds)
                {
                    *against = exp((-odds - t * g).clamp(-300.0, 300.0));
                }
            },
        );
        let means = |shift: f64| {
            let factor = (-shift).exp();
            against.iter().map(move |odds| (1.0 + odds * factor).recip())
        };
        let reach = (t.abs() * self.largest).min(300.0);
        let shift = root((-reach, reach), 0.0, |shift| {
            let [cases, slope] = sums(means(shift).map(|mean| [mean, mean * (1.0 - mean)]));
            (cases - self.cases, slope)
        });
        let samples = || means(shift).zip(self.variant);
        let [first, of_cases, weighted] =
            sums(samples().zip(&self.means).map(|((mean, g), before)| {
                let variance = mean * (1.0 - mean);
                [g * (mean - before), variance, g * variance]
            }));
        let centre = weighted / of_cases;
        let [slope, second, third, fourth] = sums(samples().map(|(mean, g)| {
            let (g, variance, skew) = (g - centre, mean * (1.0 - mean), 1.0 - 2.0 * mean);
            let square = g * g * variance;
            [
                g * variance * skew,
                square,
                square * g * skew,
                square * g * g * (1.0 - 6.0 * variance),
            ]
        }));
        Tilted { t, shift, of_cases: [of_cases, slope], cumulants: [first, second, third, fourth] }
    }

    /// The distribution at which a rising function of t is zero, on the side of 0 that `score` is on.
    /// A tilt takes several passes, so Newton's method starts before it has a bracket.
    fn solve(&self, score: f64, function: impl Fn(&Tilted) -> (f64, f64)) -> Tilted {
        let (side, unit) = (score.signum(), self.largest.recip());
        let (mut near, mut far) = (0.0, f64::INFINITY);
        let mut size = (score.abs() / self.variance()).min(unit);
        let mut at = self.tilt(side * size);
        for _ in 0..200 {
            let (value, slope) = function(&at);
            *(if side * value < 0.0 { &mut near } else { &mut far }) = size;
            let next = match size - side * value / slope {
                newton if (near..=far.min(2.0 * size)).contains(&newton) => newton,
                _ => near.midpoint(far).min(2.0 * size),
            };
            if near > 100.0 * unit || (next - size).abs() <= 1e-8 * size.max(1e-3 * unit) {
                break;
            }
            (size, at) = (next, self.tilt(side * next));
        }
        at
    }

    /// The score if the cases are those with the highest, or with the lowest, dosages.
    fn furthest(&self, side: f64) -> f64 {
        let mut sorted = self.variant.to_vec();
        let last = (self.cases as usize).min(sorted.len() - 1);
        sorted.select_nth_unstable_by(last, |a, b| (side * b).total_cmp(&(side * a)));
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
        let at = self.solve(score, |at| (at.cumulants[0] - score, at.cumulants[1]));
        let t = at.t;
        let term = |(g, mean): (&f64, &f64)| {
            let change = at.shift + t * g;
            (1.0 - mean + mean * change.exp()).ln() - change * mean
        };
        let terms = self.variant.iter().zip(&self.means).map(term);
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
        let slope =
            |&Tilted { of_cases, cumulants: [first, second, third, fourth], .. }: &Tilted| {
                let (skew, of_cases) = (third / second, of_cases[1] / of_cases[0]);
                let bend = (skew * skew - fourth / second).max(0.0);
                (first - score - 0.5 * (skew + of_cases), second + 0.5 * bend)
            };
        self.solve(score, slope).t
    }
}

#[test]
fn the_exponential_is_the_librarys() {
    for x in (-7000..=7000).map(|tenths| f64::from(tenths) / 10.0) {
        assert!((exp(x) / x.exp() - 1.0).abs() < 2e-13, "{x}");
    }
}
