//! Products, selections and merges against their definitions.

use std::assert_matches;

use grm_core::{Kind, Matrix, MergeError, Relatedness, Subset, Triangle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samples::Samples;

fn matrix(n: usize, phase: f64) -> Matrix {
    let values = Triangle::from_fn(n, |i, j| ((i * i + 7 * j) as f64 + phase).sin()).unwrap();
    Matrix::new(Samples::unnamed(n), values, Kind::Egrm)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn square_and_product_match_the_entries(n in 1..90usize, columns in 1..19usize) {
        let k = matrix(n, 0.0);
        let square = k.values().to_square().unwrap();
        let block: Vec<_> = (0..n * columns).map(|x| (x as f64).cos()).collect();
        let product = k.multiply(&block, columns);
        for i in 0..n {
            prop_assert!((0..n).all(|j| square[i * n + j] == k.values().get(i, j)));
            for c in 0..columns {
                let expected: f64 = (0..n).map(|j| k.values().get(i, j) * block[j * columns + c]).sum();
                prop_assert!((product[i * columns + c] - expected).abs() < 1e-12);
            }
        }
    }

    #[test]
    fn a_subset_is_those_rows_and_columns(order in Just((0..400).collect::<Vec<usize>>()).prop_shuffle(), n in 1..70usize) {
        let (whole, rows) = (matrix(400, 0.0), order[..n].to_vec());
        let expected = whole.select(&rows).unwrap();
        // The inner subset hides that the matrix is stored, so a small outer one is built by products.
        let hidden = Subset::new(&whole, (0..400).collect());
        prop_assert_eq!(&Subset::new(&hidden, rows.clone()).dense(base::Progress::NONE).unwrap(), &expected);
        let block: Vec<_> = (0..2 * n).map(|x| (x as f64).cos()).collect();
        let found = Subset::new(&whole, rows).multiply(&block, 2);
        prop_assert!(found.iter().zip(expected.multiply(&block, 2)).all(|(a, b)| (a - b).abs() < 1e-12));
    }

    #[test]
    fn merging_matches_samples_by_name(order in Just((0..12).collect::<Vec<usize>>()).prop_shuffle()) {
        let counts: Vec<_> = (0..78).map(|entry| (entry % 5) as f32).collect();
        let (a, b) = (matrix(12, 0.0).with_weight(3.0), matrix(12, 1.0).with_pair_weights(counts.clone()));
        let mut merged = a.clone();
        merged.merge(&b.select(&order).unwrap()).unwrap();
        for (entry, count) in counts.into_iter().map(f64::from).enumerate() {
            let sum = 3.0 * a.values().values()[entry] + count * b.values().values()[entry];
            prop_assert!((merged.values().values()[entry] - sum / (3.0 + count)).abs() < 1e-14);
            prop_assert_eq!(f64::from(merged.pair_weights().unwrap()[entry]), 3.0 + count);
        }
    }
}

#[test]
fn a_merge_that_would_mean_nothing_is_refused() {
    let mut a = matrix(3, 0.0).with_weight(1.0);
    assert_eq!(a.merge(&matrix(3, 0.0)), Err(MergeError::NoWeight));
    assert_matches!(a.merge(&matrix(4, 0.0).with_weight(1.0)), Err(MergeError::Samples(_)));
    let mut other = a.clone();
    other.kind = Kind::Tmrca;
    assert_matches!(a.merge(&other), Err(MergeError::Kinds(..)));
    other.kind = Kind::VarGrm;
    assert_matches!(other.clone().merge(&other), Err(MergeError::NotAMean(_)));
}
