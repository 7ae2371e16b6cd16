//! Traits against their definitions.

mod common;

use common::*;
use genotypes::{Filter, Genotypes};
use grm_core::{Kind, Matrix, Relatedness, Triangle};
use samples::Samples;
use sim_genealogy::pedigree::{GeneDrop, Generation, Pedigree};
use sim_genealogy::{HeritableTrait, SharpTrait, random_effect};

fn pedigree(size: usize, generations: usize) -> Pedigree {
    let generation =
        Generation { men: size / 2, women: size / 2, unrelated: 0.1, half_siblings: 0.2 };
    Pedigree::simulate(&vec![generation; generations], 1, QUIET).unwrap().pedigree
}

fn genotypes() -> Genotypes {
    let settings = GeneDrop { variants: 3000, frequencies: [0.01, 0.5], ..Default::default() };
    settings.simulate(&pedigree(1000, 2), 1).unwrap()
}

fn matrix(size: usize, kind: Kind, entry: impl Fn(usize, usize) -> f64 + Sync) -> Matrix {
    Matrix::new(Samples::unnamed(size), Triangle::from_fn(size, entry).unwrap(), kind)
}

#[test]
fn genetic_values_are_the_sums_of_the_effects_and_have_the_heritability() {
    let settings = HeritableTrait {
        heritability: 0.3,
        causal_variants: Some(40),
        prevalence: Some(0.1),
        ..Default::default()
    };
    let found = settings.on_genotypes(&genotypes(), 1, QUIET).unwrap();
    let (block, _) = genotypes().load(&Filter::default(), QUIET).unwrap();
    let mut sums = vec![0.0; 2000];
    for effect in &found.effects {
        let calls =
            block.calls(block.variants().iter().position(|v| *v == effect.variant).unwrap());
        for (sum, call) in sums.iter_mut().zip(calls.iter()) {
            *sum += effect.beta * (f64::from(call) - 2.0 * effect.frequency);
        }
    }
    assert_eq!(found.effects.len(), 40);
    assert!(sums.iter().zip(&found.genetic).all(|(sum, value)| (sum - value).abs() < 1e-12));
    assert!((mean(sums.iter().map(|g| g * g)).0 - 0.3).abs() < 1e-12);
    assert_mean("noise", found.values.iter().zip(&sums).map(|(y, g)| (y - g).powi(2)), 0.7);
    let mut by_liability: Vec<_> = found.values.iter().zip(found.cases.unwrap()).collect();
    by_liability.sort_by(|a, b| b.0.total_cmp(a.0));
    assert!(by_liability.iter().enumerate().all(|(rank, &(_, case))| case == (rank < 200)));
}

#[test]
fn effects_scale_with_alpha() {
    for alpha in [-1.0, 0.0, 0.5] {
        let found = HeritableTrait { alpha, ..Default::default() }
            .on_genotypes(&genotypes(), 2, QUIET)
            .unwrap();
        let [rare, common] = [true, false].map(|rare| {
            let class = found.effects.iter().filter(|effect| (effect.frequency < 0.15) == rare);
            mean(class.map(|e| e.beta.powi(2) / (e.frequency * (1.0 - e.frequency)).powf(alpha)))
        });
        assert!((rare.0 - common.0).abs() < 4.0 * rare.1.hypot(common.1), "α = {alpha}");
    }
}

#[test]
fn a_random_effect_has_the_covariance_of_the_pedigree() {
    let family = pedigree(4, 2);
    let draws: Vec<_> =
        (0..4000).map(|seed| random_effect(&family, seed, QUIET).unwrap()).collect();
    let expected = family.dense(QUIET).unwrap();
    for (i, j) in (0..8).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        assert_mean("covariance", draws.iter().map(|u| u[i] * u[j]), expected.values().get(i, j));
    }
}

#[test]
fn a_random_effect_is_the_square_root_times_the_noise() {
    // The square is singular and badly conditioned. The identity shows the noise.
    let n = 200;
    let root =
        matrix(n, Kind::Unknown, |i, j| if j < 10 { 0.0 } else { (i.min(j) as f64 - 9.0).sqrt() });
    let square = matrix(n, Kind::Grm, |i, j| {
        (0..n).map(|k| root.values().get(i, k) * root.values().get(k, j)).sum()
    });
    let noise = random_effect(&matrix(n, Kind::Grm, |i, j| f64::from(i == j)), 3, QUIET).unwrap();
    let (found, expected) = (random_effect(&square, 3, QUIET).unwrap(), root.multiply(&noise, 1));
    let error: f64 = found.iter().zip(&expected).map(|(a, b)| (a - b).powi(2)).sum();
    assert!(error.sqrt() < 1e-3 * expected.iter().map(|b| b * b).sum::<f64>().sqrt());

    let indefinite = matrix(n, Kind::Grm, |i, j| if i == j { [4.0, -0.1][i % 2] } else { 0.0 });
    let found = random_effect(&indefinite, 3, QUIET).unwrap();
    assert!((0..n).all(|i| (found[i] - [2.0, 0.0][i % 2] * noise[i]).abs() < 1e-9));
}

#[test]
fn the_sharp_trait_is_raised_in_one_deme() {
    let (samples, demes) = (Samples::unnamed(3000), [0, 1, 2].repeat(1000));
    let found = SharpTrait { deme: 1, ..Default::default() }.simulate(&samples, &demes, 1).unwrap();
    for (deme, shift) in [0.0, 2.0, 0.0].into_iter().enumerate() {
        let values = found.values.iter().skip(deme).step_by(3);
        assert_mean("mean", values.clone().copied(), shift);
        assert_mean("variance", values.map(|value| (value - shift).powi(2)), 1.0);
    }
    assert_says(
        SharpTrait { deme: 3, ..Default::default() }.simulate(&samples, &demes, 1),
        "deme 3",
    );
}

#[test]
fn impossible_traits_are_refused() {
    let (usual, family) = (HeritableTrait::default(), pedigree(10, 1));
    let on = |matrix: Matrix| usual.on_relatedness(&matrix, 1, QUIET);
    assert_says(on(matrix(5, Kind::King, |_, _| 0.1)), "not a covariance");
    assert_says(on(matrix(5, Kind::Grm, |_, _| f64::NAN)), "not finite");
    assert_says(on(matrix(5, Kind::Grm, |_, _| 0.0)), "do not differ");
    assert_says(on(matrix(5, Kind::Grm, |_, _| 1.0)), "do not differ");
    assert_says(
        HeritableTrait { heritability: 50.0, ..usual }.on_relatedness(&family, 1, QUIET),
        "is 50",
    );
    assert_says(
        HeritableTrait { prevalence: Some(0.01), ..usual }.on_relatedness(&family, 1, QUIET),
        "0 cases",
    );
    let many = HeritableTrait { causal_variants: Some(5000), ..usual };
    assert_says(
        many.on_genotypes(&genotypes(), 1, QUIET),
        "causal variants is 5000; it must be from 1 to",
    );
}

#[test]
#[cfg(feature = "tables")]
fn tables_hold_the_cases_and_the_effects() {
    use sim_genealogy::formats::phenotypes;
    let settings =
        HeritableTrait { causal_variants: Some(1), prevalence: Some(0.25), ..Default::default() };
    let (found, mut file) = (settings.on_genotypes(&genotypes(), 1, QUIET).unwrap(), Vec::new());
    phenotypes::write(&found, &mut file).unwrap();
    let text = String::from_utf8(std::mem::take(&mut file)).unwrap();
    assert!(text.starts_with("FID\tIID\ttrait\n0\tped_0\t"));
    assert_eq!(["\t1\n", "\t2\n"].map(|code| text.matches(code).count()), [1500, 500]);
    phenotypes::write_effects(&found.effects, &mut file).unwrap();
    let rows = base::table::Table::new(&file[..]).unwrap().rows().unwrap();
    assert_eq!(rows[1].parse(rows[0].find(&["beta"]).unwrap()), Some(found.effects[0].beta));
}
