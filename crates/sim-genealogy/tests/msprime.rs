//! The coalescent against summary statistics of msprime's ARGs, which
//! `benches/peers/simulate.py statistics` makes.

mod common;

use arg_core::{Arg, GeneticMap};
use common::*;
use sim_genealogy::demography::Grid;
use sim_genealogy::{Coalescent, Demography, Recombination, Sampling};

const REPLICATES: u64 = 2000;

/// The statistics, in the order of the stored table.
fn summary(arg: &Arg) -> Vec<(&'static str, f64)> {
    let (tables, samples) = (arg.tables(), arg.sample_nodes().len());
    let demes = &tables.nodes.population[..samples];
    let members =
        |deme| (0..samples).filter(|&node| demes[node] == deme).map(|node| 1 << node).sum();
    let [all, first, last]: [u128; 3] =
        [(1 << samples) - 1, members(demes[0]), members(demes[samples - 1])];
    let mut sums = [0.0; 4];
    each_branch(arg, |bases, _, length, below| {
        // The share of the pairs of distinct genomes, one from each set, that the branch parts.
        let parted = |a: u128, b: u128| {
            let count = |set: u128| f64::from(set.count_ones());
            let pairs = count(a & below) * count(b & !below) + count(a & !below) * count(b & below);
            pairs / (count(a) * count(b) - count(a & b))
        };
        let area = length * (bases.end - bases.start) / tables.sequence_length;
        let shares = [1.0, parted(all, all), parted(first, first), parted(first, last)];
        sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += area * share);
    });
    let sizes = [arg.tree_count(), tables.nodes.time.len(), tables.edges.left.len()];
    let names = "trees nodes edges tree_length diversity diversity_first divergence_first_last";
    names.split(' ').zip(sizes.map(|size| size as f64).into_iter().chain(sums)).collect()
}

fn assert_matches_msprime(model: &str, settings: Coalescent) {
    let ours = replicates(&settings, REPLICATES, |arg, _| summary(&arg));
    let rows = include_str!("data/msprime.tsv").lines().map(|line| line.split('\t').collect());
    let rows: Vec<Vec<_>> = rows.filter(|row: &Vec<_>| row[0] == model).collect();
    assert!(rows.len() >= 5);
    for (index, row) in rows.iter().enumerate() {
        let [replicates, expected, spread] = [2, 3, 4].map(|i| row[i].parse::<f64>().unwrap());
        assert_eq!(ours[0][index].0, row[1]);
        let (found, error) = mean(ours.iter().map(|run| run[index].1));
        let z = (found - expected) / error.hypot(spread / replicates.sqrt());
        assert!(z.abs() < 4.0, "{}: {found} and not {expected}", row[1]);
        let ratio = error * (REPLICATES as f64).sqrt() / spread;
        assert!((ratio - 1.0).abs() < 0.1, "{}: {ratio} times msprime's spread", row[1]);
    }
}

fn settings(demography: Demography, individuals: usize, length: u64) -> Coalescent {
    Coalescent { demography, samples: Sampling::Evenly(individuals), length, ..Default::default() }
}

#[test]
fn one_population() {
    assert_matches_msprime("constant", settings(Demography::constant(1e4), 10, 100_000));
}

#[test]
fn the_european_preset() {
    assert_matches_msprime("european", settings(Demography::european(), 10, 100_000));
}

#[test]
fn the_grid_preset() {
    assert_matches_msprime(
        "grid",
        settings(Demography::grid(Grid::default()).unwrap(), 50, 500_000),
    );
}

#[test]
fn a_map_with_a_hotspot_and_a_cold_stretch() {
    let points = vec![(0.0, 0.0), (20e3, 0.02), (21e3, 0.07), (30e3, 0.07), (50e3, 0.11)];
    let recombination = Recombination::Map(GeneticMap::new(points).unwrap());
    let uniform = settings(Demography::constant(1e4), 10, 50_000);
    assert_matches_msprime("hotspot", Coalescent { recombination, ..uniform });
}

#[test]
#[cfg(feature = "demes")]
fn a_demes_file_with_ancient_samples() {
    let model =
        sim_genealogy::formats::demes::read(&include_bytes!("data/admixed.yaml")[..]).unwrap();
    let samples = sets([("north", 3, 0.0), ("mixed", 3, 0.0), ("south", 2, 150.0)]);
    assert_matches_msprime("admixed", Coalescent { samples, ..settings(model, 0, 500_000) });
}
