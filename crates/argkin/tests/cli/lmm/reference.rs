//! The results of GCTA, gaston, LDAK, GEMMA and pyseer.

use std::io::Read;

use super::{Table, assert_within, number, reml};
use crate::reference::{copy_of, reference};
use crate::sandbox::Sandbox;

const SMALL: &str = "--pheno small.pheno --covar small.covar --factor 1";
const MOUSE: &str = "--pheno mouse.pheno --covar mouse.covar --factor 1";
const ONE: &str = "small.plink2.grm.bin";
const TWO: &str = "small.chr1_9.grm.bin --component small.chr10_19.grm.bin";

fn mice() -> Sandbox {
    let sandbox = copy_of("lmm/expected");
    for cohort in ["small", "mouse"] {
        for extension in ["bed", "bim", "fam", "pheno", "covar"] {
            sandbox.copy(&reference(&format!("lmm/{cohort}.{extension}")));
        }
    }
    sandbox
}

fn expected(sandbox: &Sandbox, header: &str, name: &str) -> Table {
    let (bytes, mut text) = (sandbox.bytes(name), header.to_owned());
    match name.ends_with(".gz") {
        true => flate2::read::GzDecoder::new(&bytes[..]).read_to_string(&mut text).unwrap(),
        false => (&bytes[..]).read_to_string(&mut text).unwrap(),
    };
    Table::new(&text)
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn every_row_of_gctas_hsq_files() {
    let sandbox = mice();
    sandbox.run("grm mouse.bed --chr 1,2,3,4,5,6,7,8,9 -o a.grm.bin");
    sandbox.run("grm mouse.bed --chr 10,11,12,13,14,15,16,17,18,19 -o b.grm.bin");
    for (name, model) in [
        ("small.gcta_reml1", format!("{ONE} {SMALL}")),
        ("small.gcta_reml2", format!("{TWO} {SMALL}")),
        ("small.gcta_cc", format!("{ONE} {SMALL} --trait 3 --prevalence 0.1")),
        ("small.gcta_bivar", format!("{ONE} {SMALL} --trait 1,2 --bivariate")),
        ("mouse.gcta_reml1", format!("mouse.bed {MOUSE}")),
        ("mouse.gcta_reml2", format!("a.grm.bin --component b.grm.bin {MOUSE}")),
    ] {
        sandbox.run(&format!("reml {model} -o ours.hsq"));
        let (ours, theirs) = (sandbox.text("ours.hsq"), sandbox.text(&format!("{name}.hsq")));
        let ours = ours.lines().filter(|line| !line.starts_with("h2"));
        for (ours, theirs) in ours.zip(theirs.trim_end().lines()) {
            let [found, cells] =
                [ours, theirs].map(|line| line.split(['\t', ' ']).collect::<Vec<_>>());
            assert_eq!(found.len(), cells.len(), "{name}: {ours} should be {theirs}");
            for (a, b) in found.iter().zip(&cells) {
                let agrees = match (a.parse::<f64>(), b.parse::<f64>(), cells[0]) {
                    // GCTA's p-values are multiples of 1e-16.
                    (Ok(a), Ok(b), "Pval") => (a - b).abs() <= 1e-4 * b + 1e-16,
                    (Ok(a), Ok(b), "logL" | "logL0" | "LRT") => (a - b).abs() < 1.1e-3,
                    // With two traits it stops 1.3e-5 short; the optimum is checked below.
                    (Ok(a), Ok(b), _) if name.ends_with("bivar") => (a - b).abs() < 1.41e-5,
                    // GCTA stops 5e-6 short of the optimum, and both sides are rounded.
                    (Ok(a), Ok(b), _) => (a - b).abs() < 6.1e-6,
                    _ => a == b,
                };
                assert!(agrees, "{name}: {ours} should be {theirs}");
            }
        }
    }
    // Average-information steps in NumPy, from GCTA's estimates on until they stand still.
    sandbox.run(&format!("reml {ONE} {SMALL} --trait 1,2 --bivariate -o ours.hsq"));
    let ours = Table::new(&sandbox.text("ours.hsq").lines().take(7).collect::<Vec<_>>().join("\n"));
    let optimum = [0.475846, 0.583663, 0.021247, 0.385838, 0.541567, 0.019248];
    assert_within(&ours.numbers("Variance"), &optimum, 1e-9);
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_fits_of_gaston_ldak_and_gemma() {
    let sandbox = mice();
    let gaston = expected(&sandbox, "", "small.gaston_reml.tsv").numbers("value");
    for (model, variances, log_likelihood) in
        [(ONE, &gaston[..2], gaston[2]), (TWO, &gaston[8..11], gaston[11])]
    {
        let fit = reml(&sandbox, &format!("{model} {SMALL}"));
        let found = fit["traits"][0]["variances"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| number(&each["variance"]["value"]));
        assert_within(&found.collect::<Vec<_>>(), variances, 2e-7);
        assert_within(&[number(&fit["log_likelihood"])], &[log_likelihood], 1e-8);
    }
    for (name, model, tolerance) in [
        ("small.ldak_reml1", format!("{ONE} {SMALL}"), 5e-6),
        ("small.ldak_reml2", format!("{TWO} {SMALL}"), 5e-6),
        ("small.ldak_remlw", format!("small.ldak_weighted.grm.bin {SMALL}"), 5e-6),
        ("mouse.ldak_reml1", format!("mouse.bed {MOUSE}"), 2e-5),
    ] {
        let (fit, theirs) =
            (reml(&sandbox, &model), expected(&sandbox, "", &format!("{name}.vars")));
        let found = fit["traits"][0]["variances"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| number(&each["variance"]["value"]));
        assert_within(&found.collect::<Vec<_>>(), &theirs.numbers("Variance"), tolerance);
    }
    for (model, pve) in
        [(format!("small.bed {SMALL}"), 0.550345), (format!("mouse.bed {MOUSE}"), 0.609948)]
    {
        let fit = reml(&sandbox, &format!("{model} --method vanraden1"));
        assert_within(&[number(&fit["traits"][0]["heritability"]["value"])], &[pve], 1e-6);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_predictions_of_gaston_gcta_and_ldak() {
    let sandbox = mice();
    let blup = |model: String| Table::of(&sandbox, &format!("blup {model}"));
    let (one, two) = (blup(format!("{ONE} {SMALL}")), blup(format!("{TWO} {SMALL}")));
    let gaston = expected(&sandbox, "", "small.gaston_blup.tsv");
    assert_within(&one.numbers("breeding_value"), &gaston.numbers("blup_one"), 1e-6);
    assert_within(&two.numbers("breeding_value"), &gaston.numbers("blup_two"), 1e-6);
    let values = |name| expected(&sandbox, "FID IID a first b second\n", name);
    assert_within(
        &one.numbers("breeding_value"),
        &values("small.gcta_reml1.indi.blp").numbers("first"),
        1.2e-4,
    );
    assert_within(
        &two.numbers("component_2"),
        &values("small.gcta_reml2.indi.blp").numbers("second"),
        1.2e-4,
    );
    let all = blup(format!("mouse.bed {MOUSE}"));
    let measured = all
        .numbers("breeding_value")
        .into_iter()
        .zip(all.words("records"))
        .filter(|(_, records)| *records == "1");
    let measured: Vec<_> = measured.map(|(value, _)| value).collect();
    assert_within(&measured, &values("mouse.gcta_reml1.indi.blp").numbers("first"), 1.2e-4);

    let weighted = blup(format!(
        "small.bed {SMALL} --method ldak --ldak-window 1e7 --alpha -0.25 --no-thin --snp-effects effects.tsv"
    ));
    assert_within(
        &weighted.numbers("breeding_value"),
        &values("small.ldak_remlw.indi.blp").numbers("first"),
        2e-5,
    );
    let (ours, theirs) =
        (Table::new(&sandbox.text("effects.tsv")), expected(&sandbox, "", "small.ldak_remlw.blup"));
    assert_within(
        &of_ids(&ours, "beta", &theirs.words("Predictor")),
        &theirs.numbers("Effect"),
        4e-7,
    );
}

/// A column, in the order of `ids`.
pub fn of_ids(table: &Table, column: &str, ids: &[&str]) -> Vec<f64> {
    let by_id: std::collections::HashMap<_, _> =
        table.words("id").into_iter().zip(table.numbers(column)).collect();
    ids.iter().map(|id| by_id[id]).collect()
}

fn assert_gemma(ours: &Table, theirs: &Table, id: &str, tolerances: [f64; 3]) {
    let found = |column| of_ids(ours, column, &theirs.words(id));
    assert_within(&found("beta"), &theirs.numbers("beta"), tolerances[0]);
    assert_within(&found("standard_error"), &theirs.numbers("se"), tolerances[0]);
    for (column, name, tolerance) in [
        ("p_value", "p_wald", tolerances[1]),
        ("p_lrt", "p_lrt", tolerances[2]),
        ("p_score", "p_score", tolerances[2]),
    ] {
        assert_within(
            &found(column).into_iter().map(f64::ln).collect::<Vec<_>>(),
            &theirs.logs(name),
            tolerance,
        );
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_refit_is_gemmas() {
    let sandbox = mice();
    let matrix = expected(&sandbox, "", "small.gemma_gk1.cXX.txt.gz").0;
    sandbox.write("k.rel.id", sandbox.bytes("small.plink2_meanimpute.rel.id"));
    sandbox.write("k.rel", matrix.iter().map(|row| row.join("\t") + "\n").collect::<String>());
    let ours = Table::of(&sandbox, &format!("gwas small.bed --grm k.rel {SMALL} --refit"));
    // Our own seven digits add 5e-7 to the last tolerance.
    assert_gemma(
        &ours,
        &expected(&sandbox, "", "small.gemma_lmm4.assoc.txt"),
        "rs",
        [1e-6, 2e-5, 1.2e-6],
    );

    // This matrix and these variants pass through single precision.
    let ours = Table::of(
        &sandbox,
        &format!("gwas mouse.bed --grm mouse.bed --method vanraden1 {MOUSE} --refit"),
    );
    let mut theirs = expected(&sandbox, "", "mouse.gemma_lmm4.assoc.txt.gz");
    // GEMMA stops up to 8e-6 short of the best ratio, which moves five of its p-values by up to 6e-5.
    assert_gemma(&ours, &theirs, "rs", [1e-6, 7e-5, 2e-5]);
    theirs.0 = theirs.0.into_iter().step_by(50).collect();
    assert_gemma(&ours, &theirs, "rs", [1e-6, 2e-5, 2e-5]);

    let sandbox = copy_of("limu/sim30");
    let ours = Table::of(
        &sandbox,
        "gwas binary.fasta --grm mb.run1.t --select 25:26 --pheno phenotypes.tsv --refit",
    );
    assert_gemma(&ours, &expected(&sandbox, "", "gemma_tree26.tsv"), "site", [1e-5, 2e-5, 2e-5]);
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_default_test_is_pyseers_and_close_to_gctas() {
    let sandbox = copy_of("limu/pyseer");
    for command in ["gwas", "limu"] {
        let test = |inputs: &str| {
            Table::of(
                &sandbox,
                &format!("{command} {inputs} --grm similarity.tsv --pheno phenotypes.tsv"),
            )
        };
        for (name, inputs) in [
            ("genes_simulated", "genes.Rtab"),
            (
                "genes_simulated_covariates",
                "genes.Rtab --covar covariates.tsv --factor categorical",
            ),
            ("kmers_simulated", "kmers.txt"),
        ] {
            assert_pyseer(&test(inputs), &expected(&sandbox, "", &format!("lmm_{name}.tsv")));
        }
        for name in ["simulated", "binary"] {
            let mut ours = test(&format!("variants.vcf --haploid --trait {name} --linear"));
            ours.0[1..]
                .iter_mut()
                .for_each(|row| row[0] = [1, 2, 4, 3].map(|at| &*row[at]).join("_"));
            assert_pyseer(&ours, &expected(&sandbox, "", &format!("lmm_vcf_{name}.tsv")));
        }
    }

    // GCTA keeps the null's residual variance and takes χ², which moves a deviate by a few percent.
    let sandbox = mice();
    for (name, model, tolerance) in [
        ("small.gcta_joint.mlma", format!("small.bed --grm {ONE} {SMALL}"), 2e-5),
        ("small.gcta.loco.mlma", format!("small.bed {SMALL}"), 0.03),
        ("mouse.gcta.mlma.gz", format!("mouse.bed --grm mouse.bed {MOUSE}"), 0.01),
    ] {
        let (ours, theirs) =
            (Table::of(&sandbox, &format!("gwas {model}")), expected(&sandbox, "", name));
        assert_within(&ours.numbers("beta"), &theirs.numbers("b"), tolerance);
        assert_within(&ours.logs("standard_error"), &theirs.logs("se"), 0.07);
    }
}

fn assert_pyseer(ours: &Table, theirs: &Table) {
    for (column, name) in
        [("beta", "beta"), ("standard_error", "beta-std-err"), ("p_value", "lrt-pvalue")]
    {
        let ratios: Vec<_> = of_ids(ours, column, &theirs.words("variant"))
            .iter()
            .zip(theirs.numbers(name))
            .map(|(a, b)| a / b)
            .collect();
        assert_within(&ratios, &vec![1.0; ratios.len()], 5.1e-3);
    }
}
