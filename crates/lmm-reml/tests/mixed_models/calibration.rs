//! What the estimates and p-values promise, by simulation. `--nocapture` shows the figures.

use base::Progress;
use lmm_reml::Model;
use lmm_reml::association::Method;

use crate::assert_near;
use crate::association::scan;
use crate::naive::{Matrix, Vector};
use crate::simulate::{Effect, Random, records, stored};

#[test]
fn heritability_is_unbiased_and_its_intervals_cover() {
    let mut random = Random::new(1);
    let (genetic, x) = (Effect::of(&random.sibs(400, 300)), random.covariates(400));
    let k = stored(&genetic.k);
    for truth in [0.0, 0.3, 0.6] {
        let traits: Vec<_> =
            (0..500).map(|_| records(&x, &random.heritable(&genetic, truth))).collect();
        let fits = Model::new([("k", &k as _)]).fit_each(&traits, Progress::NONE).unwrap();
        let mean = |of: &dyn Fn(&lmm_reml::Fit) -> f64| fits.iter().map(of).sum::<f64>() / 500.0;
        let estimate = mean(&|fit| fit.traits[0].heritability.value);
        let covered = mean(&|fit| {
            f64::from(
                (fit.traits[0].heritability.value - truth).abs()
                    < 1.96 * fit.traits[0].heritability.standard_error,
            )
        });
        let rejected = mean(&|fit| f64::from(fit.test.as_ref().unwrap().p_value.value() < 0.05));
        println!("h² {truth}: mean {estimate:.4}, covered {covered:.3}, rejected {rejected:.3}");
        if truth == 0.0 {
            assert_near(rejected, 0.05, 0.03);
            assert_near(mean(&|fit| f64::from(fit.traits[0].variances[0].boundary)), 0.5, 0.07);
        } else {
            assert_near(estimate, truth, 0.012);
            assert_near(covered, 0.95, 0.03);
        }
    }
}

/// The shares of p-values below 0.05, 1e-2, 1e-3 and 1e-4, and of runs with a Bonferroni hit.
fn false_positives(
    name: &str,
    runs: usize,
    mut run: impl FnMut() -> Vec<lmm_reml::association::Outcome>,
) -> ([f64; 4], f64) {
    let (mut shares, mut hits) = ([0.0; 4], 0.0);
    for _ in 0..runs {
        let p_values: Vec<_> = run().iter().flatten().map(|found| found.p_value.value()).collect();
        let below = |level: f64| p_values.iter().filter(|&&p| p < level).count() as f64;
        for (share, level) in shares.iter_mut().zip([0.05, 1e-2, 1e-3, 1e-4]) {
            *share += below(level) / (p_values.len() * runs) as f64;
        }
        hits += below(0.05 / p_values.len() as f64).min(1.0) / runs as f64;
    }
    println!("{name}: below 0.05, 1e-2, 1e-3, 1e-4: {shares:.5?}; runs with a hit: {hits:.3}");
    (shares, hits)
}

fn mean(n: usize) -> Matrix {
    Matrix::repeat(n, 1, 1.0)
}

#[test]
fn null_p_values_are_uniform_among_relatives() {
    let mut random = Random::new(2);
    let (genetic, variants) = (Effect::of(&random.sibs(200, 2000)), random.sibs(200, 2000));
    let mut run = |method, draw: &dyn Fn(&mut Random) -> Vector| {
        false_positives(&format!("sibs, {method:?}"), 100, || {
            scan(&genetic.k, &mean(200), &draw(&mut random), method, &variants)
        })
    };
    let linear = run(Method::Linear, &|random| random.heritable(&genetic, 0.5));
    let logistic = run(Method::Logistic, &|random| random.binary(&genetic, 0.5, 0.1));
    // With 20 cases, the logistic test is a little conservative.
    for ((shares, hits), shortfall) in [(linear, 0.0), (logistic, 0.1)] {
        for ((share, level), slack) in
            shares.into_iter().zip([0.05, 1e-2, 1e-3, 1e-4]).zip([0.1, 0.15, 0.3, 0.7])
        {
            assert!((1.0 - slack - shortfall..1.0 + slack).contains(&(share / level)));
        }
        assert!(hits < 0.11);
    }
}

#[test]
fn rare_binary_traits_on_a_tree_need_the_logistic_test() {
    let mut random = Random::new(3);
    let trees: Vec<_> = (0..4).map(|_| random.tree(400)).collect();
    let mut run = |name, method, runs, draw: &dyn Fn(&mut Random, &Effect) -> Vector| {
        let mut trees = trees.iter().cycle();
        false_positives(name, runs, || {
            let (tree, clades) = trees.next().unwrap();
            scan(&tree.k, &mean(400), &draw(&mut random, tree), method, clades)
        })
    };
    let quantitative =
        run("tree, quantitative", Method::Linear, 60, &|random, tree| random.heritable(tree, 0.5));
    assert!((0.04..0.06).contains(&quantitative.0[0]) && quantitative.1 < 0.13);
    assert!(
        run("tree, 5% cases, linear", Method::Linear, 20, &|random, tree| random
            .binary(tree, 0.5, 0.05))
        .1 > 0.5
    );
    for (name, heritability) in
        [("tree, 5% cases, logistic", 0.5), ("tree, 5% random cases, logistic", 0.0)]
    {
        let (shares, hits) = run(name, Method::Logistic, 40, &|random, tree| {
            random.binary(tree, heritability, 0.05)
        });
        assert!(shares[0] < 0.07 && shares[1] < 0.014 && shares[2] < 0.002 && hits < 0.13);
    }
}
