//! Kinship against textbook values and the tabular method, and random pedigrees.

mod common;

use std::collections::{HashMap, HashSet};

use common::*;
use grm_core::Relatedness;
use proptest::prelude::*;
use sim_genealogy::pedigree::{Generation, Member, Pedigree, Selfing, Sex};

/// The pedigree of `founders` and then of children with these parents.
fn pedigree(
    founders: usize,
    children: &[(u32, u32)],
    selfing: Selfing,
) -> Result<Pedigree, String> {
    let mut members = vec![Member::default(); founders];
    members.extend(children.iter().map(|&(father, mother)| Member::child_of(father, mother)));
    Pedigree::new((0..members.len()).map(|row| format!("m{row}")), members, selfing)
        .map_err(|e| e.to_string())
}

/// The tabular method, for members whose parents come before them.
fn tabular(members: &[Member]) -> Vec<Vec<f64>> {
    let mut table = vec![vec![0.0; members.len()]; members.len()];
    for (i, member) in members.iter().enumerate() {
        let parents: Vec<_> = member.parents.iter().flatten().map(|&p| p as usize).collect();
        for j in 0..i {
            table[i][j] = parents.iter().map(|&parent| table[parent][j] / 2.0).sum();
            table[j][i] = table[i][j];
        }
        table[i][i] = 1.0 + if let [f, m] = parents[..] { table[f][m] / 2.0 } else { 0.0 };
    }
    table
}

#[test]
fn textbook_kinships() {
    let children = [(0, 1), (0, 1), (2, 3), (2, 3), (5, 7), (6, 8), (5, 4), (9, 10)];
    let family = pedigree(5, &children, Selfing::Forbidden).unwrap().dense(QUIET).unwrap();
    for (relation, i, j, kinship) in [
        ("unrelated", 0, 1, 0.0),
        ("parent", 0, 5, 0.25),
        ("full siblings", 5, 6, 0.25),
        ("half-siblings", 9, 11, 0.125),
        ("grandparent", 0, 9, 0.125),
        ("uncle", 6, 9, 0.125),
        ("first cousins", 10, 11, 0.0625),
        ("double first cousins", 9, 10, 0.125),
        ("their child", 12, 12, 0.5625),
    ] {
        assert_eq!(family.values().get(i, j) / 2.0, kinship, "{relation}");
    }
}

#[test]
fn full_sib_mating_and_selfing_follow_wrights_series() {
    let lines: Vec<_> = (0..12).map(|child| (child / 2 * 2, child / 2 * 2 + 1)).collect();
    let sibs = pedigree(2, &lines, Selfing::Forbidden).unwrap();
    let series = sibs.inbreeding(QUIET).unwrap().iter().copied().step_by(2);
    assert!(series.eq([0.0, 0.0, 0.25, 0.375, 0.5, 0.59375, 0.671875]));
    let selfed = pedigree(1, &[(0, 0), (1, 1), (2, 2)], Selfing::Allowed).unwrap();
    assert_eq!(selfed.inbreeding(QUIET).unwrap(), [0.0, 0.5, 0.75, 0.875]);
}

#[test]
fn impossible_pedigrees_are_refused() {
    let refused =
        |children: &[_], part| assert_says(pedigree(2, children, Selfing::Forbidden), part);
    refused(
        &[(3, 1), (4, 1), (5, 1), (3, 1)],
        "\"m3\" is their own ancestor, through \"m4\", \"m5\";",
    );
    refused(&[(2, 1)], "\"m2\" is their own ancestor;");
    refused(&[(0, 0)], "\"m0\" is both a father and a mother");
    refused(&[(0, 1), (1, 2)], "\"m1\" is both a father and a mother");
    refused(&[(0, 9)], "does not exist");
}

/// Members whose parents come before them, some way back or not at all, and an order to list them.
fn shuffled_members() -> impl Strategy<Value = (Vec<Member>, Vec<usize>)> {
    (0..200_u32, 1..200_u32, 0.1..0.99).prop_flat_map(|(size, reach, known)| {
        let parent = move || proptest::option::weighted(known, 1..=reach);
        let member = move |row: u32| {
            [parent(), parent()].prop_map(move |gaps| Member {
                parents: gaps.map(|gap| row.checked_sub(gap?)),
                sex: None,
            })
        };
        (
            (0..size).map(member).collect::<Vec<_>>(),
            Just(Vec::from_iter(0..size as usize)).prop_shuffle(),
        )
    })
}

fn assert_is_tabular(members: &[Member], order: &[usize], cutoff: f64) {
    let (table, n) = (tabular(members), members.len());
    let expected = |i: usize, j: usize| table[order[i]][order[j]];
    let row_of = |old: u32| order.iter().position(|&found| found == old as usize).unwrap() as u32;
    let moved =
        |&old: &usize| Member { parents: members[old].parents.map(|p| p.map(row_of)), sex: None };
    let ids = order.iter().map(|old| format!("m{old}"));
    let pedigree = Pedigree::new(ids, order.iter().map(moved).collect(), Selfing::Allowed).unwrap();
    let block: Vec<_> = (0..3 * n).map(|cell| (cell as f64).sin()).collect();
    let (dense, product) = (pedigree.dense(QUIET).unwrap(), pedigree.multiply(&block, 3));
    let mut pairs = pedigree.pairs(cutoff, QUIET).unwrap().pairs.into_iter();
    for i in 0..n {
        assert!((pedigree.inbreeding(QUIET).unwrap()[i] + 1.0 - expected(i, i)).abs() < 1e-12);
        for j in 0..=i {
            assert!((dense.values().get(i, j) - expected(i, j)).abs() < 1e-12);
            if j < i && expected(i, j) >= cutoff && expected(i, j) > 0.0 {
                let pair = pairs.next().unwrap();
                assert_eq!((pair.i as usize, pair.j as usize), (i, j));
                assert!((pair.value - expected(i, j)).abs() < 1e-12);
            }
        }
        for column in 0..3 {
            let sum: f64 = (0..n).map(|j| expected(i, j) * block[3 * j + column]).sum();
            assert!((product[3 * i + column] - sum).abs() < 1e-10);
        }
    }
    assert_eq!(pairs.next(), None);
}

proptest! {
    #[test]
    fn any_row_order_gives_the_tabular_method(
        (members, order) in shuffled_members(), cutoff in prop_oneof![Just(0.0), 0.0..0.6],
    ) {
        assert_is_tabular(&members, &order, cutoff);
    }
}

fn plan(size: usize, unrelated: f64, half_siblings: f64, generations: usize) -> Vec<Generation> {
    vec![
        Generation { men: size * 2 / 5, women: size * 3 / 5, unrelated, half_siblings };
        generations
    ]
}

#[test]
fn a_wide_pedigree_with_few_relatives_gives_the_tabular_method() {
    let found = Pedigree::simulate(&plan(500, 0.3, 0.2, 4), 1, QUIET).unwrap().pedigree;
    assert_is_tabular(found.members(), &Vec::from_iter(0..2000), 0.125);
}

#[test]
fn random_pedigrees_follow_their_plan() {
    let mated = Pedigree::simulate(&plan(100, 0.29, 0.2, 30), 1, QUIET).unwrap();
    let members = mated.pedigree.members();
    for (number, generation) in members.chunks(100).enumerate().skip(1) {
        assert!(generation.iter().enumerate().all(|(i, m)| (m.sex == Some(Sex::Male)) == (i < 40)));
        let couples: Vec<_> =
            generation.iter().filter_map(|m| m.parents[0].zip(m.parents[1])).collect();
        assert_eq!(couples.len(), 71);
        let mut mates = HashMap::<u32, HashSet<u32>>::new();
        for &(father, mother) in &couples {
            assert!([father, mother].iter().all(|&parent| parent as usize / 100 == number - 1));
            let [his, hers] = [father, mother].map(|parent| members[parent as usize]);
            assert_eq!((his.sex, hers.sex), (Some(Sex::Male), Some(Sex::Female)));
            assert!(his.parents != hers.parents || his.parents == [None; 2]);
            mates.entry(father).or_default().insert(mother);
            mates.entry(mother).or_default().insert(father);
        }
        let halves = couples.iter().filter(|(f, m)| mates[f].len() + mates[m].len() > 2).count();
        assert_eq!(halves, mated.half_siblings[number]);
        assert!((20..35).contains(&halves), "{halves}");
    }
}

#[test]
fn pairs_are_the_same_on_any_thread_count() {
    let run = || {
        Pedigree::simulate(&plan(1000, 0.05, 0.1, 8), 3, QUIET).unwrap().pedigree.pairs(0.1, QUIET)
    };
    assert_eq!(on_threads(1, run), on_threads(3, run));
}

#[test]
fn impossible_plans_are_refused() {
    let simulate = |plan: &[Generation]| Pedigree::simulate(plan, 1, QUIET);
    let couple = Generation { men: 1, women: 1, unrelated: 0.0, half_siblings: 1.0 };
    assert_eq!(simulate(&[couple; 2]).unwrap().half_siblings, [0, 0]);
    assert_says(simulate(&[couple; 3]), "generation 2 has no man and woman");
    assert_says(simulate(&[]), "size of the pedigree is 0");
    assert_says(simulate(&[Generation { unrelated: 20.0, ..couple }]), "unrelated members is 20");
    assert_says(simulate(&[Generation { men: usize::MAX, ..couple }]), "size of a generation");
}
