//! The square root of a matrix times a vector, by the Lanczos method (Chow and Saad 2014).

use base::{Progress, memory};
use grm_core::Relatedness;
use nalgebra::{DMatrix, DVector};

use crate::Error;

/// The run ends once half as many steps again change the result by less than this share.
const TOLERANCE: f64 = 1e-3;
const MOST_STEPS: usize = 1000;

pub fn square_root_times(
    matrix: &dyn Relatedness,
    vector: Vec<f64>,
    progress: Progress,
) -> Result<Vec<f64>, Error> {
    let (size, mut next) = (vector.len(), DVector::from_vec(vector));
    if size == 0 {
        return Ok(Vec::new());
    }
    let (mut basis, mut diagonal, mut norms) = (Vec::new(), Vec::new(), vec![next.norm()]);
    let (mut weights, mut check_at, mut done, mut largest) = (DVector::zeros(0), 8, 0.0, 0.0_f64);
    for steps in 1..=MOST_STEPS {
        progress.report("drawing the random effect", done)?;
        let unit = next / norms[steps - 1];
        next = DVector::from_vec(matrix.multiply(unit.as_slice(), 1));
        largest = largest.max(next.norm());
        diagonal.push(next.dot(&unit));
        basis.push(unit);
        // The last two take nearly everything, and the rest take what rounding left.
        for earlier in basis.iter().rev().take(2).chain(&basis) {
            next.axpy(-next.dot(earlier), earlier, 1.0);
        }
        norms.push(next.norm());
        if !norms[steps].is_finite() {
            return Err(Error::Model(
                "the matrix has entries that are not finite; remove their samples".into(),
            ));
        }
        let exhausted = steps == size || norms[steps] <= 1e-12 * largest;
        if exhausted || steps == check_at {
            let before = weights.resize_vertically(steps, 0.0);
            weights = first_column_of_root(&diagonal, &norms);
            let change = (&weights - before).norm() / weights.norm();
            if exhausted || change < TOLERANCE {
                let terms =
                    basis.iter().zip(&weights).map(|(unit, weight)| unit * (weight * norms[0]));
                return Ok(terms.sum::<DVector<f64>>().data.into());
            }
            (check_at, done) = (steps + steps / 2, change.ln() / TOLERANCE.ln());
            memory::require(8.0 * size as f64 * (check_at - steps) as f64)?;
        }
    }
    Err(Error::Model(format!(
        "the random effect did not converge in {MOST_STEPS} steps; check that the matrix is a \
         covariance"
    )))
}

/// Of the tridiagonal matrix with this `diagonal`, and `norms` from the second on beside it.
fn first_column_of_root(diagonal: &[f64], norms: &[f64]) -> DVector<f64> {
    let entry = |i: usize, j| match i.abs_diff(j) {
        0 => diagonal[i],
        1 => norms[i.max(j)],
        _ => 0.0,
    };
    let eigen = DMatrix::from_fn(diagonal.len(), diagonal.len(), entry).symmetric_eigen();
    let roots = eigen.eigenvalues.map(|value| value.max(0.0).sqrt());
    &eigen.eigenvectors * roots.component_mul(&eigen.eigenvectors.row(0).transpose())
}
