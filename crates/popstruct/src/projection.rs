//! The scores of samples that the components were not fitted to.
//!
//! A fitted sample pulls each axis towards itself, so a new sample's plain score kᵀv/λ lies nearer
//! to 0 than those of its like. Had it been fitted too, its score would be kᵀv times its diagonal
//! entry of (λ - K)⁻¹, leaving out the pole at λ. That entry is about the mean of 1/(λ - μ) over the
//! other eigenvalues μ, which a few Lanczos steps estimate without finding them.

use base::simd::dot;
use base::{Cancelled, Progress};
use grm_core::linalg::faer::{Mat, c64};
use grm_core::{Relatedness, Subset};

use crate::Coordinates;
use crate::covariance::{Covariance, by_rows, centre, signs};
use crate::lanczos::{Eigenpairs, project_out};

const PROBES: usize = 8;
const STEPS: usize = 24;

/// For each component, the factor that undoes the shrinkage.
pub fn corrections(
    covariance: &Covariance,
    pairs: &Eigenpairs,
    progress: Progress,
) -> Result<Vec<f64>, Cancelled> {
    let (n, negligible) = (covariance.n(), 1e-9 * pairs.values[0]);
    let mut current = signs(n, PROBES, 2);
    centre(&mut current);
    project_out(pairs.vectors.as_ref(), &mut current);
    (0..PROBES).for_each(|probe| _ = normalise(current.col_as_slice_mut(probe), 1e-6));
    // For each probe, the diagonal and the off-diagonal of its tridiagonal matrix.
    let mut recurrences = vec![Vec::<(f64, f64)>::new(); PROBES];
    let mut previous = Mat::zeros(n, PROBES);
    for step in 0..STEPS {
        progress.report("projecting", step as f64 / STEPS as f64)?;
        let mut next = covariance.multiply(current.as_ref());
        project_out(pairs.vectors.as_ref(), &mut next);
        for (probe, recurrence) in recurrences.iter_mut().enumerate() {
            let (next, current) = (next.col_as_slice_mut(probe), current.col_as_slice(probe));
            let (diagonal, link) =
                (dot(next, current), recurrence.last().map_or(0.0, |last| last.1));
            for ((next, current), previous) in
                next.iter_mut().zip(current).zip(previous.col_as_slice(probe))
            {
                *next -= diagonal * current + link * previous;
            }
            recurrence.push((diagonal, normalise(next, negligible)));
        }
        (previous, current) = (current, next);
    }
    let correction = |&value: &f64| {
        // The imaginary part keeps an eigenvalue that is all but equal to this one from dominating.
        let shift = c64::new(value, value / n as f64);
        let resolvent = |recurrence: &Vec<(f64, f64)>| {
            let deeper = |below: c64, &(diagonal, link): &(f64, f64)| {
                (shift - diagonal - below * (link * link)).inv()
            };
            recurrence.iter().rfold(c64::ZERO, deeper).re
        };
        (value * recurrences.iter().map(resolvent).sum::<f64>() / PROBES as f64).max(1.0)
    };
    Ok(pairs.values.iter().map(correction).collect())
}

/// Returns the length that the vector had. One that is negligible becomes 0, and ends its recurrence.
fn normalise(vector: &mut [f64], negligible: f64) -> f64 {
    let length = Some(dot(vector, vector).sqrt()).filter(|&length| length > negligible);
    vector.iter_mut().for_each(|value| *value *= length.map_or(0.0, f64::recip));
    length.unwrap_or(0.0)
}

/// All samples' scores: their own for those in `rows`, and corrected projections for the others.
pub fn scores(
    fitted: &Subset<&dyn Relatedness>,
    rows: &[usize],
    factor: f64,
    pairs: &Eigenpairs,
    corrections: &[f64],
) -> Coordinates {
    let count = pairs.values.len();
    let mut scores = fitted.multiply_onto_all(&by_rows(pairs.vectors.as_ref()), count);
    for k in 0..count {
        let mean = rows.iter().map(|row| scores[row * count + k]).sum::<f64>() / rows.len() as f64;
        let scale = factor * corrections[k] / pairs.values[k];
        scores.iter_mut().skip(k).step_by(count).for_each(|score| *score = (*score - mean) * scale);
        rows.iter()
            .zip(0..)
            .for_each(|(row, own)| scores[row * count + k] = pairs.vectors[(own, k)]);
    }
    Coordinates::from_fn(scores.len() / count, count, |i, k| scores[i * count + k])
}
