//! Each fault gets one clear error, and no file is written or changed.

use arg_core::{NODE_IS_SAMPLE, NULL, Tables};

use crate::sandbox::{Sandbox, ladders};

fn with_old_output() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_arg("a.trees", ladders(&[])).write("k.npy", "an earlier result");
    sandbox
}

#[test]
fn files_that_are_not_genealogies() {
    let sandbox = with_old_output();
    let whole = sandbox.bytes("a.trees");
    for length in [20, 64, 3000, whole.len() - 1] {
        sandbox.write("cut.trees", &whole[..length]).refuses(
            1,
            "egrm cut.trees -o k.npy",
            &["cut.trees", "cut short"],
        );
    }
    sandbox.write("empty.trees", "").refuses(
        1,
        "egrm empty.trees -o k.npy",
        &["empty.trees", "is empty"],
    );
    sandbox.write("notes.txt", "hello").refuses(1, "info notes.txt", &["notes.txt", "not a"]);
    sandbox.refuses(1, "egrm a.trees absent.trees -o k.npy", &["absent.trees", "no such file"]);
}

#[test]
fn genealogies_that_give_no_matrix() {
    let sandbox = with_old_output();
    let changed = |change: fn(&mut Tables)| {
        let mut tables = ladders(&[]);
        change(&mut tables);
        sandbox.write_arg("b.trees", tables)
    };
    changed(|t| t.nodes.flags[1..].fill(0)).refuses(
        1,
        "egrm b.trees -o k.npy",
        &["b.trees", "two samples"],
    );
    changed(|t| t.time_units = "uncalibrated".into()).refuses(
        1,
        "egrm b.trees -o k.npy",
        &["b.trees", "tsdate"],
    );
    changed(|t| t.time_units = "years".into()).refuses(
        1,
        "egrm a.trees b.trees -o k.npy",
        &["years", "generations"],
    );
    changed(|t| t.nodes.flags[0] = 0).refuses(
        1,
        "egrm b.trees --ploidy 2 -o k.npy",
        &["5 haplotypes", "--ploidy"],
    );
    sandbox.refuses(1, "egrm a.trees b.trees -o k.npy", &["b.trees", "samples differ", "tsk_5"]);
    changed(|t| _ = t.nodes.push(NODE_IS_SAMPLE, 0.0, NULL, NULL)).refuses(
        1,
        "egrm b.trees --tmrca -o k.npy",
        &["no common ancestor"],
    );
    sandbox.refuses(
        1,
        "egrm a.trees --time 5000:6000 -o k.npy",
        &["a.trees", "no branch between the times 5000 and 6000"],
    );
    sandbox.refuses(1, "egrm a.trees --region 2e6:3e6 -o k.npy", &["no branch"]);
}

#[test]
fn a_matrix_too_big_for_memory() {
    let (sandbox, mut tables) = (with_old_output(), ladders(&[]));
    (6..500_000).for_each(|_| _ = tables.nodes.push(NODE_IS_SAMPLE, 0.0, NULL, NULL));
    sandbox.write_arg("huge.trees", tables);
    sandbox.refuses(
        1,
        "egrm huge.trees --epochs 0,1,2,3,4,5,6,7,8,9,10 -o k.npy",
        &["10.0 TB", "--keep"],
    );
}

#[test]
fn lists_that_do_not_fit() {
    let sandbox = with_old_output();
    sandbox.write("four.txt", "a\nb\nc\nd\n").write("twice.txt", "a\nb\na\n");
    sandbox.refuses(1, "egrm a.trees --ids four.txt -o k.npy", &["four.txt", "4 names", "6 rows"]);
    sandbox.refuses(1, "egrm a.trees --ids twice.txt -o k.npy", &["twice.txt", "named twice"]);
    sandbox.refuses(
        1,
        "egrm a.trees --keep four.txt -o k.npy",
        &["four.txt", "\"a\"", "\"tsk_0\""],
    );
}

#[test]
fn bad_outputs_and_options() {
    let sandbox = with_old_output();
    sandbox.write("ids.tsv", "a\nb\nc\n").refuses(
        1,
        "egrm a.trees --ids ids.tsv -o ids.tsv",
        &["also an input"],
    );
    sandbox.refuses(1, "egrm a.trees -o absent/k.npy", &["folder absent"]);
    sandbox.refuses(1, "egrm a.trees -o k.npy --variance k.npy", &["two outputs"]);
    sandbox.refuses(2, "egrm a.trees -o k.xlsx", &[".grm.bin"]);
    for options in [
        "--time 9:3",
        "--epochs 5,1",
        "--epochs 5",
        "--alpha nan",
        "--maf 0.7",
        "--tmrca --alpha 0",
        "--ploidy 0",
        "--burnin 0.1",
    ] {
        sandbox.refuses(2, &format!("egrm a.trees -o k.npy {options}"), &["error"]);
    }
}
