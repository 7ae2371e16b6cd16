//! Lawson and Hanson's non-negative least squares, for a symmetric banded matrix.
//!
//! The Cholesky factor of the free variables' normal equations is updated as they come and go, so
//! a step takes O(n²) time.

use std::ops::Range;

use base::simd::dot;

/// A gradient below this is rounding error, and so is a pivot below this share of its diagonal.
const NEGLIGIBLE: f64 = 1e-11;

/// The most variables that are freed in a step, and the greatest entry that two of them may share.
const AT_ONCE: usize = 32;
const UNLINKED: f64 = 0.002;

/// The stretch of a row that is not 0.
pub struct Row {
    pub first: usize,
    pub values: Vec<f64>,
}

impl Row {
    pub fn end(&self) -> usize {
        self.first + self.values.len()
    }

    fn get(&self, column: usize) -> f64 {
        self.values.get(column.wrapping_sub(self.first)).copied().unwrap_or(0.0)
    }

    pub fn dot(&self, vector: &[f64]) -> f64 {
        dot(&self.values, &vector[self.first..])
    }

    /// The row of the submatrix of `columns`, which it must overlap.
    pub fn within(&self, columns: &Range<usize>) -> Self {
        let (first, end) = (self.first.max(columns.start), self.end().min(columns.end));
        let values = self.values[first - self.first..end - self.first].to_vec();
        Self { first: first - columns.start, values }
    }
}

/// The w ≥ 0 that minimises |Cw - 1|², unless rounding makes the steps go round in circles.
pub fn solve(rows: &[Row]) -> Option<Vec<f64>> {
    let (mut weights, mut factor) = (vec![0.0; rows.len()], Factor::default());
    let mut barred = vec![false; rows.len()];
    for _ in 0..100 + 10 * rows.len() {
        let residuals: Vec<_> = rows.iter().map(|row| 1.0 - row.dot(&weights)).collect();
        let bound = (0..rows.len()).filter(|&j| weights[j] == 0.0 && !barred[j]);
        let gradients = bound.map(|j| (j, rows[j].dot(&residuals)));
        let mut rising: Vec<_> = gradients.filter(|(_, gradient)| *gradient > NEGLIGIBLE).collect();
        if rising.is_empty() {
            return Some(weights);
        }
        rising.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Variables that are hardly linked do not disturb each other, so they share a step.
        let mut entered: Vec<usize> = Vec::new();
        for (j, _) in rising {
            if entered.len() < AT_ONCE && entered.iter().all(|&other| rows[j].get(other) < UNLINKED)
            {
                if factor.insert(rows, j) {
                    entered.push(j);
                } else {
                    barred[j] = entered.is_empty();
                }
            }
        }
        if entered.is_empty() {
            continue;
        }
        barred.fill(false);
        // Go towards the free optimum, and bind each variable that reaches 0 on the way.
        loop {
            let optimum = factor.optimum();
            let reach = |(at, (&j, &goal)): (usize, (&usize, &f64))| {
                (goal <= 0.0).then(|| (at, weights[j] / (weights[j] - goal).max(f64::MIN_POSITIVE)))
            };
            let blocks = factor.free.iter().zip(&optimum).enumerate().filter_map(reach);
            let blocking = blocks.min_by(|a, b| a.1.total_cmp(&b.1));
            let step = blocking.map_or(1.0, |(_, step)| step);
            for (&j, goal) in factor.free.iter().zip(optimum) {
                weights[j] = (step * goal + (1.0 - step) * weights[j]).max(0.0);
            }
            let Some((at, _)) = blocking else { break };
            weights[factor.free[at]] = 0.0;
            factor.remove(at);
        }
    }
    None
}

/// L with LL′ = the free part of C′C, by rows, and L⁻¹C′1.
#[derive(Default)]
struct Factor {
    free: Vec<usize>,
    lower: Vec<Vec<f64>>,
    right: Vec<f64>,
}

impl Factor {
    /// Frees a variable, unless it depends on the free ones or would not rise above 0.
    fn insert(&mut self, rows: &[Row], entering: usize) -> bool {
        let (own, mut dense) = (&rows[entering], vec![0.0; rows.len()]);
        dense[own.first..own.end()].copy_from_slice(&own.values);
        let mut new = Vec::with_capacity(self.free.len() + 1);
        for (&j, lower) in self.free.iter().zip(&self.lower) {
            new.push((rows[j].dot(&dense) - dot(&new, lower)) / lower[new.len()]);
        }
        let diagonal = dot(&own.values, &own.values);
        let pivot = diagonal - dot(&new, &new);
        let right = own.values.iter().sum::<f64>() - dot(&new, &self.right);
        if pivot <= NEGLIGIBLE * diagonal || right <= 0.0 {
            return false;
        }
        new.push(pivot.sqrt());
        self.right.push(right / pivot.sqrt());
        self.lower.push(new);
        self.free.push(entering);
        true
    }

    /// Binds a variable. Rotations take back the entry that each later row then has too many.
    fn remove(&mut self, at: usize) {
        self.free.remove(at);
        self.lower.remove(at);
        let mut rotations: Vec<(f64, f64)> = Vec::new();
        let rotate = |row: &mut [f64], k: usize, (cos, sin): (f64, f64)| {
            (row[k], row[k + 1]) =
                (cos * row[k] + sin * row[k + 1], cos * row[k + 1] - sin * row[k]);
        };
        // Within a row each rotation waits for the last, so several rows take turns.
        for rows in self.lower[at..].chunks_mut(8) {
            for (k, &rotation) in (at..).zip(&rotations) {
                rows.iter_mut().for_each(|row| rotate(row, k, rotation));
            }
            for own in 0..rows.len() {
                let (k, row) = (at + rotations.len(), &mut rows[own]);
                let length = row[k].hypot(row[k + 1]);
                let rotation = (row[k] / length, row[k + 1] / length);
                row[k] = length;
                row.pop();
                rows[own + 1..].iter_mut().for_each(|row| rotate(row, k, rotation));
                rotations.push(rotation);
            }
        }
        (at..).zip(rotations).for_each(|(k, rotation)| rotate(&mut self.right, k, rotation));
        self.right.pop();
    }

    fn optimum(&self) -> Vec<f64> {
        let mut values = self.right.clone();
        for (k, row) in self.lower.iter().enumerate().rev() {
            let value = values[k] / row[k];
            values[k] = value;
            values[..k].iter_mut().zip(row).for_each(|(earlier, entry)| *earlier -= value * entry);
        }
        values
    }
}
