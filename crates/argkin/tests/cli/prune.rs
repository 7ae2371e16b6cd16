//! `argkin prune`.

use serde_json::Value;

use crate::reference::copy_of;
use crate::sandbox::{Sandbox, assert_says};

/// Two parents and their two children; the son's cousin; and an unrelated couple.
const FAMILY: &str = "mum son 0.25\ndad son 0.25\nmum girl 0.25\ndad girl 0.25\ngirl son 0.26\n\
                      cousin son 0.0625\nx y 0.001\n";

fn family() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.tsv", FAMILY.replace(' ', "\t"));
    sandbox
}

/// Runs `argkin prune … -o out`, and returns `out.json`.
fn pruned(sandbox: &Sandbox, line: &str) -> Value {
    sandbox.run(&format!("prune {line} -o out"));
    serde_json::from_slice(&sandbox.bytes("out.json")).unwrap()
}

fn removed(sandbox: &Sandbox, line: &str) -> String {
    pruned(sandbox, line);
    let lines = sandbox.text("out.remove");
    lines.lines().flat_map(|line| line.split('\t').next_back()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_list_gives_the_lists_the_families_and_the_proof() {
    let sandbox = family();
    let said = sandbox.run("prune pairs.tsv --cutoff 0.25 -o a");
    assert_says(&said, &["Kept 5 of 7 samples, which is proven", "a.keep lacks", "use a.remove"]);
    assert_eq!(sandbox.text("a.keep"), "cousin\ndad\nmum\nx\ny\n");
    assert_eq!(sandbox.text("a.remove"), "girl\nson\n");
    let start = "IID\tfamily\tfamily_size\trelatives\tkept\trepresentative\n\
                 cousin\tF2\t1\t0\t1\t1\ndad\tF1\t4\t2\t1\t0\ngirl\tF1\t4\t3\t0\t1\n";
    assert!(sandbox.text("a.families.tsv").starts_with(start));

    sandbox.write("all.fam", "f son\nf mum\nf dad\nf girl\ng cousin\nh x\nh y\nh loner\n");
    assert!(!sandbox.run("prune pairs.tsv --ids all.fam --cutoff 0.25 -o b").contains("lacks"));
    assert_eq!(sandbox.text("b.keep"), "f\tmum\nf\tdad\ng\tcousin\nh\tx\nh\ty\nh\tloner\n");
    let json = pruned(&sandbox, "pairs.tsv --degree 3 --scale kinship --ids all.fam");
    assert_eq!(
        (&json["kept"], &json["upper_bound"], &json["optimal"]),
        (&6.into(), &6.into(), &true.into())
    );

    sandbox.write("some", "mum\nson\ngirl\ncousin\nloner\n");
    assert_eq!(pruned(&sandbox, "pairs.tsv --cutoff 0.05 --ids some --keep some")["kept"], 3);
    sandbox.refuses(
        1,
        "prune pairs.tsv --cutoff 0.05 --ids some -o c",
        &["some", "\"dad\"", "--keep"],
    );
}

#[test]
fn no_related_pair_keeps_everyone() {
    let sandbox = family();
    sandbox.write("empty.txt", "").write("ids", "a\nb\n");
    assert_eq!(pruned(&sandbox, "pairs.tsv --cutoff 0.4 --sets --scan --html a.html")["kept"], 7);
    assert_eq!(pruned(&sandbox, "empty.txt --cutoff 0.1 --ids ids --sets")["kept"], 2);
    assert_eq!(sandbox.text("out.sets.tsv"), "IID\tset\na\t1\nb\t1\n");
    assert_eq!(
        pruned(&sandbox, "empty.txt --cutoff 0.1 --sets --scan --html a.html")["optimal"],
        true
    );
}

#[test]
fn a_degree_follows_each_formats_scale() {
    let sandbox = Sandbox::new();
    sandbox.write("a.genome", "FID1 IID1 FID2 IID2 PI_HAT\nf a f b 0.1768\nf c f d 0.17\n");
    assert_eq!(pruned(&sandbox, "a.genome --degree 2")["pairs"], 1);
    assert_eq!(pruned(&sandbox, "a.genome --degree 3")["pairs"], 2);
    sandbox
        .write("k.kin", "FID ID1 ID2 N_SNP Phi Kinship\nf a b 9 0.25 0.0884\nf a c 9 0.25 nan\n");
    assert_says(
        &sandbox.run("prune k.kin --degree 2 -o out"),
        &["only the pairs within", "nan or NA"],
    );
    sandbox.write("k.kin0", "FID1 ID1 FID2 ID2 N_SNP Kinship\nf c g a 9 0.1\n");
    for input in ["k.kin k.kin0", "k.kin", "k.kin0", "k"] {
        let json = pruned(&sandbox, &format!("{input} --degree 2"));
        assert_eq!((&json["samples"], &json["pairs"]), (&4.into(), &2.into()), "{input}");
    }
    sandbox.refuses(1, "prune k.kin0 a.genome --degree 2 -o b", &["a.genome", "one program"]);
    sandbox.refuses(2, "prune a.genome --degree 2 --scale kinship -o b", &["--scale"]);
}

#[test]
fn priorities_change_who_is_kept() {
    let sandbox = family();
    let preferring =
        |list: &str| removed(sandbox.write("p", list), "pairs.tsv --cutoff 0.05 --prefer p");
    for list in
        ["son\nstranger\n", "IID\nson\n", "f son\n", "f son 0 0 1 2\n", "son 3\nmum 1\ndad 1\n"]
    {
        assert_eq!(preferring(list), "cousin dad girl mum", "{list}");
    }
    assert_eq!(preferring("id,call_rate\nson,0.3\nmum,0.1\ndad,0.2\ngirl,NA\n"), "girl son");
    sandbox.write("girl", "girl\n").write("both", "girl\nmum\n");
    assert_eq!(
        removed(&sandbox, "pairs.tsv --cutoff 0.05 --must-keep girl --prefer p"),
        "dad mum son"
    );

    let refuses = |list: &str, words: &[&str]| {
        sandbox.write("p", list).refuses(1, "prune pairs.tsv --cutoff 0.1 --prefer p -o b", words);
    };
    refuses("nobody\n", &["p: no ID matches", "\"nobody\""]);
    refuses("son 1\nmum -2\n", &["\"mum\" is negative"]);
    refuses("id weight\nson 1\nmum high\n", &["line 3", "\"high\""]);
    refuses("son 1\nmum 2\nson 2\n", &["line 3", "duplicate"]);
    sandbox.refuses(
        1,
        "prune pairs.tsv --cutoff 0.1 --must-keep both -o b",
        &["both: \"girl\" and \"mum\""],
    );
}

#[test]
fn the_other_methods_sets_scan_and_exports() {
    let sandbox = family();
    assert_eq!(
        removed(&sandbox, "pairs.tsv --cutoff 0.1 --method all-relatives"),
        "dad girl mum son"
    );
    sandbox.write("couple.txt", "a b 0.25\nb c 0.03\n");
    assert_eq!(removed(&sandbox, "couple.txt --cutoff 0.1 --method heuristic"), "b");
    assert_eq!(
        removed(&sandbox, "couple.txt --cutoff 0.1 --method heuristic --tie-range 0.05:1"),
        "a"
    );

    let json =
        pruned(&sandbox, "pairs.tsv --cutoff 0.1 --sets --scan --export n.gml --export n.graphml");
    assert_eq!((&json["sets"], &json["sets_lower_bound"]), (&3.into(), &3.into()));
    assert_eq!(sandbox.text("out.sets.tsv").lines().count(), 1 + 4 + 3 * 3);
    let scan = sandbox.text("out.scan.tsv");
    let rows: Vec<_> = scan.lines().skip(1).collect();
    assert_eq!(
        (rows.len(), rows[0], rows[49]),
        (50, "0.025\t6\t5\t2\t5\t1", "0.26\t1\t6\t1\t6\t1")
    );
    assert_says(&sandbox.text("out.svg"), &["Loss at each cutoff"]);
    assert_eq!(sandbox.text("n.gml").matches("edge [").count(), 5);
    assert_eq!(sandbox.text("n.graphml").matches("<node ").count(), 7);
}

fn cohort() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(
        "sim pedigree --generations 3 --size 30 --unrelated 0.2 --variants 4000 --seed 1 -o p.fam \
         -o g.bed -o p.pairs -o p.npy -o p.tsv -o p.grm.sp",
    );
    sandbox
}

#[test]
fn every_form_of_a_source_gives_the_same_result() {
    let sandbox = cohort();
    let expected = removed(&sandbox, "p.fam --degree 2");
    assert!(sandbox.text("out.remove").starts_with("0\tped_"));
    for input in ["p.pairs", "p.npy", "p.tsv", "p.grm.sp"] {
        assert_eq!(removed(&sandbox, &format!("{input} --degree 2")), expected, "{input}");
    }
    sandbox.run("grm g.bed --method king --cutoff 0.1 -o g.kin0");
    assert_eq!(pruned(&sandbox, "g.kin0 --degree 1")["samples"], 90);
    assert_eq!(removed(&sandbox, "g.bed --degree 1"), removed(&sandbox, "g.kin0 --cutoff 0.1768"));
    sandbox.run("grm g.bed --method vanraden2 -o g.npy");
    let direct = removed(&sandbox, "g.bed --measure vanraden2 --cutoff 0.3");
    assert_eq!(removed(&sandbox, "g.npy --cutoff 0.3"), direct);
    for input in ["g.npy", "g.npy --scale relationship", "g.bed --measure gcta"] {
        sandbox.refuses(
            2,
            &format!("prune {input} --degree 2 -o b"),
            &["only --cutoff", "ancestry"],
        );
    }
}

#[test]
fn an_arg_gives_its_egrm_for_a_cutoff_and_king_for_a_degree() {
    let sandbox = Sandbox::new();
    sandbox.run("sim arg --individuals 30 --length 3e5 --mutation-rate 2e-8 --seed 1 -o a.trees");
    sandbox.run("egrm a.trees -o e.npy");
    sandbox.run("grm a.trees --method king -o k.npy");
    assert_eq!(pruned(&sandbox, "a.trees --cutoff 0.1"), pruned(&sandbox, "e.npy --cutoff 0.1"));
    assert_eq!(pruned(&sandbox, "a.trees --degree 2"), pruned(&sandbox, "k.npy --degree 2"));
    sandbox.run("egrm a.trees --tmrca -o t.npy");
    sandbox.refuses(2, "prune t.npy --cutoff 9 -o b", &["closer relative"]);
}

#[test]
fn the_checks_count_the_frequencies_of_those_kept() {
    let sandbox = cohort();
    let json = pruned(&sandbox, "g.bed --degree 2 --checks --plot out.png");
    let table = sandbox.text("out.maf.tsv");
    let rare = |column| -> usize {
        table
            .lines()
            .skip(1)
            .take(3)
            .map(|row| row.split('\t').nth(column).unwrap().parse::<usize>().unwrap())
            .sum()
    };
    for (column, keep) in [(2, ""), (3, "--keep out.keep")] {
        sandbox.run(&format!("convert g.bed {keep} --maf 0.050001 -o common.bed"));
        assert_eq!(4000 - sandbox.text("common.bim").lines().count(), rare(column));
    }
    assert_eq!(sandbox.text("out.pca.tsv").lines().count(), 91);
    assert!((0.01..1.0).contains(&json["hull_area_kept"].as_f64().unwrap()));
    assert!(json["wilcoxon_log10_p"].as_f64().unwrap() <= 0.0);
    assert!(sandbox.bytes("out.png").starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = family();
    sandbox.write("bad.txt", "a b 0.2\n\nb c high\n").write("b.keep", "mum\n");
    sandbox.refuses(1, "prune bad.txt --cutoff 0.1 -o a", &["bad.txt, line 3", "\"high\"", "nan"]);
    sandbox.refuses(1, "prune absent.txt --cutoff 0.1 -o a", &["absent.txt", "no such file"]);
    sandbox.refuses(1, "prune pairs.tsv --cutoff 0.1 --prefer b.keep -o b", &["also an input"]);
    sandbox.refuses(1, "prune pairs.tsv --cutoff 0.1 --html pairs.tsv -o a", &["also an input"]);
    let misuses = [
        ("", "--cutoff"),
        ("--degree 2", "--scale"),
        ("--degree 5 --scale kinship", "--degree"),
        ("--cutoff nan", "not a number"),
        ("--cutoff 0.1 --method heuristic --prefer b.keep", "default method"),
        ("--cutoff 0.1 --checks", "needs genotypes"),
        ("--cutoff 0.1 --maf 0.1", "--maf"),
        ("--cutoff 0.1 --export a.dot", ".graphml"),
    ];
    for (flags, words) in misuses {
        sandbox.refuses(2, &format!("prune pairs.tsv {flags} -o a"), &[words]);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn other_programs_lists_are_read() {
    let sandbox = copy_of("pruning/formats");
    // The first four are the SHIMAA rows of Table 1 in Leal et al. (2022).
    let cases = [
        ("shimaa_tabs.genome", 45, 95, 23),
        ("shimaa_tabs.genome --method all-relatives", 45, 95, 10),
        ("shimaa.kin0", 45, 68, 25),
        ("shimaa.kin0 --method all-relatives", 45, 68, 12),
        ("shimaa_tabs.genome --method heuristic", 45, 95, 23),
        ("shimaa.kin0 --method heuristic", 45, 68, 25),
        ("hapmap.kin hapmap.kin0.gz", 173, 128, 108),
        ("hapmap.kin", 173, 128, 108),
        ("madeup_ukb_rel.dat", 11, 7, 7),
    ];
    for (input, samples, pairs, kept) in cases {
        let json = pruned(&sandbox, &format!("{input} --degree 2"));
        assert_eq!(
            ["samples", "pairs", "kept"].map(|key| &json[key]),
            [samples, pairs, kept],
            "{input}"
        );
    }
    assert_eq!(pruned(&sandbox, "madeup_reap_pairs.txt --degree 2")["pairs"], 95);
    assert_eq!(pruned(&sandbox, "mice40.genome --degree 2")["samples"], 40);
    let with_fids = pruned(&sandbox, "mice40_plink2.kin0 --degree 3");
    assert_eq!(pruned(&sandbox, "mice40_plink2_nofid.kin0 --degree 3"), with_fids);
}

#[test]
fn info_describes_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write("a.genome", "IID1 IID2 PI_HAT\na b 0.5\nb c 0.01\nc c 1\n");
    let facts = ["list of pairs", "twice the kinship", "skipped:       1 pair", "samples:       3"];
    assert_says(&sandbox.run("info a.genome"), &facts);
}
