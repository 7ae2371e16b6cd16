//! `reml`, `blup` and `gwas`.

mod bad_input;
mod gwas;
mod limu;
mod models;
mod phylo;
mod reference;

use serde_json::Value;

use crate::sandbox::Sandbox;

/// 200 diploids with two chromosomes, as `1.trees`, `2.trees` and `x.bed`, a trait in `y.tsv`, and
/// a binary one in `case.tsv`.
fn cohort() -> Sandbox {
    let sandbox = Sandbox::new();
    for chromosome in 1..=2 {
        sandbox.run(&format!("sim arg --individuals 200 --length 2e5 --mutation-rate 1e-8 --seed {chromosome} -o {chromosome}.trees"));
    }
    sandbox.run("convert 1=1.trees 2=2.trees --maf 0.02 -o x.bed");
    sandbox.run("sim trait x.bed --heritability 0.6 --seed 1 -o y.tsv");
    sandbox.run("sim trait x.bed --prevalence 0.3 --seed 2 -o case.tsv");
    sandbox
}

/// Runs `reml`, and returns its first fit.
fn reml(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("reml {arguments} -o fit.json"));
    serde_json::from_slice::<Value>(&sandbox.bytes("fit.json")).unwrap()["fits"][0].take()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// A table whose cells are separated by white space.
struct Table(Vec<Vec<String>>);

impl Table {
    fn new(text: &str) -> Self {
        Self(text.lines().map(|line| line.split_whitespace().map(String::from).collect()).collect())
    }

    /// Runs a command with `-o` added, and reads its table.
    fn of(sandbox: &Sandbox, line: &str) -> Self {
        sandbox.run(&format!("{line} -o out.tsv"));
        Self::new(&sandbox.text("out.tsv"))
    }

    fn words(&self, name: &str) -> Vec<&str> {
        let at = self.0[0].iter().position(|heading| heading == name).unwrap();
        self.0[1..].iter().map(|row| row[at].as_str()).collect()
    }

    /// `NA` is not a number.
    fn numbers(&self, name: &str) -> Vec<f64> {
        self.words(name).iter().map(|word| word.parse().unwrap_or(f64::NAN)).collect()
    }

    /// Natural logarithms, whose differences are relative ones.
    fn logs(&self, name: &str) -> Vec<f64> {
        self.numbers(name).into_iter().map(f64::ln).collect()
    }
}

#[track_caller]
fn assert_within(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(found.len() == expected.len() && !found.is_empty());
    for (at, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance, "at {at}, {a} should be {b} ± {tolerance}");
    }
}
