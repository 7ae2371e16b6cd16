//! The fast code against the definitions, on awkward ARGs.

mod common;

use std::ops::Range;
use std::sync::Arc;

use arg_core::{Arg, Genealogy, GeneticMap, Genome, Graphs, Individuals, Outline, Request};
use base::Progress;
use common::{
    awkward_arg, branches, compute, error, lineage, mean_product, random_individuals, trees,
};
use egrm::{Dense, Error, Options, Part, Statistic};
use grm_core::Triangle;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn overlap(a: &Range<f64>, b: &Range<f64>) -> Range<f64> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// The mean of 1/M by its definition.
fn expected_inverse(mean: f64) -> f64 {
    let mut log_chance = -mean;
    let term = |m: i32| {
        log_chance += (mean / f64::from(m)).ln();
        log_chance.exp() / f64::from(m)
    };
    (1..5000).map(term).sum::<f64>() / -(-mean).exp_m1()
}

/// An ARG whose clade graphs end every few trees.
struct SmallGraphs(Arg, usize);

impl Genealogy for SmallGraphs {
    fn outline(&self) -> Outline {
        self.0.outline()
    }

    fn individuals(&self) -> Individuals {
        self.0.individuals()
    }

    fn clades<'a>(&'a self, request: &'a Request) -> Graphs<'a> {
        let request = Request { graph_size: self.1, ..request.clone() };
        Box::new(self.0.clades(&request).collect::<Vec<_>>().into_iter())
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn egrm_and_variance_match_the_twin(
        (seed, nodes, tree_count, ploidy) in (any::<u64>(), 5..90_usize, 1..25_usize, 1..4_usize),
        alpha in prop_oneof![Just(-1.0), -1.5..0.5],
        window in prop::option::of((0.0..20.0, 1.0..40.0)),
        region in prop::option::of((0.0..60.0, 5.0..200.0)),
        (mapped, least, mutations) in (any::<bool>(), 0..3_usize, 0.01..1000.0),
        graph_size in 0..300_usize,
    ) {
        let arg = awkward_arg(seed, nodes, tree_count, false);
        let individuals = random_individuals(seed, &arg, ploidy);
        let [window, region] = [window, region].map(|range| range.map(|(start, length): (f64, f64)| start..start + length));
        // 2 cM for each Mb from 5 to 45, then 0.5 up to 145.
        let points = vec![(5.0, 3e-6), (45.0, 83e-6), (145.0, 133e-6)];
        let at = |x: f64| if mapped { 2.0 * x.clamp(5.0, 45.0) + 0.5 * x.clamp(45.0, 145.0) } else { x };
        let weigh = |branch: &common::Branch| {
            let stretch = overlap(&branch.stretch, region.as_ref().unwrap_or(&branch.stretch));
            let times = overlap(&branch.times, window.as_ref().unwrap_or(&branch.times));
            let counts = branch.carriers.min(individuals.haplotype_count() - branch.carriers) >= least;
            let area = (at(stretch.end) - at(stretch.start)) * (times.end - times.start);
            (if counts { area } else { 0.0 }, branch.standardised(&individuals, alpha))
        };
        let weighted: Vec<_> = branches(&arg, &individuals).iter().map(weigh).collect();
        let area: f64 = weighted.iter().map(|(area, _)| area).sum();

        let epochs = window.map_or(Options::default().epochs, |window| vec![window.start, window.end]);
        let options = Options { alpha, epochs, minor_count: least as f64..f64::INFINITY, ..Options::default() };
        let genome = Genome { region, map: mapped.then(|| Arc::new(GeneticMap::new(points).unwrap())), ..Genome::default() };
        let statistic = Statistic::EgrmAndVariance { mutation_rate: mutations / area.max(1e-9) };
        let mut dense = Dense::new(samples::Samples::unnamed(individuals.len()), statistic, &options)?;
        dense.add(Part { genealogy: &SmallGraphs(arg, graph_size), individuals: &individuals, genome: &genome }, Progress::NONE)?;
        let (Some(mean), Some(square)) = (mean_product(&weighted, 1), mean_product(&weighted, 2)) else {
            prop_assert!(matches!(dense.finish(), Err(Error::NoBranches(..))));
            return Ok(());
        };
        let (found, inverse) = (dense.finish()?, expected_inverse(mutations));
        let variance = Triangle::from_fn(mean.n(), |i, j| inverse * (square.get(i, j) - mean.get(i, j).powi(2)))?;
        prop_assert!(error(found[0].values(), &mean) < 1e-11);
        prop_assert!(error(found[1].values(), &variance) < 1e-10);
        prop_assert!((found[0].weight.unwrap() / (1e-8 * area) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn tmrca_matches_the_twin(seed: u64, nodes in 5..50_usize, tree_count in 1..15_usize, ploidy in 1..3_usize, rooted: bool) {
        let arg = awkward_arg(seed, nodes, tree_count, rooted);
        let (individuals, trees) = (random_individuals(seed, &arg, ploidy), trees(&arg));
        let span: f64 = trees.iter().map(|(stretch, _)| stretch.end - stretch.start).sum();
        let pair = |a: u32, b: u32| {
            let time = |(stretch, parents): &(Range<f64>, Vec<_>)| {
                let above = lineage(&arg, parents, b);
                let ancestor = lineage(&arg, parents, a).into_iter().find(|node| above.contains(node));
                ancestor.map_or(f64::NAN, |node| arg.tables().nodes.time[node] * (stretch.end - stretch.start))
            };
            trees.iter().map(time).sum::<f64>() / span
        };
        let rows = individuals.haplotypes();
        let expected = Triangle::from_fn(rows.len(), |i, j| {
            let times = rows[i].iter().flat_map(|&a| rows[j].iter().map(move |&b| pair(a, b)));
            times.sum::<f64>() / (rows[i].len() * rows[j].len()) as f64
        })?;
        let found = compute(&arg, &individuals, &Genome::default(), Statistic::Tmrca, &Options::default());
        if expected.values().iter().any(|time| time.is_nan()) {
            prop_assert!(matches!(found, Err(Error::SeveralRoots(_))));
        } else {
            prop_assert!(error(found?[0].values(), &expected) < 1e-11);
        }
    }
}
