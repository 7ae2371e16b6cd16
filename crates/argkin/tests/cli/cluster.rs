//! `--part`, `--memory`, and `argkin merge` on what they make.

use std::fs;

use crate::sandbox::{Sandbox, assert_close, assert_says};

/// Two chromosomes, as `1.trees`, `2.trees` and `x.bed`, and with missing calls as `x.vcf`.
fn cohort(people: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for chromosome in 1..=2 {
        sandbox.run(&format!("sim arg --individuals {people} --length 2e5 --mutation-rate 1e-8 --seed {chromosome} -o {chromosome}.trees"));
    }
    sandbox.run("convert 1=1.trees 2=2.trees -o x.bed");
    sandbox.run("convert x.bed -o x.vcf");
    sandbox.write("x.vcf", sandbox.text("x.vcf").replace("0/1\t0/1\t0/0", "0/1\t./.\t0/0"));
    sandbox
}

/// Runs a command in parts, and returns their names, last first.
fn parts(sandbox: &Sandbox, line: &str, count: usize, name: &str) -> String {
    let part = |index| {
        sandbox.run(&format!("{line} --part {index}/{count} -o {index}.{name}"));
        format!("{index}.{name} ")
    };
    (1..=count).rev().map(part).collect()
}

#[track_caller]
fn assert_same(sandbox: &Sandbox, [found, expected]: [&str; 2], ends: &[&str]) {
    for end in ends {
        let [a, b] = [found, expected].map(|name| sandbox.bytes(&format!("{name}.{end}")));
        assert!(a == b, "{found}.{end} is not {expected}.{end}");
    }
}

const GCTA: &[&str] = &["grm.bin", "grm.N.bin", "grm.id", "grm.bin.json"];

#[test]
fn parts_join_to_the_bytes_of_a_single_run() {
    let sandbox = cohort(150);
    for (line, ends) in [
        ("egrm 1.trees 2.trees", &["npy", "npy.json"][..]),
        ("egrm 1.trees --tmrca", GCTA),
        ("egrm 1.trees --cutoff 0.1", &["grm.sp", "grm.id", "grm.sp.json"]),
        ("grm x.vcf", GCTA),
        ("grm x.vcf --method ldak", &["npy"]),
        ("grm x.vcf --method king", &["npy"]),
        ("grm x.vcf --method king --cutoff 0.2", &["kin0", "kin0.json"]),
        ("grm x.bed", &["pairs"]),
    ] {
        let format = ends[0];
        sandbox.run(&format!("{line} -o whole.{format}"));
        // The parts of a .grm.sp and of a .grm.bin have different .grm.id files.
        let stem = if format == "grm.sp" { "sparse" } else { "k" };
        let parts = parts(&sandbox, line, 3, &format!("{stem}.{format}"));
        sandbox.run(&format!("merge {parts} -o joined.{format}"));
        assert_same(&sandbox, ["joined", "whole"], ends);
    }
    // As with GCTA's parts, the files also join end to end.
    sandbox.run("grm x.vcf -o whole.grm.bin");
    for end in &GCTA[..3] {
        let joined = [1, 2, 3].map(|index| sandbox.bytes(&format!("{index}.k.{end}"))).concat();
        assert!(joined == sandbox.bytes(&format!("whole.{end}")), "{end}");
    }
}

#[test]
fn each_matrix_of_a_run_has_its_parts() {
    let sandbox = cohort(6);
    let line = "egrm 1.trees --epochs 0,900,inf";
    sandbox.run(&format!("{line} -o k.npy --variance v.npy"));
    sandbox.run("grm 1=1.trees 2=2.trees --by-chromosome -o k.npy");
    // With more parts than rows, some are empty.
    for index in 1..=8 {
        let part = format!("--part {index}/8 -o {index}.k.npy");
        sandbox.run(&format!("{line} {part} --variance {index}.v.npy"));
        sandbox.run(&format!("grm 1=1.trees 2=2.trees --by-chromosome {part}"));
    }
    for name in ["k.0-900", "v.900-inf", "k.chr2"] {
        let parts: String = (1..=8).map(|index| format!("{index}.{name}.npy ")).collect();
        sandbox.run(&format!("merge {parts} -o joined.npy"));
        assert_same(&sandbox, ["joined", name], &["npy", "npy.json"]);
    }
}

#[test]
fn chromosomes_in_parts_or_whole_merge_to_the_genome() {
    let sandbox = cohort(70);
    sandbox.write("some.txt", "tsk_3\ntsk_40\ntsk_41\ntsk_69\n");
    for (whole, [one, two]) in [
        ("egrm 1.trees 2.trees", ["egrm 1.trees", "egrm 2.trees"]),
        ("grm x.vcf", ["grm x.vcf --chr 1", "grm x.vcf --chr 2"]),
    ] {
        let genome = sandbox.compute(whole);
        let (first, second) =
            (parts(&sandbox, one, 3, "a.grm.bin"), parts(&sandbox, two, 2, "b.grm.bin"));
        sandbox.run(&format!("{two} -o b.grm.bin"));
        // A .tsv is made in memory, and the others as a stream.
        for format in ["npy", "rel.bin", "grm.gz", "rel", "tsv"] {
            sandbox.run(&format!("merge {first} {second} -o k.{format}"));
            assert_close(sandbox.matrix(&format!("k.{format}")).values(), genome.values(), 2e-6);
        }
        let some = sandbox.compute(&format!("merge b.grm.bin {first} --keep some.txt"));
        assert_close(some.values(), genome.select(&[3, 40, 41, 69]).unwrap().values(), 2e-6);
        sandbox.run(&format!("pca {first} {second} -o parts.eigenvec"));
        sandbox.run("pca k.npy -o whole.eigenvec");
        assert_same(&sandbox, ["parts", "whole"], &["eigenvec"]);
    }
}

#[test]
fn little_memory_takes_more_passes_and_changes_no_byte() {
    let sandbox = Sandbox::new();
    sandbox.run("sim arg --individuals 800 --length 5e4 --mutation-rate 1e-8 --seed 1 -o a.trees");
    for (line, ends) in
        [("egrm a.trees", &["npy"][..]), ("grm a.trees", GCTA), ("egrm a.trees", &["grm.sp"])]
    {
        let line = format!("{line} --threads 2 -o");
        let said = sandbox.exit(2, &format!("{line} k.{} --memory 1M", ends[0]));
        let least = said.split_whitespace().last().unwrap();
        let said = sandbox.run(&format!("{line} k.{} --memory {least}", ends[0]));
        assert_says(&said, &["times, to stay within memory"]);
        sandbox.run(&format!("{line} whole.{}", ends[0]));
        assert_same(&sandbox, ["k", "whole"], ends);
    }
}

#[test]
fn a_missing_repeated_or_mismatched_part_is_refused() {
    let sandbox = cohort(20);
    parts(&sandbox, "egrm 1.trees", 3, "k.npy");
    let merge = |others: &str, words: &[&str]| {
        sandbox.refuses(1, &format!("merge 1.k.npy 3.k.npy {others} -o out.npy"), words);
    };
    merge("", &["part 2/3 is missing"]);
    let names: String = (0..20).map(|row| format!("person{row}\n")).collect();
    sandbox.write("names.txt", names);
    for (other, words) in [
        ("1.trees --part 3/3", "repeats part 3/3"),
        ("1.trees --part 2/4", "one number of parts"),
        ("2.trees --part 2/3", "other input files"),
        ("1.trees --part 2/3 --alpha 0", "other options"),
        ("1.trees --part 2/3 --ids names.txt", "other samples"),
    ] {
        sandbox.run(&format!("egrm {other} -o odd.npy"));
        merge("odd.npy", &["odd.npy", words]);
    }
    // A node may have its own copy of the input.
    sandbox
        .write("copy.trees", sandbox.bytes("1.trees"))
        .run("egrm copy.trees --part 2/3 -o 2.k.npy");
    sandbox.run("merge 1.k.npy 2.k.npy 3.k.npy -o k.npy");
    sandbox.run("egrm 1.trees -o whole.npy");
    merge("2.k.npy whole.npy", &["whole.npy", "repeats 1.k.npy"]);
    sandbox.run("egrm 1.trees --region :120000 -o left.npy");
    sandbox.run("egrm 1.trees --region 100000: -o right.npy");
    sandbox.refuses(
        1,
        "merge left.npy right.npy -o out.npy",
        &["right.npy", "overlaps that of left.npy (0:120000)"],
    );
    sandbox.refuses(1, "pca 1.k.npy -o out.eigenvec", &["part 2/3 is missing"]);
    sandbox.write("2.k.npy", &sandbox.bytes("2.k.npy")[..200]);
    merge("2.k.npy", &["2.k.npy", "make it again"]);

    let lists = parts(&sandbox, "grm x.bed --method king", 2, "k.kin0");
    sandbox.refuses(1, "prune 1.k.kin0 --degree 2 -o out", &["only part 1/2"]);
    sandbox.refuses(2, &format!("merge {lists} -o out.npy"), &[".kin0"]);
    sandbox.refuses(2, "egrm 1.trees --part 0/3 -o out.npy", &["from 1 to n"]);
    sandbox.refuses(2, "egrm 1.trees --part 1/3 -o out.tsv", &["a part is a"]);
    sandbox.refuses(2, "grm x.bed --part 1/3 -o out.npy --plot k.svg", &["--plot"]);
}

#[test]
fn tests_in_parts_give_the_table_and_threshold_of_a_single_run() {
    let sandbox = cohort(40);
    sandbox.run("sim trait x.bed --seed 1 -o y.tsv");
    sandbox.run("sim trait x.bed --prevalence 0.4 --seed 2 -o case.tsv");
    // Site 4 is site 2 with its alleles swapped, and lies in another part.
    let sites =
        ">h\n00010\n>a\n01101\n>b\n01001\n>c\n01100\n>d\n01000\n>e\n00110\n>f\n00010\n>g\n00110\n";
    sandbox.write("x.fasta", sites);
    sandbox.write("z.csv", "id,y\na,2.1\nb,0.7\nc,2.4\nd,1.3\ne,0.2\nf,-1.4\ng,-0.3\nh,-0.8\n");
    sandbox.write("t.nwk", "(((a:1,b:1):1,(c:1,d:1):1):1,((e:1,f:1):1,(g:1,h:2):1):1);\n");
    for (line, count) in [
        ("gwas x.vcf --pheno case.tsv --grm 1=1.trees 2=2.trees", 2),
        ("limu x.fasta --pheno z.csv --trees t.nwk", 4),
        ("limu x.bed --pheno y.tsv --trees 1.trees 2.trees", 3),
        ("gwas x.bed --pheno y.tsv --refit --maf 0.05", 3),
    ] {
        let said = sandbox.run(&format!("{line} -o whole.tsv"));
        let joined =
            sandbox.run(&format!("merge {} -o joined.tsv", parts(&sandbox, line, count, "t.tsv")));
        assert_same(&sandbox, ["joined", "whole"], &["tsv"]);
        let findings =
            said.lines().filter(|line| line.contains("inflation") || line.contains("Bonferroni"));
        let findings: Vec<_> = findings.collect();
        assert_eq!(findings.len(), 2);
        assert_says(&joined, &findings);
    }
    sandbox.run("merge 1.t.tsv 2.t.tsv 3.t.tsv -o joined.tsv --plot scan.svg");
    assert_says(&sandbox.text("scan.svg"), &["Inflation", "Chromosome"]);
    sandbox.refuses(1, "merge 1.t.tsv 3.t.tsv -o out.tsv", &["part 2/3 is missing"]);
    sandbox.run(
        "gwas x.bed --pheno y.tsv --refit --maf 0.05 --no-thin --method ldak --part 2/3 -o 2.t.tsv",
    );
    sandbox.refuses(1, "merge 1.t.tsv 2.t.tsv 3.t.tsv -o out.tsv", &["2.t.tsv", "other options"]);
    fs::remove_file(sandbox.path("2.t.tsv.json")).unwrap();
    sandbox.refuses(
        1,
        "merge 1.t.tsv 2.t.tsv 3.t.tsv -o out.tsv",
        &["2.t.tsv", ".json is missing"],
    );
    sandbox.refuses(2, "limu x.fasta --pheno z.csv --part 1/2 -o out.tsv", &["argkin phylo"]);
}

#[test]
fn the_memory_of_a_grm_allows_for_the_args() {
    let sandbox = Sandbox::new();
    let mut tables = crate::sandbox::ladders(&[]);
    (0..100_000).for_each(|_| _ = tables.nodes.push(0, 1.0, arg_core::NULL, arg_core::NULL));
    sandbox.write_arg("bare.trees", tables);
    sandbox.run("sim mutations bare.trees --mutation-rate 1e-8 --seed 1 -o a.trees -o a.bed");
    let [arg, bed] = ["a.trees", "a.bed"].map(|input| {
        let said = sandbox.exit(2, &format!("grm {input} --memory 1M -o k.npy"));
        said.trim().trim_end_matches('M').rsplit(' ').next().unwrap().parse::<usize>().unwrap()
    });
    assert!(1_000_000 * (arg - bed) > sandbox.bytes("a.trees").len(), "{arg}M and {bed}M");
}
