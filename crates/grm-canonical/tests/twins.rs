//! Each fast path agrees with its definition, written out naively.

mod common;

use base::Progress;
use common::*;
use genotypes::{Filter, MISSING};
use grm_canonical::{Method, Options, Packed, Weights, king_pairs, ldak};
use grm_core::Relatedness;
use proptest::prelude::*;
use proptest::sample::select;

/// Sums are in single precision.
const TOLERANCE: f64 = 2e-6;

fn any_cohort() -> impl Strategy<Value = Calls> {
    let variants = prop_oneof![20..90_usize, 500..1500_usize];
    (any::<u64>(), 3..210_usize, variants, select(&[0.0, 0.01, 0.06, 0.3]))
        .prop_map(|(seed, samples, variants, missing)| cohort(seed, samples, variants, missing))
}

/// Options, and the weights that they hold.
fn weighted(
    method: Method,
    alpha: Option<f64>,
    uneven: bool,
    variants: usize,
) -> (Options, Vec<f64>) {
    let weight =
        |v: usize| if uneven { ((v + 1) % 7) as f64 * (v as f64).sin().exp() } else { 1.0 };
    let weights: Vec<_> = (0..variants).map(weight).collect();
    let names: Vec<_> = (0..variants).map(|v| format!("v{v}")).collect();
    let listed = Weights::new(names.iter().map(String::as_str).zip(weights.iter().copied()));
    (Options { method, alpha, weights: Some(listed.unwrap()), ..Options::default() }, weights)
}

fn naive_king(calls: &Calls, i: usize, j: usize) -> (f64, [u32; 3]) {
    let count = |test: &dyn Fn(u8, u8) -> bool| {
        calls.iter().filter(|v| v[i] != MISSING && v[j] != MISSING && test(v[i], v[j])).count()
            as u32
    };
    let (het_het, ibs0) = (count(&|x, y| x == 1 && y == 1), count(&|x, y| x.abs_diff(y) == 2));
    let (a, b) = (count(&|x, y| x == 1 && y != 1), count(&|x, y| x != 1 && y == 1));
    let kinship = 0.5 - f64::from(4 * ibs0 + a + b) / f64::from(4 * (het_het + a.min(b)));
    (kinship, [count(&|_, _| true), het_het, ibs0])
}

fn check_king(calls: &Calls, cutoff: f64, rows: impl Iterator<Item = usize>) {
    let matrix = grm(&genotypes(calls), &method(Method::King)).unwrap();
    let close = king_pairs(&genotypes(calls), &Filter::default(), cutoff, Progress::NONE).unwrap();
    assert_eq!(close.pairs, matrix.pairs(cutoff));
    for (i, j) in rows.flat_map(|i| (0..=i).map(move |j| (i, j))) {
        assert_eq!(matrix.values().get(i, j), naive_king(calls, i, j).0, "{i} {j}");
    }
    for (pair, found) in close.pairs.pairs.iter().zip(close.sharing) {
        let expected = naive_king(calls, pair.i as usize, pair.j as usize).1;
        assert_eq!([found.variants, found.het_het, found.ibs0], expected);
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn grms_match_their_definitions(
        calls in any_cohort(),
        method in select(&[Method::Gcta, Method::VanRaden1, Method::VanRaden2, Method::Ldak, Method::Dominance]),
        alpha in proptest::option::of(-1.5..1.0),
        (uneven, pairwise) in any::<(bool, bool)>(),
    ) {
        let (mut options, weights) = weighted(method, alpha, uneven, calls.len());
        options.pairwise = Some(pairwise && method != Method::Ldak);
        let found = grm(&genotypes(&calls), &options).unwrap();
        let error = error(found.values().values(), &naive_grm(&calls, &options, &weights));
        prop_assert!(error < TOLERANCE, "{error}");
    }

    #[test]
    fn the_packed_product_is_that_of_the_matrix(
        calls in any_cohort(),
        method in select(&[Method::VanRaden1, Method::VanRaden2, Method::Ldak]),
        columns in 1..20_usize,
    ) {
        let ((options, weights), n) = (weighted(method, None, true, calls.len()), calls[0].len());
        let (packed, _) = Packed::new(&genotypes(&calls), &Filter::default(), &options, Progress::NONE).unwrap();
        let lower = naive_grm(&calls, &options, &weights);
        let block: Vec<_> = (0..n * columns).map(|at| (at as f64).sin()).collect();
        let entry = |i: usize, j: usize| lower[i.max(j) * (i.max(j) + 1) / 2 + i.min(j)];
        let expected: Vec<f64> = (0..n * columns)
            .map(|at| (0..n).map(|j| entry(at / columns, j) * block[j * columns + at % columns]).sum())
            .collect();
        prop_assert!(error(&packed.multiply(&block, columns), &expected) < 1e-11);
        let weight = grm(&genotypes(&calls), &options).unwrap().weight.unwrap();
        prop_assert!((packed.weight().unwrap() / weight - 1.0).abs() < 1e-6);
        prop_assert!(error(packed.dense(Progress::NONE).unwrap().values().values(), &lower) < TOLERANCE);
    }

    #[test]
    fn king_matches_its_definition(calls in any_cohort()) {
        check_king(&calls, 0.05, 0..calls[0].len());
    }

    /// These conditions are met by the least-squares solution and by nothing else.
    #[test]
    fn ldak_weights_are_optimal(seed: u64, samples in 10..80_usize, window in 0..30_u64, thin: bool) {
        let calls = cohort(seed, samples, 150, 0.01);
        let settings = ldak::Settings { window: 1000 * window, thin };
        let found = ldak::weights(&genotypes(&calls), &Filter::default(), settings, Progress::NONE).unwrap().0;
        let values: Vec<_> = calls.iter().map(|calls| centred(calls).0).collect();
        let dot = |j: usize, k: usize| values[j].iter().zip(&values[k]).map(|(a, b)| a * b).sum::<f64>();
        let r2 = |j: usize, k: usize| {
            if j.abs_diff(k) as u64 <= window { dot(j, k).powi(2) / (dot(j, j) * dot(k, k)) } else { 0.0 }
        };
        let kept: Vec<_> = (0..150).filter(|&j| found[j].neighbours > 0).collect();
        for j in (0..150).filter(|&j| dot(j, j) > 0.0) {
            let duplicated = |among: &[usize]| among.iter().any(|&k| k > j && r2(j, k) >= 0.98);
            match kept.contains(&j) {
                true => prop_assert!(!(thin && duplicated(&kept))),
                false => prop_assert!(thin && duplicated(&Vec::from_iter(0..150))),
            }
        }
        let residual = |&j: &usize| 1.0 - kept.iter().map(|&k| r2(j, k) * found[k].weight).sum::<f64>();
        let residuals: Vec<_> = kept.iter().map(residual).collect();
        for &j in &kept {
            let gradient: f64 = kept.iter().zip(&residuals).map(|(&k, r)| r2(j, k) * r).sum();
            prop_assert!(found[j].weight >= 0.0 && gradient < 1e-7);
            prop_assert!(found[j].weight == 0.0 || gradient > -1e-7);
        }
    }
}

#[test]
fn many_blocks_give_the_same_bits_on_any_threads() {
    let calls = cohort(1, 70, 35_000, 0.01);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let (all, options) = (genotypes(&calls), Options::default());
            let (packed, _) =
                Packed::new(&all, &Filter::default(), &options, Progress::NONE).unwrap();
            (grm(&all, &options).unwrap(), packed.multiply(&centred(&calls[5]).0, 1))
        })
    };
    let one = on(1);
    assert_eq!(one, on(3));
    let expected = naive_grm(&calls, &Options::default(), &vec![1.0; calls.len()]);
    assert!(error(one.0.values().values(), &expected) < TOLERANCE);
    check_king(&calls, 0.0, [1, 69].into_iter());
}

#[test]
fn many_samples_span_several_tiles_and_passes() {
    let calls = cohort(2, 700, 600, 0.02);
    let found = grm(&genotypes(&calls), &Options::default()).unwrap();
    let expected = naive_grm(&calls, &Options::default(), &[1.0; 600]);
    assert!(error(found.values().values(), &expected) < TOLERANCE);

    let calls = cohort(3, 6300, 60, 0.02);
    check_king(&calls, 0.35, [4000, 4479, 4480, 6299].into_iter());
    let (found, last) = (grm(&genotypes(&calls), &method(Method::VanRaden1)).unwrap(), 6299);
    let columns: Vec<_> = calls.iter().map(|calls| centred(calls)).collect();
    let divisor: f64 = columns.iter().map(|(_, p)| 2.0 * p * (1.0 - p)).sum();
    let entry = |j: usize| columns.iter().map(|(c, _)| c[last] * c[j]).sum::<f64>() / divisor;
    assert!(error(found.values().row(last), &Vec::from_iter((0..=last).map(entry))) < TOLERANCE);
}

#[test]
fn long_chromosomes_are_weighted_section_by_section() {
    let (all, settings) =
        (genotypes(&cohort(4, 300, 4000, 0.0)), ldak::Settings { window: 20_000, thin: true });
    let found = ldak::weights(&all, &Filter::default(), settings, Progress::NONE).unwrap().0;
    let weighted: Vec<_> = found.iter().filter(|each| each.weight > 0.0).collect();
    assert!(weighted.len() > 2500);
    // A seam between sections would show as a variant whose window's weight is far from 1.
    assert!(weighted.iter().all(|each| (each.check - 1.0).abs() < 0.2));
}
