//! The shape of simulated ARGs, and the refusal of bad models.

mod common;

use std::collections::HashSet;
use std::ops::ControlFlow;

use arg_core::{Arg, GeneticMap, formats::trees};
use base::Progress;
use common::*;
use proptest::prelude::*;
use sim_genealogy::demography::{Deme, Epoch, Grid, Pulse};
use sim_genealogy::{Coalescent, Demography, Error, InfiniteSites, Recombination, Sampling};

fn assert_binary_and_squashed(arg: &Arg) {
    let (nodes, edges) = (&arg.tables().nodes, &arg.tables().edges);
    let (samples, mut children) = (arg.sample_nodes().len(), vec![0; nodes.time.len()]);
    for diff in arg.edge_diffs() {
        diff.removed.iter().for_each(|&edge| children[edges.parent[edge as usize] as usize] -= 1);
        diff.inserted.iter().for_each(|&edge| children[edges.parent[edge as usize] as usize] += 1);
        assert_eq!(diff.edges, 2 * samples - 2);
        assert!(children.iter().all(|count| matches!(count, 0 | 2)));
        assert_eq!(diff.interval.start.fract(), 0.0);
    }
    let link = |edge: usize| (edges.parent[edge], edges.child[edge]);
    let continues =
        |edge: usize| link(edge - 1) == link(edge) && edges.right[edge - 1] == edges.left[edge];
    assert!(!(1..edges.left.len()).any(continues));
    assert_eq!(edges.parent.iter().collect::<HashSet<_>>().len(), nodes.time.len() - samples);
}

proptest! {
    #[test]
    fn every_tree_is_whole_and_binary(
        side in 1..4_usize, individuals in 2..12_usize, ploidy in 1..4_usize,
        length in 1..300_u64, rate in 0.0..2e-3, ancient in 0.0..500.0, seed: u64,
    ) {
        let grid = Grid { side, deme_size: 10.0, migration_rate: 0.05, split_time: 20.0 };
        let settings = Coalescent {
            demography: Demography::grid(grid).unwrap(),
            samples: sets([("r1c1", individuals, 0.0), ("ancestor", 1, 20.0 + ancient)]),
            recombination: Recombination::Rate(rate),
            ploidy, length, ..Coalescent::default()
        };
        assert_binary_and_squashed(&settings.simulate(seed, QUIET).unwrap().arg);
    }
}

#[test]
fn individuals_are_spread_over_the_living_demes_and_survive_a_file() {
    let demography = Demography::grid(Grid { side: 2, ..Grid::default() }).unwrap();
    let settings = Coalescent { demography, samples: Sampling::Evenly(6), ..Default::default() };
    let found = settings.simulate(1, QUIET).unwrap();
    assert_eq!(sim_genealogy::demes_of(&found.arg), [0, 0, 1, 1, 2, 3]);
    let mut file = std::io::Cursor::new(Vec::new());
    trees::write(&found.arg, &mut file).unwrap();
    let arg = trees::read(file).unwrap();
    assert_eq!(arg.individuals().haplotypes()[5], [10, 11]);
    assert_eq!((arg.tables().populations, &arg.tables().edges), (5, &found.arg.tables().edges));
    assert!(arg.tables().sites.position.is_empty());
}

#[test]
fn no_breakpoint_falls_where_the_map_is_flat() {
    let points = vec![(100.0, 1.0), (103.0, 1.1), (500.0, 1.1), (501.0, 1.2)];
    let recombination = Recombination::Map(GeneticMap::new(points).unwrap());
    let settings = Coalescent { length: 1000, recombination, ..Default::default() };
    let arg = settings.simulate(1, QUIET).unwrap().arg;
    assert!(arg.edge_diffs().map(|diff| diff.interval.start).eq([0.0, 101.0, 102.0, 103.0, 501.0]));
    assert_says(Coalescent { length: 50, ..settings }.simulate(1, QUIET), "starts at base 100");
}

#[test]
fn the_seed_alone_decides_the_output() {
    let run = |seed| {
        let arg = Coalescent::default().simulate(seed, QUIET).unwrap().arg;
        InfiniteSites::default().mutate(arg, seed, QUIET).unwrap()
    };
    assert_eq!(on_threads(1, || run(5)), on_threads(3, || run(5)));
    assert_ne!(run(5), run(6));
}

#[test]
fn mutations_take_whole_bases_until_they_run_out() {
    let arg = Coalescent { length: 1000, ..Default::default() }.simulate(1, QUIET).unwrap().arg;
    for (rate, whole) in [(5e-7, true), (1e-4, false)] {
        let mutated = InfiniteSites { rate }.mutate(arg.clone(), 1, QUIET).unwrap();
        let (sites, mutations) = (&mutated.tables().sites, &mutated.tables().mutations);
        assert!(sites.position.len() > 50 && sites.position.is_sorted_by(|a, b| a < b));
        assert_eq!(sites.position.iter().all(|at| at.fract() == 0.0), whole);
        for (row, &node) in mutations.node.iter().enumerate() {
            assert!(mutations.time[row] >= arg.tables().nodes.time[node as usize]);
            assert_ne!(sites.ancestral_state.get(row), mutations.derived_state.get(row));
        }
        let cleared = InfiniteSites { rate: 0.0 }.mutate(mutated, 1, QUIET).unwrap();
        assert_eq!(cleared, arg);
    }
    assert_says(InfiniteSites { rate: -1.0 }.mutate(arg.clone(), 1, QUIET), "mutation rate is -1");
    assert_says(InfiniteSites { rate: 1e3 }.mutate(arg.clone(), 1, QUIET), "number of mutations");
    let undated = arg_core::Tables { time_units: "uncalibrated".into(), ..arg.into_tables() };
    assert_says(InfiniteSites::default().mutate(Arg::new(undated).unwrap(), 1, QUIET), "date it");
}

#[test]
fn lineages_that_may_never_meet_are_refused() {
    let run = |model, samples| single_tree(model, samples).simulate(1, QUIET);
    let both = || sets([("0", 1, 0.0), ("1", 1, 0.0)]);
    let error = run(islands(2, 10.0, &[], 0.0), both()).unwrap_err();
    assert_eq!(error, Error::NeverMeet("0".into(), "1".into()));
    assert_says(run(islands(2, 10.0, &[(0, 1)], 0.0), both()), "never meet");
    assert!(run(islands(2, 10.0, &[(0, 1)], 0.1), both()).is_ok());
    assert!(run(islands(2, 10.0, &[], 0.0), sets([("1", 2, 0.0)])).is_ok());
    // Backwards in time, deme 2 drains into two demes; forwards, it feeds them.
    assert_says(run(islands(3, 10.0, &[(0, 2), (1, 2)], 0.1), sets([("2", 2, 0.0)])), "never meet");
    assert!(run(islands(3, 10.0, &[(2, 0), (2, 1)], 0.1), both()).is_ok());
    let mut recent = islands(2, 10.0, &[(0, 1), (1, 0)], 0.1);
    recent.migrations.iter_mut().for_each(|migration| migration.start_time = 50.0);
    assert_says(run(recent.clone(), both()), "never meet");
    recent.pulses.push(Pulse { sources: vec![(0, 1.0)], dest: 1, time: 50.0 });
    assert!(run(recent, both()).is_ok());
}

#[test]
fn demes_that_all_but_never_meet_end_the_run() {
    let demography = islands(2, 100.0, &[(0, 1)], 1e-30);
    let settings = Coalescent { demography, idle_limit: 100_000, ..Default::default() };
    assert_eq!(settings.simulate(1, QUIET).unwrap_err(), Error::Stalled(100_000));
}

#[test]
fn bad_settings_are_named() {
    let refused = |change: &dyn Fn(&mut Coalescent), part| {
        let mut settings = Coalescent::default();
        change(&mut settings);
        assert_says(settings.simulate(1, QUIET), part);
    };
    refused(&|s| s.recombination = Recombination::Rate(-1e-8), "recombination rate is -1e-8");
    refused(&|s| s.recombination = Recombination::Rate(f64::NAN), "recombination rate is NaN");
    refused(&|s| s.length = 0, "the length is 0; it must be from 1 to 4e9");
    refused(&|s| s.ploidy = 0, "ploidy");
    refused(&|s| s.samples = Sampling::Evenly(0), "sampled genomes is 0");
    refused(&|s| s.samples = Sampling::Evenly(usize::MAX), "sampled genomes");
    refused(&|s| (s.length, s.recombination) = (4_000_000_000, Recombination::Rate(1.0)), "memory");
    refused(&|s| s.samples = sets([("CEU", 1, 0.0)]), "the model has \"pop_0\"");
    refused(&|s| s.samples = sets([("pop_0", 1, -1.0)]), "does not exist at time -1");
    refused(&|s| s.demography = Demography::EMPTY, "sampled genomes is 0");
    refused(&|s| s.demography = Demography::constant(-5.0), "size of the deme \"pop_0\" is -5");
    refused(&|s| s.demography = islands(2, 9.0, &[(0, 1)], -0.1), "from \"0\" to \"1\" is -0.1");
    refused(&|s| s.demography = islands(2, 9.0, &[(0, 2)], 0.1), "no deme number 2");
    refused(&|s| s.demography.demes[0].epochs[0].end_size = 1.0, "for ever");
    refused(&|s| s.demography.demes[0].start_time = 9.0, "needs ancestors");
    let own = Deme::new("own", [Epoch::constant(1.0, 0.0)]).split_from(1, 5.0);
    refused(&|s| s.demography.demes.push(own.clone()), "does not exist at time 5");
    assert_says(Demography::grid(Grid { side: 0, ..Grid::default() }), "side");
}

#[test]
fn a_run_can_be_cancelled() {
    let stop =
        |_: &str, done| if done > 0.3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_says(Coalescent::default().simulate(1, Progress::new(&stop)), "cancelled");
}

#[test]
#[cfg(feature = "demes")]
fn demes_files_are_read_as_saved_or_refused_by_cause() {
    let read = |text: &str| sim_genealogy::formats::demes::read(text.as_bytes());
    let clean = include_str!("data/admixed.yaml");
    assert_eq!(
        read(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap(),
        read(clean).unwrap()
    );
    assert!(
        read(&clean.replace("300}", "300, size_function: linear}")).unwrap().demes[2].epochs[0]
            .linear
    );
    assert_says(read(&clean.replace("400}", "400, selfing_rate: 0.9}")), "\"mixed\" has a selfing");
    assert_says(read(&clean.replace("0.001", "-0.001")), "rate");
    assert_says(read(&clean.replace("start_time: 1000", "start: 1000")), "line");
    assert_says(read(""), "not a valid Demes model");
}
