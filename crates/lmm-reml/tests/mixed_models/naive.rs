//! Mixed models written from their definitions, with explicit inverses.

use nalgebra::{DMatrix, DVector};

pub type Matrix = DMatrix<f64>;
pub type Vector = DVector<f64>;

/// Generalised least squares.
pub struct Fit {
    pub coefficients: Vector,
    /// (X′V⁻¹X)⁻¹.
    pub covariance: Matrix,
    pub p: Matrix,
    pub squares: f64,
    pub log_det: f64,
    pub log_likelihood: f64,
}

fn invert(matrix: Matrix) -> (Matrix, f64) {
    let factor = matrix.cholesky().unwrap();
    (factor.inverse(), factor.ln_determinant())
}

pub fn fit(v: Matrix, x: &Matrix, y: &Vector) -> Fit {
    let (inverse, log_det) = invert(v);
    let solved = &inverse * x;
    let (covariance, log_det_design) = invert(x.transpose() * &solved);
    let p = &inverse - &solved * &covariance * solved.transpose();
    let coefficients = &covariance * solved.transpose() * y;
    let residual = y - x * &coefficients;
    let squares = residual.dot(&(&inverse * &residual));
    let log_likelihood = -0.5 * (log_det + log_det_design + squares);
    Fit { coefficients, covariance, p, squares, log_det, log_likelihood }
}

pub fn sum(terms: &[Matrix], variances: &[f64]) -> Matrix {
    terms.iter().zip(variances).map(|(term, &variance)| term * variance).sum()
}

/// The REML score and average information.
pub fn derivatives(terms: &[Matrix], p: &Matrix, y: &Vector) -> (Vector, Matrix) {
    let working: Vec<_> = terms.iter().map(|term| term * (p * y)).collect();
    let score = |i: usize, _| 0.5 * ((p * y).dot(&working[i]) - p.dot(&terms[i]));
    let information = |i: usize, j: usize| 0.5 * working[i].dot(&(p * &working[j]));
    (Vector::from_fn(terms.len(), score), Matrix::from_fn(terms.len(), terms.len(), information))
}

/// Where a function of the log ratio is highest within GEMMA's limits: a scan, then golden sections.
pub fn highest(function: impl Fn(f64) -> f64) -> f64 {
    let limit = 1e5_f64.ln();
    let scan = (-12..=12).map(|step| f64::from(step) * limit / 12.0).map(|at| (function(at), at));
    let best = scan.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    let (mut low, mut high) = ((best - 1.0).max(-limit), (best + 1.0).min(limit));
    while high - low > 1e-6 {
        let third = 0.382 * (high - low);
        if function(low + third) < function(high - third) { low += third } else { high -= third }
    }
    low
}

/// Penalised quasi-likelihood by plain iteration. Gives the variance, the means and P.
pub fn logistic(k: &Matrix, x: &Matrix, y: &Vector) -> (f64, Vector, Matrix) {
    let (mut variance, mut log_odds) = (0.3, Vector::zeros(y.len()));
    for _ in 0..1000 {
        let means = log_odds.map(|odds: f64| 1.0 / (1.0 + (-odds).exp()));
        let residuals = means.map(|mean| 1.0 / (mean * (1.0 - mean)));
        let working = &log_odds + (y - &means).component_mul(&residuals);
        let p = fit(k * variance + Matrix::from_diagonal(&residuals), x, &working).p;
        let (score, information) = derivatives(std::slice::from_ref(k), &p, &working);
        let next = &working - (&p * &working).component_mul(&residuals);
        let step = 0.7 * score[0] / information[0];
        if step.abs() + (&next - &log_odds).amax() < 1e-9 {
            return (variance, means, p);
        }
        (variance, log_odds) = ((variance + step).max(0.5 * variance), next);
    }
    panic!("the naive logistic fit did not converge");
}
