//! The Markov process at a site: the chances of each change along a branch.

use std::array::from_fn;

use nalgebra::Matrix4;
use statrs::function::gamma::gamma_lr;

use crate::Parameters;

/// The most classes of rate.
pub const CATEGORIES: usize = 4;

/// Entry `[to][from]` is the chance of that change, so that a product is a sum of whole rows.
pub type Transitions<const S: usize> = [[f64; S]; S];

/// A reversible process on `S` states, with one expected change in a unit of time.
#[derive(Debug, Clone)]
pub struct Process<const S: usize> {
    pub frequencies: [f64; S],
    /// The rate of each class of the sites that can change. The classes are equally likely.
    pub rates: Vec<f64>,
    pub invariant: f64,
    /// The distinct negative eigenvalues, each with the projection on its space.
    modes: Vec<(f64, Transitions<S>)>,
}

impl<const S: usize> Process<S> {
    pub fn new(parameters: &Parameters) -> Self {
        let frequencies: [f64; S] = from_fn(|state| parameters.frequencies[state]);
        let roots = frequencies.map(f64::sqrt);
        // The rate matrix, made symmetric by the roots of the frequencies.
        let (mut symmetric, mut flow) = (Matrix4::<f64>::zeros(), 0.0);
        let pairs = (0..S).flat_map(|i| (i + 1..S).map(move |j| (i, j)));
        for ((i, j), rate) in pairs.zip(&parameters.rates) {
            for (from, to) in [(i, j), (j, i)] {
                symmetric[(from, to)] = rate * roots[from] * roots[to];
                symmetric[(from, from)] -= rate * frequencies[to];
                flow += rate * frequencies[from] * frequencies[to];
            }
        }
        let eigen = (symmetric / flow).symmetric_eigen();
        let mut order = [0, 1, 2, 3];
        order.sort_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        let mut modes = Vec::<(f64, Transitions<S>)>::new();
        for &k in &order[..S - 1] {
            let (value, vector) = (eigen.eigenvalues[k], eigen.eigenvectors.column(k));
            let earlier = modes
                .pop_if(|(last, _)| value - *last < 1e-12)
                .map_or([[0.0; S]; S], |mode| mode.1);
            let entry = |to: usize, from: usize| {
                earlier[to][from] + vector[from] * vector[to] * roots[to] / roots[from]
            };
            modes.push((value, from_fn(|to| from_fn(|from| entry(to, from)))));
        }
        let rates = parameters.shape.map_or(vec![1.0], gamma_rates);
        let rates = rates.into_iter().map(|rate| rate / (1.0 - parameters.invariant)).collect();
        Self { frequencies, rates, invariant: parameters.invariant, modes }
    }

    /// The mean square of a site's rate of change, to which the chance of a second change is proportional.
    pub fn clumping(&self) -> f64 {
        let leaving = |state: usize| {
            self.modes
                .iter()
                .map(|(value, projection)| value * projection[state][state])
                .sum::<f64>()
        };
        let of_states: f64 =
            (0..S).map(|state| self.frequencies[state] * leaving(state).powi(2)).sum();
        of_states * self.rates.iter().map(|rate| rate * rate).sum::<f64>()
    }

    /// Along a branch of any length up to infinity. Small chances keep their relative precision.
    #[inline(always)]
    pub fn transitions(&self, category: usize, length: f64) -> Transitions<S> {
        let mut chances = [[0.0; S]; S];
        for (value, projection) in &self.modes {
            let decay = exp_m1(value * self.rates[category] * length);
            for to in 0..S {
                for from in 0..S {
                    chances[to][from] += decay * projection[to][from];
                }
            }
        }
        for (state, row) in chances.iter_mut().enumerate() {
            row[state] += 1.0;
        }
        chances
    }
}

/// Most branches between genomes are so short that five terms are exact.
#[inline(always)]
fn exp_m1(x: f64) -> f64 {
    match x > -1e-3 {
        true => x + x * x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0)))),
        false => x.exp_m1(),
    }
}

/// The mean of each quarter of the gamma distribution with mean 1.
fn gamma_rates(shape: f64) -> Vec<f64> {
    // The share of the mean that lies below a quantile, which is found by bisection of its logarithm.
    let below = |quarter: usize| {
        let (share, mut low, mut high) =
            (quarter as f64 / CATEGORIES as f64, -33.0, (2.0 * shape + 9.0).ln());
        for _ in 0..44 {
            let middle = f64::midpoint(low, high);
            *(if gamma_lr(shape, middle.exp()) < share { &mut low } else { &mut high }) = middle;
        }
        gamma_lr(shape + 1.0, high.exp())
    };
    let shares = [0.0, below(1), below(2), below(3), 1.0];
    shares
        .array_windows()
        .map(|[low, high]| (CATEGORIES as f64 * (high - low)).max(1e-12))
        .collect()
}

#[test]
fn gamma_rates_are_yangs() {
    // Yang (1994), for a shape of 0.5.
    for (found, printed) in gamma_rates(0.5).into_iter().zip([0.0334, 0.2519, 0.8203, 2.8944]) {
        assert!((found - printed).abs() < 5e-5, "{found}");
    }
}
