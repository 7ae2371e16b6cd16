//! `argkin egrm` on Relate's files and on phylogenies.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use grm_core::Triangle;

use crate::sandbox::{Sandbox, assert_close, assert_says, ids};

/// `((0,1),(2,3))` and then `(((0,2),1),3)`, whose inner nodes are not numbered from the tips up.
const ANC: &str = "NUM_HAPLOTYPES 4\nNUM_TREES 2\n\
    0: 4:(10.0 0.0 0 1) 4:(10.0 0.0 0 1) 5:(20.0 0.0 0 1) 5:(20.0 0.0 0 1) 6:(20.0 0.0 0 1) 6:(10.0 0.0 0 1) -1:(0.0 0.0 0 1) \n\
    2: 5:(5.0 0.0 2 3) 4:(9.0 0.0 2 3) 5:(5.0 0.0 2 3) 6:(12.0 0.0 2 3) 6:(3.0 0.0 2 3) 4:(4.0 0.0 2 3) -1:(0.0 0.0 2 3) \n";
const MUT: &str = "snp;pos_of_snp;dist;rs-id;tree_index;branch_indices;\n\
    0;1000;100;.;0;1;\n1;1100;0;.;0;;\n2;1100;299;.;1;4 5;\n3;1399;1;.;1;0;\n";
const FIRST: &str = "((a:10,b:10):20,(c:20,d:20):10);\n";
const SECOND: &str = "(((a:5,c:5):4,b:9):3,d:12);\n";

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The weighted mean of the two trees' matrices.
fn mean_of_trees(sandbox: &Sandbox, weights: &str) -> Triangle {
    sandbox.write("1.nwk", FIRST).write("2.nwk", SECOND).run("egrm 1.nwk -o 1.npy");
    sandbox.run("egrm 2.nwk -o 2.npy");
    sandbox.compute(&format!("merge 1.npy 2.npy --weights {weights}")).values().clone()
}

#[test]
fn relate_starts_at_its_first_snp() {
    let sandbox = Sandbox::new();
    sandbox.write("r.anc.gz", gzip(ANC)).write("r.mut", MUT);
    // The trees' lengths are 90 and 38, and they meet at position 1,100.
    for input in ["r.anc.gz", "r.mut", "r"] {
        assert_close(
            sandbox.compute(&format!("egrm {input}")).values(),
            &mean_of_trees(&sandbox, "9000,11400"),
            1e-14,
        );
    }
    assert_close(
        sandbox.compute("egrm r --keep-gaps").values(),
        &mean_of_trees(&sandbox, "99000,11400"),
        1e-14,
    );
    assert_close(
        sandbox.compute("egrm r --skip-first-tree").values(),
        &mean_of_trees(&sandbox, "1e-20,1"),
        1e-14,
    );
    assert_says(&sandbox.run("egrm r -o k.npy"), &["Left out 1.0 kb", "--ploidy 2"]);
    sandbox.write("r.sample", "ID_1 ID_2 missing\n0 0 0\nann ann 0\nbo bo 0\n");
    assert_eq!(ids(&sandbox.compute("egrm r --ids r.sample")), ["ann", "bo"]);
}

#[test]
fn relate_s_sample_ages_shorten_no_branch_but_date_the_tips() {
    let sandbox = Sandbox::new();
    let anc = ANC
        .replace("TYPES 4", "TYPES 4 0 0 0 2")
        .replace("5:(20.0 0.0 0 1) 6", "5:(18.0 0.0 0 1) 6")
        .replace("12.0", "10.0");
    let times = sandbox.write("r.anc", anc).write("r.mut", MUT).compute("egrm r --tmrca");
    assert_eq!([times.values().get(3, 3), times.values().get(3, 2)], [2.0, 14.0]);
}

#[test]
fn relate_s_faults_name_the_file_and_line() {
    let sandbox = Sandbox::new();
    let refuses = |anc: &[u8], mutations: &str, words: &[&str]| {
        sandbox.write("r.anc.gz", anc).write("r.mut", mutations).refuses(
            1,
            "egrm r.anc.gz -o k.npy",
            words,
        );
    };
    let (whole, one_tree) = (gzip(ANC), &ANC[..ANC.find("\n2:").unwrap()]);
    refuses(&whole[..whole.len() - 12], MUT, &["r.anc.gz", "cut short"]);
    refuses(&gzip(one_tree), MUT, &["r.anc.gz", "promises 2 trees"]);
    refuses(&gzip(&ANC[..ANC.len() - 30]), MUT, &["r.anc.gz, line 4", "cut short"]);
    refuses(&gzip(&ANC.replace("\n2:", "\n3:")), MUT, &["r.anc.gz, line 4", "r.mut"]);
    refuses(&gzip(&ANC.replace("(9.0", "(-9.0")), MUT, &["line 4", "negative"]);
    refuses(&gzip(&ANC.replace("(9.0", "(nan")), MUT, &["line 4", "not a number"]);
    refuses(&gzip(&ANC.replace("6:(3.0", "5:(3.0")), MUT, &["line 4", "cycle"]);
    refuses(&gzip(&ANC.replace("TYPES 4", "TYPES 99999999999")), MUT, &["line 1", "10,000,000"]);
    refuses(
        &gzip(&ANC.replace("TYPES 4", "TYPES 9999999")),
        MUT,
        &["line 3", "9999999 haplotypes"],
    );
    refuses(&whole, &MUT.replace(".;1;", ".;0;"), &["r.mut", "1 tree and the .anc file has 2"]);
    refuses(&whole, &MUT.replace("1399", "900"), &["r.mut, line 5", "position"]);
    sandbox.write("alone.anc", ANC).refuses(
        1,
        "egrm alone.anc -o k.npy",
        &["alone.mut is missing"],
    );
}

#[test]
fn a_sample_of_phylogenies_gives_the_plain_mean_after_burn_in() {
    let sandbox = Sandbox::new();
    sandbox.write("run.nwk", [FIRST, FIRST, SECOND, SECOND].concat());
    for (options, weights) in
        [("", "1,2"), ("--burnin 0", "1,1"), ("--select 0:3", "2,1"), ("2.nwk", "1,3")]
    {
        let expected = mean_of_trees(&sandbox, weights);
        assert_close(
            sandbox.compute(&format!("egrm run.nwk {options}")).values(),
            &expected,
            1e-14,
        );
    }
    sandbox.refuses(1, "egrm run.nwk --select 4:9 -o k.npy", &["run.nwk", "4 trees"]);
    sandbox.refuses(1, "egrm run.nwk --region 0:9 -o k.npy", &["no positions"]);
    sandbox.refuses(2, "egrm run.nwk -o k.npy --variance v.npy", &["one phylogeny"]);
}

#[test]
fn times_need_an_ultrametric_tree() {
    let sandbox = Sandbox::new();
    sandbox
        .write("clock.nwk", FIRST)
        .write("cut.nwk", "((a:5,b:5):10,(c:15,d:15):0);")
        .write("free.nwk", "((a:1,b:2):1,c:1);");
    assert_close(
        sandbox.compute("egrm clock.nwk --time 5:20").values(),
        sandbox.compute("egrm cut.nwk").values(),
        1e-14,
    );
    assert_eq!(sandbox.compute("egrm clock.nwk --tmrca").values().row(3), [30.0, 30.0, 20.0, 0.0]);
    sandbox.refuses(1, "egrm free.nwk --time 0:1 -o k.npy", &["free.nwk", "ultrametric"]);
    sandbox.refuses(1, "egrm free.nwk --tmrca -o k.npy", &["free.nwk", "ultrametric"]);
}
