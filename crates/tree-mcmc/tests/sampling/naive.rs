//! Trees from their priors, and the likelihood site by site, from the definitions.

use arg_core::Tree;
use nalgebra::{Matrix4, Vector4};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::Exp1;
use statrs::distribution::{ContinuousCDF, Gamma};
use tree_mcmc::{Parameters, Prior};

pub fn tree(tips: usize, prior: Prior, rng: &mut ChaCha8Rng) -> Tree {
    let (scale, mut ages): (f64, _) = (rng.sample(Exp1), vec![0.0; tips]);
    for lineages in (2..=tips).rev() {
        ages.push(match prior {
            Prior::Coalescent => {
                ages[ages.len() - 1]
                    + scale * rng.sample::<f64, _>(Exp1) / (lineages * (lineages - 1) / 2) as f64
            }
            Prior::Uniform => scale * if lineages == 2 { 1.0 } else { rng.random() },
        });
    }
    ages.sort_by(f64::total_cmp);
    let (mut lineages, mut parents, mut lengths) =
        (Vec::from_iter(0..tips), vec![0; 2 * tips - 2], vec![0.0; 2 * tips - 2]);
    for node in tips..ages.len() {
        for _ in 0..2 {
            let child = lineages.swap_remove(rng.random_range(0..lineages.len()));
            (parents[child], lengths[child]) = (node as u32, ages[node] - ages[child]);
        }
        lineages.push(node);
    }
    Tree::new(tips, parents, lengths).unwrap()
}

fn allowed(code: u8) -> Vector4<f64> {
    let bases: &[u8] = match code {
        b'0' => b"A",
        b'1' => b"C",
        b'R' => b"AG",
        b'Y' => b"CT",
        b'B' => b"CGT",
        b'?' | b'N' | b'-' => b"ACGT",
        _ => &[code],
    };
    Vector4::from_fn(|state, _| f64::from(bases.contains(&b"ACGT"[state])))
}

/// By Taylor's series, after halving.
fn exponential(matrix: Matrix4<f64>) -> Matrix4<f64> {
    let halvings = (matrix.amax() * 16.0).log2().ceil().max(0.0) as i32;
    let small = matrix * 0.5_f64.powi(halvings);
    let series = (1..12)
        .rev()
        .fold(Matrix4::identity(), |sum, k| Matrix4::identity() + small * sum / f64::from(k));
    (0..halvings).fold(series, |power, _| power * power)
}

/// Four classes by Yang (1994), equation 10.
fn class_rates(shape: f64) -> Vec<f64> {
    let (own, weighted) =
        (Gamma::new(shape, shape).unwrap(), Gamma::new(shape + 1.0, shape).unwrap());
    let below = [0.25, 0.5, 0.75].map(|share| weighted.cdf(own.inverse_cdf(share)));
    [below[0], below[1] - below[0], below[2] - below[1], 1.0 - below[2]]
        .map(|share| 4.0 * share)
        .into()
}

pub fn log_likelihood(
    sequences: &[impl AsRef<[u8]>],
    tree: &Tree,
    parameters: &Parameters,
    only_snps: bool,
) -> f64 {
    let Parameters { frequencies, rates, shape, invariant } = parameters;
    let (states, mut changes, mut rates) = (frequencies.len(), Matrix4::zeros(), rates.iter());
    let frequencies = Vector4::from_fn(|state, _| frequencies.get(state).copied().unwrap_or(0.0));
    for (i, j) in (0..states).flat_map(|i| (i + 1..states).map(move |j| (i, j))) {
        let rate = rates.next().unwrap();
        (changes[(i, j)], changes[(j, i)]) = (rate * frequencies[j], rate * frequencies[i]);
    }
    changes.set_diagonal(&-changes.column_sum());
    changes /= -changes.diagonal().dot(&frequencies) * (1.0 - invariant);
    let classes = shape.map_or(vec![1.0], class_rates);
    let shares = classes
        .iter()
        .map(|&rate| (rate, (1.0 - invariant) / classes.len() as f64))
        .chain([(0.0, *invariant)]);
    let branches = |rate: f64| {
        Vec::from_iter(tree.lengths().iter().map(|length| exponential(changes * rate * *length)))
    };
    let classes: Vec<_> = shares
        .filter(|&(_, share)| share > 0.0)
        .map(|(rate, share)| (branches(rate), share))
        .collect();
    // Each term is scaled by 2 for each tip, which keeps 800 tips within range.
    let chance = |column: &dyn Fn(usize) -> u8| {
        let of_class = |(branches, share): &(Vec<Matrix4<f64>>, f64)| {
            let mut below: Vec<_> =
                (0..=branches.len())
                    .map(|node| {
                        if node < tree.tips() { 2.0 * allowed(column(node)) } else { allowed(b'?') }
                    })
                    .collect();
            for (node, &parent) in tree.parents().iter().enumerate() {
                below[parent as usize] =
                    below[parent as usize].component_mul(&(branches[node] * below[node]));
            }
            share * frequencies.dot(&below[branches.len()])
        };
        classes.iter().map(of_class).sum::<f64>().ln() - tree.tips() as f64 * 2_f64.ln()
    };
    let constant: f64 = if only_snps {
        b"ACGT"[..states].iter().map(|&base| chance(&|_| base).exp()).sum()
    } else {
        0.0
    };
    (0..sequences[0].as_ref().len())
        .map(|site| chance(&|tip| sequences[tip].as_ref()[site]) - (1.0 - constant).ln())
        .sum()
}
