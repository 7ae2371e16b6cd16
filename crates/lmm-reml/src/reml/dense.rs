//! The exact score and information, from V⁻¹.

use base::Progress;
use base::simd::vectorised;
use grm_core::Triangle;

use super::ascent::{Engine, Point};
use super::average_information;
use crate::algebra::{Square, add_scaled, column, dot, interleave, to_block, view};
use crate::cholesky::Cholesky;
use crate::stack::{Entries, Stack, Term};
use crate::{Error, Factor};

/// Once a step promises less than this, rounding to single precision could mislead the next.
const NEAR: f64 = 1e-5;

pub struct Dense<'a> {
    stack: &'a Stack<'a>,
    terms: Vec<Triangle>,
    /// V, row by row.
    sum: Triangle,
    /// Whether the search is still far enough from the top for traces in single precision.
    is_rough: bool,
}

impl<'a> Dense<'a> {
    pub fn new(stack: &'a Stack, terms: &[Term], entries: &[Entries]) -> Result<Self, Error> {
        let matrix =
            |&term: &Term| Triangle::from_fn(stack.len(), |i, j| stack.entry(entries, term, i, j));
        Ok(Self {
            stack,
            is_rough: true,
            sum: Triangle::zeros(stack.len())?,
            terms: terms.iter().map(matrix).collect::<Result<_, _>>()?,
        })
    }
}

impl Engine for Dense<'_> {
    const TOLERANCE: f64 = 1e-9;

    fn approach(&mut self, promise: f64) {
        self.is_rough &= promise > NEAR;
    }

    fn evaluate(&mut self, variances: &[f64], _: Progress) -> Result<Point, Error> {
        let (n, count) = (self.stack.len(), self.terms.len());
        let sum = self.sum.values_mut();
        sum.fill(0.0);
        self.terms
            .iter()
            .zip(variances)
            .for_each(|(term, &variance)| add_scaled(sum, variance, term.values()));
        let factor = Cholesky::new(Square::lower(n, |i, j| sum[Triangle::entries(i) + j])?)?;
        let gls = self.stack.regression.fit(&factor)?;
        let (weights, columns) = (to_block(gls.weights()), self.stack.regression.columns());
        // Of each term's products with A and Py, the first correct its trace.
        let (mut working, mut score) = (Vec::new(), Vec::new());
        for term in &self.terms {
            let image = term.multiply(&weights, columns);
            score.push(0.5 * dot(&image, &weights));
            working.push(column(&image, columns, columns - 1));
        }
        let working = interleave(&working);
        let mut solved = working.clone();
        factor.solve(&mut solved, count);
        let inverse =
            if self.is_rough { factor.into_rough_inverse() } else { factor.into_inverse() }?;
        for (score, term) in score.iter_mut().zip(&self.terms) {
            for i in 0..n {
                let (ours, theirs) = (inverse.column(i), term.row(i));
                let below = vectorised(
                    #[inline(always)]
                    || dot(&ours[..i], theirs),
                );
                *score -= below + 0.5 * ours[i] * theirs[i];
            }
        }
        let information = average_information(&gls, view(&working, count), view(&solved, count));
        Ok(Point { score, information, noise: None, gls })
    }

    fn log_likelihoods(&self, _: &[f64], point: &Point, _: Progress) -> Result<Vec<f64>, Error> {
        Ok(vec![point.gls.log_likelihood()])
    }
}
