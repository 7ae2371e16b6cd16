use std::ops::ControlFlow;

use arg_core::Tree;
use base::Progress;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Exp1;
use tree_mcmc::{Constants, Error, Parameters, Posterior, Prior, Sampler, Sites, effective_size};

use crate::{alignment, clades, mean, naive};

fn sample(
    rows: &[&str],
    constants: Constants,
    model: &str,
    prior: Prior,
    draws: usize,
) -> Posterior {
    let sampler = Sampler { model: model.parse().unwrap(), prior, draws, ..Sampler::default() };
    sampler.sample(&Sites::new(&alignment(rows), constants).unwrap(), 1, Progress::NONE).unwrap()
}

/// Requires the mean of a chain's `values` to be within four standard errors of a weighted sample's.
#[track_caller]
fn assert_alike(name: &str, values: &[f64], expected: &[f64], weights: &[f64]) {
    let (total, found) = (weights.iter().sum::<f64>(), mean(values));
    let centre =
        expected.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f64>() / total;
    let theirs: f64 = expected
        .iter()
        .zip(weights)
        .map(|(value, weight)| ((value - centre) * weight / total).powi(2))
        .sum();
    let ours = mean(&Vec::from_iter(values.iter().map(|value| (value - found).powi(2))))
        / effective_size(&[values]);
    assert!(
        (found - centre).abs() < 4.0 * (ours + theirs).sqrt(),
        "{name}: {found} should be {centre}"
    );
}

#[track_caller]
fn assert_trees_alike(found: &[Tree], expected: &[Tree], weights: &[f64]) {
    fn age(tree: &Tree, node: u32) -> f64 {
        tree.times(&[])[node as usize].ln()
    }
    type Measure = fn(&Tree) -> f64;
    let measures: [(_, Measure); 7] = [
        ("root", |tree| age(tree, tree.parents().len() as u32)),
        ("length", |tree| tree.lengths().iter().sum::<f64>().ln()),
        ("first tip", |tree| age(tree, tree.parents()[0])),
        ("last tip", |tree| age(tree, tree.parents()[tree.tips() - 1])),
        ("tips' share", |tree| {
            tree.lengths()[..tree.tips()].iter().sum::<f64>() / tree.lengths().iter().sum::<f64>()
        }),
        ("cherries", |tree| {
            clades(tree).iter().filter(|clade| clade.count_ones() == 2).count() as f64
        }),
        ("first two", |tree| {
            clades(tree).into_iter().find(|clade| clade & 3 == 3).unwrap().count_ones().into()
        }),
    ];
    for (name, measure) in measures {
        let [found, expected] =
            [found, expected].map(|trees| Vec::from_iter(trees.iter().map(measure)));
        assert_alike(name, &found, &expected, weights);
    }
}

#[test]
fn no_data_give_the_prior() {
    for prior in [Prior::Coalescent, Prior::Uniform] {
        let (found, rng) = (
            sample(&["?"; 14], Constants::Included, "jc69", prior, 5000),
            &mut ChaCha8Rng::seed_from_u64(1),
        );
        let expected: Vec<_> = (0..20_000).map(|_| naive::tree(14, prior, rng)).collect();
        assert_trees_alike(found.trees.trees(), &expected, &vec![1.0; expected.len()]);
    }
}

/// Weighting draws from the prior by the naive likelihood shares nothing with the chain.
#[test]
fn the_posterior_is_that_of_importance_sampling() {
    for (rows, constants, model, prior) in [
        (
            ["00100", "0010?", "01000", "11000", "11010", "11000"],
            Constants::Included,
            "binary",
            Prior::Uniform,
        ),
        (
            ["0010", "0010", "0100", "1100", "1101", "1?00"],
            Constants::Omitted,
            "binary",
            Prior::Coalescent,
        ),
        (
            ["ACAT", "ACAT", "GCRT", "GCAT", "GTAT", "NTAT"],
            Constants::Included,
            "hky+i+g",
            Prior::Coalescent,
        ),
        (["AC", "AC", "GC", "GC", "GT", "AT"], Constants::Omitted, "gtr", Prior::Coalescent),
    ] {
        let (only_snps, rng) = (constants == Constants::Omitted, &mut ChaCha8Rng::seed_from_u64(2));
        let found = sample(&rows, constants, model, prior, 6000);
        let (mut trees, mut all, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..if model == "hky+i+g" { 12_000 } else { 40_000 } {
            let mut shares = |len| {
                let weights = Vec::from_iter((0..len).map(|_| rng.sample::<f64, _>(Exp1)));
                Vec::from_iter(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()))
            };
            let plain = Parameters {
                frequencies: shares(4),
                rates: shares(6),
                shape: None,
                invariant: 0.0,
            };
            let parameters = match model {
                "binary" => Parameters { frequencies: vec![0.5; 2], rates: vec![1.0], ..plain },
                "gtr" => plain,
                _ => Parameters {
                    rates: [0, 1, 0, 0, 1, 0].map(|kind| plain.rates[kind]).into(),
                    shape: Some(rng.sample::<f64, _>(Exp1).max(0.05)),
                    invariant: rng.random(),
                    ..plain
                },
            };
            trees.push(naive::tree(rows.len(), prior, rng));
            weights.push(
                naive::log_likelihood(&rows, &trees[trees.len() - 1], &parameters, only_snps).exp(),
            );
            all.push(parameters);
        }
        assert_trees_alike(found.trees.trees(), &trees, &weights);
        for (name, values) in &found.trace.columns {
            let of = |(own, weight): (&Parameters, &f64)| match *name {
                "log_likelihood" => Some(weight.ln()),
                "frequency_C" => Some(own.frequencies[1]),
                "rate_AG" => Some(own.rates[1]),
                "gamma_shape" => own.shape,
                "invariant_share" => Some(own.invariant),
                _ => None,
            };
            if let Some(expected) = all.iter().zip(&weights).map(of).collect::<Option<Vec<_>>>() {
                assert_alike(name, values, &expected, &weights);
            }
        }
    }
}

#[test]
fn the_effective_size_of_an_autoregression_is_known() {
    let (rng, mut last) = (&mut ChaCha8Rng::seed_from_u64(1), 0.0);
    let step = |_| {
        last = 0.8 * last + rng.random_range(-1.0..1.0);
        last
    };
    let values: Vec<_> = (0..90_000).map(step).collect();
    let (first, second) = values.split_at(45_000);
    assert!((effective_size(&[first, second]) / 10_000.0 - 1.0).abs() < 0.1);
    let elsewhere: Vec<_> = second.iter().map(|value| value + 2.0).collect();
    assert!(effective_size(&[&first[..500], &elsewhere[..500]]) < 10.0);
}

#[test]
fn the_effective_size_of_a_short_chain_is_that_worked_by_hand() {
    // The halves have means 2 and 4, and autocovariances 1, 1/4, -1/2 and -1/4. So the variance is
    // 1 + 2, the correlations are 1, 3/4, 1/2 and 7/12, and the time is 2 × 17/6 - 1.
    let chain = [1.0, 1.0, 3.0, 3.0, 3.0, 3.0, 5.0, 5.0];
    assert!((effective_size(&[&chain]) - 8.0 / (14.0 / 3.0)).abs() < 1e-12);
    assert_eq!(effective_size(&[&chain[..7]]), 0.0);
}

#[test]
fn the_trace_describes_the_trees() {
    let rows = ["ACAT", "ACAT", "GCGT", "GCAT", "GTAT"];
    let Posterior { trees, trace, .. } =
        sample(&rows, Constants::Included, "jc69", Prior::Uniform, 20);
    let [ages, lengths] = ["root_age", "tree_length"].map(|name| trace.column(name).unwrap());
    assert_eq!((ages.len(), trace.column("theta")), (20, None));
    for ((tree, age), length) in trees.trees().iter().zip(ages).zip(lengths) {
        assert!((tree.times(&[])[tree.parents().len()] / age - 1.0).abs() < 1e-9);
        assert!((tree.lengths().iter().sum::<f64>() / length - 1.0).abs() < 1e-9);
    }
}

#[test]
fn settings_that_do_not_fit_the_data_are_refused() {
    let snps = Sites::new(&alignment(&["AC", "GC", "GT"]), Constants::Omitted).unwrap();
    let with = |model: &str| Sampler { model: model.parse().unwrap(), ..Sampler::default() };
    for (sampler, remedy) in [
        (with("hky+i"), "drop +I"),
        (with("binary"), "use JC69"),
        (Sampler { draws: 0, ..with("hky") }, "a draw or more"),
        (Sampler { ess: 9, ..with("hky") }, "10 or more"),
        (Sampler { max_iterations: 1000, ..with("hky") }, "raise the limit"),
    ] {
        let message = sampler.sample(&snps, 1, Progress::NONE).unwrap_err().to_string();
        assert!(message.contains(remedy), "{message}");
    }
}

#[test]
fn a_run_is_repeatable_and_fails_aloud() {
    let sites =
        Sites::new(&alignment(&["ACGTA", "ACGTA", "ACGTA", "ATGCA"]), Constants::Included).unwrap();
    let sampler =
        Sampler { model: "hky".parse().unwrap(), draws: 7, ess: 10, ..Sampler::default() };
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| sampler.sample(&sites, 5, Progress::NONE).unwrap())
    };
    assert_eq!((on(1), on(1).trees.trees().len()), (on(2), 7));

    // In each quartet, half the sites pair the tips one way and half another.
    let carries = |tip: usize, site: usize| {
        tip / 4 == site % 4
            && [0b0011, 0b1100, 0b0101, 0b1010, 15][site / 4 % 5] >> (tip % 4) & 1 == 1
    };
    let rows: Vec<_> = (0..16)
        .map(|tip| Vec::from_iter((0..2000).map(|site| b'0' + u8::from(carries(tip, site)))))
        .collect();
    let torn = Sites::new(&alignment(&rows), Constants::Counted(vec![100_000; 2])).unwrap();
    let hurried = Sampler { model: "binary".parse().unwrap(), max_iterations: 200, ..sampler };
    let Err(Error::NotConverged(state)) = hurried.sample(&torn, 5, Progress::NONE) else {
        panic!("the chains agree")
    };
    assert!(state.iterations == 200 && state.split_difference > 0.9);
    let stop = |_: &str, _| ControlFlow::Break(());
    assert!(matches!(sampler.sample(&sites, 5, Progress::new(&stop)), Err(Error::Cancelled(_))));
}
