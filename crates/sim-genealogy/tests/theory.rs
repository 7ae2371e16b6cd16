//! The coalescent and its mutations against closed forms.

mod common;

use arg_core::GeneticMap;
use common::*;
use sim_genealogy::demography::{Deme, Epoch, Pulse};
use sim_genealogy::{Coalescent, Demography, InfiniteSites, Recombination, Sampling};

#[test]
fn the_mean_tmrca_is_four_n_times_one_less_one_over_the_sample_size() {
    // Recombination must leave the marginal trees alone, in the middle and at the end.
    let settings =
        Coalescent { samples: Sampling::Evenly(5), length: 20_000, ..Default::default() };
    let heights =
        replicates(&settings, 10_000, |arg, _| [7000.0, 19_999.0].map(|at| height(&arg, at)));
    for place in 0..2 {
        assert_mean("TMRCA", heights.iter().map(|both| both[place]), 40_000.0 * 0.9);
    }
}

#[test]
fn sites_follow_watterson_and_the_one_over_i_spectrum() {
    let settings =
        Coalescent { samples: Sampling::Evenly(4), length: 25_000, ..Default::default() };
    let spectra = replicates(&settings, 5000, |arg, seed| {
        let arg = InfiniteSites { rate: 2e-8 }.mutate(arg, seed, QUIET).unwrap();
        let (tables, mut spectrum) = (arg.tables(), [0.0; 8]);
        each_branch(&arg, |bases, node, _, samples| {
            let sites = tables.sites.position.iter().zip(&tables.mutations.node);
            let here = sites.filter(|&(at, &on)| bases.contains(at) && on as usize == node);
            spectrum[samples.count_ones() as usize] += here.count() as f64;
        });
        assert_eq!(spectrum.iter().sum::<f64>(), tables.sites.position.len() as f64);
        spectrum
    });
    let theta = 4e4 * 2e-8 * 25_000.0;
    let harmonic: f64 = (1..8).map(|i| 1.0 / f64::from(i)).sum();
    assert_mean("sites", spectra.iter().map(|s| s.iter().sum()), theta * harmonic);
    for i in 1..8 {
        assert_mean("spectrum", spectra.iter().map(|s| s[i]), theta / i as f64);
    }
}

/// Griffiths (1981). The sequentially Markov coalescent would give 1 / (1 + ρ).
fn assert_two_locus_correlation(length: u64, recombination: Recombination, rho: f64) {
    let pair = single_tree(Demography::constant(1.0), Sampling::Evenly(2));
    let settings = Coalescent { length, recombination, ..pair };
    let products = replicates(&settings, 40_000, |arg, _| {
        (height(&arg, 0.0) - 1.0) * (height(&arg, length as f64 - 1.0) - 1.0)
    });
    assert_mean("correlation", products, (rho + 18.0) / (rho * rho + 13.0 * rho + 18.0));
}

#[test]
fn tree_heights_at_two_loci_correlate_as_griffiths_found() {
    assert_two_locus_correlation(2, Recombination::Rate(0.5), 1.0);
    assert_two_locus_correlation(1001, Recombination::Rate(0.002), 4.0);
    let map = GeneticMap::new(vec![(100.0, 7.0), (110.0, 87.0), (500.0, 87.0), (900.0, 107.0)]);
    assert_two_locus_correlation(1000, Recombination::Map(map.unwrap()), 2.0);
}

fn pair_times(model: &Demography, samples: Sampling) -> Vec<f64> {
    replicates(&single_tree(model.clone(), samples), 20_000, |arg, _| height(&arg, 0.0))
}

#[test]
fn island_model_times_and_fst_are_slatkins() {
    let (demes, size, leaving) = (4.0, 100.0, 0.006);
    let routes: Vec<_> = (0..16).map(|i| (i / 4, i % 4)).filter(|(a, b)| a != b).collect();
    let model = islands(4, size, &routes, leaving / 3.0);
    let within = pair_times(&model, sets([("0", 2, 0.0)]));
    let between = pair_times(&model, sets([("1", 1, 0.0), ("3", 1, 0.0)]));
    assert_mean("within", within.clone(), demes * size);
    assert_mean("between", between.clone(), demes * size + (demes - 1.0) / (2.0 * leaving));
    let fst = 1.0 - mean(within).0 / mean(between).0;
    let expected = 1.0 / (1.0 + 2.0 * size * leaving * demes / (demes - 1.0));
    assert!((fst - expected).abs() < 0.025, "{fst} and not {expected}");
}

#[test]
fn changing_sizes_give_the_integrated_hazard() {
    for (start_size, end_size) in [(10.0, 900.0), (900.0, 100.0)] {
        for linear in [false, true] {
            let recent = Epoch { end_time: 0.0, start_size, end_size, linear };
            let deme = Deme::new("a", [Epoch::constant(50.0, 200.0), recent]);
            let times = pair_times(
                &Demography { demes: vec![deme], ..Demography::EMPTY },
                Sampling::Evenly(2),
            );
            let size = |time: f64| match linear {
                true => end_size + (start_size - end_size) * time / 200.0,
                false => end_size * (start_size / end_size).powf(time / 200.0),
            };
            for limit in [50, 150, 200] {
                let hazard: f64 =
                    (0..100 * limit).map(|i| 0.01 / size(0.01 * (f64::from(i) + 0.5))).sum();
                let apart = times.iter().map(|&time| f64::from(time > f64::from(limit)));
                assert_mean("survival", apart, (-hazard).exp());
            }
        }
    }
}

#[test]
fn an_ancient_sample_waits_for_the_modern_one_to_reach_it() {
    let times =
        pair_times(&Demography::constant(100.0), sets([("pop_0", 1, 700.0), ("pop_0", 1, 0.0)]));
    assert!(times.iter().all(|&time| time > 700.0));
    assert_mean("TMRCA", times, 800.0);
}

#[test]
fn pulses_and_admixture_move_their_shares() {
    // Sizes are tiny, so a pair meets soon after it shares a deme.
    let deme = |name, end_time| Deme::new(name, [Epoch::constant(0.01, end_time)]);
    let mixed =
        Deme { start_time: 10.0, ancestors: vec![(1, 0.3), (2, 0.7)], ..deme("mixed", 0.0) };
    let [a, b] = ["a", "b"].map(|name| deme(name, 0.0).split_from(0, 100.0));
    let pulses = vec![Pulse { sources: vec![(1, 0.5)], dest: 2, time: 50.0 }];
    let model =
        Demography { demes: vec![deme("root", 100.0), a, b, mixed], pulses, migrations: vec![] };
    let times = pair_times(&model, sets([("a", 1, 0.0), ("mixed", 1, 0.0)]));
    for (time, share) in [(10.0, 0.3), (50.0, 0.35), (100.0, 0.35)] {
        assert_mean("share", times.iter().map(|found| f64::from(found.floor() == time)), share);
    }
}
