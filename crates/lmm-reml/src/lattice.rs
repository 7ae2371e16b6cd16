//! The search for the best variance ratio.
//!
//! As functions of ln(ratio), ln|V| and the entries of B′V⁻¹B are analytic within π of the real
//! axis. So nine values a quarter apart give the likelihood between them, and the place of its
//! maximum to about 1e-6. Every trait and variant is evaluated on the same lattice of ratios, and
//! each V is factored once for all of them.

use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use crate::algebra::{add_scaled, root};
use crate::error::ensure;
use crate::gls::{Gls, Regression, profile};
use crate::{Covariance, Design, Error, Factor};

/// GEMMA's limits on the ratio, which suit a matrix whose mean diagonal is about 1.
pub const RATIOS: RangeInclusive<f64> = 1e-5..=1e5;

const STEP: f64 = 0.25;
/// The nodes on each side of a curve's centre. The lattice runs this far past the limits.
const REACH: usize = 4;
const POINTS: usize = 2 * REACH + 1;
/// A scan for maxima visits every so many nodes.
const STRIDE: usize = 4;
/// A local maximum of a scan is followed up if it is within this of the best log-likelihood.
const CONTENDER: f64 = 5.0;

/// A covariance with its factors at evenly spaced log ratios, each computed when first needed.
pub struct Lattice<C> {
    covariance: C,
    log_least: f64,
    step: f64,
    factors: Vec<OnceLock<Box<dyn Factor>>>,
}

/// The REML fit of one variance ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NullFit {
    /// The variance of the random effect over that of the residual.
    pub ratio: f64,
    /// The restricted log-likelihood, with GEMMA's constant.
    pub log_likelihood: f64,
    /// Whether the ratio is at one of its limits.
    pub boundary: bool,
}

/// A place on the lattice: a node, and at most one step from it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Peak {
    pub node: usize,
    offset: f64,
    pub height: f64,
}

impl<C: Covariance> Lattice<C> {
    /// The lattice between two positive limits, such as [`RATIOS`].
    pub fn new(covariance: C, ratios: RangeInclusive<f64>) -> Result<Self, Error> {
        let (log_least, span) = (ratios.start().ln(), (ratios.end() / ratios.start()).ln());
        let is_sound = log_least.is_finite() && span > 0.0 && span.is_finite();
        ensure(is_sound, "the limits of the variance ratio must be positive, finite and rising")?;
        let steps = ((span / STEP).ceil() as usize).next_multiple_of(STRIDE);
        let factors = (0..steps + POINTS).map(|_| OnceLock::new()).collect();
        Ok(Self { covariance, log_least, step: span / steps as f64, factors })
    }

    /// The covariance.
    pub fn covariance(&self) -> &C {
        &self.covariance
    }

    /// The ratio with the greatest restricted likelihood of a trait.
    pub fn fit(&self, design: &Design, values: &[f64]) -> Result<NullFit, Error> {
        self.fit_rotated(&self.rotated(Regression::new(design, values)?)?)
    }

    pub(crate) fn rotated(&self, mut regression: Regression) -> Result<Regression, Error> {
        let columns = regression.columns();
        ensure(
            regression.records() == self.covariance.rows(),
            "the matrix needs a row for each record",
        )?;
        self.covariance.rotate(&mut regression.block, columns);
        Ok(regression)
    }

    pub(crate) fn fit_rotated(&self, regression: &Regression) -> Result<NullFit, Error> {
        let mut known = vec![None; self.nodes()];
        let peak =
            self.peak(&self.scan(), |node| match known[node] {
                Some(height) => Ok(height),
                None => Ok(*known[node]
                    .insert(restricted(regression, &regression.fit(self.factor(node)?)?))),
            })?;
        let boundary = peak.offset == 0.0 && [REACH, self.last()].contains(&peak.node);
        Ok(NullFit { ratio: self.ratio(peak), log_likelihood: peak.height, boundary })
    }

    /// A ratio that is halfway between the limits.
    pub(crate) fn middle(&self) -> f64 {
        self.ratio(Peak { node: self.nodes() / 2, offset: 0.0, height: 0.0 })
    }

    pub(crate) fn nodes(&self) -> usize {
        self.factors.len()
    }

    fn last(&self) -> usize {
        self.nodes() - 1 - REACH
    }

    pub(crate) fn ratio(&self, peak: Peak) -> f64 {
        (self.log_least + self.step * (peak.node as f64 + peak.offset - REACH as f64)).exp()
    }

    pub(crate) fn factor(&self, node: usize) -> Result<&dyn Factor, Error> {
        let ratio = || self.ratio(Peak { node, offset: 0.0, height: 0.0 });
        Ok(&**cached(&self.factors[node], || self.covariance.factor(ratio()))?)
    }

    /// The nodes of a scan from limit to limit.
    pub(crate) fn scan(&self) -> Vec<usize> {
        (REACH..=self.last()).step_by(STRIDE).collect()
    }

    /// The highest of the maxima that are reached uphill from the local maxima among `scan`.
    pub(crate) fn peak(
        &self,
        scan: &[usize],
        mut height: impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<Peak, Error> {
        let heights = scan.iter().map(|&node| height(node)).collect::<Result<Vec<_>, _>>()?;
        let highest = heights.iter().copied().fold(f64::MIN, f64::max);
        let mut best = None::<Peak>;
        for (at, (&node, &here)) in scan.iter().zip(&heights).enumerate() {
            let rises = at == 0 || heights[at - 1] < here;
            if rises
                && heights.get(at + 1).is_none_or(|&next| next <= here)
                && here + CONTENDER > highest
            {
                let peak = self.climb(node, &mut height)?;
                best = best.filter(|best| best.height >= peak.height).or(Some(peak));
            }
        }
        best.filter(|best| best.height.is_finite()).ok_or(Error::NotPositive)
    }

    fn climb(
        &self,
        mut node: usize,
        height: &mut impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<Peak, Error> {
        while node < self.last() && height(node + 1)? > height(node)? {
            node += 1;
        }
        while node > REACH && height(node - 1)? > height(node)? {
            node -= 1;
        }
        let curve = Curve::through(node, height)?;
        let slope = |x| curve.at(x).1;
        let end = match slope(0.0) > 0.0 {
            true => f64::from(node < self.last()),
            false => -f64::from(node > REACH),
        };
        let offset = match slope(end) * end < 0.0 {
            true => root((end.max(0.0), end.min(0.0)), 0.0, |x| (slope(x), curve.at(x).2)),
            false => 0.0,
        };
        Ok(Peak { node, offset, height: curve.at(offset).0 })
    }
}

impl Peak {
    /// The value here of a smooth function that is known at the nodes.
    pub fn interpolate(
        self,
        mut value: impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<f64, Error> {
        Ok(Curve::through(self.node, &mut value)?.at(self.offset).0)
    }
}

/// Fills a cell on first use. Two threads may both compute, since holding the cell's lock over
/// work that uses rayon could deadlock.
pub(crate) fn cached<T>(
    cell: &OnceLock<T>,
    compute: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    match cell.get() {
        Some(known) => Ok(known),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}

/// The restricted log-likelihood at the best scale.
pub(crate) fn restricted(regression: &Regression, gls: &Gls) -> f64 {
    profile(regression.freedom(), gls.squares.ln(), gls.log_det + gls.log_det_design)
}

/// A polynomial in the steps from a node, by its rising coefficients.
struct Curve([f64; POINTS]);

/// Lagrange's polynomial of each point.
static LAGRANGE: LazyLock<[[f64; POINTS]; POINTS]> = LazyLock::new(|| {
    std::array::from_fn(|point| {
        let mut terms = std::array::from_fn(|power| f64::from(power == 0));
        for other in (0..POINTS).filter(|&other| other != point) {
            let (zero, gap) = (other as f64 - REACH as f64, point as f64 - other as f64);
            let lower = |power: usize| power.checked_sub(1).map_or(0.0, |power| terms[power]);
            terms = std::array::from_fn(|power| (lower(power) - zero * terms[power]) / gap);
        }
        terms
    })
});

impl Curve {
    fn through(
        centre: usize,
        value: &mut impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<Self, Error> {
        let (middle, mut terms) = (value(centre)?, [0.0; POINTS]);
        for (node, basis) in (centre - REACH..).zip(&*LAGRANGE) {
            add_scaled(&mut terms, value(node)? - middle, basis);
        }
        terms[0] = middle;
        Ok(Self(terms))
    }

    /// The value, slope and curvature.
    fn at(&self, x: f64) -> (f64, f64, f64) {
        self.0.iter().rfold((0.0, 0.0, 0.0), |(value, slope, curvature), term| {
            (value * x + term, slope * x + value, curvature * x + 2.0 * slope)
        })
    }
}
