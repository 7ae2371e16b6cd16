//! Wald's test at a covariance that is known up to a factor.

use std::ops::Range;

use genotypes::Block;

use super::{Association, Outcome, Test, Untestable, carriers, dosages};
use crate::gls::{Gls, Regression, Score};
use crate::{Design, Error, Factor, PValue};

/// The test of FaST-LMM and pyseer: the variance ratio is fixed, and the scale of V is estimated
/// with each variant.
pub struct LinearTest {
    factor: Box<dyn Factor>,
    design: Design,
    null: Gls,
    freedom: f64,
}

impl LinearTest {
    /// The test at V, which is in the samples' own basis. Its ratio usually comes from
    /// [`Lattice::fit`](crate::Lattice::fit).
    pub fn new(factor: Box<dyn Factor>, design: Design, values: &[f64]) -> Result<Self, Error> {
        let regression = Regression::new(&design, values)?;
        Ok(Self {
            null: regression.fit(&*factor)?,
            freedom: regression.freedom() - 1.0,
            factor,
            design,
        })
    }

    fn wald(&self, score: Score) -> Association {
        let variance = self.null.squares_given(score) / (self.freedom * score.information);
        wald(score.value / score.information, variance, self.freedom)
    }
}

impl Test for LinearTest {
    fn samples(&self) -> usize {
        self.design.records()
    }

    fn test(&self, mut dosages: Vec<f64>, variants: usize) -> Result<Vec<Outcome>, Error> {
        let testable = dosages::adjust(&self.design, &mut dosages, variants)?;
        let test = |(score, testable): (Score, Result<f64, _>)| {
            testable.and(informative(score)).map(|()| self.wald(score))
        };
        let scores = self.null.scores(&*self.factor, &dosages, variants);
        Ok(scores.into_iter().zip(testable).map(test).collect())
    }

    fn test_carriers(&self, block: &Block, variants: Range<usize>) -> Vec<Option<Association>> {
        carriers::test(&self.null, &*self.factor, block, variants, |score| Some(self.wald(score)))
    }
}

/// Rounding can take all the information from a variant that is nearly collinear under V.
pub fn informative(score: Score) -> Result<(), Untestable> {
    if score.information > 0.0 { Ok(()) } else { Err(Untestable::Collinear) }
}

pub fn wald(beta: f64, variance: f64, freedom: f64) -> Association {
    let p_value = PValue::f(beta * beta / variance, freedom);
    Association { beta, standard_error: variance.sqrt(), p_value, refit: None }
}
