//! The linear-time algebra on a tree, against the dense eGRM and naive twins.

use arg_core::{Genome, Individuals, Phylogenies, Tree};
use base::Progress;
use genotypes::{Block, Variant};
use grm_core::Triangle;
use limu::{Brownian, Patterns, Pool, Splits, path_lengths};
use lmm_reml::Design;
use lmm_reml::association::{self, Method, Untestable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Joins two clades at a time. An `awkward` tree also has polytomies and inner branches of no length.
fn tree(tips: usize, draws: &[(usize, u8)], awkward: bool) -> Tree {
    let (mut open, mut draws): (Vec<_>, _) = ((0..tips).collect(), draws.iter().cycle());
    let mut branches = vec![(0, 0.0); tips];
    while open.len() > 1 {
        for _ in 0..(2 + usize::from(awkward && branches.len().is_multiple_of(3))).min(open.len()) {
            let &(pick, length) = draws.next().unwrap();
            let child = open.swap_remove(pick % open.len());
            branches[child] = (
                branches.len() as u32,
                f64::from(length % 5) + f64::from(child < tips || !awkward),
            );
        }
        open.push(branches.len());
        branches.push((0, 0.0));
    }
    branches.pop();
    let (parents, lengths) = branches.into_iter().unzip();
    Tree::new(tips, parents, lengths).unwrap()
}

fn draws() -> impl Strategy<Value = Vec<(usize, u8)>> {
    prop::collection::vec(any::<(usize, u8)>(), 100)
}

fn dense(tree: &Tree, tips: &[usize]) -> Triangle {
    let genealogy = Phylogenies::new(vec![String::new(); tree.tips()], vec![tree.clone()]).unwrap();
    let individuals = Individuals::haploid(tree.tips()).select(tips);
    let mut sum = egrm::Dense::new(
        samples::Samples::unnamed(tips.len()),
        egrm::Statistic::Egrm,
        &Default::default(),
    )
    .unwrap();
    sum.add(
        egrm::Part { genealogy: &genealogy, individuals: &individuals, genome: &Genome::default() },
        Progress::NONE,
    )
    .unwrap();
    sum.finish().unwrap()[0].values().clone()
}

fn block(variants: &[Vec<u8>]) -> Block {
    let mut block = Block::new(variants[0].len());
    variants.iter().for_each(|calls| {
        block.push(Variant { haploid: true, ..Variant::default() }, calls).unwrap()
    });
    block
}

/// Tries every state of every inner node and every missing tip.
fn fewest_changes(tree: &Tree, calls: &[u8]) -> u32 {
    let fits = |states: &u32| {
        calls.iter().zip(0..).all(|(&call, tip)| call == 3 || states >> tip & 1 == u32::from(call))
    };
    let changes = |states: u32| {
        tree.parents()
            .iter()
            .zip(0..)
            .map(|(parent, node)| (states >> parent ^ states >> node) & 1)
            .sum()
    };
    (0..2 << tree.parents().len()).filter(fits).map(changes).min().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn tests_on_a_tree_are_those_on_its_dense_egrm(
        draws in draws(),
        order in Just((0..50).collect::<Vec<usize>>()).prop_shuffle(),
        variants in prop::collection::vec(prop::collection::vec(0..2_u8, 40), 20),
        noise in prop::collection::vec(-1.0..1.0, 80),
        method in prop::sample::select(&[Method::Linear, Method::Refit, Method::Logistic]),
    ) {
        let (tree, tips) = (tree(50, &draws, true), &order[..40]);
        let matrix = dense(&tree, tips);
        let mut values: Vec<f64> = matrix.multiply(&noise[..40], 1).iter().zip(&noise[40..]).map(|(u, e)| 0.6 * u + e).collect();
        if method == Method::Logistic {
            values.iter_mut().for_each(|value| *value = f64::from(*value > 0.0));
        }
        let design = || Design::new(40, [("wave".into(), (0..40).map(|i| f64::from(i).sin()).collect())]).unwrap();
        let quick = Brownian::new(&tree, tips, -1.0)?.test(design(), &values, method, Progress::NONE)?;
        let slow = association::mixed(matrix, design(), &values, method, Progress::NONE)?;
        let [quick, slow] = [quick, slow].map(|test| test.test_genotypes(&block(&variants), 0..20).unwrap());
        for (a, b) in quick.into_iter().zip(slow).map(|(a, b)| (a.unwrap(), b.unwrap())) {
            // The two searches for the ratio have different limits, e¹⁰ and 1e5.
            prop_assert!((a.beta - b.beta).abs() < 1e-3 * b.standard_error, "{a:?} {b:?}");
            prop_assert!((a.p_value.deviate() - b.p_value.deviate()).abs() < 1e-3, "{a:?} {b:?}");
        }
    }

    #[test]
    fn pooled_patterns_match_variants_one_by_one(
        draws in draws(),
        mut variants in prop::collection::vec(prop::collection::vec(prop::sample::select(&[0, 0, 0, 1, 1, 3_u8]), 6), 150),
    ) {
        variants.extend([vec![1, 1, 3, 1, 1, 1], vec![0, 1, 3, 1, 0, 0], vec![1, 0, 3, 0, 1, 1]]);
        let (values, tips, calls) = ([0.3, -1.0, 2.0, 0.1, 0.9, -0.4], [0, 1, 2, 3, 4, 5], block(&variants));
        let mut patterns = Patterns::new(6);
        patterns.add(&calls)?;
        let turned = |calls: &Vec<u8>| calls.iter().map(|&call| if call < 2 { 1 - call } else { 3 }).collect::<Vec<_>>();
        let distinct: std::collections::HashSet<_> = variants.iter().map(|calls| turned(calls).min(calls.clone())).collect();
        prop_assert_eq!((patterns.len(), patterns.is_empty()), (distinct.len(), false));
        prop_assert!(patterns.add(&block(&[vec![0, 1, 1]])).is_err());

        let trees: Vec<_> = (0..4).map(|skipped| tree(6, &draws[20 * skipped..], false)).collect();
        let (mut pool, mut each) = (Pool::new(&patterns, 4)?, Vec::new());
        for tree in &trees {
            let covariance = Brownian::new(tree, &tips, -1.0)?;
            let test = covariance.test(Design::intercept(6)?, &values, Method::Linear, Progress::NONE)?;
            pool.add(&*test, Some(&covariance), Progress::NONE)?;
            each.push(test.test_genotypes(&calls, 0..calls.len())?);
        }
        let results = pool.finish();
        let varying = distinct.iter().filter(|calls| calls.contains(&0) && calls.contains(&1));
        prop_assert_eq!(results.tests(), varying.count());
        prop_assert_eq!(results.of_variant(150), Err(Untestable::Constant));
        for (at, calls) in variants.iter().enumerate().filter(|&(at, _)| each[0][at].is_ok()) {
            let (found, tests) = (results.of_variant(at).unwrap(), each.iter().map(|tests| tests[at].unwrap()));
            let mut p: Vec<_> = tests.clone().map(|test| test.p_value.value()).collect();
            p.sort_by(f64::total_cmp);
            let (beta, mean) = (tests.clone().map(|test| test.beta).sum::<f64>() / 4.0, p.iter().sum::<f64>() / 4.0);
            let rubin = |test: association::Association| test.standard_error.powi(2) / 4.0 + 1.25 * (test.beta - beta).powi(2) / 3.0;
            let errors = [
                found.beta - beta,
                found.standard_error - tests.map(rubin).sum::<f64>().sqrt(),
                found.p.mean.value() - mean,
                found.p.median.value() - p[1].midpoint(p[2]),
                found.p.geometric_mean.value() - p.iter().product::<f64>().powf(0.25),
                found.p.min.value() - p[0],
                found.p.max.value() - p[3],
                found.p.standard_deviation - (p.iter().map(|p| (p - mean).powi(2)).sum::<f64>() / 3.0).sqrt(),
                found.origins.unwrap() - f64::from(trees.iter().map(|tree| fewest_changes(tree, calls)).sum::<u32>()) / 4.0,
            ];
            prop_assert!(errors.iter().all(|error| error.abs() < 1e-7), "{errors:?}");
        }
    }

    #[test]
    fn the_consensus_of_a_majority_is_its_tree(draws in draws(), order in Just((0..20).collect::<Vec<usize>>()).prop_shuffle()) {
        let (common, other, tips) = (tree(20, &draws, false), tree(20, &draws[50..], true), &order[..12]);
        let [a, b] = [&common, &other].map(|tree| Splits::new(tree, tips).unwrap());
        let (alone, whole) = (path_lengths(&Splits::consensus(std::slice::from_ref(&b))?)?, path_lengths(&other)?);
        prop_assert_eq!(alone, Triangle::from_fn(12, |i, j| whole.get(tips[i], tips[j]))?);
        let consensus = Splits::consensus(&[b.clone(), a.clone(), a.clone()])?;
        prop_assert_eq!(Splits::new(&consensus, &Vec::from_iter(0..12))?.distance(&a), 0);
        prop_assert!(a.distance(&b) > 0);
    }
}

#[test]
fn splits_that_no_majority_has_become_a_polytomy() {
    let paired_with = |first: usize| {
        let mut parents = vec![5, 5, 5, 5, 5];
        (parents[0], parents[first]) = (4, 4);
        Splits::new(&Tree::new(4, parents, vec![1.0, 2.0, 3.0, 4.0, 9.0]).unwrap(), &[0, 1, 2, 3])
            .unwrap()
    };
    let trees = [1, 2, 3].map(paired_with);
    assert_eq!(trees[0].distance(&trees[1]), 2);
    assert_eq!(
        Splits::consensus(&trees).unwrap(),
        Tree::new(4, vec![4; 4], vec![1.0, 2.0, 3.0, 4.0]).unwrap()
    );
}
