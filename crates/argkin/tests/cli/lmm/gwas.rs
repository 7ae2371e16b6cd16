//! `gwas` on simulated cohorts.

use super::{Table, assert_within, cohort};
use crate::sandbox::{Sandbox, assert_says};

#[test]
fn each_chromosome_is_tested_with_the_matrix_of_the_other() {
    let sandbox = cohort();
    sandbox.run("grm x.bed --by-chromosome -o k.npy");
    let p_values =
        |grm: &str| Table::of(&sandbox, &format!("gwas x.bed --pheno y.tsv {grm}")).logs("p_value");
    let by_hand = |[one, two]: [&str; 2]| {
        [p_values(&format!("--chr 1 --grm {two}")), p_values(&format!("--chr 2 --grm {one}"))]
            .concat()
    };
    let of_genotypes = by_hand(["k.chr1.npy", "k.chr2.npy"]);
    assert_within(&p_values(""), &of_genotypes, 1e-4);
    assert_within(&[p_values("--chr 1"), p_values("--chr 2")].concat(), &of_genotypes, 1e-4);
    assert_within(&p_values("--grm chr2=k.chr2.npy 1=k.chr1.npy"), &of_genotypes, 1e-4);
    assert_within(&p_values("--grm 1=1.trees 2=2.trees"), &by_hand(["1.trees", "2.trees"]), 1e-4);
    // Neither a file's name nor its place makes it a chromosome.
    assert_within(&p_values("--grm k.chr1.npy k.chr2.npy"), &p_values("--grm x.bed"), 1e-3);
}

#[test]
fn a_binary_trait_is_logistic_unless_told_otherwise() {
    let sandbox = cohort();
    let said = sandbox.run("gwas x.bed --pheno case.tsv -o odds.tsv --plot scan.svg");
    assert_says(
        &said,
        &["logistic mixed model, leaving out each of 2 chromosomes", "genomic inflation factor"],
    );
    assert_says(&sandbox.text("scan.svg"), &["Inflation", "Chromosome", "<circle"]);
    let (odds, shares) = (
        Table::new(&sandbox.text("odds.tsv")),
        Table::of(&sandbox, "gwas x.bed --pheno case.tsv --linear"),
    );
    // With 30% cases, a log odds ratio is about 1 / 0.21 times a change in their share.
    let [odds, shares] = [odds, shares]
        .map(|table| table.numbers("beta").iter().map(|beta| beta.abs()).sum::<f64>());
    assert_within(&[odds / shares], &[1.0 / 0.21], 1.0);
}

#[test]
fn threads_change_nothing_but_rounding() {
    let sandbox = cohort();
    let [one, three] = [1, 3].map(|threads| {
        Table::of(&sandbox, &format!("gwas x.bed --pheno y.tsv --refit --threads {threads}"))
    });
    ["p_value", "p_lrt", "p_score"]
        .iter()
        .for_each(|column| assert_within(&one.logs(column), &three.logs(column), 2e-6));
}

/// 300 samples whose trait is all but the variant `cause`, and whose covariate is `shadow`.
fn awkward(calls: [&str; 3]) -> Sandbox {
    let dosage = |id, sample: usize| match id {
        "flat" => Some(2),
        "cause" => Some(sample % 2 * 2),
        "shadow" => Some(sample / 2 % 2 * 2),
        "uncalled" => None,
        _ => (sample > 9).then_some(sample / 5 % 2 * 2),
    };
    let mut vcf =
        "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT".to_owned();
    (0..300).for_each(|sample| vcf += &format!("\ts{sample}"));
    for (chromosome, id) in [
        ("1", "flat"),
        ("2", "cause"),
        ("2", "uncalled"),
        ("3", "shadow"),
        ("3", "gappy"),
        ("X", "sexed"),
    ] {
        vcf += &format!("\n{chromosome}\t5\t{id}\tA\tG\t.\t.\t.\tGT");
        (0..300).for_each(|sample| vcf += &format!("\t{}", calls[dosage(id, sample).unwrap_or(1)]));
    }
    let row = |sample| {
        format!(
            "s{sample} {} {}\n",
            (sample % 2) as f64 + 1e-3 * (sample as f64).sin(),
            sample / 2 % 2
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("x.vcf", vcf + "\n").write("y", (0..300).map(row).collect::<String>());
    sandbox
}

#[test]
fn every_variant_keeps_its_row() {
    let sandbox = awkward(["0/0", "./.", "1/1"]);
    let said = sandbox.run("gwas x.vcf --pheno y --adjust 2 -o out.tsv --plot scan.png");
    assert_says(
        &said,
        &[
            "leaving out each of 2",
            "Chromosome \"X\" is no part",
            "Not tested for being constant: 2",
        ],
    );
    let table = Table::new(&sandbox.text("out.tsv"));
    assert_eq!(table.words("reason"), ["constant", ".", "constant", "collinear", ".", "."]);
    assert_eq!(table.words("n"), ["300", "300", "0", "300", "290", "290"]);
    assert_eq!(table.words("p_value")[0], "NA");
    assert!(
        table.numbers("neg_log_10_p_value")[1] > 800.0 && table.words("p_value")[1].contains("e-8")
    );
    assert_within(&table.numbers("beta")[1..2], &[0.5], 1e-3);
}

#[test]
fn haploids_have_one_allele_and_one_matrix() {
    let sandbox = awkward(["0", ".", "1"]);
    assert_says(
        &sandbox.run("gwas x.vcf --pheno y -o out.tsv"),
        &["with one matrix for all variants"],
    );
    assert_within(
        &Table::of(&sandbox, "gwas x.vcf --pheno y --no-grm").numbers("beta")[1..2],
        &[1.0],
        1e-3,
    );
}

#[test]
fn an_arg_is_never_taken_for_another_chromosome() {
    let line = "gwas 2.trees --grm 1=1.trees 2=2.trees --pheno y.tsv -o t.tsv";
    super::cohort().refuses(2, line, &["CHR=FILE"]);
}
