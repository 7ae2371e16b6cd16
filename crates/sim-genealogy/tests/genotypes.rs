//! Gene dropping, ascertainment, genotyping error and alignments against their expectations.

mod common;

use arg_core::Tree;
use common::*;
use genotypes::{Block, Filter, Genotypes, MISSING, Variant};
use grm_core::Relatedness;
use samples::Samples;
use sim_genealogy::pedigree::{GeneDrop, Member, Pedigree, Selfing};
use sim_genealogy::*;

fn rows(genotypes: &Genotypes) -> Vec<Vec<u8>> {
    let (block, _) = genotypes.load(&Filter::default(), QUIET).unwrap();
    (0..block.len()).map(|variant| block.calls(variant).iter().collect()).collect()
}

fn in_memory(haploid: bool, rows: &[Vec<u8>]) -> Genotypes {
    let mut block = Block::new(rows[0].len());
    for (position, calls) in (1..).zip(rows) {
        block.push(Variant { haploid, ..Variant::new("1", position, ".") }, calls).unwrap();
    }
    Genotypes::in_memory(Samples::unnamed(rows[0].len()), block).unwrap()
}

fn pedigree(members: Vec<Member>) -> Pedigree {
    Pedigree::new((0..members.len()).map(|row| format!("m{row}")), members, Selfing::Allowed)
        .unwrap()
}

#[test]
fn the_mean_of_gene_drops_is_the_kinship() {
    let (founder, child) = (Member::default(), Member::child_of);
    let half = Member { parents: [None, Some(0)], sex: None };
    let family =
        pedigree(vec![child(3, 4), founder, founder, child(1, 2), child(1, 2), child(0, 0), half]);
    let settings =
        GeneDrop { variants: 40_000, centimorgans: None, frequencies: [0.3; 2], chromosomes: 3 };
    let (calls, expected) =
        (rows(&settings.simulate(&family, 1).unwrap()), family.dense(QUIET).unwrap());
    assert_eq!(calls.len(), 40_000);
    for (i, j) in (0..7).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let product = |row: &Vec<u8>| (f64::from(row[i]) - 0.6) * (f64::from(row[j]) - 0.6) / 0.42;
        assert_mean("relationship", calls.iter().map(product), expected.values().get(i, j));
    }
}

#[test]
fn crossovers_follow_haldanes_map() {
    // Where only the father carries an allele, once, a child shows which strand it got.
    let mut members = vec![Member::default(); 2];
    members.resize(4002, Member::child_of(0, 1));
    let settings = GeneDrop {
        variants: 400,
        chromosomes: 2,
        centimorgans: Some(100.0),
        frequencies: [0.5; 2],
    };
    let genotypes = settings.simulate(&pedigree(members), 2).unwrap();
    let calls = rows(&genotypes);
    assert_eq!(calls, rows(&genotypes));
    let telling: Vec<_> = (0..400).filter(|&v| calls[v][0] == 1 && calls[v][1] == 0).collect();
    assert!(telling.len() > 30);
    for &[a, b] in telling.array_windows() {
        let morgans = if a / 200 == b / 200 { 0.005 * (b - a) as f64 } else { f64::INFINITY };
        let differ: Vec<_> =
            (2..4002).map(|child| f64::from(calls[a][child] != calls[b][child])).collect();
        let phase = mean(differ.clone()).0.round();
        assert_mean(
            "recombinants",
            differ.iter().map(|d| (d - phase).abs()),
            0.5 * (1.0 - (-2.0 * morgans).exp()),
        );
    }
}

#[test]
fn ascertainment_keeps_its_share_and_favours_common_variants() {
    let carriers = |count: usize| (0..50).map(|sample| u8::from(sample < count)).collect();
    let all =
        in_memory(false, &Vec::from_iter([4, 5, 50].repeat(10_000).into_iter().map(carriers)));
    let found = Ascertainment::default().apply(&all, 1, QUIET).unwrap();
    assert_eq!((found.variants, found.eligible, found.kept), (30_000, 20_000, 4000));
    let counts: Vec<u8> = rows(&found.genotypes).iter().map(|row| row.iter().sum()).collect();
    let [none, rare, common] =
        [4, 5, 50].map(|n| counts.iter().filter(|&&c| c == n).count() as f64);
    assert_eq!((none, rare + common), (0.0, 4000.0));
    // Drawing without replacement uses up each class at a rate in proportion to its weight.
    let ratio = (-rare / 1e4).ln_1p() / (-common / 1e4).ln_1p();
    assert!((ratio - 0.05 * 0.95 / 0.25).abs() < 0.03, "{ratio}");
    assert_says(
        Ascertainment { share: 0.0, ..Default::default() }.apply(&all, 1, QUIET),
        "is none",
    );
    assert_says(
        Ascertainment { share: 0.2, least_minor_count: 51 }.apply(&all, 1, QUIET),
        "no variant",
    );
}

#[test]
fn each_allele_is_misread_at_the_rate() {
    let truth = in_memory(false, &vec![vec![0, 1, 2, MISSING]; 20_000]);
    let noisy = GenotypingError { rate: 0.1 }.apply(&truth, 1).unwrap();
    let calls = rows(&noisy);
    assert_eq!(calls, rows(&noisy));
    let chances = [
        [0.81, 0.18, 0.01, 0.0],
        [0.09, 0.82, 0.09, 0.0],
        [0.01, 0.18, 0.81, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ];
    for (sample, chances) in chances.into_iter().enumerate() {
        for (call, chance) in (0..).zip(chances) {
            assert_mean("call", calls.iter().map(|row| f64::from(row[sample] == call)), chance);
        }
    }
    let haploid = in_memory(true, &[vec![0, 1, MISSING]]);
    assert_eq!(rows(&GenotypingError { rate: 1.0 }.apply(&haploid, 1).unwrap()), [[2, 0, MISSING]]);
    assert_eq!(rows(&GenotypingError { rate: 0.0 }.apply(&haploid, 1).unwrap()), rows(&haploid));
    assert_says(GenotypingError { rate: -0.1 }.apply(&haploid, 1), "error rate is -0.1");
}

#[test]
fn sequences_differ_as_jukes_and_cantor_found() {
    let tree = Tree::new(4, vec![4, 4, 5, 5, 5], vec![0.1, 0.0, 0.5, 0.0, 0.2]).unwrap();
    let differ =
        |a: &[u8], b: &[u8]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| f64::from(a != b)));
    for (model, states) in
        [(SubstitutionModel::JukesCantor, "ACGT"), (SubstitutionModel::Binary, "01")]
    {
        let settings = Evolution { model, sites: 50_000, rate: 2.0 };
        let alignment = settings.simulate(&tree, Samples::unnamed(4), 1, QUIET).unwrap();
        let (sequences, most) = (alignment.sequences(), 1.0 - 1.0 / states.len() as f64);
        for (a, b, path) in [(0, 1, 0.1), (0, 2, 0.8), (1, 3, 0.2)] {
            let expected = most * (1.0 - f64::exp(-2.0 * path / most));
            assert_mean("distance", differ(&sequences[a], &sequences[b]), expected);
        }
        let noisy = GenotypingError { rate: 0.1 }.apply_to_alignment(&alignment, 1).unwrap();
        assert_mean("errors", differ(&sequences[2], &noisy.sequences()[2]), 0.1);
        for state in states.bytes() {
            assert_mean(
                "state",
                noisy.sequences()[2].iter().map(|&s| f64::from(s == state)),
                1.0 - most,
            );
        }
    }
}

#[test]
fn a_local_tree_has_the_branches_of_the_arg() {
    let settings =
        Coalescent { samples: Sampling::Evenly(6), length: 50_000, ..Default::default() };
    let arg = settings.simulate(1, QUIET).unwrap().arg;
    let (tree, mut expected) = (local_tree(&arg, 30_000.0).unwrap(), Vec::new());
    each_branch(&arg, |bases, _, length, below| {
        expected.extend(bases.contains(&3e4).then_some((below, length)))
    });
    let mut below: Vec<u128> = (0..23).map(|node| if node < 12 { 1 << node } else { 0 }).collect();
    (0..22).for_each(|node| below[tree.parents()[node] as usize] |= below[node]);
    assert_eq!(expected.len(), tree.lengths().len());
    assert!(
        below
            .into_iter()
            .zip(tree.lengths())
            .all(|(set, &length)| expected.contains(&(set, length)))
    );
    assert_says(local_tree(&arg, 50_000.0), "no common ancestor");
}
