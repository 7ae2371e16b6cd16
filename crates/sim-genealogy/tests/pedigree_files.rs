//! Pedigree and parameter files as people keep them.
#![cfg(feature = "tables")]

mod common;

use base::FileError;
use base::table::Table;
use common::*;
use sim_genealogy::formats::pedigree::Loaded;
use sim_genealogy::formats::{generations, pedigree};
use sim_genealogy::pedigree::{Generation, Pedigree, Selfing};

fn read(text: &str) -> Result<Loaded, FileError> {
    pedigree::read(Table::new(text.as_bytes())?, Selfing::Forbidden)
}

/// Each related pair and its kinship, in a fixed order.
fn list(text: &str) -> Vec<String> {
    let related = read(text).unwrap().pedigree.pairs(0.0, QUIET).unwrap();
    let iids_repeat =
        samples::Samples::new(related.samples.iter().map(|id| id.iid.as_str())).is_err();
    let name = |row: u32| match &related.samples[row as usize] {
        id if iids_repeat => id.to_string().replace(' ', "_"),
        id => id.iid.clone(),
    };
    let ordered = |pair: &grm_core::Pair| {
        let (a, b) = (name(pair.i), name(pair.j));
        format!("{} {} {}", a.as_str().min(&b), a.as_str().max(&b), pair.value / 2.0)
    };
    let mut lines: Vec<_> = related.pairs.iter().map(ordered).collect();
    lines.sort();
    lines
}

#[test]
fn every_layout_gives_the_same_family() {
    for text in [
        "1 0 0\n2 0 0\n3 1 2\n4 3 0\n",
        "4 3 NA\n3 1 2\n3 1 2\n",
        "1,,\n2,,\n3,1,2\n4,3,\n",
        "F 1 0 0 1 -9\nF 2 0 0 2 -9\nF 3 1 2 1 -9\nF 4 3 0 2 -9\n",
        "3 3 1 2 1 -9\n4 4 3 0 2 -9\n",
        "0 3 1 2\n0 4 3 0\n",
        "1 0 0 M 2001\n2 0 0 F 2001\n3 1 2 M 2004\n4 3 0 F 2008\n",
        "3 1 2 1\n4 3 0 2\n",
        "#IID\tPAT\tMAT\tSEX\n3\t1\t2\t1\n4\t3\t0\t2\n",
        "\u{feff}Herd book\r\n\r\nBorn;Dam ID;Sire ID;Animal\r\n2004;2;1;3\r\n2008;;3;4\r\n;;;\r\n",
        "\"id\" \"dadid\" \"momid\"\n\"7\" 3 1 2\n\"8\" 4 3 NA\n",
        "id fid mid\n3 1 2\n4 3 .\n",
    ] {
        let expected = ["1 3 0.25", "1 4 0.125", "2 3 0.25", "2 4 0.125", "3 4 0.25"];
        assert_eq!(list(text), expected, "{text:?}");
    }
}

#[test]
fn families_that_reuse_names_stay_apart() {
    let text = "A 1 0 0 1 0\nA 3 1 0 1 0\nB 3 1 0 1 0\nB 3 1 0 1 0\n";
    assert_eq!(list(text), ["A_1 A_3 0.25", "B_1 B_3 0.25"]);
    let loaded = read(text).unwrap();
    assert_eq!((loaded.added_parents, loaded.repeats), (1, 1));
    assert_eq!(list("0 NA NA\n1 0 NA\n"), ["0 1 0.25"]);
}

#[test]
fn faults_are_named_with_their_line() {
    assert_says(read(""), "no member");
    assert_says(read("id sire dam\n"), "no member");
    assert_says(read("a b\nc d\n"), "three columns");
    assert_says(read("a 0 0\nb c 0\nc b 0\n"), "line 2: \"b\" is their own ancestor");
    assert_says(read("c a b\nd b e\n"), "line 1: \"b\" is both a father and a mother");
    assert_says(read("c a b\nd a b\nc a e\n"), "line 3: \"c\" has other parents on line 1");
    assert_says(read("id sire dam\nc a b\nd a\n"), "line 3: found 2 columns");
    assert_says(read("id,sire,dam\n,a,b\n"), "line 2: column 1 has no ID");
    assert_says(
        read("id,sire,dam\na,0,0\nb,a,0\nc,a,0\nd,a,0\nthe end\n"),
        "line 6: this row has one cell",
    );
    assert_says(read("bull 0 0\ncalf BULL cow\n"), "line 2: the parent \"BULL\" has no row");
    assert_says(read("0 0 0\n1 0 0\n"), "line 1: 0 is both an ID");
    assert_says(read("Vater Mutter Tier\n1 2 3\n"), "line 1: these columns are not known");
}

#[test]
fn a_parameter_file_gives_a_pedigree_that_reads_back() {
    let plan = |text: &str| generations::read(Table::new(text.as_bytes())?);
    let first = Generation { men: 10, women: 12, ..Generation::default() };
    let second = Generation { men: 20, women: 20, unrelated: 0.1, half_siblings: 0.25 };
    for text in [
        "10\t12\t0\t0\n20\t20\t0.1\t0.25",
        "My plan\r\nWomen;Men;Half-sibs;Unrelated\r\n12;10;0;0\r\n20;20;0,25;0,1\r\n",
    ] {
        assert_eq!(plan(text).unwrap(), [first, second]);
    }
    assert_says(plan("10 12 0\n"), "line 1: found 3 columns");
    assert_says(plan("10 12 0 0\n-1 2 0 0\n"), "line 2: column 1 holds -1");
    assert_says(plan("10 12 0 25\n"), "line 1: the share of half-siblings is 25");
    assert_says(plan("men women\n"), "no generation");

    let (made, mut file) =
        (Pedigree::simulate(&[first, second], 1, QUIET).unwrap().pedigree, Vec::new());
    pedigree::write(&made, &mut file).unwrap();
    let found = read(str::from_utf8(&file).unwrap()).unwrap().pedigree;
    assert_eq!((found.samples(), found.members()), (made.samples(), made.members()));
}
