//! The score and information from products alone, with traces from fixed probes (Hutchinson 1989).

use base::Progress;
use faer::Mat;

use super::ascent::{Engine, Point};
use super::average_information;
use crate::Error;
use crate::algebra::{column_dots, dot, interleave, mean_and_error, to_block, view};
use crate::iterative::{Draw, Operator, scale_rows, signs};
use crate::stack::{Stack, Term};

pub struct Stochastic<'a> {
    stack: &'a Stack<'a>,
    terms: &'a [Term],
    operator: Operator<'a>,
    probes: Vec<f64>,
    /// Each term times the probes, in the reciprocal units.
    images: Vec<Vec<f64>>,
    /// The regression's columns, then the probes.
    block: Vec<f64>,
    /// The last solutions for the block and for the working vectors, from which the next start.
    solved: [Vec<f64>; 2],
}

impl<'a> Stochastic<'a> {
    pub fn new(
        stack: &'a Stack,
        terms: &'a [Term],
        start: &[f64],
        progress: Progress,
    ) -> Result<Self, Error> {
        let (count, regression) = (stack.model.probes, &stack.regression);
        let (signs, units) =
            (signs(stack.model.seed, Draw::Probes, stack.len() * count), stack.record_units());
        // With each trait in its own units, traits of different scales add no noise to a trace.
        let (probes, duals) =
            (scale_rows(signs.clone(), &units, 0.5), scale_rows(signs, &units, -0.5));
        let rows = regression.block.chunks(regression.columns()).zip(probes.chunks(count));
        Ok(Self {
            operator: Operator::new(stack, terms, start, progress)?,
            images: terms
                .iter()
                .map(|&term| stack.multiply(&[term], &[1.0], &duals, count))
                .collect(),
            block: rows.flat_map(|(own, probes)| own.iter().chain(probes)).copied().collect(),
            solved: Default::default(),
            stack,
            terms,
            probes,
        })
    }
}

impl Engine for Stochastic<'_> {
    const TOLERANCE: f64 = 1e-3;

    fn evaluate(&mut self, variances: &[f64], progress: Progress) -> Result<Point, Error> {
        let Self { stack, terms, operator, .. } = self;
        let (own, count) = (stack.regression.columns(), stack.model.probes);
        // A solve that fails leaves no start for the next.
        let [mut solved, mut solved_working] = std::mem::take(&mut self.solved);
        operator.solve(variances, (&self.block, own + count), &mut solved, 1e-5, progress)?;
        let (for_regression, for_probes) = view(&solved, own + count).split_at_col(own);
        let gls = stack.regression.fit_solved(for_regression, 0.0)?;
        let projected = to_block(gls.project(view(&self.probes, count), for_probes).as_ref());

        let working: Vec<_> =
            terms.iter().map(|&term| stack.multiply(&[term], &[1.0], gls.projected(), 1)).collect();
        let (mut score, mut deviations) = (Vec::new(), Vec::new());
        for (image, working) in self.images.iter().zip(&working) {
            let traces = column_dots(image, &projected, count);
            let trace = mean_and_error(&traces).0;
            score.push(0.5 * (dot(working, gls.projected()) - trace));
            deviations.push(traces.iter().map(|draw| 0.5 * (draw - trace)).collect::<Vec<_>>());
        }
        let noise =
            |i: usize, j: usize| dot(&deviations[i], &deviations[j]) / (count * (count - 1)) as f64;

        let (working, columns) = (interleave(&working), terms.len());
        operator.solve(variances, (&working, columns), &mut solved_working, 1e-4, progress)?;
        let information =
            average_information(&gls, view(&working, columns), view(&solved_working, columns));
        self.solved = [solved, solved_working];
        Ok(Point { score, information, noise: Some(Mat::from_fn(columns, columns, noise)), gls })
    }

    fn log_likelihoods(
        &self,
        variances: &[f64],
        point: &Point,
        progress: Progress,
    ) -> Result<Vec<f64>, Error> {
        let log_dets = self.operator.log_dets(variances, &self.probes, progress)?;
        Ok(log_dets.iter().map(|log_det| point.gls.log_likelihood() - 0.5 * log_det).collect())
    }
}
