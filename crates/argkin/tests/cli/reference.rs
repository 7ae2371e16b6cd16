//! Other programs' files and results, in the folder that `ARGKIN_REFERENCE` names.

use std::fs;
use std::path::PathBuf;

use grm_core::formats::MatrixFile;
use grm_core::{Matrix, Triangle};
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_close, assert_says, ids};

pub fn reference(part: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ARGKIN_REFERENCE").expect("set ARGKIN_REFERENCE")).join(part)
}

fn files(folder: PathBuf) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A sandbox with a copy of each file of a reference folder.
pub fn copy_of(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    files(reference(folder))
        .iter()
        .filter(|path| path.is_file())
        .for_each(|file| _ = sandbox.copy(file));
    sandbox
}

fn expected_json(sandbox: &Sandbox) -> Value {
    serde_json::from_slice(&sandbox.bytes("expected.json")).unwrap()
}

#[track_caller]
fn assert_weight(matrix: &Matrix, expected: &Value, tolerance: f64) {
    let ratio = matrix.weight.unwrap() / expected.as_f64().unwrap();
    assert!((ratio - 1.0).abs() < tolerance, "the weight is {ratio} of {expected}");
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn every_egrm_case() {
    let cases: Vec<_> = files(reference("egrm"))
        .into_iter()
        .filter(|case| case.join("input.trees").exists())
        .collect();
    assert_eq!(cases.len(), 11);
    for case in cases {
        let sandbox = copy_of(case.to_str().unwrap());
        let (json, stored) = (expected_json(&sandbox), files(case.clone()));
        for file in stored.iter().filter(|file| file.extension().is_some_and(|end| end == "npy")) {
            let name = file.file_name().unwrap().to_str().unwrap();
            let (entry, args) = (&json["expected"][name], &json["expected"][name]["args"]);
            let options = match name.trim_end_matches(".npy") {
                "diploid_individuals" => String::new(),
                "diploid_adjacent" => "--ploidy 2".into(),
                "egrm" | "alpha_0" | "alpha_m025" => {
                    format!("--ploidy 1 --alpha {}", entry["alpha"])
                }
                "time" => format!("--ploidy 1 --time {}:{}", args["rlim"], args["alim"]),
                "region" => format!("--ploidy 1 --region {}:{}", args["left"], args["right"]),
                "map" => "--ploidy 1 --map map.txt".into(),
                "mtmrca" => "--ploidy 1 --tmrca".into(),
                "var" => "--ploidy 1 --variance ours.npy".into(),
                other => panic!("{other} is not known"),
            };
            println!("{}", file.display());
            let found = sandbox.compute(&format!("egrm input.trees {options}"));
            let found = if name == "var.npy" { sandbox.matrix("ours.npy") } else { found };
            assert_close(found.values(), sandbox.matrix(name).values(), 1e-10);
            if let Some(weight) = entry.get("mu").or(entry.get("span")) {
                assert_weight(&found, weight, 1e-10);
            }
        }
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn tszip_and_arg_needle() {
    let sandbox = copy_of("egrm/formats");
    let expected = MatrixFile::find(&reference("egrm/plain/egrm.npy")).unwrap().read().unwrap().0;
    for name in ["plain.tsz", "plain.argn"] {
        let (found, whole) = (sandbox.compute(&format!("egrm {name}")), sandbox.bytes(name));
        assert_close(found.values(), expected.values(), 1e-10);
        assert_weight(&found, &expected_json(&sandbox)[name]["mu"], 1e-10);
        for length in [10, 2000, whole.len() / 2, whole.len() - 30] {
            sandbox.write("cut", &whole[..length]).refuses(
                1,
                "egrm cut -o k.npy",
                &["cut: ", "make it again"],
            );
        }
    }
    let region = sandbox.compute("egrm plain.tsz --region 54001:142003");
    assert_close(
        sandbox.compute("egrm plain.argn --region 5054001:5142003").values(),
        region.values(),
        1e-12,
    );
    let rest = sandbox.compute("egrm plain.tsz --skip-first-tree");
    assert_close(
        sandbox.compute("egrm plain.argn --skip-first-tree").values(),
        rest.values(),
        1e-12,
    );
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn relate() {
    let sandbox = copy_of("egrm/formats");
    let (json, mut checked) = (expected_json(&sandbox), 0);
    for run in ["relate_1mb", "relate_offset", "relate_ancient"] {
        for (treatment, options) in [
            ("from_first_snp", ""),
            ("from_zero", "--keep-gaps"),
            ("skip_first_tree", "--skip-first-tree"),
        ] {
            let name = format!("{run}.{treatment}.npy");
            let Some(entry) = json[run].get(&name) else { continue };
            let found = sandbox.compute(&format!("egrm {run}.anc.gz {options}"));
            assert_close(found.values(), sandbox.matrix(&name).values(), 1e-10);
            assert_weight(&found, &entry["mu"], 1e-10);
            checked += 1;
        }
        let [by_sample, by_labels] = ["sample", "poplabels"]
            .map(|kind| sandbox.compute(&format!("egrm {run} --ids {run}.{kind}")));
        assert_eq!(ids(&by_sample), ids(&by_labels));
        assert_eq!(by_sample.values(), sandbox.compute(&format!("egrm {run} --ploidy 2")).values());
    }
    assert_eq!(checked, 7);
    // Relate's converter rounds times to float32.
    for (line, expected) in [
        ("relate_offset.trees", "relate_offset.from_first_snp.npy"),
        ("relate_offset.trees --keep-gaps", "relate_offset.from_zero.npy"),
        ("relate_offset.trees --skip-first-tree", "relate_offset.skip_first_tree.npy"),
        ("relate_ancient.trees", "relate_ancient.from_zero.npy"),
    ] {
        assert_close(
            sandbox.compute(&format!("egrm {line}")).values(),
            sandbox.matrix(expected).values(),
            1e-6,
        );
    }
    assert_says(
        &sandbox.run("egrm relate_offset.trees -o k.npy"),
        &["--ploidy 2", "Left out 2.00 Mb"],
    );
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn single_phylogenies() {
    let sandbox = copy_of("limu/egsm");
    for name in ["example", "scenario3_tree1", "scenario4_tree2"] {
        let (found, text) =
            (sandbox.compute(&format!("egrm {name}.nwk")), sandbox.bytes(&format!("{name}.K.csv")));
        let cells = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let square: Vec<Vec<f64>> = str::from_utf8(&text).unwrap().lines().map(cells).collect();
        let rows: Vec<usize> =
            ids(&found).iter().map(|id| id["leaf_".len()..].parse().unwrap()).collect();
        let expected =
            Triangle::from_fn(square.len(), |i, j| square[rows[i] - 1][rows[j] - 1]).unwrap();
        assert_close(found.values(), &expected, 1e-12);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn other_programs_phylogenies() {
    let sandbox = copy_of("limu/trees");
    for (name, tips, trees, tip) in [
        ("beast_mcc.tree", 15, 1.0, "K_2013"),
        ("beast_pythonidae_last20.trees", 33, 15.0, "Antaresia childreni"),
        ("iqtree_qiime2.nwk", 20, 1.0, "e84fcf85a6a4065231dcf343bb862f1cb32abae6"),
        ("mrbayes_pythonidae.con", 33, 2.0, "Morelia_kinghorni"),
        ("pyseer_tree.nwk", 696, 1.0, "sample_10"),
        ("raxml_branch_labels.nwk", 64, 1.0, "A_Hokkaido_M1_2014_H3N2_2014"),
    ] {
        let found = sandbox.compute(&format!("egrm {name}"));
        assert_eq!((found.samples().len(), found.weight), (tips, Some(trees)), "{name}");
        assert!(ids(&found).contains(&tip), "{name}");
    }
    sandbox.refuses(
        1,
        "egrm raxml_bootstrap_no_lengths.nwk -o k.npy",
        &["line 1", "no branch lengths"],
    );
}
