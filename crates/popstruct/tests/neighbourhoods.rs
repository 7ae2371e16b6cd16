//! The separation index and the comparison of matrices against naive twins, and UMAP.

use base::Progress;
use grm_core::{Kind, Matrix, Triangle};
use popstruct::{Coordinates, UmapOptions, compare, separation, umap};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use samples::Samples;

/// Each other sample counts with its chance of a place when ties are broken at random.
fn naive_index(points: &[([u8; 2], Option<u32>)], axes: usize) -> f64 {
    let labelled: Vec<_> = points.iter().filter(|point| point.1.is_some()).collect();
    let score = |a: usize| {
        let far = |b: usize| {
            (0..axes)
                .map(|k| u32::from(labelled[a].0[k].abs_diff(labelled[b].0[k])).pow(2))
                .sum::<u32>()
        };
        let others = || (0..labelled.len()).filter(|&b| b != a);
        let kin: Vec<_> = others().filter(|&b| labelled[b].1 == labelled[a].1).collect();
        let chance = |&b: &usize| {
            let nearer = others().filter(|&c| far(c) < far(b)).count() as f64;
            ((kin.len() as f64 - nearer) / others().filter(|&c| far(c) == far(b)).count() as f64)
                .clamp(0.0, 1.0)
        };
        (1.0 + kin.iter().map(chance).sum::<f64>()) / (kin.len() + 1) as f64
    };
    (0..labelled.len()).map(score).sum::<f64>() / labelled.len() as f64
}

fn naive_line(x: &[f64], y: &[f64]) -> (f64, f64, f64) {
    let mean = |v: &[f64]| v.iter().sum::<f64>() / v.len() as f64;
    let covariance = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(p, q)| (p - mean(a)) * (q - mean(b))).sum::<f64>()
    };
    let slope = covariance(x, y) / covariance(x, x);
    (
        covariance(x, y) / (covariance(x, x) * covariance(y, y)).sqrt(),
        slope,
        mean(y) - slope * mean(x),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_index_matches_its_twin(mut points in prop::collection::vec(([0..4u8, 0..4], prop::option::of(0..4u32)), 1..40)) {
        points[0].1 = Some(0);
        let coordinates = Coordinates::new(points.iter().flat_map(|point| point.0.map(f64::from)).collect(), 2)?;
        let labels: Vec<_> = points.iter().map(|point| point.1).collect();
        for (found, axes) in separation(&coordinates, &labels, Progress::NONE)?.iter().zip(1..) {
            prop_assert!((found.value - naive_index(&points, axes)).abs() < 1e-12 && found.error == 0.0);
        }
    }

    #[test]
    fn a_comparison_matches_its_twin(entries in prop::collection::vec([-4..5i8, -9..9], 78), order in Just((0..12).collect::<Vec<usize>>()).prop_shuffle()) {
        let [first, second] = [0, 1].map(|side| {
            let values = Triangle::from_fn(12, |i, j| entries[Triangle::entries(i) + j][side].into()).unwrap();
            Matrix::new(Samples::unnamed(12), values, Kind::Unknown)
        });
        let shared = &order[..9];
        let found = compare(&first, &second.select(shared)?)?;
        let [x, y] = [&first, &second].map(|matrix| {
            (0..9).flat_map(|i| (0..i).map(move |j| matrix.values().get(shared[i], shared[j]))).collect::<Vec<_>>()
        });
        let ranks = |all: &[f64]| all.iter().map(|a| all.iter().map(|b| f64::from(b < a) + f64::from(b <= a)).sum()).collect::<Vec<f64>>();
        let ((pearson, slope, intercept), spearman) = (naive_line(&x, &y), naive_line(&ranks(&x), &ranks(&y)).0);
        let errors = [found.pearson - pearson, found.slope - slope, found.intercept - intercept, found.spearman - spearman];
        prop_assert!(found.samples == 9 && errors.iter().all(|error| error.abs() < 1e-12));
    }
}

/// Clouds of unit spread, each `apart` along its own axis.
fn clouds(n: usize, count: usize, apart: f64) -> (Coordinates, Vec<Option<u32>>) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let value = |at: usize| {
        rng.sample::<f64, _>(StandardNormal) + apart * f64::from(at / count % count == at % count)
    };
    let points = Coordinates::new((0..n * count).map(value).collect(), count).unwrap();
    (points, (0..n).map(|i| Some((i % count) as u32)).collect())
}

#[test]
fn a_large_cohort_gets_an_estimate() {
    let (points, labels) = clouds(9000, 2, 0.0);
    let by_chance = separation(&points, &labels, Progress::NONE).unwrap()[1];
    assert!(by_chance.error > 0.0 && (by_chance.value - 0.5).abs() < 0.002, "{by_chance:?}");
}

#[test]
fn umap_parts_clouds_that_two_axes_mix_and_follows_its_seed() {
    let (points, labels) = clouds(600, 8, 7.0);
    let index = |points| separation(points, &labels, Progress::NONE).unwrap()[1].value;
    let with_seed =
        |seed| umap(&points, &UmapOptions { seed, ..Default::default() }, Progress::NONE).unwrap();
    let plane = with_seed(1);
    assert!(index(&points) < 0.45 && index(&plane) > 0.97, "{}", index(&plane));
    assert!(plane == with_seed(1) && plane != with_seed(2));
}

#[test]
fn umap_takes_few_or_equal_points() {
    for values in [vec![1.0, 2.0, 4.0], vec![0.0; 200]] {
        let plane =
            umap(&Coordinates::new(values, 1).unwrap(), &Default::default(), Progress::NONE)
                .unwrap();
        assert!(plane.points().flatten().all(|value| value.abs() < 1e3));
    }
}
