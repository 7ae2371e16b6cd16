//! What the mixed-model commands refuse.

use super::cohort;

#[test]
fn bad_tables_and_models_are_refused() {
    let sandbox = cohort();
    let table = |cells: &dyn Fn(usize) -> String| {
        (0..8).map(|row| format!("tsk_{row} {}\n", cells(row))).collect::<String>()
    };
    sandbox
        .write("strangers", "ann 1.5\nbo 2.5\ncy 0.1\n")
        .write("twice", table(&|row| format!("{row}.5")) + "tsk_3 9\n")
        .write("flat", table(&|_| "4.5".into()))
        .write("text", table(&|row| if row == 5 { "tall".into() } else { format!("{row}.5") }))
        .write("wide", table(&|row| (1..10).map(|power| format!("{} ", row.pow(power))).collect()));
    for command in ["reml x.bed -o out.json", "blup x.bed -o out.tsv", "gwas x.bed -o out.tsv"] {
        let refuses = |tables: &str, words: &[&str]| {
            sandbox.refuses(1, &format!("{command} --pheno {tables}"), words)
        };
        refuses("strangers", &["strangers", "no ID in common", "ann", "tsk_0"]);
        refuses("twice", &["twice, line 9", "duplicate", "tsk_3"]);
        refuses("flat", &["flat", "constant"]);
        refuses("text", &["text, line 6", "column 2", "tall"]);
        refuses("y.tsv --covar wide", &["wide", "covariate"]);
        refuses("y.tsv --covar y.tsv", &["y.tsv", "predict the trait exactly"]);
        refuses("absent", &["absent", "no such file"]);
    }
    sandbox.run("grm x.bed -o k.grm.bin");
    sandbox.run("grm x.bed --method king -o king.npy");
    let reml = |code, model: &str, words: &[&str]| {
        sandbox.refuses(code, &format!("reml {model} --pheno y.tsv -o out.hsq"), words)
    };
    reml(1, "x.bed --component k.grm.bin", &["x.bed and k.grm.bin cannot be told apart"]);
    reml(1, "x.bed --repeated", &["permanent environment and residual cannot be told apart"]);
    reml(1, "king.npy", &["king.npy", "not a covariance"]);
    reml(1, "x.bed --prevalence 0.1", &["y.tsv", "not binary"]);
    reml(2, "x.bed --bivariate", &["two traits"]);
    reml(2, "x.bed --test 2", &["1 component"]);
    reml(2, "x.bed -o out.txt", &[".json or .hsq"]);
    reml(2, "k.grm.bin --epochs 0,9,inf", &["need a genealogy"]);
    sandbox.write("k.grm.id", "0 tsk_0\n0 tsk_1\n");
    reml(1, "k.grm.bin", &["k.grm"]);
}

#[test]
fn contradictory_options_are_refused() {
    let sandbox = cohort();
    let refuses = |code, line: &str, words: &[&str]| {
        sandbox.refuses(code, &format!("{line} -o out.tsv"), words)
    };
    refuses(2, "blup x.bed --pheno y.tsv --variances 1", &["2 numbers"]);
    refuses(2, "blup 1.trees --pheno y.tsv --snp-effects effects.tsv", &["needs genotypes"]);
    refuses(1, "blup x.bed --pheno y.tsv --folds 201", &["folds"]);
    refuses(2, "gwas x.bed --pheno case.tsv --refit", &["binary", "--linear"]);
    refuses(2, "gwas x.bed --pheno y.tsv --grm 1=1.trees 2.trees", &["CHR=FILE"]);
    refuses(2, "gwas x.bed --pheno y.tsv --grm 1.trees --epochs 0,9,inf", &["--time"]);
    refuses(1, "gwas x.bed --pheno y.tsv --grm 1=1.trees 2=1.trees", &["given twice"]);
    sandbox.write("tree.nwk", "((a:1,b:1):2,c:3);");
    refuses(
        1,
        "gwas x.bed --pheno y.tsv --grm tree.nwk",
        &["tree.nwk", "no ID in common", "\"a\"", "tsk_0"],
    );
    sandbox.refuses(1, "gwas x.bed --pheno y.tsv -o y.tsv", &["also an input"]);
}
