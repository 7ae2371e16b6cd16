//! `argkin phylo`, and `argkin limu` with no trees.

use super::Table;
use crate::sandbox::{Sandbox, assert_says};

const QUICK: &str = "--model jc69 --ess 10";
const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "it's"];
/// Positions, alleles and calls. The first three join a with b, and the last four a with c.
const SNPS: [(u32, &str, &str); 8] = [
    (10, "AG", "110000"),
    (20, "CT", "110000"),
    (30, "GA", "110000"),
    (40, "TC", "00001."),
    (510, "AC", "101000"),
    (520, "GT", "101000"),
    (530, "CA", "101000"),
    (540, "TG", "101000"),
];

fn strains() -> Sandbox {
    let (sandbox, mut vcf) = (
        Sandbox::new(),
        format!(
            "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{}\n",
            NAMES.join("\t")
        ),
    );
    for (position, alleles, calls) in SNPS.into_iter().chain([(600, "AAT", "000110")]) {
        let calls = String::from_iter(calls.chars().map(|call| format!("\t{call}/{call}")));
        vcf += &format!(
            "genome\t{position}\t.\t{}\t{}\t.\t.\t.\tGT{calls}\n",
            &alleles[..1],
            &alleles[1..]
        );
    }
    let sequence = |tip: usize| {
        String::from_iter(SNPS.map(|(_, alleles, calls)| {
            calls[tip..=tip].parse().map_or("N", |call: usize| &alleles[call..=call])
        }))
    };
    sandbox.write(
        "x.fasta",
        String::from_iter((0..6).map(|tip| format!(">{}\n{}\n", NAMES[tip], sequence(tip)))),
    );
    sandbox
        .write("x.vcf", vcf)
        .write("at.txt", String::from_iter(SNPS.map(|(position, ..)| format!("{position}\n"))));
    sandbox.write("y.csv", "id,y\na,2.1\nb,0.7\nc,2.4\nd,1.3\ne,0.2\nit's,-1\n");
    sandbox
}

fn trees(sandbox: &Sandbox, input: &str) -> String {
    sandbox.run(&format!("phylo {input} {QUICK} --draws 40 -o t.nex"));
    sandbox.text("t.nex")
}

#[test]
fn calls_and_sequences_give_the_same_trees() {
    let sandbox = strains();
    let said = sandbox.run(&format!("phylo x.vcf {QUICK} --draws 40 -o v.nex"));
    assert_says(
        &said,
        &[
            "8 variable sites",
            "SNP-only correction is on",
            "not being SNPs: 1 variant",
            "chains agree",
        ],
    );
    assert_eq!(sandbox.text("v.nex"), trees(&sandbox, "x.fasta"));
    assert_ne!(sandbox.text("v.nex"), trees(&sandbox, "x.fasta --seed 1"));
    assert_eq!(crate::sandbox::ids(&sandbox.compute("egrm v.nex")), NAMES);

    // Eight changes in four million sites.
    trees(&sandbox, "x.vcf --constant-sites 1e6,1e6,1e6,1e6");
    let lengths = Table::new(&sandbox.text("t.nex.log")).numbers("tree_length");
    assert!(lengths.len() == 40 && lengths.iter().all(|length| (4e-7..1e-5).contains(length)));
}

#[test]
fn a_mask_hides_its_regions() {
    let sandbox = strains();
    let closeness = |input: &str| {
        trees(&sandbox, input);
        let matrix = sandbox.compute("egrm t.nex");
        matrix.values().get(0, 1) - matrix.values().get(0, 2)
    };
    sandbox.write("r.gff", "##gff-version 3\nSEQUENCE\tGUBBINS\tCDS\t510\t540\t0.000\t.\t0\tnode=\"N1->N2\";taxa=\"  a c\";snp_count=\"4\";\n");
    sandbox.write("r.bed", "genome\t509\t540\n");
    assert!(closeness("x.vcf") < 0.0 && closeness("x.vcf --mask r.gff") > 0.0);
    let masked = sandbox.text("t.nex");
    for input in ["x.vcf --mask r.bed", "x.fasta --mask r.gff --positions at.txt"] {
        assert_eq!(trees(&sandbox, input), masked);
    }
    sandbox.write("short.bed", "genome\t510\t539\n");
    assert_says(
        &sandbox.run(&format!("phylo x.vcf {QUICK} --draws 2 --mask short.bed -o t.nex")),
        &["12 calls at 2 sites"],
    );
}

#[test]
fn limu_samples_the_trees_that_it_saves() {
    let sandbox = strains();
    let limu = |options: &str| {
        Table::of(&sandbox, &format!("limu --pheno y.csv {options}")).numbers("p_value")
    };
    // The frequency filter is for the tests alone.
    let own = limu(&format!("x.vcf {QUICK} --maf 0.25 --save-trees own.nex"));
    let given =
        Table::of(&sandbox, "limu x.vcf --pheno y.csv --maf 0.25 --trees own.nex --burnin 0");
    // Eight sites are too few for the mean of six samples' trees, and sixteen are enough.
    super::assert_within(&own, &given.numbers("p_max"), 1e-5);
    let doubled = |line: &str| line.repeat(if line.starts_with('>') { 1 } else { 2 }) + "\n";
    sandbox.write("long.fasta", String::from_iter(sandbox.text("x.fasta").lines().map(doubled)));
    for input in ["long.fasta", "x.fasta --combine mean"] {
        let table = Table::of(&sandbox, &format!("limu {input} --pheno y.csv {QUICK}"));
        assert_eq!(table.words("p_value"), table.words("p_mean"));
    }
    sandbox.write("g.Rtab", "Gene\ta\tb\tc\td\te\tit's\nx\t1\t0\t1\t1\t0\t0\n");
    limu(&format!("g.Rtab --alignment x.fasta {QUICK} --save-trees other.nex"));
    assert_eq!(sandbox.text("own.nex"), sandbox.text("other.nex"));
    sandbox.refuses(1, "limu g.Rtab --pheno y.csv -o t.tsv", &["g.Rtab", "--alignment", "--trees"]);
    sandbox.refuses(
        2,
        "limu x.vcf --pheno y.csv --trees own.nex --model gtr -o t.tsv",
        &["--trees"],
    );
}

#[test]
fn bad_input_is_refused() {
    let sandbox = strains();
    sandbox
        .write("uneven.fasta", ">a\nACGT\n>b\nACG\n>c\nACGT\n")
        .write("two.fasta", ">a\nAC\n>b\nAT\n");
    sandbox
        .write("protein.fasta", ">a\nMEL\n>b\nMEF\n>c\nMQL\n")
        .write("same.fasta", ">a\nAC\n>b\nAC\n>c\nAC\n");
    sandbox.write("diploid.vcf", sandbox.text("x.vcf").replace("1/1", "0/1"));
    sandbox
        .write("far.bed", "genome\t509\t540\n")
        .write("bad.bed", "genome\t1\t5\ngenome\t9\tend\n");
    // Half the sites pair the tips of each quartet one way, and half another.
    let pairings = |quartet: usize, tip: usize| {
        ["00000", "10101", "10011", "01101", "01011"]
            [if tip / 4 == quartet { 1 + tip % 4 } else { 0 }]
    };
    let torn = |tip| {
        format!(
            ">{tip}\n{}{}\n",
            String::from_iter((0..400).map(|site| pairings(site % 4, tip))),
            "01".repeat(9000)
        )
    };
    sandbox.write("torn.fasta", String::from_iter((0..16).map(torn)));
    for (input, words) in [
        ("uneven.fasta", &["uneven.fasta", "\"b\"", "align"][..]),
        ("two.fasta", &["two.fasta", "three or more"]),
        ("protein.fasta", &["protein.fasta", "amino acids"]),
        ("diploid.vcf", &["diploid.vcf", "--haploid"]),
        ("x.fasta --model binary", &["x.fasta", "not for DNA"]),
        ("x.fasta --model gtr+i", &["+I", "constant sites"]),
        ("x.fasta --constant-sites 5,5", &["4 counts"]),
        ("x.fasta --mask far.bed", &["far.bed", "--positions"]),
        ("x.vcf --mask bad.bed", &["bad.bed, line 2", "no region"]),
        (
            "torn.fasta --ess 10 --draws 9 --max-iterations 200",
            &["torn.fasta", "not converged", "--max-iterations 800"],
        ),
    ] {
        sandbox.refuses(1, &format!("phylo {input} -o t.nex"), words);
    }
    sandbox.refuses(1, "phylo x.fasta -o x.fasta", &["also an input"]);
    sandbox.refuses(2, "phylo x.fasta --model wag -o t.nex", &["GTR+I+G"]);
    assert_says(&trees(&sandbox, "same.fasta"), &["STATE_39"]);
}
