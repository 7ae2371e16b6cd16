//! Newton's step within limits.

use faer::{Mat, MatRef};

use crate::algebra::{add_scaled, apply};
use crate::cholesky::Cholesky;
use crate::{Error, Factor};

/// The step d that maximises s′d - d′Hd / 2 within limits on each side of 0, by active sets.
pub fn step(
    score: &[f64],
    curvature: MatRef<f64>,
    limits: &[(f64, f64)],
) -> Result<Vec<f64>, Error> {
    let count = score.len();
    let (mut step, mut held) = (vec![0.0; count], vec![false; count]);
    for _ in 0..20 * count {
        let slope = |step: &[f64]| -> Vec<f64> {
            score.iter().zip(apply(curvature, step)).map(|(score, bend)| score - bend).collect()
        };
        let free = Mat::from_fn(count, count, |i, j| match held[i] || held[j] {
            true => f64::from(i == j),
            false => curvature[(i, j)] * if i == j { 1.0 + 1e-12 } else { 1.0 },
        });
        let mut change: Vec<_> = slope(&step)
            .iter()
            .zip(&held)
            .map(|(slope, &held)| if held { 0.0 } else { *slope })
            .collect();
        Cholesky::of(free.as_ref())?.solve(&mut change, 1);
        let limit = |at: usize| if change[at] < 0.0 { limits[at].0 } else { limits[at].1 };
        let room = (0..count)
            .filter(|&at| change[at] != 0.0)
            .map(|at| ((limit(at) - step[at]) / change[at], at));
        let blocked = room.filter(|&(share, _)| share < 1.0).min_by(|a, b| a.0.total_cmp(&b.0));
        add_scaled(&mut step, blocked.map_or(1.0, |(share, _)| share), &change);
        if let Some((_, at)) = blocked {
            (step[at], held[at]) = (limit(at), true);
            continue;
        }
        let slope = slope(&step);
        match (0..count).find(|&at| held[at] && (slope[at] > 0.0) == (step[at] == limits[at].0)) {
            Some(at) => held[at] = false,
            None => break,
        }
    }
    Ok(step)
}
