//! Real cohorts and other programs' results, in the folder that `ARGKIN_REFERENCE` names.

use std::path::PathBuf;

use base::Progress;
use base::table::{Row, Table};
use natora::formats::{PairReader, PairTable};
use natora::{Method, Network, Options, Selection, prune, unrelated_sets};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use samples::{IdList, Samples};

const HARDEST: [(&str, f64); 3] =
    [("mice_king", 0.0442), ("mice_king", 0.0884), ("mice_pihat", 0.1768)];

/// NAToRA's count on this row depends on Python's hash seed.
const HASHED: (&str, f64) = ("minnbreast_ped", 0.0442);

fn reference(name: &str) -> PathBuf {
    let folder = std::env::var_os("ARGKIN_REFERENCE").expect("set ARGKIN_REFERENCE");
    PathBuf::from(folder).join("pruning").join(name)
}

fn read(dataset: &str) -> PairReader {
    let table = Table::open(&reference(&format!("lists/{dataset}.tsv.gz"))).unwrap();
    let mut reader = PairReader::new(0.0);
    reader.read(PairTable::new(table).unwrap(), Progress::NONE).unwrap();
    reader
}

fn everyone(dataset: &str) -> Network {
    let ids = IdList::open(&reference(&format!("lists/{dataset}.ids"))).unwrap().ids;
    let (samples, pairs) = (Samples::new(ids).unwrap(), read(dataset).finish().unwrap());
    let rows = samples.locate(&pairs.samples).unwrap();
    Network::new(pairs.moved(samples, &rows), 1.0).unwrap()
}

/// Calls `check` with the name, network and columns of each row of `expected.tsv`.
fn for_each_row(mut check: impl FnMut(&str, &Network, &dyn Fn(&str) -> Option<usize>)) {
    let rows = Table::open(&reference("expected.tsv")).unwrap().rows().unwrap();
    assert_eq!(rows.len(), 20);
    for same in rows[1..].chunk_by(|a: &Row, b| a.cell(0) == b.cell(0)) {
        let all = everyone(same[0].cell(0));
        for row in same {
            let column = |name: &str| row.cell(rows[0].find(&[name]).unwrap()).parse().ok();
            check(row.cell(0), &all.at(row.number(2).unwrap()).unwrap(), &column);
        }
    }
}

fn pruned(network: &Network, options: Options) -> Selection {
    let selection = prune(network, &options, Progress::NONE).unwrap();
    assert!(!network.pairs().any(|p| selection.kept[p.i as usize] && selection.kept[p.j as usize]));
    selection
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_default_keeps_the_optimum_and_proves_all_but_the_hardest() {
    for_each_row(|name, network, column| {
        let (selection, row) = (pruned(network, Options::default()), (name, network.cutoff()));
        assert_eq!(Some(network.pair_count()), column("edges"), "{row:?}");
        assert_eq!(Some(network.families().families[0].size), column("largest_family"), "{row:?}");
        assert_eq!(Some(selection.count()), column("optimum"), "{row:?}");
        assert!(selection.upper_bound >= selection.count(), "{row:?}");
        assert!(selection.optimal || HARDEST.contains(&row), "{row:?}");
    });
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_heuristic_keeps_as_many_as_natora() {
    for_each_row(|name, network, column| {
        let order = network
            .samples()
            .locate(&read(name).first_seen())
            .unwrap()
            .into_iter()
            .flatten()
            .collect();
        let method = Method::Heuristic { ties: 0.01105..=f64::INFINITY, order };
        let kept = pruned(network, Options { method, effort: 0.0, ..Options::default() }).count();
        // Only in a pedigree are the sums of values often equal.
        let (slack, cutoff) = (usize::from(name.ends_with("_ped")), network.cutoff());
        if (name, cutoff) != HASHED {
            assert!(
                kept.abs_diff(column("kept_natora").unwrap()) <= slack,
                "{name} {cutoff}: {kept}"
            );
        }
    });
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn natoras_count_is_among_those_of_random_ties() {
    let network = everyone(HASHED.0).at(HASHED.1).unwrap();
    let kept = |seed| {
        let mut order = Vec::from_iter(0..network.samples().len());
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let method = Method::Heuristic { ties: 0.01105..=f64::INFINITY, order };
        pruned(&network, Options { method, effort: 0.0, ..Options::default() }).count()
    };
    let counts: Vec<_> = (0..12).map(kept).collect();
    assert!(
        counts.iter().any(|&n| n <= 12_146) && counts.iter().any(|&n| n >= 12_146),
        "{counts:?}"
    );
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn there_are_no_more_sets_than_dsatur_needs() {
    for_each_row(|name, network, column| {
        let (sets, cutoff) = (unrelated_sets(network, Progress::NONE).unwrap(), network.cutoff());
        let possible = column("sets_lower_bound").unwrap()..=column("sets_best").unwrap();
        assert!(possible.contains(&sets.count), "{name} {cutoff}: {}", sets.count);
        assert!(sets.lower_bound <= sets.count);
        assert!(network.pairs().all(|pair| sets.of[pair.i as usize] != sets.of[pair.j as usize]));
    });
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn dense_wheat_is_proven() {
    let all = Network::new(read("wheat_ped").finish().unwrap(), 1.0).unwrap();
    for (cutoff, optimum) in [(0.0884, 45), (0.1768, 80), (0.3535, 204)] {
        let selection = pruned(&all.at(cutoff).unwrap(), Options::default());
        assert_eq!((selection.count(), selection.optimal), (optimum, true));
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn preferring_cases_keeps_the_most_cases_and_then_the_most_people() {
    let network = everyone("minnbreast_ped").at(0.0884).unwrap();
    let cases = IdList::open(&reference("minnbreast_cases.ids")).unwrap();
    let mut weights = vec![0.0; network.samples().len()];
    cases.rows_of(network.samples()).unwrap().0.into_iter().for_each(|row| weights[row] = 1.0);
    let selection =
        pruned(&network, Options { weights: Some(weights.clone()), ..Options::default() });
    assert_eq!((selection.weight(&weights), selection.count()), (883.0, 12_203));
    assert!(selection.optimal);
}
