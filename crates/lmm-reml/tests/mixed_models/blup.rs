//! Predictions against Henderson's equations.

use base::Progress;
use lmm_reml::{Model, Records, Solver};

use crate::assert_near;
use crate::naive::{Matrix, Vector};
use crate::simulate::{Effect, Random, records, stored};

#[test]
fn gblup_agrees_with_snp_blup() {
    let (mut random, [genetic, residual]) = (Random::new(1), [0.7, 0.4]);
    let (effect, x) = (Effect::of(&random.sibs(80, 50)), random.covariates(90));
    // Twenty samples have no record, and thirty have two.
    let samples: Vec<_> = (0..90).map(|record| 20 + record % 60).collect();
    let (markers, weights) =
        (effect.root.select_rows(&samples), Vector::from_fn(90, |_, _| 0.5 + random.uniform()));
    let y = &markers * random.normal(50, genetic) + random.normal(90, residual);
    let records =
        Records { samples, weights: Some(weights.as_slice().to_vec()), ..records(&x, &y) };

    // The mixed-model equations, with the markers' effects as the unknowns.
    let both = Matrix::from_fn(90, 52, |i, j| if j < 2 { x[(i, j)] } else { markers[(i, j - 2)] });
    let weighted = both.transpose() * Matrix::from_diagonal(&(weights / residual));
    let ridge = Matrix::from_fn(52, 52, |i, j| f64::from(i == j && i >= 2) / genetic);
    let inverse = (&weighted * both + ridge).try_inverse().unwrap();
    let solution = &inverse * weighted * y;
    let values = &effect.root * solution.rows(2, 50);
    let errors = &effect.root * inverse.view((2, 2), (50, 50)) * effect.root.transpose();

    let k = stored(&effect.k);
    for solver in [Solver::Dense, Solver::MatrixFree] {
        let model = Model { solver: Some(solver), ..Model::new([("k", &k as _)]) };
        let found = model.predict(&records, &[genetic, residual], Progress::NONE).unwrap();
        let effects = effect.root.transpose() * Vector::from_vec(found.loadings) * genetic;
        assert!((effects - solution.rows(2, 50)).amax() < 1e-7);
        assert!((Vector::from_vec(found.breeding_values) - &values).amax() < 1e-7);
        assert_near(found.fixed_effects[1].value, solution[1], 1e-7);
        assert_eq!(found.reliabilities.is_some(), solver == Solver::Dense);
        for (at, reliability) in found.reliabilities.into_iter().flatten().enumerate() {
            assert_near(reliability, 1.0 - errors[(at, at)] / (genetic * effect.k[(at, at)]), 1e-9);
        }
    }
}

#[test]
fn a_fold_is_predicted_without_any_record_of_its_samples() {
    let mut random = Random::new(2);
    let (effect, x) = (Effect::of(&random.sibs(100, 30)), random.covariates(180));
    let samples: Vec<_> = (0..180).map(|record| record % 90).collect();
    let y = random.effect(&effect, 1.0).select_rows(&samples) + random.normal(180, 0.5);
    let (mut records, k) = (Records { samples, ..records(&x, &y) }, stored(&effect.k));
    let model = Model::new([("k", &k as _)]);
    let effects = model.fit(&records, Progress::NONE).unwrap().traits.remove(0).fixed_effects;
    let before = model.cross_validate(&records, &effects, None, 5, Progress::NONE).unwrap();
    assert!(before.correlation > 0.6 && (0.8..1.2).contains(&before.slope), "{before:?}");
    assert_eq!(before.held_out.iter().flatten().filter(|(fold, _)| *fold == 4).count(), 18);
    assert!(before.held_out[90..].iter().all(Option::is_none));

    [3, 93].into_iter().for_each(|record| records.values[record] += 5.0);
    let after = model.cross_validate(&records, &effects, None, 5, Progress::NONE).unwrap();
    for (before_one, after_one) in before.held_out.iter().zip(&after.held_out).take(90) {
        assert_eq!(before_one == after_one, before_one.unwrap().0 == before.held_out[3].unwrap().0);
    }
}
