//! Checking tables, and `.trees` files.

use std::assert_matches;
use std::io::Cursor;

use arg_core::formats::trees;
use arg_core::{Arg, Invalid, Mutations, NODE_IS_SAMPLE, NULL, Sites, Tables, UNKNOWN_TIME};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Two diploids and two trees, with the edges out of order.
fn tables() -> Tables {
    let mut tables =
        Tables { sequence_length: 10.0, time_units: "years".into(), ..Tables::default() };
    tables.name_individuals(["ann", "bo"]);
    tables.name_populations(["north"]);
    for individual in [1, 0, 0, 1] {
        tables.nodes.push(NODE_IS_SAMPLE, 0.0, 0, individual);
    }
    let [low, high] = [1.0, 2.0].map(|time| tables.nodes.push(0, time, NULL, NULL));
    for (left, right, parent, child) in [
        (0, 10, high, low),
        (4, 10, high, 1),
        (0, 10, low, 0),
        (0, 4, low, 1),
        (0, 10, high, 3),
        (0, 10, low, 2),
    ] {
        tables.edges.push(left.into(), right.into(), parent, child);
    }
    let sites = Sites { position: vec![2.0], ancestral_state: ["A"].into_iter().collect() };
    let derived_state = ["TT"].into_iter().collect();
    let mutations = Mutations {
        site: vec![0],
        node: vec![low],
        parent: vec![NULL],
        time: vec![UNKNOWN_TIME],
        derived_state,
    };
    tables.replace_mutations(sites, mutations);
    tables
}

fn bytes(arg: &Arg) -> Vec<u8> {
    let mut bytes = Vec::new();
    trees::write(arg, &mut bytes).unwrap();
    bytes
}

fn read(bytes: &[u8]) -> Result<Arg, base::FileError> {
    trees::read(Cursor::new(bytes))
}

/// The file with an array renamed, which is as good as absent.
fn without(mut file: Vec<u8>, array: &str) -> Vec<u8> {
    let at = file.windows(array.len()).position(|window| window == array.as_bytes()).unwrap();
    file[at + array.len() - 1] = b'~';
    file
}

#[test]
fn a_file_reads_back_as_it_was_written() {
    let arg = Arg::new(tables()).unwrap();
    let again = read(&bytes(&arg)).unwrap();
    assert_eq!(
        (&again.tables().nodes, &again.tables().edges),
        (&arg.tables().nodes, &arg.tables().edges)
    );
    assert_eq!(bytes(&again), bytes(&arg));
    assert_eq!(again.individuals().haplotypes(), [[1, 2], [0, 3]]);
    assert_eq!(again.individuals().names().unwrap(), ["ann", "bo"]);
}

#[test]
fn the_index_and_the_columns_of_later_versions_may_be_absent() {
    let arg = Arg::new(tables()).unwrap();
    let absent = ["edge_insertion_order", "edge_removal_order", "mutations/time", "time_units"];
    let old = read(&absent.into_iter().fold(bytes(&arg), without)).unwrap();
    assert!(old.edge_diffs().eq(arg.edge_diffs()));
    assert_eq!(old.tables().time_units, "");
    let error = read(&without(bytes(&arg), "edges/left")).unwrap_err();
    assert!(error.message.contains("edges/left is missing"));
}

#[test]
fn each_rule_is_checked() {
    let fault = |change: fn(&mut Tables)| {
        let mut tables = tables();
        change(&mut tables);
        Arg::new(tables).unwrap_err()
    };
    assert_matches!(
        fault(|t| t.nodes.time[4] = 3.0),
        Invalid::ParentTooYoung { parent: 5, child: 4, .. }
    );
    assert_matches!(fault(|t| t.edges.left[1] = 3.0), Invalid::Overlap { child: 1, position: 3.0 });
    assert_matches!(fault(|t| t.edges.right[2] = 11.0), Invalid::Interval { edge: 2, .. });
    assert_matches!(fault(|t| t.edges.left[2] = f64::NAN), Invalid::Interval { edge: 2, .. });
    assert_matches!(
        fault(|t| t.edges.child[0] = 6),
        Invalid::Reference { column: "edges/child", .. }
    );
    assert_matches!(fault(|t| t.nodes.individual[0] = 2), Invalid::Reference { row: 0, .. });
    assert_matches!(fault(|t| t.nodes.time[0] = f64::NAN), Invalid::Time(0));
    assert_matches!(fault(|t| t.sites.position[0] = 10.0), Invalid::Site(0));
    assert_matches!(fault(|t| t.edges.child.clear()), Invalid::Lengths("edges"));
    assert_matches!(fault(|t| t.sequence_length = 0.0), Invalid::SequenceLength(_));
}

#[test]
fn an_array_that_claims_more_than_the_file_is_refused() {
    let mut file = bytes(&Arg::new(tables()).unwrap());
    file[64 + 32..][..8].copy_from_slice(&(1_u64 << 40).to_le_bytes());
    assert!(read(&file).unwrap_err().message.contains("\"edges/child\" does not fit"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_is_a_genealogy(place: prop::sample::Index, byte: u8) {
        let mut file = bytes(&Arg::new(tables())?);
        *place.get_mut(&mut file) = byte;
        if let Ok(arg) = read(&file) {
            prop_assert!(Arg::new(arg.into_tables()).is_ok());
        }
    }
}

#[cfg(feature = "tskit")]
mod tskit_agrees {
    use tskit::TreeSequence;

    use super::*;

    /// tskit's own checks pass, and its tables and trees are ours.
    fn check(arg: &Arg) {
        let theirs = TreeSequence::try_from(arg).unwrap();
        assert_eq!(u64::from(theirs.num_trees()), arg.tree_count() as u64);
        assert!(
            theirs
                .sample_nodes()
                .iter()
                .map(|&node| i32::from(node) as u32)
                .eq(arg.sample_nodes().iter().copied())
        );
        assert_eq!(theirs.edges().left_slice_raw(), arg.tables().edges.left);
        assert_eq!(theirs.edges().child_slice_raw(), arg.tables().edges.child);
        assert_eq!(theirs.nodes().time_slice_raw(), arg.tables().nodes.time);
        let back = Arg::try_from(&theirs).unwrap();
        assert!(back.edge_diffs().eq(arg.edge_diffs()));
        assert_eq!(back.individuals(), arg.individuals());
    }

    #[test]
    fn on_tables_built_in_memory() {
        check(&Arg::new(tables()).unwrap());
    }

    #[test]
    #[ignore = "needs ARGKIN_REFERENCE"]
    fn on_other_programs_files() {
        let folder = std::path::Path::new(&std::env::var("ARGKIN_REFERENCE").unwrap()).join("egrm");
        let cases = std::fs::read_dir(&folder)
            .unwrap()
            .map(|case| case.unwrap().path().join("input.trees"));
        let files: Vec<_> = cases
            .filter(|file| file.exists())
            .chain([folder.join("formats/relate_ancient.trees")])
            .collect();
        assert_eq!(files.len(), 12);
        files.iter().for_each(|file| check(&read(&std::fs::read(file).unwrap()).unwrap()));
        check(
            &arg_core::formats::tszip::read(
                std::fs::File::open(folder.join("formats/plain.tsz")).unwrap(),
            )
            .unwrap(),
        );
        check(
            &arg_core::formats::argn::read(
                std::fs::read(folder.join("formats/plain.argn")).unwrap(),
            )
            .unwrap(),
        );
    }
}

#[test]
fn a_name_beyond_the_end_of_a_file_is_corruption() {
    let mut bytes = bytes(&Arg::new(tables()).unwrap());
    bytes[72..104].fill(0xff);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let error = trees::read(file.as_file()).unwrap_err();
    assert!(error.message.contains("does not fit"), "{error}");
}
