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
