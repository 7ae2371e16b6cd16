//! The score and information from V's factor.
//!
//! The traces in the score cost twice what the factor does. So they come from probes while the search
//! is far from the top, then from V⁻¹ in single precision, and at last from the exact V⁻¹.

use base::Progress;
use base::simd::vectorised;
use grm_core::Triangle;

use super::ascent::{Engine, Point};
use super::average_information;
use crate::algebra::{
    SINGLE_PRECISION_ROWS, Square, add_scaled, column, difference, dot, interleave, to_block, view,
};
use crate::cholesky::Cholesky;
use crate::iterative::{Draw, signs};
use crate::stack::{Entries, Stack, Term};
use crate::{Error, Factor};

/// Once a step promises less than this, rounding to single precision could mislead the next.
const NEAR: f64 = 1e-5;
/// The noise of so many probes promises about a thirtieth for each term, so they are trusted while a
/// step promises 1 for each.
const PROBES: usize = 32;

pub struct Dense<'a> {
    stack: &'a Stack<'a>,
    terms: Vec<Triangle>,
    /// V, row by row.
    sum: Triangle,
    /// The least that a step has promised.
    promise: f64,
    /// If the last point's traces came from probes: its factor, and its score before the traces.
    probed: Option<(Cholesky, Vec<f64>)>,
}

impl<'a> Dense<'a> {
    pub fn new(stack: &'a Stack, terms: &[Term], entries: &[Entries]) -> Result<Self, Error> {
        let matrix =
            |&term: &Term| Triangle::from_fn(stack.len(), |i, j| stack.entry(entries, term, i, j));
        Ok(Self {
            stack,
            promise: f64::INFINITY,
            probed: None,
            sum: Triangle::zeros(stack.len())?,
            terms: terms.iter().map(matrix).collect::<Result<_, _>>()?,
        })
    }

    fn is_far(&self) -> bool {
        self.promise > self.terms.len() as f64 && self.stack.len() >= SINGLE_PRECISION_ROWS
    }

    /// An estimate of half the trace of V⁻¹A, for each term.
    fn probed_traces(&self, factor: &Cholesky) -> Vec<f64> {
        let mut probes = signs(0, Draw::Probes, self.stack.len() * PROBES);
        factor.solve_upper(&mut probes, PROBES);
        let trace = |term: &Triangle| dot(&term.multiply(&probes, PROBES), &probes) / PROBES as f64;
        self.terms.iter().map(|term| 0.5 * trace(term)).collect()
    }

    /// Half the trace of V⁻¹A, for each term.
    fn traces(&self, factor: Cholesky) -> Result<Vec<f64>, Error> {
        let inverse =
            if self.promise > NEAR { factor.into_rough_inverse() } else { factor.into_inverse() }?;
        let of_row = |term: &Triangle, i: usize| {
            let (ours, theirs) = (inverse.column(i), term.row(i));
            let below = vectorised(
                #[inline(always)]
                || dot(&ours[..i], theirs),
            );
            below + 0.5 * ours[i] * theirs[i]
        };
        Ok(self.terms.iter().map(|term| (0..term.n()).map(|i| of_row(term, i)).sum()).collect())
    }
}

impl Engine for Dense<'_> {
    const TOLERANCE: f64 = 1e-10;

    fn approach(&mut self, point: &mut Point, promise: f64) -> Result<bool, Error> {
        self.promise = self.promise.min(promise);
        let Some((factor, score)) = self.probed.take().filter(|_| !self.is_far()) else {
            return Ok(false);
        };
        point.score = difference(&score, &self.traces(factor)?);
        Ok(true)
    }

    fn evaluate(&mut self, variances: &[f64], _: Progress) -> Result<Point, Error> {
        let (n, count) = (self.stack.len(), self.terms.len());
        self.probed = None;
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
        let traces = if self.is_far() {
            let traces = self.probed_traces(&factor);
            self.probed = Some((factor, score.clone()));
            traces
        } else {
            self.traces(factor)?
        };
        let information = average_information(&gls, view(&working, count), view(&solved, count));
        Ok(Point { score: difference(&score, &traces), information, noise: None, gls })
    }

    fn log_likelihoods(&self, _: &[f64], point: &Point, _: Progress) -> Result<Vec<f64>, Error> {
        Ok(vec![point.gls.log_likelihood()])
    }
}
