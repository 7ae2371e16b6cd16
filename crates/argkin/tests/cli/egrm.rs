//! `argkin egrm` and `argkin info` on tree sequences.

use std::path::Path;

use arg_core::Sites;
use grm_core::{Kind, Triangle};

use crate::sandbox::{Sandbox, assert_close, assert_says, ids, ladders};

#[test]
fn the_shipped_example_runs() {
    let sandbox = Sandbox::new();
    sandbox.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/cohort.trees"));
    let said = sandbox.run("egrm cohort.trees -o cohort.grm.bin");
    assert_says(&said, &["60 haplotypes", "eGRM of 30 samples", "cohort.grm.id"]);
    assert_eq!(sandbox.bytes("cohort.grm.bin").len(), 4 * 30 * 31 / 2);
    assert_eq!(sandbox.run("egrm cohort.trees -o cohort.grm.bin --quiet"), "");
}

#[test]
fn rows_are_named_by_ids_then_by_metadata_then_by_number() {
    let sandbox = Sandbox::new();
    sandbox
        .write_arg("named.trees", ladders(&["ann", "bo", "cy"]))
        .write_arg("bare.trees", ladders(&[]));
    sandbox.write("three.txt", "x\ny\nz\n");
    assert_eq!(ids(&sandbox.compute("egrm named.trees")), ["ann", "bo", "cy"]);
    assert_eq!(
        ids(&sandbox.compute("egrm named.trees --ploidy 1"))[..3],
        ["ann_1", "ann_2", "bo_1"]
    );
    assert_eq!(ids(&sandbox.compute("egrm named.trees --ids three.txt")), ["x", "y", "z"]);
    assert_eq!(ids(&sandbox.compute("egrm bare.trees --ploidy 3")), ["tsk_0", "tsk_1"]);
    assert_eq!(ids(&sandbox.compute("egrm bare.trees --ids three.txt --ploidy 1"))[5], "z_2");
    assert_eq!(
        sandbox.compute("egrm bare.trees --ids three.txt").values(),
        sandbox.compute("egrm named.trees").values()
    );
    assert_says(&sandbox.run("egrm bare.trees -o k.npy"), &["--ploidy 2"]);
}

#[test]
fn keep_gives_the_egrm_of_the_subsample_alone() {
    let (sandbox, mut fewer) = (Sandbox::new(), ladders(&["ann", "bo", "cy"]));
    sandbox.write_arg("all.trees", fewer.clone()).write("keep.txt", "cy\nnobody\nann\n");
    fewer.nodes.flags[2..4].fill(0);
    let expected = sandbox.write_arg("fewer.trees", fewer).compute("egrm fewer.trees");
    assert_says(
        &sandbox.run("egrm all.trees --keep keep.txt -o k.npy"),
        &["Kept 2 of 3", "\"nobody\""],
    );
    assert_eq!(sandbox.matrix("k.npy"), expected);
}

#[test]
fn files_combine_by_branch_area_with_samples_matched_by_name() {
    let (sandbox, mut second) = (Sandbox::new(), ladders(&["cy", "ann", "bo"]));
    second.nodes.time.iter_mut().for_each(|time| *time *= 3.0);
    sandbox
        .write_arg("1.trees", ladders(&["ann", "bo", "cy"]))
        .write_arg("2.trees", second)
        .write("ids.txt", "x\ny\nz\n");
    let one = sandbox.compute("egrm 1.trees");
    let shifted = |i, j| one.values().get((i + 1) % 3, (j + 1) % 3);
    let expected =
        Triangle::from_fn(3, |i, j| 0.25 * one.values().get(i, j) + 0.75 * shifted(i, j)).unwrap();
    for options in ["", "--ids ids.txt", "--ids ids.txt --ploidy 2"] {
        assert_close(
            sandbox.compute(&format!("egrm 1.trees 2.trees {options}")).values(),
            &expected,
            1e-14,
        );
    }
    sandbox.write("six.txt", "a\nb\nc\nd\ne\nf\n");
    let renamed = sandbox.compute("egrm 1.trees 2.trees --ploidy 1 --ids six.txt");
    assert_eq!(renamed.values(), sandbox.compute("egrm 1.trees 2.trees --ploidy 1").values());
}

#[test]
fn each_epoch_gets_its_own_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write_arg("a.trees", ladders(&[]))
        .run("egrm a.trees --epochs 0,100,inf -o k.npy --variance v.tsv");
    assert_eq!(sandbox.matrix("k.100-inf.npy"), sandbox.compute("egrm a.trees --time 100:inf"));
    assert_eq!(sandbox.matrix("v.0-100.tsv").kind, Kind::VarGrm);
    let sidecar: serde_json::Value =
        serde_json::from_slice(&sandbox.bytes("k.0-100.npy.json")).unwrap();
    assert_eq!((&sidecar["kind"], &sidecar["settings"]["time"]), (&"egrm".into(), &"0:100".into()));
}

#[test]
fn frequency_bins_merge_back_to_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.write_arg("a.trees", ladders(&[])).run("egrm a.trees --mac 0:2 -o rare.npy");
    sandbox.run("egrm a.trees --maf 0.2:0.5 -o common.npy");
    let merged = sandbox.compute("merge rare.npy common.npy");
    assert_close(merged.values(), sandbox.compute("egrm a.trees").values(), 1e-14);
}

#[test]
fn a_map_of_many_chromosomes_is_chosen_from_by_name() {
    let sandbox = Sandbox::new();
    sandbox
        .write_arg("a.trees", ladders(&[]))
        .write("all.map", "1 a 0 0\n1 b 1 1000000\n2 c 7 0\n2 d 8 400000\n");
    let expected = sandbox.compute("egrm a.trees --region 0:400000");
    assert_close(
        sandbox.compute("egrm chr2=a.trees --map all.map").values(),
        expected.values(),
        1e-14,
    );
    assert_says(
        &sandbox.run("egrm 2=a.trees --map all.map -o k.npy"),
        &["600.0 kb", "beyond the ends of the map"],
    );
    sandbox.refuses(1, "egrm a.trees --map all.map -o k.npy", &["all.map", "CHR=FILE"]);
}

#[test]
fn a_long_stretch_with_no_sites_is_left_out() {
    let sandbox = Sandbox::new();
    let with_sites = |count: u32, spacing: f64| {
        let mut tables = ladders(&[]);
        let position: Vec<_> = (0..count).map(|site| spacing * f64::from(site)).collect();
        tables.sites = Sites { ancestral_state: position.iter().map(|_| "A").collect(), position };
        sandbox.write_arg("a.trees", tables).compute("egrm a.trees")
    };
    let whole = with_sites(0, 0.0);
    // Too few sites; a gap of under 100 kb; one of under 50 spacings.
    for (count, spacing) in [(99, 5000.0), (901, 1000.0), (101, 7000.0)] {
        assert_eq!(with_sites(count, spacing), whole);
    }
    assert_eq!(
        with_sites(101, 5000.0),
        sandbox.compute("egrm a.trees --keep-gaps --region 0:500000")
    );
    assert_eq!(sandbox.compute("egrm a.trees --keep-gaps"), whole);
    assert_says(&sandbox.run("egrm a.trees -o k.npy"), &["Left out 500.0 kb"]);
    assert_says(
        &sandbox.run("info a.trees"),
        &["6 haplotypes", "generations", "500.0 kb in all", "several roots: none", "168 bytes"],
    );
}
