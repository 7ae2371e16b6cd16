//! `argkin merge`.

use crate::sandbox::{Sandbox, assert_close, assert_says, ids, ladders};

#[test]
fn regions_in_any_format_merge_to_the_whole() {
    let sandbox = Sandbox::new();
    let whole = sandbox.write_arg("a.trees", ladders(&["ann", "bo", "cy"])).compute("egrm a.trees");
    for format in ["npy", "grm.bin", "grm.gz", "rel", "tsv"] {
        sandbox.run(&format!("egrm a.trees --region :300000 -o left.{format}"));
        sandbox.run(&format!("egrm a.trees --region 300000: -o right.{format}"));
        let merged = sandbox.compute(&format!("merge left.{format} right.{format}"));
        assert_close(merged.values(), whole.values(), 1e-7);
        assert_eq!(ids(&merged), ["ann", "bo", "cy"]);
    }
    assert_says(&sandbox.run("info left.grm.bin"), &["eGRM", "0:300000"]);
}

#[test]
fn other_programs_matrices_need_weights() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.tsv", "id\tx\ty\nx\t1\t0\ny\t0\t2\n")
        .write("b.tsv", "id\ty\tx\ny\t6\t4\nx\t4\t1\n");
    sandbox.refuses(1, "merge a.tsv b.tsv -o k.npy", &["a.tsv", "--weights"]);
    assert_eq!(
        sandbox.compute("merge a.tsv b.tsv --weights 3,1").values().values(),
        [1.0, 1.0, 3.0]
    );
}

#[test]
fn unlike_matrices_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write_arg("a.trees", ladders(&[])).run("egrm a.trees -o k.npy --variance v.npy");
    for other in ["--alpha 0 -o alpha.npy", "--tmrca -o t.npy", "--ploidy 2 -o two.npy"] {
        sandbox.run(&format!("egrm a.trees {other}"));
    }
    sandbox.refuses(1, "merge k.npy alpha.npy -o m.npy", &["alpha.npy", "alpha is 0"]);
    sandbox.refuses(1, "merge k.npy t.npy -o m.npy", &["one kind"]);
    sandbox.refuses(1, "merge k.npy v.npy -o m.npy", &["varGRM"]);
    sandbox.refuses(1, "merge k.npy two.npy -o m.npy", &["samples differ"]);
    sandbox.refuses(1, "merge k.npy ./k.npy -o m.npy", &["given twice"]);
    sandbox.refuses(1, "merge k.npy -o k.npy", &["also an input"]);
}

#[test]
fn no_piece_of_the_data_counts_twice() {
    let sandbox = Sandbox::new();
    sandbox.run("sim arg --individuals 5 --length 1e5 --mutation-rate 1e-8 --seed 1 -o a.trees");
    for line in [
        "egrm a.trees -o all.npy",
        "egrm ./a.trees --region :5e4 -o left.npy",
        "egrm a.trees --epochs 0,5000,inf -o t.npy",
        "egrm a.trees --epochs=-inf,5000,inf -o u.npy",
        "egrm a.trees --maf 0.2 -o common.npy",
        "grm a.trees -o g.npy",
        "grm a.trees --by-chromosome -o g.npy",
    ] {
        sandbox.run(line);
    }
    for (inputs, piece) in [
        ("all.npy left.npy", "region (0:50000)"),
        ("all.npy t.0-5000.npy", "time (0:5000)"),
        ("all.npy common.npy", "maf (0.2:"),
        ("g.npy g.chr1.npy", "part (chr1)"),
    ] {
        sandbox.refuses(1, &format!("merge {inputs} -o m.npy"), &[piece, "overlaps"]);
    }
    let merged = sandbox.compute("merge u.-inf-5000.npy t.5000-inf.npy");
    assert_close(merged.values(), sandbox.matrix("all.npy").values(), 1e-9);

    // Another chromosome, as if it had that name in another folder.
    sandbox.run("sim arg --individuals 5 --length 2e5 --seed 2 -o a.trees");
    sandbox.run("egrm a.trees --region :9e4 -o other.npy");
    sandbox.run("merge all.npy other.npy -o m.npy");
}

#[test]
fn new_names_follow_the_first_inputs_order_in_every_source() {
    let sandbox = Sandbox::new();
    let backwards = "\t3\t0.3\t0.2\n@\t0.3\t2\t0.1\n#\t0.2\t0.1\t1\n";
    let named = |[a, b, c]: [&str; 3]| {
        format!("id\t{c}\t{b}\t{a}\n{c}{}", backwards.replace('@', b).replace('#', a))
    };
    sandbox
        .write("a.tsv", "id\tx\ty\tz\nx\t1\t0.1\t0.2\ny\t0.1\t2\t0.3\nz\t0.2\t0.3\t3\n")
        .write("old.tsv", named(["x", "y", "z"]))
        .write("new.tsv", named(["ann", "bo", "cy"]))
        .write("other.tsv", named(["x", "y", "w"]))
        .write("names", "ann\nbo\ncy\n");
    let compare = |other| {
        sandbox.command(&format!("compare a.tsv {other} --ids names")).output().unwrap().stdout
    };
    for other in ["old.tsv", "new.tsv"] {
        assert_says(&String::from_utf8(compare(other)).unwrap(), &["all\t3\t1\t1\t1\t"]);
    }
    sandbox.refuses(1, "compare a.tsv other.tsv --ids names", &["other.tsv", "first input"]);
}
