//! The solver, the heuristic and the sets against twins that are written from the definitions.

use std::ops::ControlFlow;
use std::time::Duration;

use base::Progress;
use grm_core::{Kind, Pair, Pairs};
use natora::{Error, Method, Network, Options, Selection, prune, scan, unrelated_sets};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use samples::Samples;

const CUTOFF: f64 = 0.1;

/// `n` samples in the order of their IDs, each with about `degree` pairs, two thirds of them related.
fn random_pairs(n: u32, degree: f64, seed: u64) -> Pairs {
    let (mut random, mut pairs) = (Xoshiro256PlusPlus::seed_from_u64(seed), Vec::new());
    for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
        if random.random_bool((degree / f64::from(n)).min(1.0)) {
            pairs.push(Pair { i, j, value: [0.0625, 0.125, 0.25][random.random_range(0..3)] });
        }
    }
    let samples = Samples::new((0..n).map(|row| format!("{row:05}"))).unwrap();
    Pairs { samples, kind: Kind::Kinship, pairs }
}

fn cohorts(most: u32) -> impl Strategy<Value = Pairs> {
    (0..=most, prop_oneof![1.0..9.0, 1.0..40.0], any::<u64>())
        .prop_map(|(n, degree, seed)| random_pairs(n, degree, seed))
}

fn network(pairs: &Pairs) -> Network {
    Network::new(pairs.clone(), CUTOFF).unwrap()
}

fn pruned(pairs: &Pairs, options: &Options) -> Selection {
    prune(&network(pairs), options, Progress::NONE).unwrap()
}

/// Each sample's relatives, as bits.
fn masks(pairs: &Pairs) -> Vec<u64> {
    let mut masks = vec![0; pairs.samples.len()];
    for pair in pairs.pairs.iter().filter(|pair| pair.value >= CUTOFF) {
        masks[pair.i as usize] |= 1 << pair.j;
        masks[pair.j as usize] |= 1 << pair.i;
    }
    masks
}

/// The most weight among `open` and then the most people, by trying each person in and out.
fn best(masks: &[u64], weights: &[u32], open: u64) -> (u32, usize) {
    let members = (0..masks.len()).filter(|&v| open >> v & 1 == 1);
    let Some(v) = members.max_by_key(|&v| (masks[v] & open).count_ones()) else { return (0, 0) };
    let (weight, people) = best(masks, weights, open & !(masks[v] | 1 << v));
    let without =
        if masks[v] & open == 0 { (0, 0) } else { best(masks, weights, open & !(1 << v)) };
    without.max((weight + weights[v], people + 1))
}

fn is_maximal_and_unrelated(pairs: &Pairs, kept: &[bool]) -> bool {
    let mut blocked = vec![false; kept.len()];
    for &Pair { i, j, .. } in pairs.pairs.iter().filter(|pair| pair.value >= CUTOFF) {
        blocked[i as usize] |= kept[j as usize];
        blocked[j as usize] |= kept[i as usize];
    }
    kept.iter().zip(blocked).all(|(&kept, blocked)| kept != blocked)
}

/// The paper's steps, with every centrality counted afresh. The values add up exactly.
fn papers_heuristic(pairs: &Pairs) -> Vec<bool> {
    let mut kept = vec![true; pairs.samples.len()];
    let centrality = |v: u32, pairs: &[Pair]| {
        let own = pairs.iter().filter(|pair| pair.i == v || pair.j == v);
        own.fold((0, 0), |(degree, sum), pair| (degree + 1, sum + (16.0 * pair.value) as u32))
    };
    let mut left: Vec<_> =
        pairs.pairs.iter().copied().filter(|pair| pair.value >= CUTOFF).collect();
    while let Some(v) = (0..kept.len() as u32).rev().max_by_key(|&v| centrality(v, &left))
        && centrality(v, &left).0 > 1
    {
        kept[v as usize] = false;
        left.retain(|pair| pair.i != v && pair.j != v);
    }
    for Pair { i, j, .. } in left {
        let is_later = centrality(i, &pairs.pairs) > centrality(j, &pairs.pairs);
        kept[if is_later { i } else { j } as usize] = false;
    }
    kept
}

fn is_colourable(masks: &[u64], sets: &mut [u64], v: usize) -> bool {
    let tried = sets.len().min(v + 1);
    v == masks.len()
        || (0..tried).any(|set| {
            sets[set] |= 1 << v;
            let fits = sets[set] & masks[v] == 0 && is_colourable(masks, sets, v + 1);
            sets[set] &= !(1 << v);
            fits
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_most_people_are_kept(pairs in cohorts(44)) {
        let (selection, n) = (pruned(&pairs, &Options::default()), pairs.samples.len());
        let (_, most) = best(&masks(&pairs), &vec![0; n], (1 << n) - 1);
        prop_assert_eq!((selection.count(), selection.upper_bound, selection.optimal), (most, most, true));
        prop_assert!(is_maximal_and_unrelated(&pairs, &selection.kept));
    }

    #[test]
    fn the_most_weight_is_kept_and_then_the_most_people(
        pairs in cohorts(40),
        tenths in prop_oneof![Just(2u32), Just(5), Just(1000)].prop_flat_map(|end| prop::collection::vec(0..end, 40)),
        must_keep in prop::collection::vec(0..40usize, 0..3),
    ) {
        let (masks, n) = (masks(&pairs), pairs.samples.len());
        let must_keep: Vec<_> = must_keep.into_iter().filter(|&row| row < n).collect();
        let barred = must_keep.iter().fold(0, |barred, &row| barred | masks[row]);
        let weights: Vec<_> = tenths[..n].iter().map(|&tenths| f64::from(tenths) / 10.0).collect();
        let options = Options { weights: Some(weights.clone()), must_keep: must_keep.clone(), ..Options::default() };
        let outcome = prune(&network(&pairs), &options, Progress::NONE);
        if must_keep.iter().any(|row| barred >> row & 1 == 1) {
            prop_assert!(matches!(outcome, Err(Error::MustKeepRelatives { .. })), "no conflict was found");
        } else {
            let selection = outcome.unwrap();
            let found = ((10.0 * selection.weight(&weights)).round() as u32, selection.count());
            prop_assert_eq!(found, best(&masks, &tenths, ((1 << n) - 1) & !barred));
            prop_assert!(selection.optimal && must_keep.iter().all(|&row| selection.kept[row]));
            prop_assert!(is_maximal_and_unrelated(&pairs, &selection.kept));
        }
    }

    #[test]
    fn a_search_that_is_cut_short_claims_no_more_than_is_true(pairs in cohorts(44), effort in 0.0..2e-5) {
        let (selection, n) = (pruned(&pairs, &Options { effort, ..Options::default() }), pairs.samples.len());
        let (_, most) = best(&masks(&pairs), &vec![0; n], (1 << n) - 1);
        prop_assert!((selection.count()..=selection.upper_bound).contains(&most));
        prop_assert!(is_maximal_and_unrelated(&pairs, &selection.kept));
    }

    #[test]
    fn the_heuristic_and_its_baseline_follow_the_paper(pairs in cohorts(30)) {
        let kept = |method| pruned(&pairs, &Options { method, ..Options::default() }).kept;
        prop_assert_eq!(kept(Method::Heuristic { ties: 0.0..=1.0, order: Vec::new() }), papers_heuristic(&pairs));
        prop_assert_eq!(kept(Method::AllRelatives), masks(&pairs).iter().map(|&mask| mask == 0).collect::<Vec<_>>());
    }

    #[test]
    fn families_are_closed_and_represented_by_their_most_central(pairs in cohorts(30)) {
        let (masks, families) = (masks(&pairs), network(&pairs).families());
        prop_assert!(families.families.is_sorted_by(|a, b| a.size >= b.size));
        let related = masks.iter().filter(|&&mask| mask != 0).count();
        prop_assert_eq!(families.with_relatives().iter().map(|family| family.size).sum::<usize>(), related);
        for (index, family) in families.families.iter().enumerate() {
            let members = |set: u64| (0..masks.len()).filter(move |v| set >> v & 1 == 1);
            let reached = masks.iter().fold(1 << family.representative, |set, _| members(set).fold(set, |set, v| set | masks[v]));
            prop_assert!(members(reached).eq((0..masks.len()).filter(|&row| families.of[row] == index)));
            prop_assert_eq!(members(reached).count(), family.size);
            prop_assert!(members(reached).all(|v| masks[v].count_ones() <= masks[family.representative].count_ones()));
        }
    }

    #[test]
    fn sets_are_as_few_as_possible(pairs in cohorts(12)) {
        let (masks, sets) = (masks(&pairs), unrelated_sets(&network(&pairs), Progress::NONE).unwrap());
        let fewest = (0..).find(|&count| is_colourable(&masks, &mut vec![0; count], 0)).unwrap();
        prop_assert!(sets.count == fewest && sets.lower_bound <= fewest);
        prop_assert!(sets.of.iter().zip(&masks).all(|(set, &mask)| set.is_none() == (mask == 0)));
        for set in 0..sets.count {
            let members = sets.members(set).fold(0, |members, row| members | 1 << row);
            prop_assert!(sets.members(set).all(|row| masks[row] & members == 0));
        }
    }
}

#[test]
fn neither_the_order_of_the_input_nor_the_threads_change_an_unproven_result() {
    let (pairs, options) =
        (random_pairs(600, 18.0, 1), Options { effort: 0.005, ..Options::default() });
    let expected = pruned(&pairs, &options);
    assert!(!expected.optimal && is_maximal_and_unrelated(&pairs, &expected.kept));
    let (mut random, mut rows) = (Xoshiro256PlusPlus::seed_from_u64(2), Vec::from_iter(0..600));
    rows.shuffle(&mut random);
    let mut shuffled = pairs.select(&rows);
    let repeats = shuffled.pairs.iter().map(|p| Pair { i: p.j, j: p.i, value: p.value / 2.0 });
    shuffled.pairs.extend(repeats.chain([Pair { i: 5, j: 5, value: 0.5 }]).collect::<Vec<_>>());
    shuffled.pairs.shuffle(&mut random);
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = pool.install(|| pruned(&shuffled, &options));
        assert!(rows.iter().zip(found.kept).all(|(&row, kept)| kept == expected.kept[row]));
    }
}

/// The first 60 of 400 are unrelated, with about as many relatives as the others have.
fn planted() -> Pairs {
    let mut pairs = random_pairs(400, 90.0, 3);
    pairs.pairs.retain(|pair| pair.i >= 60 && (pair.j < 60 || (pair.i + pair.j) % 6 > 0));
    pairs
}

#[test]
fn local_search_finds_a_planted_set_and_a_time_limit_buys_it() {
    let (pairs, idle) = (planted(), Options { effort: 0.0, ..Options::default() });
    assert!(pruned(&pairs, &idle).count() < 60);
    assert!(pruned(&pairs, &Options { effort: 0.01, ..idle.clone() }).count() >= 60);
    let weights: Vec<_> = (0..400).map(|row| 1.0 + f64::from(row % 7) / 100.0).collect();
    let weighted = Options { weights: Some(weights.clone()), effort: 0.1, ..idle.clone() };
    assert!(pruned(&pairs, &weighted).weight(&weights) > weights[..60].iter().sum::<f64>() - 1e-9);

    // A proof ends the search long before the limit.
    let small = random_pairs(60, 15.0, 4);
    assert!(!pruned(&small, &idle).optimal);
    assert!(pruned(&small, &Options { time_limit: Some(Duration::MAX), ..idle }).optimal);
}

#[test]
fn long_chains_and_rings_are_proven() {
    let n = 50_001;
    let pairs = (0..n).map(|i| Pair { i, j: (i + 1) % n, value: 0.25 }).collect();
    let ring = Pairs { samples: Samples::unnamed(n as usize), kind: Kind::Kinship, pairs };
    let selection = pruned(&ring, &Options::default());
    assert_eq!((selection.count(), selection.optimal), (25_000, true));
}

#[test]
fn a_scan_agrees_with_single_runs_and_skips_impossible_cutoffs() {
    let pairs = random_pairs(40, 6.0, 5);
    let (all, distant) =
        (network(&pairs), pairs.pairs.iter().find(|pair| pair.value < CUTOFF).unwrap());
    let options =
        Options { must_keep: vec![distant.i as usize, distant.j as usize], ..Options::default() };
    let losses = scan(&all, &[0.3, 0.05, 0.2, 0.1], &options, Progress::NONE).unwrap();
    assert!(losses.iter().map(|loss| loss.cutoff).eq([0.1, 0.2, 0.3]));
    for loss in losses {
        let single = prune(&all.at(loss.cutoff).unwrap(), &options, Progress::NONE).unwrap();
        assert_eq!((loss.kept, loss.removed), (single.count(), 40 - single.count()));
    }
}

#[test]
fn bad_arguments_and_cancelling_are_errors() {
    let (pairs, usual) = (planted(), Options::default());
    let faults = [
        Options { weights: Some(vec![1.0]), ..usual.clone() },
        Options { weights: Some(vec![f64::NAN; 400]), ..usual.clone() },
        Options { must_keep: vec![400], ..usual.clone() },
        Options { must_keep: vec![0], method: Method::AllRelatives, ..usual.clone() },
        Options { effort: -1.0, ..usual.clone() },
    ];
    for options in faults {
        assert!(matches!(
            prune(&network(&pairs), &options, Progress::NONE),
            Err(Error::Invalid(_))
        ));
    }
    assert!(Network::new(pairs.clone(), f64::NAN).is_err());
    assert!(Network::new(Pairs { samples: Samples::unnamed(3), ..pairs.clone() }, CUTOFF).is_err());
    let stop = Progress::new(&|_, _| ControlFlow::Break(()));
    assert!(matches!(prune(&network(&pairs), &usual, stop), Err(Error::Cancelled(_))));
    assert!(matches!(unrelated_sets(&network(&pairs), stop), Err(Error::Cancelled(_))));
}
