//! Random cohorts, and the matrices as their definitions state them.

#![allow(dead_code, reason = "each test file uses a part")]

use base::Progress;
use genotypes::{Block, Filter, Genotypes, MISSING, Variant};
use grm_canonical::{Error, Method, Options};
use grm_core::Matrix;
use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use samples::Samples;

/// For each variant, each sample's call.
pub type Calls = Vec<Vec<u8>>;

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Common, rare, fixed and linked variants. The first is heterozygous in everyone, so that each
/// pair shares a call.
pub fn cohort(seed: u64, samples: usize, variants: usize, missing: f64) -> Calls {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let mut all = vec![vec![1; samples]];
    for _ in 1..variants {
        let (p, copied): (f64, _) = match random.random_range(0..10) {
            0 => (1.0 / samples as f64, 0.0),
            1 => (random.random_range(0..2).into(), 0.0),
            2 | 3 => (0.3, 0.95),
            _ => (random.random(), 0.0),
        };
        let call = |&before: &u8| match () {
            () if random.random_bool(missing) => MISSING,
            () if random.random_bool(copied) => before,
            () => u8::from(random.random_bool(p)) + u8::from(random.random_bool(p)),
        };
        all.push(all[all.len() - 1].iter().map(call).collect());
    }
    all
}

/// The variants are `v0`, `v1`, …, 1 kb apart, and `chromosome` places them.
pub fn placed(calls: &Calls, chromosome: impl Fn(usize) -> &'static str) -> Genotypes {
    let mut block = Block::new(calls[0].len());
    for (v, calls) in calls.iter().enumerate() {
        let variant = Variant::new(chromosome(v), 1000 * (v as u64 + 1), &format!("v{v}"));
        block.push(variant, calls).unwrap();
    }
    Genotypes::in_memory(Samples::unnamed(block.samples()), block).unwrap()
}

pub fn genotypes(calls: &Calls) -> Genotypes {
    placed(calls, |_| "1")
}

pub fn method(method: Method) -> Options {
    Options { method, ..Options::default() }
}

pub fn grm(genotypes: &Genotypes, options: &Options) -> Result<Matrix, Error> {
    grm_canonical::grm(genotypes, &Filter::default(), options, Progress::NONE)
        .map(|(matrix, _)| matrix)
}

/// The calls less their mean, with 0 where they are missing; and the allele frequency.
pub fn centred(calls: &[u8]) -> (Vec<f64>, f64) {
    let called: Vec<_> = calls.iter().filter(|&&x| x != MISSING).map(|&x| f64::from(x)).collect();
    let mean = called.iter().sum::<f64>() / called.len() as f64;
    let centre = |&x: &u8| if x == MISSING { 0.0 } else { f64::from(x) - mean };
    (calls.iter().map(centre).collect(), mean / 2.0)
}

/// The lower triangle of a GRM, straight from its definition.
pub fn naive_grm(calls: &Calls, options: &Options, weights: &[f64]) -> Vec<f64> {
    let (n, alpha) = (calls[0].len(), options.alpha());
    let pairs = || (0..n).flat_map(|i| (0..=i).map(move |j| (i, j)));
    let mut sums = vec![(0.0, 0.0); pairs().count()];
    let (mut divisor, mut variants) = (0.0, 0.0);
    for (calls, &weight) in calls.iter().zip(weights) {
        let (mut values, p) = centred(calls);
        if weight == 0.0 || p.is_nan() {
            continue;
        }
        let mut h = 2.0 * p * (1.0 - p);
        if options.method == Method::Dominance {
            let codes = [0.0, 2.0 * p, 4.0 * p - 2.0, 2.0 * p * p];
            values = calls.iter().map(|&x| codes[usize::from(x)] - 2.0 * p * p).collect();
            h *= h;
        }
        let factor = if h > 0.0 { weight * h.powf(alpha) } else { 0.0 };
        divisor += if alpha == -1.0 { weight } else { factor * h };
        variants += 1.0;
        for ((i, j), (sum, shared)) in pairs().zip(&mut sums) {
            *sum += factor * values[i] * values[j];
            *shared += f64::from(calls[i] != MISSING && calls[j] != MISSING);
        }
    }
    if options.method == Method::Ldak {
        divisor = (0..n).map(|i| sums[i * (i + 3) / 2].0).sum::<f64>() / n as f64;
    }
    let share = |shared: f64| if options.is_pairwise() { shared / variants } else { 1.0 };
    sums.into_iter().map(|(sum, shared)| sum / (divisor * share(shared))).collect()
}

/// The largest difference, as a share of the largest expected entry.
pub fn error(found: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().chain(expected).all(|value| value.is_finite()));
    let largest = expected.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    found.iter().zip(expected).fold(0.0, |most: f64, (a, b)| most.max((a - b).abs())) / largest
}
