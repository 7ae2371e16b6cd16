//! Generalised least squares at one covariance V, on which every fit and test builds.
//!
//! P is V⁻¹ - V⁻¹X (X′V⁻¹X)⁻¹ X′V⁻¹.

use faer::{Mat, MatRef};

use crate::algebra::{add_product, apply, dot, interleave, product, view};
use crate::cholesky::Cholesky;
use crate::design::split;
use crate::error::ensure;
use crate::{Design, Error, Factor};

/// A trait and its design, made orthogonal so that large means and scales cost no precision.
#[derive(Clone)]
pub struct Regression {
    /// The design's basis, then the residual of ordinary least squares.
    pub block: Vec<f64>,
    /// The coefficients of ordinary least squares.
    ordinary: Vec<f64>,
}

impl Regression {
    pub fn new(design: &Design, values: &[f64]) -> Result<Self, Error> {
        let fits = values.len() == design.records() && dot(values, values).is_finite();
        ensure(fits, "the trait needs a finite value for each record")?;
        if values.iter().all(|&value| value == values[0]) {
            return Err(Error::Constant);
        }
        let (ordinary, residual) = split(&design.basis, values);
        let (left, explained) = (dot(&residual, &residual), dot(&ordinary[1..], &ordinary[1..]));
        if left <= 1e-18 * explained + 1e-28 * ordinary[0].powi(2) {
            return Err(Error::Explained);
        }
        Ok(Self { block: interleave(&[&design.basis[..], &[residual]].concat()), ordinary })
    }

    pub fn columns(&self) -> usize {
        self.ordinary.len() + 1
    }

    pub fn records(&self) -> usize {
        self.block.len() / self.columns()
    }

    /// The records less the fixed effects.
    pub fn freedom(&self) -> f64 {
        (self.records() - self.ordinary.len()) as f64
    }

    /// The residual of ordinary least squares.
    pub fn residual(&self) -> impl Iterator<Item = f64> {
        self.block.chunks(self.columns()).map(|row| row[self.ordinary.len()])
    }

    pub fn fit(&self, factor: &dyn Factor) -> Result<Gls, Error> {
        let mut solved = self.block.clone();
        factor.solve(&mut solved, self.columns());
        self.fit_solved(view(&solved, self.columns()), factor.log_det())
    }

    /// The fit from V⁻¹ times the block.
    pub fn fit_solved(&self, solved: MatRef<f64>, log_det: f64) -> Result<Gls, Error> {
        let effects = self.ordinary.len();
        let gram = product(view(&self.block, effects + 1).transpose(), solved);
        let factor = Cholesky::of(gram.as_ref().submatrix(0, 0, effects, effects))?;
        let cross: Vec<_> = (0..effects).map(|i| gram[(i, effects)]).collect();
        let root = factor.inverse_root()?.view().transpose().to_owned();
        let change = apply(root.as_ref(), &apply(root.transpose(), &cross));
        let mixing =
            Mat::from_fn(effects + 1, effects + 1, |i, j| match (i < effects, j < effects) {
                (true, true) => root[(i, j)],
                (true, false) => -change[i],
                (false, last) => f64::from(!last),
            });
        Ok(Gls {
            weights: product(solved, mixing.as_ref()),
            squares: gram[(effects, effects)] - dot(&cross, &change),
            log_det,
            log_det_design: factor.log_det(),
            coefficients: self.ordinary.iter().zip(change).map(|(a, b)| a + b).collect(),
            root,
        })
    }
}

/// A regression at one V. X is the design's basis.
#[derive(Clone)]
pub struct Gls {
    /// A, where P = V⁻¹ - AA′, and then Py.
    weights: Mat<f64>,
    /// y′Py.
    pub squares: f64,
    /// ln |V|.
    pub log_det: f64,
    /// ln |X′V⁻¹X|.
    pub log_det_design: f64,
    pub coefficients: Vec<f64>,
    /// Times its transpose, the covariance of the coefficients.
    pub root: Mat<f64>,
}

/// What a test needs of a variant g.
#[derive(Clone, Copy)]
pub struct Score {
    /// g′Py.
    pub value: f64,
    /// g′Pg.
    pub information: f64,
}

impl Gls {
    /// A, where P = V⁻¹ - AA′.
    pub fn correction(&self) -> MatRef<'_, f64> {
        self.weights.as_ref().subcols(0, self.coefficients.len())
    }

    /// A, and then Py.
    pub fn weights(&self) -> MatRef<'_, f64> {
        self.weights.as_ref()
    }

    /// Py.
    pub fn projected(&self) -> &[f64] {
        self.weights.col_as_slice(self.coefficients.len())
    }

    /// P times a block, from V⁻¹ times it.
    pub fn project(&self, block: MatRef<f64>, solved: MatRef<f64>) -> Mat<f64> {
        let (mut projected, along) =
            (solved.to_owned(), product(self.correction().transpose(), block));
        add_product(projected.as_mut(), -1.0, self.correction(), along.as_ref());
        projected
    }

    /// The score of each column of a block.
    pub fn scores(&self, factor: &dyn Factor, block: &[f64], columns: usize) -> Vec<Score> {
        let cross = product(view(block, columns).transpose(), self.weights.as_ref());
        let score = |(at, square)| self.score(square, |column| cross[(at, column)]);
        factor.squares(block, columns).into_iter().enumerate().map(score).collect()
    }

    /// The score of g, from g′V⁻¹g and its product with each column of the [weights](Self::weights).
    pub fn score(&self, square: f64, cross: impl Fn(usize) -> f64) -> Score {
        let effects = self.coefficients.len();
        let explained: f64 = (0..effects).map(|column| cross(column).powi(2)).sum();
        Score { value: cross(effects), information: square - explained }
    }

    /// The restricted log-likelihood, with no constant.
    pub fn log_likelihood(&self) -> f64 {
        -0.5 * (self.log_det + self.log_det_design + self.squares)
    }

    /// The same fit at `factor` times V.
    pub fn scaled(mut self, factor: f64) -> Self {
        let effects = self.coefficients.len();
        for j in 0..=effects {
            let divisor = if j < effects { factor.sqrt() } else { factor };
            self.weights.col_as_slice_mut(j).iter_mut().for_each(|weight| *weight /= divisor);
        }
        Self {
            squares: self.squares / factor,
            log_det: self.log_det + self.weights.nrows() as f64 * factor.ln(),
            log_det_design: self.log_det_design - effects as f64 * factor.ln(),
            root: Mat::from_fn(effects, effects, |i, j| self.root[(i, j)] * factor.sqrt()),
            ..self
        }
    }

    /// The residual sum of squares with a variant in the model. An exact fit leaves rounding.
    pub fn squares_given(&self, score: Score) -> f64 {
        (self.squares - score.value.powi(2) / score.information).max(1e-15 * self.squares)
    }
}

/// The log-likelihood at the best scale of V, from the logarithms of the residual sum of squares
/// and of the determinants. For REML, `count` is the degrees of freedom; for ML, the records.
pub fn profile(count: f64, log_squares: f64, log_dets: f64) -> f64 {
    0.5 * (count * ((count / std::f64::consts::TAU).ln() - log_squares - 1.0) - log_dets)
}
