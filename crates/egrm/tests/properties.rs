//! What must hold of any eGRM.

mod common;

use std::ops::ControlFlow;

use arg_core::{Arg, Genome, Individuals};
use base::Progress;
use common::{awkward_arg, coalescent_arg, compute, error, random_individuals};
use egrm::{Dense, Error, MatrixFree, Operator, Options, Part, Statistic};
use grm_core::{Matrix, Relatedness};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samples::Samples;

fn egrm(arg: &Arg, individuals: &Individuals) -> Matrix {
    compute(arg, individuals, &Genome::default(), Statistic::Egrm, &Options::default())
        .unwrap()
        .remove(0)
}

fn operator(arg: &Arg, individuals: &Individuals) -> Operator {
    let mut clades =
        MatrixFree::new(Samples::unnamed(individuals.len()), &Options::default()).unwrap();
    clades
        .add(Part { genealogy: arg, individuals, genome: &Genome::default() }, Progress::NONE)
        .unwrap();
    clades.finish().unwrap().remove(0)
}

fn block(rows: usize, columns: usize) -> Vec<f64> {
    (0..rows * columns).map(|entry| (entry as f64).sin()).collect()
}

fn close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-10)
}

/// Cholesky's factorisation of the matrix plus a trace of the identity succeeds.
fn is_positive_semidefinite(matrix: &Matrix) -> bool {
    let mut factor = matrix.values().clone();
    for i in 0..factor.n() {
        for j in 0..=i {
            let rest =
                factor.get(i, j) - (0..j).map(|k| factor.get(i, k) * factor.get(j, k)).sum::<f64>();
            factor.row_mut(i)[j] =
                if i == j { (rest + 1e-10).sqrt() } else { rest / factor.get(j, j) };
        }
    }
    factor.values().iter().all(|value| value.is_finite())
}

fn args() -> impl Strategy<Value = Arg> {
    prop_oneof![
        (any::<u64>(), 8..100_usize, 3..30_usize)
            .prop_map(|(seed, nodes, trees)| awkward_arg(seed, nodes, trees, true)),
        (any::<u64>(), 2..40_usize)
            .prop_map(|(seed, diploids)| coalescent_arg(seed, diploids, 1000, 2e-6)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn rows_sum_to_zero_and_the_trace_is_n(arg in args()) {
        let matrix = egrm(&arg, &arg.individuals().with_ploidy(1)?);
        let n = matrix.samples().len();
        prop_assert!(close(&matrix.multiply(&vec![1.0; n], 1), &vec![0.0; n]));
        prop_assert!(close(&[(0..n).map(|i| matrix.values().get(i, i)).sum()], &[n as f64]));
    }

    #[test]
    fn no_eigenvalue_is_negative(arg in args(), seed: u64, ploidy in 1..4_usize) {
        prop_assert!(is_positive_semidefinite(&egrm(&arg, &random_individuals(seed, &arg, ploidy))));
    }

    #[test]
    fn relabelling_the_nodes_permutes_the_matrix(arg in args()) {
        let mut tables = arg.tables().clone();
        let last = tables.nodes.time.len() as i32 - 1;
        tables.nodes.time.reverse();
        tables.nodes.flags.reverse();
        tables.nodes.individual.reverse();
        tables.edges.parent.iter_mut().chain(&mut tables.edges.child).for_each(|node| *node = last - *node);
        let (reversed, rows) = (Arg::new(tables)?, arg.individuals().with_ploidy(1)?);
        let expected = egrm(&arg, &rows).select(&(0..rows.len()).rev().collect::<Vec<_>>())?;
        prop_assert!(error(egrm(&reversed, &rows).values(), expected.values()) < 1e-12);
    }

    #[test]
    fn regions_and_epochs_merge_back_to_the_whole(arg in args(), cut in 1.0..29.0) {
        let individuals = arg.individuals();
        let (whole, mut pieces) = (egrm(&arg, &individuals), Vec::new());
        let options = Options { epochs: vec![0.0, 0.3, 0.7, f64::INFINITY], ..Options::default() };
        for region in [0.0..cut, cut..f64::INFINITY] {
            let genome = Genome { region: Some(region), ..Genome::default() };
            pieces.extend(compute(&arg, &individuals, &genome, Statistic::Egrm, &options)?);
        }
        let mut merged = pieces.remove(0);
        pieces.iter().try_for_each(|piece| merged.merge(piece))?;
        prop_assert!(error(merged.values(), whole.values()) < 1e-12);
        prop_assert!(close(&[merged.weight.unwrap() / whole.weight.unwrap()], &[1.0]));
    }

    #[test]
    fn the_product_is_the_dense_matrix_s(arg in args(), seed: u64, ploidy in 1..4_usize, columns in 0..20_usize) {
        let individuals = random_individuals(seed, &arg, ploidy);
        let (dense, operator, block) = (egrm(&arg, &individuals), operator(&arg, &individuals), block(individuals.len(), columns));
        prop_assert!(close(&operator.multiply(&block, columns), &dense.multiply(&block, columns)));
        prop_assert!(error(operator.dense(Progress::NONE)?.values(), dense.values()) < 1e-12);
    }
}

/// Large enough for several graphs, and for runs to be worked out on groups.
#[test]
fn a_large_arg_gives_the_same_bits_on_one_and_two_threads() {
    let arg = coalescent_arg(1, 1200, 60_000_000, 1e-8);
    for ploidy in [1, 2] {
        let individuals = random_individuals(4, &arg, ploidy);
        let block = block(individuals.len(), 11);
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                (egrm(&arg, &individuals), operator(&arg, &individuals).multiply(&block, 11))
            })
        });
        assert!(one == two);
        assert!(close(&one.0.multiply(&block, 11), &one.1));
    }
}

#[test]
fn the_callback_cancels() {
    let (arg, stop) = (awkward_arg(1, 20, 5, true), |_: &str, _| ControlFlow::Break(()));
    let individuals = arg.individuals();
    let mut dense =
        Dense::new(Samples::unnamed(individuals.len()), Statistic::Egrm, &Options::default())
            .unwrap();
    let part = Part { genealogy: &arg, individuals: &individuals, genome: &Genome::default() };
    std::assert_matches!(dense.add(part, Progress::new(&stop)), Err(Error::Cancelled(_)));
}

#[test]
fn haplotypes_that_are_shared_or_absent_are_refused() {
    let arg = awkward_arg(1, 20, 5, true);
    for rows in [[vec![0], vec![0]], [vec![0], vec![999]], [vec![0], vec![]]] {
        let found = compute(
            &arg,
            &Individuals::new(rows.into()),
            &Genome::default(),
            Statistic::Egrm,
            &Options::default(),
        );
        assert_eq!(found, Err(Error::Haplotypes));
    }
}
