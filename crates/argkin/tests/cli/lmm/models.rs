//! `reml` and `blup` on simulated cohorts.

use serde_json::Value;

use super::{Table, assert_within, cohort, number, reml};
use crate::sandbox::{Sandbox, assert_says};

fn heritability(fit: &Value) -> f64 {
    number(&fit["traits"][0]["heritability"]["value"])
}

#[test]
fn a_source_and_its_stored_matrix_give_one_heritability() {
    let sandbox = cohort();
    for (command, source) in [("egrm", "1.trees 2.trees --alpha 0"), ("grm", "x.bed")] {
        sandbox.run(&format!("{command} {source} -o k.grm.bin"));
        let [direct, stored, free] =
            [source, "k.grm.bin", &format!("{source} --solver matrix-free")]
                .map(|source| reml(&sandbox, &format!("{source} --pheno y.tsv")));
        assert_within(&[heritability(&direct)], &[heritability(&stored)], 1e-5);
        let error = number(&free["traits"][0]["heritability"]["monte_carlo_error"]);
        assert_within(&[heritability(&free)], &[heritability(&direct)], 4.0 * error);
        assert!(error < 0.03 && free["solver"] == "matrix-free" && direct["solver"] == "dense");
        assert_within(&[heritability(&direct)], &[0.6], 0.2);
    }
    let said = sandbox.run("reml 1.trees 2.trees --alpha 0 --pheno y.tsv -o fit.hsq");
    assert_says(&said, &["y.tsv matches 200 of 200 samples", "Heritability of \"trait\": 0."]);
    assert_says(&sandbox.text("fit.hsq"), &["V(G)/Vp\t0.9", "\nn\t200\nh2\t0."]);
}

#[test]
fn the_errors_show_that_a_recent_epoch_resembles_the_residual() {
    let sandbox = cohort();
    let error = |epochs: &str, at: usize| {
        let fit = reml(&sandbox, &format!("1.trees 2.trees --epochs {epochs} --pheno y.tsv"));
        let variances = &fit["traits"][0]["variances"];
        assert_eq!(variances[2]["name"], "residual");
        number(&variances[at]["share"]["standard_error"])
    };
    let (recent, residual, old) =
        (error("0,20,inf", 0), error("0,20,inf", 2), error("0,20,inf", 1));
    assert!(
        recent > 1.5 * error("0,5000,inf", 0) && residual > 1.5 * error("0,5000,inf", 2),
        "{recent} {residual} {old}"
    );
}

#[test]
fn components_are_joined_by_id_and_traits_get_a_file_each() {
    let sandbox = cohort();
    let (y, cases) = (Table::new(&sandbox.text("y.tsv")), Table::new(&sandbox.text("case.tsv")));
    let rows = y.0[1..].iter().zip(&cases.0[1..]).rev();
    let rows: String = rows.map(|(y, case)| format!("{},{},{}\n", y[1], y[2], case[2])).collect();
    sandbox.write("both.csv", format!("id,size,ill\n{rows}"));
    let names = y.words("IID");
    sandbox.write("some", names[20..].join("\n"));
    sandbox.run("egrm 2.trees --keep some -o 2.npy");
    sandbox.run("egrm 1.trees -o 1.npy");
    let [one, other] = ["1.trees --component 2.npy", "2.npy --component 1.npy"]
        .map(|model| reml(&sandbox, &format!("{model} --pheno both.csv")));
    assert_within(&[heritability(&one)], &[heritability(&other)], 1e-6);
    assert_eq!(one["traits"][0]["records"], 180);

    sandbox.run("reml 1.npy --pheno both.csv --trait all -o all.hsq");
    sandbox.run("reml 1.npy --pheno both.csv --trait ill -o ill.hsq");
    assert_eq!(sandbox.text("all.ill.hsq"), sandbox.text("ill.hsq"));
    let fit = reml(&sandbox, "1.npy --pheno both.csv --trait ill --prevalence 0.3");
    assert_within(
        &[number(&fit["liability"]["heritability"]["value"]) / heritability(&fit)],
        &[1.74],
        0.1,
    );
    let pair = reml(&sandbox, "x.bed --pheno both.csv --trait size,ill --bivariate");
    assert!(number(&pair["correlations"][0]["correlation"]["value"]).abs() <= 1.0);
}

#[test]
fn a_boundary_is_labelled() {
    // Sibs differ more than strangers do, which no genetic variance could cause.
    let sandbox = Sandbox::new();
    let sibs: String =
        (0..12).map(|child| format!("f c{child} m{0} w{0} 0 -9\n", child / 2)).collect();
    let rows: String = (0..12)
        .map(|child| format!("c{child} {}\n", [0.5, -0.4][child % 2] * (child / 2 + 1) as f64))
        .collect();
    sandbox.write("x.fam", sibs).write("y", rows);
    assert_says(
        &sandbox.run("reml x.fam --pheno y -o fit.hsq"),
        &["0.0000 (SE", "on the boundary", "p = 5.00e-1"],
    );
    assert_says(&sandbox.text("fit.hsq"), &["V(G)\t0.000000", "boundary\tV(G)"]);
}

#[test]
fn snp_effects_add_up_to_the_breeding_values() {
    let sandbox = cohort();
    let measured: Vec<_> = sandbox.text("y.tsv").lines().take(151).map(String::from).collect();
    sandbox.write("y.tsv", measured.join("\n")).run("convert x.bed -o x.vcf");
    let vcf = sandbox.text("x.vcf");
    for method in ["gcta", "vanraden1", "ldak --alpha -0.25"] {
        let values = Table::of(
            &sandbox,
            &format!(
                "blup x.bed --method {method} --pheno y.tsv --snp-effects effects.tsv --folds 3"
            ),
        );
        let (effects, mut scores) = (Table::new(&sandbox.text("effects.tsv")), vec![0.0; 200]);
        let variants =
            effects.numbers("beta").into_iter().zip(effects.numbers("effect_allele_frequency"));
        for (line, (beta, frequency)) in
            vcf.lines().filter(|line| !line.starts_with('#')).zip(variants)
        {
            for (score, call) in scores.iter_mut().zip(line.split('\t').skip(9)) {
                *score += beta * (call.matches('1').count() as f64 - 2.0 * frequency);
            }
        }
        assert_within(&scores, &values.numbers("breeding_value"), 2e-5);
        let reliabilities = values.numbers("reliability");
        assert!(
            reliabilities[150..].iter().sum::<f64>() / 50.0
                < reliabilities[..150].iter().sum::<f64>() / 150.0
        );
        assert_eq!(
            (values.words("records")[149..151].join(" "), values.words("fold")[150]),
            ("1 0".into(), "NA")
        );
    }
}

#[test]
fn two_records_predict_as_their_mean_does_with_twice_the_weight() {
    let sandbox = cohort();
    let (y, mut twice, mut means) =
        (Table::new(&sandbox.text("y.tsv")), String::new(), String::new());
    for (at, (id, value)) in y.words("IID").into_iter().zip(y.numbers("trait")).enumerate() {
        let spread = (at % 7) as f64 / 10.0;
        twice += &format!("{id} {}\n{id} {}\n", value + spread, value - spread);
        means += &format!("{id} {value} 2\n");
    }
    sandbox.write("twice", twice).write("means", means);
    let repeated =
        Table::of(&sandbox, "blup x.bed --pheno twice --repeated --variances 0.5,0.1,0.6");
    let weighted =
        Table::of(&sandbox, "blup x.bed --pheno means --record-weights 2 --variances 0.5,0.8");
    for column in ["breeding_value", "reliability"] {
        assert_within(&repeated.numbers(column), &weighted.numbers(column), 2e-6);
    }
    let fit = reml(&sandbox, "x.bed --pheno twice --repeated");
    assert!(number(&fit["traits"][0]["repeatability"]["value"]) > heritability(&fit));
}
