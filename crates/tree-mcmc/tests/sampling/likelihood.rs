use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tree_mcmc::{Constants, Parameters, Prior, Sites, log_likelihood};

use crate::{alignment, naive};

fn parameters(states: usize, rng: &mut ChaCha8Rng) -> Parameters {
    let mut weights = |len| Vec::from_iter((0..len).map(|_| rng.random_range(0.1..2.0)));
    let (frequencies, rates) = (weights(states), weights(states * (states - 1) / 2));
    Parameters {
        frequencies: frequencies
            .iter()
            .map(|weight| weight / frequencies.iter().sum::<f64>())
            .collect(),
        rates,
        shape: rng.random_bool(0.5).then(|| rng.random_range(0.3..5.0)),
        invariant: rng.random_range(-0.5..0.5_f64).max(0.0),
    }
}

/// Each sequence is the last one with a `share` of its characters drawn again.
fn sequences(
    tips: usize,
    sites: usize,
    codes: &[u8],
    share: f64,
    rng: &mut ChaCha8Rng,
) -> Vec<Vec<u8>> {
    let mut last = vec![codes[0]; sites];
    let mut next = || {
        for code in &mut last {
            *code = if rng.random_bool(share) { *codes.choose(rng).unwrap() } else { *code };
        }
        last.clone()
    };
    (0..tips).map(|_| next()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn repeats_give_the_likelihood_of_each_site(seed: u64, tips in 3..25_usize, is_dna: bool, share in 0.01..0.5) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (codes, states): (&[u8], _) = if is_dna { (b"AAACCCGGGTTTRYBN-", 4) } else { (b"000111?", 2) };
        let (mut rows, tree) = (sequences(tips, 300, codes, share, rng), naive::tree(tips, Prior::Uniform, rng));
        let parameters = parameters(states, rng);
        let found = |rows: &[Vec<u8>], constants| log_likelihood(&Sites::new(&alignment(rows), constants).unwrap(), &tree, &parameters).unwrap();
        let is_close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
        prop_assert!(is_close(found(&rows, Constants::Included), naive::log_likelihood(&rows, &tree, &parameters, false)));

        let mut counts = vec![0; states];
        counts[1] = 7;
        let padded: Vec<_> = rows.iter().map(|row| [&row[..], &[codes[3]; 7]].concat()).collect();
        prop_assert!(is_close(found(&rows, Constants::Counted(counts)), found(&padded, Constants::Included)));

        rows[0].fill(codes[0]);
        rows[1].fill(codes[3]);
        prop_assert!(is_close(found(&rows, Constants::Omitted), naive::log_likelihood(&rows, &tree, &parameters, true)));
    }
}

#[test]
fn large_trees_do_not_underflow() {
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    let (mut rows, tree) =
        (sequences(700, 4, b"ACGT", 1.0, rng), naive::tree(700, Prior::Uniform, rng));
    rows.iter_mut().for_each(|row| row.push(b'G'));
    let parameters = Parameters { shape: Some(2.0), invariant: 0.2, ..parameters(4, rng) };
    let found = log_likelihood(
        &Sites::new(&alignment(&rows), Constants::Included).unwrap(),
        &tree,
        &parameters,
    )
    .unwrap();
    assert!(found < 4.0 * f64::MIN_POSITIVE.ln());
    assert!((found / naive::log_likelihood(&rows, &tree, &parameters, false) - 1.0).abs() < 1e-9);
}

#[test]
fn constant_sites_are_found_or_missed() {
    assert_eq!(Constants::of(&alignment(&["ACG", "CAG", "CCG"])), Constants::Included);
    assert_eq!(Constants::of(&alignment(&["ACG", "CAN", "CCG"])), Constants::Omitted);
    assert_eq!(Constants::of(&alignment(&["AC-", "CNG", "CCG"])), Constants::Included);
}
