//! PCA and MDS against matrices whose eigenpairs are known, and against their definition.

use std::assert_matches;

use base::Progress;
use grm_core::{Kind, Matrix, Relatedness, Subset, Triangle};
use popstruct::{Error, Overview, Pca, PcaOptions, Treatment, pca};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use samples::Samples;

fn matrix(n: usize, entry: impl Fn(usize, usize) -> f64 + Sync) -> Matrix {
    Matrix::new(Samples::unnamed(n), Triangle::from_fn(n, entry).unwrap(), Kind::Unknown)
}

/// The matrix with these eigenvalues for the cosine waves, whose rows therefore sum to 0.
fn with_spectrum(n: usize, spectrum: impl Fn(usize) -> f64) -> Matrix {
    let angle = std::f64::consts::PI / n as f64;
    let sum =
        |at: usize| (1..n).map(|k| spectrum(k - 1) * (angle * (k * at) as f64).cos()).sum::<f64>();
    let sums: Vec<_> = (0..2 * n).map(sum).collect();
    matrix(n, |i, j| (sums[i - j] + sums[i + j + 1]) / n as f64)
}

fn top(relatedness: &dyn Relatedness, components: usize) -> Pca {
    pca(relatedness, &PcaOptions { components, ..Default::default() }, Progress::NONE).unwrap()
}

fn dot(a: impl Iterator<Item = f64>, b: impl Iterator<Item = f64>) -> f64 {
    a.zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_decomposes(matrix: &Matrix, found: &Pca, expected: &[f64]) {
    assert_eq!(found.eigenvalues.len(), expected.len());
    for (k, (&value, expected)) in found.eigenvalues.iter().zip(expected).enumerate() {
        assert!((value / expected - 1.0).abs() < 1e-6, "{:?}", found.eigenvalues);
        let vector: Vec<_> = found.vectors.axis(k).collect();
        let row =
            |i| dot((0..vector.len()).map(|j| matrix.values().get(i, j)), vector.iter().copied());
        let squares: f64 = (0..vector.len()).map(|i| (row(i) - value * vector[i]).powi(2)).sum();
        assert!(squares.sqrt() <= 1e-5 * value);
        for other in 0..=k {
            let cosine = dot(found.vectors.axis(k), found.vectors.axis(other));
            assert!((cosine - f64::from(other == k)).abs() < 1e-9);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_spectrum_is_found(n in 2..600usize, components in 1..24usize, decay in 0.3..2.0f64, floor in -0.5..0.01f64) {
        let spectrum = |k: usize| (k as f64 + 1.0).powf(-decay) + floor;
        let expected: Vec<_> = (0..n - 1).map(spectrum).filter(|&value| value > 1e-6).take(components).collect();
        let matrix = with_spectrum(n, spectrum);
        assert_decomposes(&matrix, &top(&matrix, components), &expected);
    }
}

#[test]
fn repeated_eigenvalues_are_all_found() {
    let spectrum = |k: usize| if k < 20 { 5.0 } else { 4.0 / (k - 19) as f64 };
    let matrix = with_spectrum(900, spectrum);
    assert_decomposes(&matrix, &top(&matrix, 22), &(0..22).map(spectrum).collect::<Vec<_>>());
    let flat = with_spectrum(500, |_| 2.0);
    assert_decomposes(&flat, &top(&flat, 10), &[2.0; 10]);
}

#[test]
fn a_low_rank_or_few_samples_give_fewer_components() {
    let low = with_spectrum(500, |k| [3.0, 2.0, 1.0].get(k).copied().unwrap_or(0.0));
    assert_decomposes(&low, &top(&low, 10), &[3.0, 2.0, 1.0]);
    let tiny = with_spectrum(2, |_| 7.0);
    assert_decomposes(&tiny, &top(&tiny, 1000), &[7.0]);
    for flat in [
        matrix(1, |_, _| 1.0),
        matrix(5, |_, _| 0.3),
        matrix(400, |_, _| 0.0),
        matrix(400, |_, _| 0.3),
    ] {
        assert_matches!(
            pca(&flat, &Default::default(), Progress::NONE).err(),
            Some(Error::Data(_))
        );
    }
    let broken = matrix(400, |i, j| if i + j == 7 { f64::NAN } else { 1.0 / (1 + i - j) as f64 });
    assert_matches!(pca(&broken, &Default::default(), Progress::NONE).err(), Some(Error::Data(_)));
}

#[test]
fn matrix_free_equals_dense() {
    let dense = with_spectrum(700, |k| 0.2 + 30.0 / (k as f64 + 1.0));
    let free = Subset::new(&dense, (0..700).collect());
    let (a, b) = (top(&dense, 10), top(&free, 10));
    assert_eq!((&a.eigenvalues, &a.vectors), (&b.eigenvalues, &b.vectors));
    let exact: f64 = (0..699).map(|k| 0.2 + 30.0 / (f64::from(k) + 1.0)).sum();
    assert!((a.total_variance.value - exact).abs() < 1e-9 && a.total_variance.error == 0.0);
    assert!((b.total_variance.value - exact).abs() < 4.0 * b.total_variance.error);
    assert!(b.total_variance.error < 0.02 * exact);

    let order: Vec<_> = (0..700).map(|i| i * 3 % 700).collect();
    let [a, b] = [&dense as &dyn Relatedness, &free]
        .map(|k| Overview::new(k, &order, 37, Progress::NONE).unwrap());
    assert!(a.cells.concat().iter().zip(b.cells.concat()).all(|(a, b)| (a - b).abs() < 1e-12));
}

#[test]
fn the_largest_score_is_positive_and_a_mean_is_taken_out() {
    let centred = with_spectrum(300, |k| 1.0 / (k as f64 + 1.0));
    let raised = matrix(300, |i, j| centred.values().get(i, j) + 0.5 + 1e-3 * (i + j) as f64);
    let (a, b) = (top(&centred, 3), top(&raised, 3));
    assert_eq!((a.treatment, b.treatment), (Treatment::None, Treatment::Centred));
    assert!((a.shares()[0] - b.shares()[0]).abs() < 1e-9);
    for found in [a, b] {
        // Each wave starts at a crest.
        assert!(found.vectors.point(0).iter().all(|&score| score > 0.08));
    }
}

#[test]
fn mds_gives_back_the_distances() {
    let place = |i: usize| [(i as f64).sin() * 3.0, (i as f64 * 0.37).cos(), (i % 7) as f64];
    let between =
        |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
    let distances = matrix(400, |i, j| between(&place(i), &place(j)));
    let found = top(&distances, 10);
    assert_eq!((found.treatment, found.eigenvalues.len()), (Treatment::Distances, 3));
    let points = found.scaled();
    for (i, j) in (0..400).map(|i| (i, i * 7 % 400)) {
        assert!(
            (between(points.point(i), points.point(j)) - distances.values().get(i, j)).abs() < 1e-6
        );
    }
    // With no noise there is no shrinkage, and new samples fall in their places.
    let options = PcaOptions { fit_on: Some((100..400).collect()), ..Default::default() };
    let points = pca(&distances, &options, Progress::NONE).unwrap().scaled();
    assert!(
        (between(points.point(3), points.point(200)) - distances.values().get(3, 200)).abs() < 1e-6
    );
}

#[test]
fn projected_samples_lie_among_their_fitted_kin() {
    let (n, markers, mut rng) = (400, 3000, ChaCha8Rng::seed_from_u64(1));
    let mut normals = |count| (0..count).map(|_| rng.sample(StandardNormal)).collect::<Vec<f64>>();
    let drift = normals(markers);
    let side = |i: usize| if i.is_multiple_of(2) { 1.0 } else { -1.0 };
    let person = |i| {
        normals(markers)
            .iter()
            .zip(&drift)
            .map(|(own, drift)| own + 0.06 * side(i) * drift)
            .collect()
    };
    let people: Vec<Vec<f64>> = (0..n).map(person).collect();
    let grm = matrix(n, |i, j| {
        dot(people[i].iter().copied(), people[j].iter().copied()) / markers as f64
    });
    let options =
        PcaOptions { components: 2, fit_on: Some((0..200).collect()), ..Default::default() };
    let found = pca(&grm, &options, Progress::NONE).unwrap();
    let apart = |rows: std::ops::Range<usize>| {
        rows.map(|i| side(i) * found.vectors.point(i)[0]).sum::<f64>()
    };
    assert!(
        (apart(200..400) / apart(0..200) - 1.0).abs() < 0.08,
        "{}",
        apart(200..400) / apart(0..200)
    );
    // Without the correction they would be less than half as far apart.
    assert!(found.corrections[0] > 2.0);
}
