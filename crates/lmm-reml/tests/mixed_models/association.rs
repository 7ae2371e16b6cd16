//! Association tests against their definitions.

use base::Progress;
use genotypes::{Block, MISSING, Variant};
use lmm_reml::association::{Method, Outcome, Test, Untestable, inflation, mixed, plain};
use lmm_reml::{Error, PValue};

use crate::assert_near;
use crate::naive::{self, Matrix, Vector};
use crate::simulate::{Effect, Random, design, triangle};

pub fn outcomes(test: &dyn Test, variants: &Matrix) -> Vec<Outcome> {
    test.test(variants.transpose().as_slice().to_vec(), variants.ncols()).unwrap()
}

pub fn scan(k: &Matrix, x: &Matrix, y: &Vector, method: Method, variants: &Matrix) -> Vec<Outcome> {
    outcomes(
        &*mixed(triangle(k), design(x), y.as_slice(), method, Progress::NONE).unwrap(),
        variants,
    )
}

fn with_variant(x: &Matrix, variants: &Matrix, at: usize) -> Matrix {
    let mut both = x.clone().insert_column(2, 0.0);
    both.set_column(2, &variants.column(at));
    both
}

fn fit_at(log_ratio: f64, k: &Matrix, x: &Matrix, y: &Vector) -> naive::Fit {
    naive::fit(k * log_ratio.exp() + Matrix::identity(y.len(), y.len()), x, y)
}

fn reml_ratio(k: &Matrix, x: &Matrix, y: &Vector) -> f64 {
    naive::highest(|at| {
        let fit = fit_at(at, k, x, y);
        fit.log_likelihood + 0.5 * (fit.squares - (y.len() - x.ncols()) as f64 * fit.squares.ln())
    })
}

/// The log ratio, and twice the log-likelihood.
fn most_likely(k: &Matrix, x: &Matrix, y: &Vector) -> (f64, f64) {
    let twice = |at| {
        let fit = fit_at(at, k, x, y);
        -fit.log_det - y.len() as f64 * fit.squares.ln()
    };
    let best = naive::highest(twice);
    (best, twice(best))
}

fn assert_wald(found: Outcome, twin: &naive::Fit, tolerance: f64) {
    let (found, freedom) = (found.unwrap(), twin.p.nrows() as f64 - 3.0);
    let error = (twin.covariance[(2, 2)] * twin.squares / freedom).sqrt();
    assert_near(found.beta, twin.coefficients[2], tolerance * error);
    assert_near(found.standard_error, error, tolerance * error);
    assert_near(
        found.p_value.ln(),
        PValue::f((found.beta / error).powi(2), freedom).ln(),
        100.0 * tolerance,
    );
}

#[test]
fn linear_tests_match_their_twins() {
    for (seed, n, heritability) in [(1, 20, 0.6), (2, 36, 0.0), (3, 40, 0.9), (4, 50, 0.4)] {
        let mut random = Random::new(seed);
        let ((tree, clades), x) = (random.tree(n), random.covariates(n));
        let (k, variants) = (&tree.k, Matrix::from(clades.columns(clades.ncols() - 35, 35)));
        let y = random.heritable(&tree, heritability) + variants.column(34) * 3.0;
        let (null_ratio, null) = (reml_ratio(k, &x, &y), most_likely(k, &x, &y));
        let [fixed, refitted] =
            [Method::Linear, Method::Refit].map(|method| scan(k, &x, &y, method, &variants));
        let ordinary =
            outcomes(&*plain(design(&x), y.as_slice(), Method::Linear).unwrap(), &variants);
        for at in [0, 17, 31, 34] {
            let both = with_variant(&x, &variants, at);
            assert_wald(ordinary[at], &naive::fit(Matrix::identity(n, n), &both, &y), 1e-9);
            assert_wald(fixed[at], &fit_at(null_ratio, k, &both, &y), 1e-5);
            assert_wald(refitted[at], &fit_at(reml_ratio(k, &both, &y), k, &both, &y), 1e-5);
            let refit = refitted[at].unwrap().refit.unwrap();
            assert_near(
                refit.p_lrt.ln(),
                PValue::chi_square(most_likely(k, &both, &y).1 - null.1).ln(),
                1e-5,
            );
            let explained =
                1.0 - fit_at(null.0, k, &both, &y).squares / fit_at(null.0, k, &x, &y).squares;
            assert_near(
                refit.p_score.ln(),
                PValue::f(n as f64 * explained, n as f64 - 3.0).ln(),
                1e-4,
            );
        }
    }
}

#[test]
fn a_likelihood_ratio_near_zero_keeps_its_digits() {
    let (mut random, n) = (Random::new(3), 40);
    let ((tree, _), x) = (random.tree(n), random.covariates(n));
    let (k, y) = (&tree.k, random.heritable(&tree, 0.7));
    let (log_ratio, null) = most_likely(k, &x, &y);
    let (projected, mut variants) = (fit_at(log_ratio, k, &x, &y).p * &y, random.sibs(n, 1));
    // All but a thousandth of the variant's score is taken out.
    variants -=
        &projected * (0.999 * variants.column(0).dot(&projected) / projected.norm_squared());
    let found = scan(k, &x, &y, Method::Refit, &variants)[0].unwrap().refit.unwrap();
    let statistic = most_likely(k, &with_variant(&x, &variants, 0), &y).1 - null;
    assert!(statistic < 1e-5);
    assert_near(found.p_lrt.deviate().powi(2) / statistic, 1.0, 1e-2);
}

#[test]
fn single_precision_moves_an_effect_by_millionths_of_its_error() {
    let mut random = Random::new(5);
    let (variants, x) = (random.sibs(520, 100), random.covariates(520));
    let genetic = Effect::of(&variants);
    let y = random.heritable(&genetic, 0.6);
    let lattice = lmm_reml::Lattice::new(
        lmm_reml::Band::new(&triangle(&genetic.k), Progress::NONE).unwrap(),
        lmm_reml::RATIOS,
    )
    .unwrap();
    let null_ratio = lattice.fit(&design(&x), y.as_slice()).unwrap().ratio;
    for method in [Method::Linear, Method::Refit] {
        let found = scan(&genetic.k, &x, &y, method, &variants)[99];
        let ratio = found.unwrap().refit.map_or(null_ratio, |refit| refit.ratio);
        assert_wald(
            found,
            &fit_at(ratio.ln(), &genetic.k, &with_variant(&x, &variants, 99), &y),
            3e-6,
        );
    }
}

/// Rare and common variants, some with missing calls or haploid, and their dosages.
fn called(random: &mut Random, n: usize, variants: usize) -> (Block, Matrix) {
    let (mut block, mut dosages) = (Block::new(n), Matrix::zeros(n, variants));
    for at in 0..variants {
        let (p, haploid) = ([0.02, 0.0, 0.003, 0.99, 0.5, 0.2, 1.0][at % 7], at % 5 == 4);
        let mut call = || match [(); 3].map(|()| random.uniform()) {
            [.., gap] if at % 2 == 1 && gap < 0.01 => MISSING,
            [a, b, _] => u8::from(a < p) + u8::from(b < p && !haploid),
        };
        let calls: Vec<_> = (0..n).map(|_| call()).collect();
        block.push(Variant { haploid, ..Variant::default() }, &calls).unwrap();
        let known = || calls.iter().filter(|&&call| call != MISSING).map(|&call| f64::from(call));
        let mean = known().sum::<f64>() / known().count() as f64;
        for (row, &call) in calls.iter().enumerate() {
            dosages[(row, at)] = if call == MISSING { mean } else { call.into() };
        }
    }
    (block, dosages)
}

#[test]
fn tests_from_carriers_are_those_of_whole_columns() {
    let (mut random, n) = (Random::new(8), 520);
    let (genetic, (block, dosages)) =
        (Effect::of(&random.sibs(n, 200)), called(&mut random, n, 140));
    // The first variant is a covariate, and the third nearly is.
    let mut x = random.covariates(n).insert_columns(2, 3, 0.0);
    x.set_column(2, &dosages.column(0));
    x.set_column(3, &(dosages.column(2) + random.normal(n, 1e-6)));
    x.set_column(4, &random.normal(n, 1.0));
    let y = random.binary(&genetic, 0.6, 0.3);
    for method in [Method::Linear, Method::Logistic] {
        let related = mixed(triangle(&genetic.k), design(&x), y.as_slice(), method, Progress::NONE);
        for (test, tolerance) in [(related, 1e-5), (plain(design(&x), y.as_slice(), method), 1e-9)]
        {
            let test = test.unwrap();
            assert!(test.test_carriers(&block, 0..140).iter().flatten().count() > 40);
            let all = test.test_genotypes(&block, 0..140).unwrap();
            assert_eq!(all[..2], [Err(Untestable::Collinear), Err(Untestable::Constant)]);
            for (found, expected) in all.iter().zip(outcomes(&*test, &dosages)) {
                assert_eq!(found.err(), expected.err());
                if let (Ok(found), Ok(expected)) = (found, expected) {
                    assert_near(found.beta, expected.beta, tolerance * expected.standard_error);
                    assert_near(found.standard_error / expected.standard_error, 1.0, tolerance);
                    assert_near(found.p_value.ln(), expected.p_value.ln(), 10.0 * tolerance);
                }
            }
            // A part of a scan has the bits of the whole.
            for part in [4..5, 3..77, 139..140] {
                assert_eq!(test.test_genotypes(&block, part.clone()).unwrap(), all[part]);
            }
        }
    }
}

#[test]
fn the_logistic_test_matches_its_twin() {
    let mut random = Random::new(6);
    let (variants, x) = (random.sibs(120, 60), random.covariates(120));
    let genetic = Effect::of(&variants);
    let y = random.binary(&genetic, 0.7, 0.3);
    // Imputed dosages, since the tails of a score on a lattice have steps.
    let variants = random.sibs(120, 100).map(|dosage| dosage + random.uniform());
    let (variance, means, p) = naive::logistic(&genetic.k, &x, &y);
    let test = lmm_reml::association::LogisticTest::new(
        Some(&triangle(&genetic.k)),
        design(&x),
        y.as_slice(),
        Progress::NONE,
    )
    .unwrap();
    assert_near(test.variance(), variance, 1e-4);
    let (weights, mut corrected) =
        (Matrix::from_diagonal(&means.map(|mean| mean * (1.0 - mean))), 0);
    for (found, variant) in
        outcomes(&test, &variants).into_iter().map(Result::unwrap).zip(variants.column_iter())
    {
        let (score, information) = (variant.dot(&(&y - &means)), variant.dot(&(&p * variant)));
        if score * score < 4.0 * information {
            assert_near(found.beta, score / information, 1e-4);
            assert_near(found.standard_error, information.sqrt().recip(), 1e-4);
            continue;
        }
        // The score's tails given the fitted means and the number of cases, by drawing traits from them.
        let adjusted = variant
            - &x * (x.transpose() * &weights * &x).try_inverse().unwrap()
                * x.transpose()
                * &weights
                * variant;
        let mut draw = || {
            let cases = means.map(|mean| f64::from(random.uniform() < mean));
            (cases.sum() == y.sum()).then(|| adjusted.dot(&(cases - &means)))
        };
        let draws = std::iter::repeat_with(&mut draw).flatten().take(20_000);
        let tails = draws.filter(|drawn| drawn.abs() >= score.abs()).count() as f64 / 2e4;
        let stretch = adjusted.dot(&(&weights * &adjusted)) / information;
        assert_near(
            found.p_value.deviate(),
            PValue::from_ln(tails.ln()).deviate() * stretch.sqrt(),
            0.05,
        );
        assert_near(found.beta * information / score, 1.0, 0.2);
        corrected += 1;
    }
    assert!(corrected >= 2);
}

#[test]
fn plain_logistic_regression_follows_the_two_by_two_table() {
    // Of 40 carriers 12 are cases, and of 960 others 38. Of five more carriers, all are.
    let y = Vector::from_fn(1000, |i, _| f64::from(i < 50));
    let variants = Matrix::from_fn(1000, 2, |i, j| f64::from([(38..78), (0..5)][j].contains(&i)));
    let test =
        plain(design(&Matrix::repeat(1000, 1, 1.0)), y.as_slice(), Method::Logistic).unwrap();
    let [common, rare] = [0, 1].map(|at| outcomes(&*test, &variants)[at].unwrap());
    assert_near(common.beta, (12.0_f64 / 28.0 / (38.0 / 922.0)).ln(), 0.2);
    // The mid-p-values of Fisher's exact test; the normal approximation gives 1e-13 and 1e-22.
    assert_near(common.p_value.neg_log10(), 7.2, 0.6);
    assert_near(rare.p_value.neg_log10(), 6.9, 0.6);
    assert!(rare.beta > 4.0 && rare.beta < 7.0);
}

/// With only an intercept, the corrections have plain definitions on the likelihood of a slope t.
#[test]
fn the_saddlepoint_and_firths_estimate_match_their_twins() {
    let (mut random, n) = (Random::new(9), 300);
    let g = Vector::from_fn(n, |_, _| 2.0 * random.uniform().powi(6));
    let y = g.map(|g| f64::from(random.uniform() < 0.05 + 0.2 * g));
    let test = plain(design(&Matrix::repeat(n, 1, 1.0)), y.as_slice(), Method::Logistic).unwrap();
    let found = outcomes(&*test, &Matrix::from_column_slice(n, 1, g.as_slice()))[0].unwrap();

    // The log-likelihood of any Σgy at its best intercept, and the determinant of the information.
    let at = |t: f64, sum: f64| {
        let likelihood =
            |a: f64| a * y.sum() + t * sum - g.map(|g| (a + t * g).exp().ln_1p()).sum();
        let a = naive::highest(likelihood);
        let w = g.map(|g| 0.25 / (0.5 * (a + t * g)).cosh().powi(2));
        (likelihood(a), w.sum() * w.dot(&g.map(|g| g * g)) - w.dot(&g).powi(2), w.sum())
    };
    let (observed, expected) = (g.dot(&y), g.sum() * y.mean());
    let firth = naive::highest(|t| at(t, observed).0 + 0.5 * at(t, observed).1.ln());
    assert_near(found.beta, firth, 5e-3);
    let tail = |sum: f64| {
        let t = naive::highest(|t| at(t, sum).0);
        let ((top, determinant, _), (null, _, of_cases)) = (at(t, sum), at(0.0, sum));
        let (w, v) = ((2.0 * (top - null)).sqrt(), t.abs() * (determinant / of_cases).sqrt());
        0.5 * PValue::chi_square((w + (v / w).ln() / w).powi(2)).value()
    };
    // The other tail would need a sum below 0, which no choice of cases gives.
    assert!(2.0 * expected < observed && found.p_value.value() < 1e-3);
    assert_near(found.p_value.ln(), tail(observed).ln(), 1e-3);
}

#[test]
fn constant_and_collinear_variants_are_named() {
    let mut random = Random::new(7);
    let (mut variants, mut x) = (random.sibs(60, 40), random.covariates(60));
    let genetic = Effect::of(&variants);
    let y = random.binary(&genetic, 0.5, 0.4);
    x.set_column(1, &variants.column(2).map(|dosage| 2.0 - dosage));
    variants.column_mut(0).fill(0.0);
    variants.column_mut(1).fill(2.0);
    for method in [Method::Linear, Method::Refit, Method::Logistic] {
        let reasons: Vec<_> = scan(&genetic.k, &x, &y, method, &variants)
            .iter()
            .map(|outcome| outcome.err())
            .collect();
        assert_eq!(
            reasons[..4],
            [
                Some(Untestable::Constant),
                Some(Untestable::Constant),
                Some(Untestable::Collinear),
                None
            ]
        );
    }
    x.set_column(1, &(&y * 9.0 + random.normal(60, 1.0)));
    assert_eq!(plain(design(&x), y.as_slice(), Method::Logistic).err(), Some(Error::Explained));
}

#[test]
fn tails_match_closed_forms_and_never_vanish() {
    for t in [1e-4_f64, 0.3, 1.0, 2.5, 40.0, 1e6] {
        assert_near(
            PValue::f(t * t, 1.0).ln(),
            (t.recip().atan() / std::f64::consts::FRAC_PI_2).ln(),
            1e-11,
        );
        let root = (2.0 + t * t).sqrt();
        assert_near(PValue::f(t * t, 2.0).ln(), (2.0 / (root * (root + t))).ln(), 1e-11);
        assert_near(PValue::chi_square(t * t).deviate(), t, 1e-8 * t.max(1.0));
    }
    for statistic in [0.5, 2.9, 3.1, 899.0, 901.0, 5000.0] {
        assert_near(PValue::f(statistic, 1e9).ln() / PValue::chi_square(statistic).ln(), 1.0, 1e-5);
    }
    assert_eq!(PValue::f(0.0, 10.0).value(), 1.0);
    assert!(
        PValue::f(1e9, 1e5).value() > 0.0 && PValue::f(1e9, 1e5).to_string().contains("e-2000")
    );
    let mut doubled = [0.1, 0.909_872_8, 30.0].map(PValue::chi_square);
    assert_near(inflation(&mut doubled).unwrap(), 2.0, 1e-6);
}
