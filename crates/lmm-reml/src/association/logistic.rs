//! The score test of a logistic mixed model (Chen et al. 2016; Zhou et al. 2018).

use std::ops::Range;

use base::Progress;
use genotypes::Block;

use super::linear::informative;
use super::quasi::{self, Null, working_variance};
use super::saddlepoint::ScoreDistribution;
use super::{Association, Outcome, Test, carriers, dosages};
use crate::algebra::{apply, column};
use crate::error::ensure;
use crate::gls::{Regression, Score};
use crate::{Design, Error, PValue, Weighted};

/// Within this many standard deviations the normal approximation is kept, as in SAIGE.
const NORMAL_WITHIN: f64 = 2.0;

/// The test of a binary trait. Beyond two standard deviations, the p-value comes from the
/// saddlepoint approximation and the log odds ratio from Firth's likelihood.
pub struct LogisticTest {
    design: Design,
    null: Null,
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
        Ok(Self { null: quasi::fit(matrix, &design, cases, progress)?, design })
    }

    /// The variance of the random effect, on the scale of log odds.
    pub fn variance(&self) -> f64 {
        self.null.variance
    }

    fn corrected(&self, mut variant: Vec<f64>, score: Score) -> Association {
        let correction = self.null.conditional.correction();
        let fitted = apply(correction, &apply(correction.transpose(), &variant));
        for ((value, fitted), &odds) in variant.iter_mut().zip(fitted).zip(&self.null.log_odds) {
            *value -= fitted * working_variance(odds);
        }
        let distribution = ScoreDistribution::new(&variant, &self.null.log_odds);
        // Fitting the random effect shrinks the score. Stretching it back before taking the tail
        // could carry a rare variant's past its greatest possible value, so the deviate is
        // stretched after.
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

impl Test for LogisticTest {
    fn samples(&self) -> usize {
        self.design.records()
    }

    fn test(&self, mut dosages: Vec<f64>, variants: usize) -> Result<Vec<Outcome>, Error> {
        let testable = dosages::adjust(&self.design, &mut dosages, variants)?;
        let scores = self.null.mixed.gls.scores(&*self.null.mixed.factor, &dosages, variants);
        let test = |(at, score): (usize, Score)| {
            testable[at].and(informative(score))?;
            let corrected = || self.corrected(column(&dosages, variants, at), score);
            Ok(normal(score).unwrap_or_else(corrected))
        };
        Ok(scores.into_iter().enumerate().map(test).collect())
    }

    fn test_carriers(&self, block: &Block, variants: Range<usize>) -> Vec<Option<Association>> {
        carriers::test(&self.null.mixed.gls, &*self.null.mixed.factor, block, variants, normal)
    }
}

/// The test by the normal approximation, where that is kept.
fn normal(score: Score) -> Option<Association> {
    let (beta, standard_error) =
        (score.value / score.information, score.information.sqrt().recip());
    (beta.abs() <= NORMAL_WITHIN * standard_error).then(|| {
        let p_value = PValue::chi_square(beta * score.value);
        Association { beta, standard_error, p_value, refit: None }
    })
}
