//! Tests that estimate the variance ratio again with each variant (Zhou and Stephens 2012).

use std::cell::OnceCell;
use std::sync::OnceLock;

use super::linear::{informative, wald};
use super::{Association, Outcome, Test, Untestable, dosages};
use crate::gls::{Gls, Regression, Score, profile};
use crate::lattice::{Peak, cached, restricted};
use crate::{Covariance, Design, Error, Lattice, PValue};

/// The variants that are evaluated together at any node that one of them needs.
const TILE: usize = 32;

/// Variants are scanned where the null's log-likelihood is within this of its best. They still
/// climb out of that stretch where their own likelihood leads.
const PLAUSIBLE: f64 = 30.0;

/// A gain in log-likelihood below this is worked out a second way.
const SLIGHT: f64 = 0.01;

/// The further results of a refit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Refit {
    /// The REML variance ratio with the variant in the model.
    pub ratio: f64,
    /// The restricted log-likelihood there.
    pub log_likelihood: f64,
    /// Of the likelihood-ratio test, between maximum-likelihood fits.
    pub p_lrt: PValue,
    /// Of the score test, at the null's maximum-likelihood ratio.
    pub p_score: PValue,
}

/// GEMMA's `-lmm 4`: Wald's test at each variant's own REML ratio, with likelihood-ratio and score
/// tests.
pub struct RefitTest<C> {
    null: Null<C>,
    design: Design,
    scan: Vec<usize>,
    /// The null's maximum-likelihood fit.
    most_likely: Peak,
}

struct Null<C> {
    lattice: Lattice<C>,
    regression: Regression,
    fits: Vec<OnceLock<Gls>>,
}

/// A variant at a node.
#[derive(Clone, Copy)]
struct Point {
    beta: f64,
    log_variance: f64,
    /// The variant's signed share of the null's residual, as a correlation.
    correlation: f64,
    restricted: f64,
    full: f64,
}

impl<C: Covariance> Null<C> {
    fn at(&self, node: usize) -> Result<&Gls, Error> {
        cached(&self.fits[node], || self.regression.fit(self.lattice.factor(node)?))
    }

    fn full(&self, gls: &Gls, log_squares: f64) -> f64 {
        profile(self.regression.records() as f64, log_squares, gls.log_det)
    }

    fn points(&self, node: usize, tile: &[f64], width: usize) -> Result<Vec<Option<Point>>, Error> {
        let (gls, freedom) = (self.at(node)?, self.regression.freedom() - 1.0);
        let point = |score: Score| {
            informative(score).ok()?;
            let (log_squares, log_information) =
                (gls.squares_given(score).ln(), score.information.ln());
            Some(Point {
                beta: score.value / score.information,
                log_variance: log_squares - log_information,
                correlation: score.value / (score.information * gls.squares).sqrt(),
                restricted: profile(
                    freedom,
                    log_squares,
                    gls.log_det + gls.log_det_design + log_information,
                ),
                full: self.full(gls, log_squares),
            })
        };
        Ok(gls.scores(self.lattice.factor(node)?, tile, width).into_iter().map(point).collect())
    }
}

impl<C: Covariance> RefitTest<C> {
    /// Fits the null model.
    pub fn new(lattice: Lattice<C>, design: Design, values: &[f64]) -> Result<Self, Error> {
        let regression = lattice.rotated(Regression::new(&design, values)?)?;
        let fits = (0..lattice.nodes()).map(|_| OnceLock::new()).collect();
        let null = Null { lattice, regression, fits };
        let whole = null.lattice.scan();
        let reml = |node| Ok(restricted(&null.regression, null.at(node)?));
        let ml = |node| null.at(node).map(|gls| null.full(gls, gls.squares.ln()));
        let (best, most_likely) =
            (null.lattice.peak(&whole, reml)?, null.lattice.peak(&whole, ml)?);
        let mut scan = vec![best.node];
        for node in whole {
            if reml(node)? + PLAUSIBLE > best.height || ml(node)? + PLAUSIBLE > most_likely.height {
                scan.push(node);
            }
        }
        scan.sort_unstable();
        scan.dedup();
        Ok(Self { null, design, scan, most_likely })
    }

    /// `squares` is the variant's sum of squares, which GEMMA's constant has.
    fn refit(
        &self,
        at: impl Fn(usize) -> Result<Point, Error>,
        squares: f64,
    ) -> Result<Association, Error> {
        let Null { lattice, regression, .. } = &self.null;
        let freedom = regression.freedom() - 1.0;
        let best = lattice.peak(&self.scan, |node| Ok(at(node)?.restricted))?;
        let most_likely = lattice.peak(&self.scan, |node| Ok(at(node)?.full))?;
        let correlation = self.most_likely.interpolate(|node| Ok(at(node)?.correlation))?;
        let (records, mut gain) =
            (regression.records() as f64, most_likely.height - self.most_likely.height);
        if gain < SLIGHT {
            // The heights are good to 1e-8, which shows in a p-value near 1. The correlation keeps its digits.
            let log_left = |correlation: f64| 0.5 * records * (-correlation * correlation).ln_1p();
            let null = most_likely.interpolate(|node| {
                at(node).map(|point| point.full + log_left(point.correlation))
            })?;
            let own = log_left(most_likely.interpolate(|node| Ok(at(node)?.correlation))?);
            gain = null - self.most_likely.height - own;
        }
        let refit = Refit {
            ratio: lattice.ratio(best),
            log_likelihood: best.height + 0.5 * squares.ln(),
            p_lrt: PValue::chi_square(2.0 * gain),
            p_score: PValue::f(records * correlation.powi(2), freedom),
        };
        let beta = best.interpolate(|node| Ok(at(node)?.beta))?;
        let variance = best.interpolate(|node| Ok(at(node)?.log_variance))?.exp() / freedom;
        Ok(Association { refit: Some(refit), ..wald(beta, variance, freedom) })
    }
}

impl<C: Covariance> Test for RefitTest<C> {
    fn samples(&self) -> usize {
        self.design.records()
    }

    fn test(&self, mut dosages: Vec<f64>, variants: usize) -> Result<Vec<Outcome>, Error> {
        let testable = dosages::adjust(&self.design, &mut dosages, variants)?;
        self.null.lattice.covariance().rotate_variants(&mut dosages, variants);
        let (mut outcomes, mut tile) = (Vec::with_capacity(variants), Vec::new());
        for (first, testable) in (0..).step_by(TILE).zip(testable.chunks(TILE)) {
            let width = testable.len();
            tile.clear();
            dosages.chunks(variants).for_each(|row| tile.extend_from_slice(&row[first..][..width]));
            let known = vec![OnceCell::new(); self.null.lattice.nodes()];
            for (lane, testable) in testable.iter().enumerate() {
                // A node at which the variant has no information ends its search.
                let at = |node: usize| {
                    let points = known[node].get_or_init(|| self.null.points(node, &tile, width));
                    points.as_ref().map_err(Error::clone)?[lane].ok_or(Error::Explained)
                };
                outcomes.push(match testable.map(|squares| self.refit(at, squares)) {
                    Ok(Err(Error::Explained)) => Err(Untestable::Collinear),
                    Ok(found) => Ok(found?),
                    Err(reason) => Err(reason),
                });
            }
        }
        Ok(outcomes)
    }
}
