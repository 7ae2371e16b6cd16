//! The meaning of the eGRM. Drop Poisson mutations on an ARG many times and take the plain GRM of
//! each replicate: their mean is the eGRM and their variance the varGRM, within sampling error.

mod common;

use arg_core::{Arg, Genome, Individuals};
use base::Progress;
use common::{Branch, awkward_arg, branches, coalescent_arg, compute, mean_product};
use egrm::{Options, Statistic};
use genotypes::{Filter, Genotypes};
use grm_core::Triangle;
use rayon::prelude::*;
use samples::Samples;
use sim_genealogy::InfiniteSites;

const REPLICATES: u64 = 8000;
const MUTATIONS: f64 = 6.0;

/// Of the 1,000 or so entries that are tested, chance puts one this many standard errors out in
/// about one run in a hundred.
const LIMIT: f64 = 4.5;

/// The GRMs of the replicates that have any polymorphic site.
fn replicates(arg: &Arg, individuals: &Individuals, rate: f64) -> Vec<Triangle> {
    let (samples, polymorphic) = (
        Samples::unnamed(individuals.len()),
        Filter { minor_count: 1..u32::MAX, ..Filter::default() },
    );
    let replicate = |seed| {
        let mutated = InfiniteSites { rate }.mutate(arg.clone(), seed, Progress::NONE).unwrap();
        let genotypes = Genotypes::from_arg(mutated, individuals, samples.clone(), "1").unwrap();
        match grm_canonical::grm(&genotypes, &polymorphic, &Default::default(), Progress::NONE) {
            Err(grm_canonical::Error::Genotypes(genotypes::Error::NoVariants(_))) => None,
            // Everyone is heterozygous at every site.
            Err(grm_canonical::Error::NoVariation(_)) => Triangle::zeros(samples.len()).ok(),
            result => Some(result.unwrap().0.values().clone()),
        }
    };
    (0..REPLICATES).into_par_iter().filter_map(replicate).collect()
}

/// The most standard errors by which any entry's mean over the replicates misses `expected`.
fn worst_miss(
    replicates: &[Triangle],
    expected: &Triangle,
    statistic: impl Fn(usize, f64) -> f64,
) -> f64 {
    let n = replicates.len() as f64;
    let miss = |(entry, expected): (usize, &f64)| {
        let values: Vec<_> =
            replicates.iter().map(|grm| statistic(entry, grm.values()[entry])).collect();
        let mean = values.iter().sum::<f64>() / n;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1.0);
        (mean - expected).abs() / (variance / n).sqrt()
    };
    expected.values().iter().enumerate().map(miss).fold(0.0, f64::max)
}

/// Awkward ARGs of haploids, and coalescent ARGs of haploids and of diploids.
fn case(seed: u64) -> (Arg, Individuals, Vec<Branch>, Vec<Triangle>) {
    let arg = if seed.is_multiple_of(3) {
        awkward_arg(seed, 24, 12, true)
    } else {
        coalescent_arg(seed, 6, 1000, 1e-6)
    };
    let individuals = arg.individuals().with_ploidy(if seed % 3 == 2 { 2 } else { 1 }).unwrap();
    let branches = branches(&arg, &individuals);
    let replicates =
        replicates(&arg, &individuals, MUTATIONS / branches.iter().map(Branch::area).sum::<f64>());
    (arg, individuals, branches, replicates)
}

#[test]
fn grms_of_random_mutations_have_the_egrm_as_mean_and_the_vargrm_as_variance() {
    for seed in 0..9 {
        let (arg, individuals, branches, replicates) = case(seed);
        let statistic = Statistic::EgrmAndVariance {
            mutation_rate: MUTATIONS / branches.iter().map(Branch::area).sum::<f64>(),
        };
        let found = compute(&arg, &individuals, &Genome::default(), statistic, &Options::default())
            .unwrap();
        let (mean, variance) = (found[0].values(), found[1].values());
        let squared_deviation = |entry: usize, value: f64| (value - mean.values()[entry]).powi(2);
        let misses = [
            worst_miss(&replicates, mean, |_, value| value),
            worst_miss(&replicates, variance, squared_deviation),
        ];
        assert!(misses.iter().all(|&miss| miss < LIMIT), "seed {seed}: {misses:?}");
    }
}

#[test]
fn wrong_weightings_fail_the_same_test() {
    let (arg, individuals, branches, replicates) = case(0);
    let miss = |expected: &Triangle| worst_miss(&replicates, expected, |_, value| value);
    let weighted_by = |weight: &dyn Fn(&Branch) -> f64| {
        let weighted: Vec<_> =
            branches.iter().map(|b| (weight(b), b.standardised(&individuals, -1.0))).collect();
        mean_product(&weighted, 1).unwrap()
    };
    assert!(miss(&weighted_by(&Branch::area)) < LIMIT);
    assert!(miss(&weighted_by(&|branch| branch.stretch.end - branch.stretch.start)) > 2.0 * LIMIT);

    let area: f64 = branches.iter().map(Branch::area).sum();
    let with = |alpha, mutations: f64| {
        let (statistic, options) = (
            Statistic::EgrmAndVariance { mutation_rate: mutations / area },
            Options { alpha, ..Options::default() },
        );
        compute(&arg, &individuals, &Genome::default(), statistic, &options).unwrap()
    };
    assert!(miss(with(-0.9, MUTATIONS)[0].values()) > 2.0 * LIMIT);
    let too_many = with(-1.0, 1.3 * MUTATIONS);
    let squared_deviation =
        |entry: usize, value: f64| (value - too_many[0].values().values()[entry]).powi(2);
    assert!(worst_miss(&replicates, too_many[1].values(), squared_deviation) > 2.0 * LIMIT);
}
