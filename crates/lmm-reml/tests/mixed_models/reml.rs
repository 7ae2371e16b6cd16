//! REML against the likelihood's definition.

use std::assert_matches;
use std::f64::consts::TAU;
use std::ops::ControlFlow;

use base::Progress;
use grm_core::Subset;
use lmm_reml::{Band, Design, Error, Estimate, Fit, Lattice, Model, RATIOS, Records, Solver};

use crate::assert_near;
use crate::naive::{self, Matrix, Vector};
use crate::simulate::{Effect, Random, centre, design, records, stored, triangle};

const NONE: Progress = Progress::NONE;

fn fit(matrices: &[&Matrix], records: &Records) -> Result<Fit, Error> {
    let matrices: Vec<_> = matrices.iter().map(|k| stored(k)).collect();
    Model::new(["a", "b"].into_iter().zip(matrices.iter().map(|k| k as _))).fit(records, NONE)
}

/// Checks that the score is 0, or points out of the parameter space, and all that is reported.
fn assert_optimum(fit: &Fit, estimates: &[Estimate], terms: &[Matrix], x: &Matrix, y: &Vector) {
    let variances: Vec<_> = estimates.iter().map(|estimate| estimate.value).collect();
    let twin = naive::fit(naive::sum(terms, &variances), x, y);
    let (score, information) = naive::derivatives(terms, &twin.p, y);
    let covariance = information.try_inverse().unwrap();
    for (at, estimate) in estimates.iter().enumerate() {
        let error = covariance[(at, at)].sqrt();
        assert_near(
            if estimate.value == 0.0 { score[at].max(0.0) } else { score[at] } * error,
            0.0,
            1e-4,
        );
        assert_near(estimate.standard_error / error, 1.0, 1e-4);
    }
    assert_near(fit.log_likelihood, twin.log_likelihood, 1e-7);
    for (at, effect) in fit.traits.iter().flat_map(|each| &each.fixed_effects).enumerate() {
        assert_near(effect.value, twin.coefficients[at], 1e-4 * effect.standard_error);
        assert_near(effect.standard_error / twin.covariance[(at, at)].sqrt(), 1.0, 1e-4);
    }
}

fn variances(fit: &Fit) -> Vec<Estimate> {
    fit.traits[0].variances.iter().map(|each| each.variance).collect()
}

#[test]
fn one_and_two_components_reach_the_optimum_at_every_size() {
    let mut on_boundary = 0;
    for (seed, n) in (0..).zip([24, 32, 33, 34, 64, 65, 97, 161, 170].repeat(2)) {
        let mut random = Random::new(seed);
        let [a, b] = [n / 2, 2 * n].map(|variants| Effect::of(&random.sibs(n, variants)));
        let (x, identity) = (random.covariates(n), Matrix::identity(n, n));
        let y = random.heritable(&a, 0.3) + x.column(1) * 3.0;
        let (one, two) = (
            fit(&[&b.k], &records(&x, &y)).unwrap(),
            fit(&[&a.k, &b.k], &records(&x, &y)).unwrap(),
        );
        if [&one, &two].iter().any(|fit| fit.traits[0].variances.last().unwrap().boundary) {
            continue;
        }
        assert_optimum(&one, &variances(&one), &[b.k.clone(), identity.clone()], &x, &y);
        let band = Band::new(&triangle(&b.k), NONE).unwrap();
        let searched = Lattice::new(band, RATIOS).unwrap().fit(&design(&x), y.as_slice()).unwrap();
        let constant = (x.transpose() * &x).determinant().ln() - (n - 2) as f64 * TAU.ln();
        assert_near(searched.log_likelihood, one.log_likelihood + 0.5 * constant, 1e-3);
        assert_optimum(&two, &variances(&two), &[a.k, b.k, identity], &x, &y);
        assert_near(two.test.as_ref().unwrap().null_log_likelihood, one.log_likelihood, 1e-7);
        assert!(
            two.traits[0]
                .variances
                .iter()
                .all(|each| each.boundary == (each.variance.value == 0.0))
        );
        on_boundary += usize::from(two.traits[0].variances[1].boundary);
    }
    assert!((3..15).contains(&on_boundary), "{on_boundary} fits were on the boundary");
}

#[test]
fn rough_steps_end_at_the_same_optimum() {
    let (mut random, n) = (Random::new(40), 520);
    let [a, b] = [100, 300].map(|variants| Effect::of(&random.sibs(n, variants)));
    let x = random.covariates(n);
    let both = (random.heritable(&a, 0.5) + random.heritable(&b, 0.5)) * 1e3;
    // With noise that shuns the second matrix, its variance is on the boundary.
    let noise = (&b.k + Matrix::identity(n, n)).lu().solve(&random.normal(n, 1.0)).unwrap();
    let terms = [a.k.clone(), b.k.clone(), Matrix::identity(n, n)];
    for (y, is_zero) in [(both, false), (random.effect(&a, 0.2) + noise, true)] {
        let two = fit(&[&a.k, &b.k], &records(&x, &y)).unwrap();
        assert_optimum(&two, &variances(&two), &terms, &x, &y);
        assert_eq!(two.traits[0].variances[1].boundary, is_zero);
    }
}

#[test]
fn repeated_and_weighted_records_reach_the_optimum() {
    let mut random = Random::new(1);
    let genetic = Effect::of(&random.sibs(60, 200));
    let samples: Vec<_> = (0..130).map(|record| record * 7 % 53).collect();
    let z = Matrix::from_fn(130, 60, |record, sample| f64::from(samples[record] == sample));
    let (x, weights) =
        (random.covariates(130), Vector::from_fn(130, |_, _| 0.5 + 3.0 * random.uniform()));
    let y = &z * random.heritable(&genetic, 0.5)
        + random.normal(130, 1.0).component_div(&weights.map(f64::sqrt));
    let records =
        Records { samples, weights: Some(weights.as_slice().to_vec()), ..records(&x, &y) };
    let terms = [
        &z * &genetic.k * z.transpose(),
        &z * z.transpose(),
        Matrix::from_diagonal(&weights.map(f64::recip)),
    ];

    let k = stored(&genetic.k);
    let model = Model::new([("k", &k as _)]);
    let plain = model.fit(&records, NONE).unwrap();
    assert_optimum(&plain, &variances(&plain), &[terms[0].clone(), terms[2].clone()], &x, &y);
    let fit = Model { permanent: true, ..model }.fit(&records, NONE).unwrap();
    assert_optimum(&fit, &variances(&fit), &terms, &x, &y);
    assert_eq!((fit.traits[0].records, fit.traits[0].samples), (130, 53));
    assert_near(
        fit.traits[0].repeatability.unwrap().value,
        1.0 - fit.traits[0].variances[2].share.value,
        1e-12,
    );
}

#[test]
fn two_traits_of_overlapping_samples_reach_the_optimum() {
    let mut random = Random::new(2);
    let genetic = Effect::of(&random.sibs(120, 80));
    let (x, shared) = (random.covariates(120), random.heritable(&genetic, 0.6));
    let [first, second] =
        [1.0, 1000.0].map(|scale| (random.heritable(&genetic, 0.5) + &shared) * scale);
    let part = |y: &Vector, start| Records {
        samples: (start..start + 100).collect(),
        ..records(&x.rows(start, 100).into(), &y.rows(start, 100).into())
    };
    let (pair, k) = ([&part(&first, 0), &part(&second, 20)], stored(&genetic.k));
    let model = Model::new([("k", &k as _)]);
    let fit = model.fit_pair(pair, NONE).unwrap();

    let (sample, mut terms, mut estimates) =
        (|record: usize| record % 100 + record / 100 * 20, vec![], vec![]);
    for (at, matrix) in [genetic.k, Matrix::identity(120, 120)].iter().enumerate() {
        terms.extend([0, 2, 1].map(|sum| {
            Matrix::from_fn(200, 200, |i, j| {
                f64::from(i / 100 + j / 100 == sum) * matrix[(sample(i), sample(j))]
            })
        }));
        estimates.extend([
            fit.traits[0].variances[at].variance,
            fit.traits[1].variances[at].variance,
            fit.correlations[at].covariance,
        ]);
    }
    let stacked =
        Matrix::from_fn(200, 4, |i, j| f64::from(i / 100 == j / 2) * x[(sample(i), j % 2)]);
    let y = Vector::from_iterator(200, pair.iter().flat_map(|records| records.values.clone()));
    assert_optimum(&fit, &estimates, &terms, &stacked, &y);

    let free = Model { solver: Some(Solver::MatrixFree), ..model }.fit_pair(pair, NONE).unwrap();
    let found = free.correlations[0].correlation;
    assert_near(
        found.value,
        fit.correlations[0].correlation.value,
        4.0 * found.monte_carlo_error.unwrap(),
    );
}

#[test]
fn a_correlation_stays_within_its_limits() {
    let mut on_boundary = 0;
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let genetic = Effect::of(&random.sibs(60, 40));
        let (x, effect, k) = (
            random.covariates(60),
            random.effect(&genetic, (seed % 3) as f64 / 2.0),
            stored(&genetic.k),
        );
        let [a, b] =
            [1.0, -1.0].map(|sign| records(&x, &(&effect * sign + random.normal(60, 1.0))));
        let fit = Model::new([("k", &k as _)]).fit_pair([&a, &b], NONE).unwrap();
        let found = &fit.correlations[0];
        assert!(found.correlation.value.abs() < 1.0 - 1e-9 || found.boundary);
        assert!(fit.log_likelihood > fit.test.unwrap().null_log_likelihood - 0.5);
        on_boundary += usize::from(found.boundary);
    }
    assert!(on_boundary > 6);
}

#[test]
fn heritability_ignores_the_scale_and_mean_of_a_matrix() {
    let mut random = Random::new(3);
    let (genetic, x) = (random.tree(80).0, random.covariates(80));
    let records = records(&x, &random.heritable(&genetic, 0.5));
    let [plain, changed] = [&genetic.k, &(&genetic.k * 0.05).add_scalar(0.3)]
        .map(|k| fit(&[k], &records).unwrap().traits.remove(0));
    assert_near(changed.heritability.value, plain.heritability.value, 1e-6);
    assert_near(changed.heritability.standard_error, plain.heritability.standard_error, 1e-6);
    assert_near(changed.variances[0].scale, 0.05, 1e-12);
    assert!(changed.unscaled_heritability.value > 0.9 && plain.heritability.value < 0.7);
}

#[test]
fn an_indefinite_matrix_is_fitted_as_it_is() {
    let mut random = Random::new(4);
    let (genetic, x) = (Effect::of(&random.sibs(90, 60)), random.covariates(90));
    let (k, y) = (&genetic.k - Matrix::identity(90, 90) * 0.02, random.heritable(&genetic, 0.9));
    let found = fit(&[&k], &records(&x, &y)).unwrap();
    assert_optimum(&found, &variances(&found), &[k, Matrix::identity(90, 90)], &x, &y);

    let noiseless = fit(&[&genetic.k], &records(&x, &random.effect(&genetic, 1.0))).unwrap();
    assert!(
        noiseless.traits[0].variances[1].boundary && noiseless.traits[0].heritability.value > 0.999
    );
}

#[test]
fn many_traits_give_what_each_gives_alone() {
    let mut random = Random::new(5);
    let (genetic, x) = (Effect::of(&random.sibs(70, 60)), random.covariates(70));
    let each = [70, 50, 70, 50]
        .map(|n| records(&x.rows(0, n).into(), &random.heritable(&genetic, 0.5).rows(0, n).into()));
    let k = stored(&genetic.k);
    let model = Model::new([("k", &k as _)]);
    assert_eq!(
        model.fit_each(&each, NONE).unwrap(),
        each.map(|records| model.fit(&records, NONE).unwrap())
    );
}

#[test]
fn matrix_free_fits_scatter_about_the_dense_one_by_their_monte_carlo_error() {
    let mut random = Random::new(6);
    let ([a, b], x) =
        ([60, 300].map(|variants| Effect::of(&random.sibs(160, variants))), random.covariates(160));
    let records = records(&x, &(random.heritable(&a, 0.6) + random.effect(&b, 0.8)));
    let matrices = [stored(&a.k), stored(&b.k)];
    // A subset is known only by its products.
    let [a, b] = matrices.each_ref().map(|k| Subset::new(k, (0..160).collect()));
    let model = Model::new([("a", &a as _), ("b", &b as _)]);
    let dense = model.fit(&records, NONE).unwrap();
    let mut squares = [0.0; 2];
    for seed in 0..12 {
        let free = Model { solver: Some(Solver::MatrixFree), seed, ..model.clone() }
            .fit(&records, NONE)
            .unwrap();
        let (found, test) = (free.traits[0].heritability, free.test.unwrap());
        squares[0] += ((found.value - dense.traits[0].heritability.value)
            / found.monte_carlo_error.unwrap())
        .powi(2)
            / 12.0;
        squares[1] += ((test.statistic - dense.test.as_ref().unwrap().statistic)
            / test.monte_carlo_error.unwrap())
        .powi(2)
            / 12.0;
    }
    assert!(
        squares.iter().all(|mean| (0.3..2.5).contains(mean)),
        "the mean squared errors are {squares:?}"
    );
}

fn matrix_free(k: &Matrix, records: &Records) -> Fit {
    let k = stored(k);
    let products = Subset::new(&k, (0..records.samples.len()).collect());
    let model = Model { solver: Some(Solver::MatrixFree), ..Model::new([("a", &products as _)]) };
    model.fit(records, NONE).unwrap()
}

#[test]
fn a_matrix_free_likelihood_is_exact_where_probes_have_no_noise() {
    // Signs give the exact trace of any function of a diagonal matrix.
    let (mut random, n) = (Random::new(10), 200);
    let variances = Vector::from_fn(n, |_, _| 30.0 * random.uniform().powi(4));
    let y = random.normal(n, 1.0).component_mul(&variances.map(|variance| (1.0 + variance).sqrt()));
    let (k, x) = (Matrix::from_diagonal(&variances), random.covariates(n));
    let found = matrix_free(&k, &records(&x, &y));
    let v = naive::sum(&[k, Matrix::identity(n, n)], &found.variances());
    assert_near(found.log_likelihood, naive::fit(v, &x, &y).log_likelihood, 2e-3);
}

#[test]
fn a_matrix_free_heritability_ignores_the_mean_of_a_matrix() {
    let mut random = Random::new(11);
    let (genetic, x) = (Effect::of(&random.sibs(100, 200)), random.covariates(100));
    let records = records(&x, &random.heritable(&genetic, 0.5));
    let [centred, shifted] = [0.0, 2.0].map(|mean| {
        matrix_free(&genetic.k.add_scalar(mean), &records).traits[0].heritability.value
    });
    assert!((0.1..0.9).contains(&centred));
    assert_near(shifted, centred, 1e-3);
}

#[test]
fn models_that_cannot_be_fitted_are_refused() {
    let mut random = Random::new(7);
    let (genetic, x) = (Effect::of(&random.sibs(40, 60)), random.covariates(40));
    let (k, sound) = (&genetic.k, records(&x, &random.heritable(&genetic, 0.5)));
    assert_eq!(fit(&[k, &(k * 3.0)], &sound), Err(Error::Confounded("a".into(), "b".into())));
    let star = centre(&Matrix::identity(40, 40));
    assert_eq!(fit(&[&star], &sound), Err(Error::Confounded("a".into(), "residual".into())));
    assert_matches!(fit(&[k, &(k + star)], &sound), Err(Error::Confounded(..)));
    assert_eq!(fit(&[&Matrix::repeat(40, 40, 1.0)], &sound), Err(Error::Flat("a".into())));
    assert_eq!(fit(&[&(k * f64::NAN)], &sound), Err(Error::NotPositive));
    assert_eq!(fit(&[k], &records(&x, &Vector::repeat(40, 2.0))), Err(Error::Constant));
    assert_eq!(fit(&[k], &records(&x, &(x.column(1) * 2.0))), Err(Error::Explained));
    assert_matches!(
        fit(&[k], &Records { samples: vec![40; 40], ..sound.clone() }),
        Err(Error::Invalid(_))
    );
    assert_matches!(
        fit(&[k], &Records { design: design(&x.rows(0, 9).into()), ..sound.clone() }),
        Err(Error::Invalid(_))
    );
    assert_matches!(Design::intercept(2), Err(Error::TooFewRecords { .. }));
    let stop = |_: &str, _| ControlFlow::Break(());
    assert_matches!(
        Model::new([("k", &stored(k) as _)]).fit(&sound, Progress::new(&stop)),
        Err(Error::Cancelled(_))
    );
}
