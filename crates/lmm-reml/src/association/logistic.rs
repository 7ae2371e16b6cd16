//! The score test of a logistic mixed model, fitted by penalised quasi-likelihood (Breslow and
//! Clayton 1993; Chen et al. 2016).

use base::Progress;

use super::linear::informative;
use super::saddlepoint::{ScoreDistribution, logistic};
use super::{Association, Outcome, Test, dosages};
use crate::algebra::{add_scaled, dot};
use crate::error::ensure;
use crate::gls::{Gls, Regression, Score};
use crate::{Design, Diagonal, Error, Factor, PValue, Weighted};

/// Within this many standard deviations the normal approximation is kept, as in SAIGE.
const NORMAL_WITHIN: f64 = 2.0;

/// The variance stays between these limits. The least stands for 0.
const VARIANCES: (f64, f64) = (1e-6, 1e3);

/// A level of a factor that has no case would take its log odds to minus infinity.
const LARGEST_LOG_ODDS: f64 = 20.0;

const MOST_ROUNDS: usize = 500;
const TOLERANCE: f64 = 1e-6;

/// The test of a binary trait. Beyond two standard deviations, the p-value comes from the
/// saddlepoint approximation and the log odds ratio from Firth's likelihood.
pub struct LogisticTest {
    design: Design,
    variance: f64,
    log_odds: Vec<f64>,
    /// The working model with the random effect.
    null: Working,
    /// The working model with the random effect taken as known.
    conditional: Gls,
}

/// The linear model that approximates the logistic one around some log odds.
struct Working {
    factor: Box<dyn Factor>,
    gls: Gls,
}

impl Working {
    fn new(
        matrix: Option<&dyn Weighted>,
        variance: f64,
        residuals: &[f64],
        regression: &Regression,
    ) -> Result<Self, Error> {
        let factor = match matrix {
            Some(matrix) => matrix.factor_with(variance, residuals)?,
            None => Box::new(Diagonal(residuals.to_vec())),
        };
        Ok(Self { gls: regression.fit(&*factor)?, factor })
    }
}

/// The variance of each working value: 1 / μ(1 - μ).
fn working_variance(log_odds: f64) -> f64 {
    2.0 + 2.0 * log_odds.cosh()
}

impl LogisticTest {
    /// Fits the null model to `cases`, which are 0 or 1. The matrix should have a mean diagonal of
    /// about 1; with none, this is ordinary logistic regression.
    pub fn new(
        matrix: Option<&dyn Weighted>,
        design: Design,
        cases: &[f64],
        progress: Progress,
    ) -> Result<Self, Error> {
        Regression::new(&design, cases)?;
        ensure(
            cases.iter().all(|case| [0.0, 1.0].contains(case)),
            "a binary trait must be 0 or 1",
        )?;
        let share = cases.iter().sum::<f64>() / cases.len() as f64;
        let mut log_odds = vec![(share / (1.0 - share)).ln(); cases.len()];
        let (mut search, mut change) = (Search::new(matrix.is_some()), 1.0_f64);
        for _ in 0..MOST_ROUNDS {
            progress.report("logistic model", change.ln() / TOLERANCE.ln())?;
            let residuals: Vec<_> = log_odds.iter().copied().map(working_variance).collect();
            let working_value =
                |i: usize| log_odds[i] + (cases[i] - logistic(log_odds[i])) * residuals[i];
            let values: Vec<_> = (0..cases.len()).map(working_value).collect();
            let regression = Regression::new(&design, &values)?;
            let variance = search.variance;
            let null = Working::new(matrix, variance, &residuals, &regression)?;
            let mut fitted: Vec<_> = (0..cases.len())
                .map(|i| values[i] - residuals[i] * null.gls.projected()[i])
                .collect();
            if matrix.is_some() {
                let mut effects = fitted.clone();
                for (unit, coefficient) in design.basis.iter().zip(&null.gls.coefficients) {
                    add_scaled(&mut effects, -coefficient, unit);
                }
                search.step(&null, &effects, |variance| {
                    Working::new(matrix, variance, &residuals, &regression)
                })?;
            }
            change = (search.variance - variance).abs() / (1.0 + variance);
            for (new, &old) in fitted.iter_mut().zip(&log_odds) {
                // Newton's step overshoots where a case is unlikely.
                *new = new.clamp(old - 2.0, old + 2.0).clamp(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS);
                change = change.max((*new - old).abs() / working_variance(old).sqrt());
            }
            if log_odds.iter().zip(cases).all(|(&odds, case)| (case - logistic(odds)).abs() < 1e-3)
            {
                return Err(Error::Explained);
            }
            if change < TOLERANCE {
                let conditional = Working::new(None, 0.0, &residuals, &regression)?.gls;
                return Ok(Self { design, variance, log_odds, null, conditional });
            }
            log_odds = fitted;
        }
        Err(Error::NoConvergence("the logistic model"))
    }

    /// The variance of the random effect, on the scale of log odds.
    pub fn variance(&self) -> f64 {
        if self.variance <= VARIANCES.0 { 0.0 } else { self.variance }
    }

    fn corrected(&self, mut variant: Vec<f64>, score: Score) -> Association {
        let correction = self.conditional.correction();
        let along = crate::algebra::apply(correction.transpose(), &variant);
        let fitted = crate::algebra::apply(correction, &along);
        for ((value, fitted), &odds) in variant.iter_mut().zip(fitted).zip(&self.log_odds) {
            *value -= fitted * working_variance(odds);
        }
        let distribution = ScoreDistribution::new(&variant, &self.log_odds);
        // Fitting the random effect shrinks the score. SAIGE stretches it back before taking the
        // tail, which can carry a rare variant's past its greatest possible value; so the deviate
        // is stretched after.
        let stretch = distribution.variance() / score.information;
        let p_value =
            PValue::chi_square(stretch * distribution.p_value(score.value).deviate().powi(2));
        let beta = stretch * distribution.log_odds_ratio(score.value);
        let standard_error = match p_value.deviate() {
            deviate if deviate > 0.1 && beta != 0.0 => beta.abs() / deviate,
            _ => score.information.sqrt().recip(),
        };
        Association { beta, standard_error, p_value, refit: None }
    }
}

/// Average-information steps on the variance, which shorten whenever they turn back.
struct Search {
    variance: f64,
    last_step: f64,
    damping: f64,
}

impl Search {
    fn new(is_mixed: bool) -> Self {
        Self { variance: if is_mixed { 0.5 } else { 0.0 }, last_step: 0.0, damping: 1.0 }
    }

    /// `effects` are the predicted random effects: the variance times KPy.
    fn step(
        &mut self,
        here: &Working,
        effects: &[f64],
        at: impl Fn(f64) -> Result<Working, Error>,
    ) -> Result<(), Error> {
        // tr(PK) is the slope of the determinants, which spares the covariance an inverse.
        let (gap, log_dets) =
            (1e-6 * (1.0 + self.variance), |gls: &Gls| gls.log_det + gls.log_det_design);
        let trace = (log_dets(&at(self.variance + gap)?.gls) - log_dets(&here.gls)) / gap;
        let direction: Vec<_> = effects.iter().map(|effect| effect / self.variance).collect();
        let (mut solved, along) = (
            direction.clone(),
            crate::algebra::apply(here.gls.correction().transpose(), &direction),
        );
        here.factor.solve(&mut solved, 1);
        let information = (dot(&direction, &solved) - dot(&along, &along)).max(f64::MIN_POSITIVE);
        let step = (dot(&direction, here.gls.projected()) - trace) / information;
        if step * self.last_step < 0.0 && step.abs() > 0.5 * self.last_step.abs() {
            self.damping *= 0.5;
        } else {
            self.damping = (1.2 * self.damping).min(1.0);
        }
        self.last_step = step;
        let next = (self.variance + self.damping * step).min(2.0 * self.variance + 0.5);
        let least = if self.variance > 0.02 { self.variance / 8.0 } else { VARIANCES.0 };
        self.variance = next.clamp(least, VARIANCES.1);
        Ok(())
    }
}

impl Test for LogisticTest {
    fn samples(&self) -> usize {
        self.design.records()
    }

    fn test(&self, mut dosages: Vec<f64>, variants: usize) -> Result<Vec<Outcome>, Error> {
        let testable = dosages::adjust(&self.design, &mut dosages, variants)?;
        let scores = self.null.gls.scores(&*self.null.factor, &dosages, variants);
        let test = |(at, score): (usize, Score)| {
            testable[at].and(informative(score))?;
            let (beta, standard_error) =
                (score.value / score.information, score.information.sqrt().recip());
            if beta.abs() > NORMAL_WITHIN * standard_error {
                return Ok(self
                    .corrected(dosages[at..].iter().step_by(variants).copied().collect(), score));
            }
            let p_value = PValue::chi_square(beta * score.value);
            Ok(Association { beta, standard_error, p_value, refit: None })
        };
        Ok(scores.into_iter().enumerate().map(test).collect())
    }
}
