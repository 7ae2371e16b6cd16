//! Variance components by restricted maximum likelihood.
//!
//! One dense component is fitted on its [`Band`], which serves every trait of the same samples.
//! Anything else takes average-information steps (Gilmour, Thompson and Cullis 1995).

mod ascent;
mod bounded;
mod dense;
pub mod fit;
mod report;
mod scale;
mod stochastic;

use base::Progress;
use faer::{Mat, MatRef};

use crate::algebra::{Square, interleave, mean_and_error, product, view};
use crate::gls::Gls;
use crate::model::dense_bytes;
use crate::stack::{Effect, Entries, Stack, Term};
use crate::{
    Band, Covariance, Diagonal, Error, Fit, Lattice, LikelihoodRatio, Model, PValue, RATIOS,
    Records, Solver,
};
pub use report::fixed_effects;
use scale::Scale;

/// The maximum of the likelihood over some terms.
struct Optimum {
    variances: Vec<f64>,
    boundary: Vec<bool>,
    /// The average information, which stands for the negative Hessian.
    information: Mat<f64>,
    /// The covariance of a stochastic score.
    noise: Option<Mat<f64>>,
    /// One value, or one for each probe.
    log_likelihoods: Vec<f64>,
    gls: Gls,
    iterations: usize,
}

/// What the traits of the same records share.
struct Shared<'a> {
    /// The components, for the dense solver.
    entries: Option<Vec<Entries<'a>>>,
    /// For each term.
    scales: Vec<Scale>,
    /// The one effect that has been decomposed.
    lattice: Option<(Effect, Lattice<Band>)>,
}

impl Model<'_> {
    /// Estimates the variances of one trait.
    pub fn fit(&self, records: &Records, progress: Progress) -> Result<Fit, Error> {
        self.fit_stacked(&[records], &mut None, progress)
    }

    /// Fits each trait alone. Those of the same samples and weights share a decomposition. An
    /// error comes with the number of its trait.
    pub fn fit_each(
        &self,
        each: &[Records],
        progress: Progress,
    ) -> Result<Vec<Fit>, (usize, Error)> {
        let key = |at: usize| (&each[at].samples, &each[at].weights);
        let mut order: Vec<_> = (0..each.len()).collect();
        order.sort_by_key(|&at| key(at).0);
        let mut fits = Vec::new();
        for group in order.chunk_by(|&a, &b| key(a) == key(b)) {
            let mut shared = None;
            for &at in group {
                let fit = self.fit_stacked(
                    &[&each[at]],
                    &mut shared,
                    progress.part(fits.len(), each.len()),
                );
                fits.push((at, fit.map_err(|error| (at, error))?));
            }
        }
        fits.sort_by_key(|&(at, _)| at);
        Ok(fits.into_iter().map(|(_, fit)| fit).collect())
    }

    /// Fits two traits together, with the correlation of each effect. Their samples may differ.
    pub fn fit_pair(&self, pair: [&Records; 2], progress: Progress) -> Result<Fit, Error> {
        self.fit_stacked(&pair, &mut None, progress)
    }

    fn fit_stacked<'a>(
        &'a self,
        each: &[&Records],
        shared: &mut Option<Shared<'a>>,
        progress: Progress,
    ) -> Result<Fit, Error> {
        let stack = Stack::new(self, each)?;
        let shared = match shared {
            Some(shared) => shared,
            none => none.insert(Shared::new(&stack, progress)?),
        };
        let optimum = shared.maximise(&stack, &stack.terms, progress)?;
        let test = self
            .tested
            .map(|tested| shared.test(&stack, &optimum, tested, progress))
            .transpose()?;
        let solver = if shared.entries.is_some() { Solver::Dense } else { Solver::MatrixFree };
        report::report(&stack, each, &shared.scales, &optimum, test, solver)
    }
}

impl<'a> Shared<'a> {
    fn new(stack: &Stack<'a>, progress: Progress) -> Result<Self, Error> {
        let entries = match stack.model.solver_for(stack.len(), stack.terms.len()) {
            Solver::Dense => {
                base::memory::require(dense_bytes(stack.len(), stack.terms.len()))?;
                Some(stack.entries(&stack.distinct(None), progress)?)
            }
            Solver::MatrixFree => {
                let blocks = 10 + stack.terms.len();
                let columns = stack.model.probes as f64 + stack.regression.columns() as f64;
                base::memory::require(
                    8.0 * (blocks * stack.len().max(stack.all_samples())) as f64 * columns,
                )?;
                None
            }
        };
        let scale = |&term: &Term| Scale::of(stack, term, entries.as_deref(), progress);
        Ok(Self {
            scales: stack.terms.iter().map(scale).collect::<Result<_, _>>()?,
            entries,
            lattice: None,
        })
    }

    fn maximise(
        &mut self,
        stack: &Stack,
        terms: &[Term],
        progress: Progress,
    ) -> Result<Optimum, Error> {
        let scale = |term: &Term| {
            self.scales[stack.terms.iter().take_while(|&other| other != term).count()].value
        };
        let scales: Vec<_> = terms.iter().map(scale).collect();
        match (&self.entries, terms) {
            (Some(entries), &[term, _]) => {
                let kept = self.lattice.take().filter(|(effect, _)| *effect == term.effect);
                let lattice = match kept {
                    Some((_, lattice)) => lattice,
                    None => {
                        let unit = scales[0] * ascent::mean_weight(stack);
                        let lower =
                            Square::lower(stack.len(), |i, j| stack.entry(entries, term, i, j))?;
                        Lattice::new(
                            Band::of(lower, progress)?,
                            RATIOS.start() / unit..=RATIOS.end() / unit,
                        )?
                    }
                };
                on_band(stack, &self.lattice.insert((term.effect, lattice)).1)
            }
            (Some(entries), _) => {
                let start = ascent::start(stack, terms, &scales);
                ascent::maximise(
                    &mut dense::Dense::new(stack, terms, entries)?,
                    stack,
                    terms,
                    start,
                    progress,
                )
            }
            (None, _) => {
                let start = ascent::start(stack, terms, &scales);
                let mut engine = stochastic::Stochastic::new(stack, terms, &start, progress)?;
                ascent::maximise(&mut engine, stack, terms, start, progress)
            }
        }
    }

    /// Drops a component, or between two traits its covariance.
    fn test(
        &mut self,
        stack: &Stack,
        full: &Optimum,
        tested: usize,
        progress: Progress,
    ) -> Result<LikelihoodRatio, Error> {
        let effect = Effect::Genetic(tested);
        let dropped = stack.terms.iter().rposition(|term| term.effect == effect).unwrap_or(0);
        let mut terms = stack.terms.clone();
        let is_variance = terms.remove(dropped).is_variance();
        let null = match terms.len() {
            _ if full.variances[dropped] == 0.0 => full.log_likelihoods.clone(),
            1 => {
                let gls = stack.regression.fit(&Diagonal(vec![1.0; stack.len()]))?;
                let variance = gls.squares / stack.regression.freedom();
                vec![gls.scaled(variance).log_likelihood()]
            }
            _ => self.maximise(stack, &terms, progress)?.log_likelihoods,
        };
        let gains = full
            .log_likelihoods
            .iter()
            .zip(null.iter().cycle())
            .map(|(full, null)| 2.0 * (full - null));
        let (statistic, error) = mean_and_error(&gains.collect::<Vec<_>>());
        // A variance of 0 is on the boundary, where the statistic is 0 half of the time.
        let halving = if is_variance { std::f64::consts::LN_2 } else { 0.0 };
        Ok(LikelihoodRatio {
            component: stack.name(effect).to_owned(),
            null_log_likelihood: report::log_likelihood(stack, &null),
            statistic: statistic.max(0.0),
            monte_carlo_error: self.entries.is_none().then_some(error),
            p_value: PValue::from_ln(PValue::chi_square(statistic).ln() - halving),
        })
    }
}

/// The optimum of one effect and the residual.
fn on_band(stack: &Stack, lattice: &Lattice<Band>) -> Result<Optimum, Error> {
    let (band, regression) = (lattice.covariance(), lattice.rotated(stack.regression.clone())?);
    let fit = lattice.fit_rotated(&regression)?;
    let is_zero = fit.boundary && fit.ratio < lattice.middle();
    let ratio = if is_zero { 0.0 } else { fit.ratio };
    let factor = band.factor(ratio)?;
    let gls = regression.fit(&*factor)?;
    let variance = gls.squares / regression.freedom();
    let gls = gls.scaled(variance);
    let working = interleave(&[band.multiply(gls.projected()), gls.projected().to_vec()]);
    let mut solved: Vec<_> = working.iter().map(|value| value / variance).collect();
    factor.solve(&mut solved, 2);
    Ok(Optimum {
        variances: vec![ratio * variance, (1.0 + ratio * band.shift()) * variance],
        boundary: vec![is_zero, fit.boundary && !is_zero],
        information: average_information(&gls, view(&working, 2), view(&solved, 2)),
        noise: None,
        log_likelihoods: vec![gls.log_likelihood()],
        gls,
        iterations: 0,
    })
}

/// W′PW / 2, where the columns of W are APy, from V⁻¹W.
fn average_information(gls: &Gls, working: MatRef<f64>, solved: MatRef<f64>) -> Mat<f64> {
    let twice = product(working.transpose(), gls.project(working, solved).as_ref());
    Mat::from_fn(twice.nrows(), twice.nrows(), |i, j| 0.25 * (twice[(i, j)] + twice[(j, i)]))
}
