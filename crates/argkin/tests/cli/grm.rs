//! `argkin grm` and `argkin convert`.

use grm_core::{Kind, Triangle};

use crate::reference::copy_of;
use crate::sandbox::{Sandbox, assert_close, assert_says, ids};

/// A VCF of the named samples, with a variant for each `chromosome call call …`.
fn vcf(samples: &str, variants: &[&str]) -> String {
    let record = |(index, variant): (usize, &&str)| {
        let (chromosome, calls) = variant.split_once(' ').unwrap();
        format!("{chromosome} {} v{index} A G . . . GT {calls}\n", 100 * (index + 1))
    };
    let records: String = variants.iter().enumerate().map(record).collect();
    format!(
        "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {samples}\n{records}"
    )
    .replace(' ', "\t")
}

/// Related people with missing calls, on three chromosomes.
fn with_families() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("sim pedigree --generations 3 --size 20 --variants 3000 --chromosomes 3 --unlinked --seed 1 -o f.vcf -o true.npy");
    sandbox.write("f.vcf", sandbox.text("f.vcf").replace("1/1\t1/1\t0/1", "1/1\t./.\t0/1"));
    sandbox
}

#[test]
fn a_small_matrix_is_the_textbook_s() {
    let sandbox = Sandbox::new();
    sandbox.write("a.vcf", vcf("a b", &["1 0/0 1/1", "1 0/1 0/1", "X 0/0 0/1"]));
    assert_says(
        &sandbox.run("grm a.vcf -o k.npy"),
        &["Read 3 variants", "1 variant not on an autosome", "GRM of 2 samples"],
    );
    assert_close(
        sandbox.matrix("k.npy").values(),
        &Triangle::from_fn(2, |i, j| if i == j { 1.0 } else { -1.0 }).unwrap(),
        1e-6,
    );
    assert_says(&sandbox.run("info a.vcf"), &["variants:      3", "\"1\", \"X\""]);
}

#[test]
fn formats_and_shards_give_one_matrix() {
    let sandbox = with_families();
    let whole = sandbox.compute("grm f.vcf");
    sandbox.run("convert f.vcf --chr 1,3 -o odd.bed");
    sandbox.run("convert f.vcf --chr chr2 -o even.vcf.gz");
    assert_close(sandbox.compute("grm odd even.vcf.gz").values(), whole.values(), 4e-6);
    sandbox.run("grm f.vcf --by-chromosome -o k.grm.bin");
    assert_close(sandbox.compute("merge k.chr1 k.chr2 k.chr3").values(), whole.values(), 4e-6);
    sandbox.run("grm f.vcf --maf-bins 0,0.2,0.5 -o k.grm.bin");
    assert_close(sandbox.compute("merge k.0-0.2 k.0.2-0.5").values(), whole.values(), 4e-6);
    assert_close(
        sandbox.compute("grm f.vcf --maf 0.2").values(),
        sandbox.matrix("k.0.2-0.5").values(),
        4e-6,
    );
}

#[test]
fn given_names_follow_the_samples_across_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write("1.vcf", vcf("a b c", &["1 0/0 0/1 1/1"]))
        .write("2.vcf", vcf("c a b", &["2 0/1 0/0 0/0"]))
        .write("ids.txt", "x\ny\nz\n");
    let renamed = sandbox.compute("grm 1.vcf 2.vcf --ids ids.txt");
    assert_eq!(
        (ids(&renamed), renamed.values()),
        (vec!["x", "y", "z"], sandbox.compute("grm 1.vcf 2.vcf").values())
    );
}

#[test]
fn king_lists_the_pairs_of_its_matrix_and_finds_the_pedigree_s() {
    let sandbox = with_families();
    let (king, truth) = (sandbox.compute("grm f.vcf --method KING"), sandbox.matrix("true.npy"));
    assert_eq!(king.kind, Kind::King);
    sandbox.run("grm f.vcf --method king --cutoff 0.177 -o k.kin0");
    let listed = sandbox.text("k.kin0");
    assert!(listed.starts_with("#FID1\tIID1\tFID2\tIID2\tNSNP\tHETHET\tIBS0\tKINSHIP\n"));
    assert_eq!(listed.lines().count() - 1, king.pairs(0.177).pairs.len());
    assert!(
        truth
            .pairs(0.5)
            .pairs
            .iter()
            .all(|pair| king.values().get(pair.i as usize, pair.j as usize) > 0.177)
    );
}

#[test]
fn a_sparse_matrix_keeps_the_large_entries() {
    let sandbox = with_families();
    let whole = sandbox.compute("grm f.vcf");
    assert_says(&sandbox.run("grm f.vcf -o k.grm.sp"), &["at or above 0.05"]);
    assert_close(
        sandbox.matrix("k.grm.sp").values(),
        whole.sparse(0.05).to_matrix().unwrap().values(),
        1e-6,
    );
}

#[test]
fn saved_ldak_weights_give_the_same_matrix() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "sim arg --individuals 40 --length 3e5 --mutation-rate 1e-8 --seed 1 -o a.trees -o a.bed",
    );
    let computed = sandbox.compute("grm a.bed --method ldak --save-weights weights.all");
    assert_close(
        sandbox.compute("grm a.bed --method ldak --snp-weights weights.all").values(),
        computed.values(),
        1e-5,
    );
    assert_eq!(sandbox.compute("grm a.trees"), sandbox.compute("grm a.bed"));
}

#[test]
fn bad_input_is_refused() {
    let sandbox = with_families();
    sandbox.run("convert f.vcf -o f.bed");
    sandbox.refuses(1, "grm f -o k.npy", &["f.bed", "f.vcf"]);
    sandbox.refuses(1, "grm f.bed --mac 500 -o k.npy", &["f.bed", "minor allele count"]);
    sandbox.refuses(1, "convert f.bed --maf 0.1 -o f.bed", &["also an input"]);
    sandbox.refuses(2, "grm f.bed -o k.kin0", &["KING"]);
    sandbox.refuses(2, "grm f.bed --cutoff 0.1 -o k.npy", &["--cutoff"]);
    sandbox.refuses(2, "grm f.bed --method king --alpha 0 -o k.npy", &["--alpha"]);
    sandbox.write("f.bed", &sandbox.bytes("f.bed")[..999]).refuses(
        1,
        "grm f.bed -o k.npy",
        &["f.bed", "cut short"],
    );
    let refuses =
        |text: &str, words| sandbox.write("a.vcf", text).refuses(1, "grm a.vcf -o k.npy", words);
    let whole = vcf("a b c", &["1 0/0 ./. 0/1", "1 ./. 0/1 0/0"]);
    refuses(&whole, &["a.vcf", "\"a\"", "\"b\"", "in common"]);
    refuses(&whole[..whole.len() - 5], &["a.vcf, line 4"]);
    refuses(&whole.replace("GT", "DS"), &["a.vcf", "GT"]);
    refuses(&vcf("a a", &["1 0/0 0/1"]), &["a.vcf", "twice"]);
    refuses(&vcf("a b", &["23 0/0 0/1"]), &["a.vcf", "--autosomes"]);
    assert_eq!(sandbox.compute("grm a.vcf --autosomes 29").weight, Some(1.0));
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn all_four_formats_give_plink_s_matrix() {
    let (sandbox, expected) =
        (copy_of("lmm"), copy_of("lmm/expected").matrix("small.plink2.grm.bin"));
    for input in ["small.bed", "small.pgen", "small.vcf.gz", "small.bcf"] {
        sandbox.run(&format!("grm {input} -o k.grm.bin"));
        let found = sandbox.matrix("k.grm.bin");
        assert_close(found.values(), expected.values(), 5e-6);
        assert_eq!(found.pair_weights(), expected.pair_weights());
    }
}
