//! docs/tutorial.md, run as it is written.

use crate::sandbox::{Sandbox, assert_close, assert_says};

const PAGE: &str = include_str!("../../../../../docs/tutorial.md");

/// Each command without the program's name, and the lines of output that are shown below it.
fn steps(page: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps = blocks.flat_map(|block| block.split("$ argkin ").skip(1)).map(str::lines);
    steps.map(|mut lines| (lines.next().unwrap(), lines.collect())).collect()
}

/// A table's cells under a heading.
fn column<'a>(table: &'a str, heading: &str) -> Vec<&'a str> {
    let mut rows = table.lines().map(|line| line.split('\t'));
    let place = rows.next().unwrap().position(|cell| cell == heading).unwrap();
    rows.map(|mut row| row.nth(place).unwrap()).collect()
}

#[test]
fn the_tutorial_runs_and_shows_what_it_says() {
    let (sandbox, page) = (Sandbox::new(), PAGE.replace("\\\n", ""));
    let steps = steps(&page);
    for (words, _) in super::commands() {
        assert!(steps.iter().any(|(line, _)| line.starts_with(&words)), "no step runs {words}");
    }
    for (line, shown) in steps {
        match line.split_once(" > ") {
            Some((line, file)) => _ = sandbox.write(file, sandbox.run(line)),
            None => assert_says(&sandbox.run(line), &shown),
        }
    }

    let [whole, egrm] = ["whole.npy", "egrm.grm.bin"].map(|name| sandbox.matrix(name));
    assert_close(whole.values(), egrm.values(), 1e-7);
    let comparison = sandbox.run("compare snps.grm.bin egrm.grm.bin --quiet");
    let correlation: f64 = column(&comparison, "pearson")[0].parse().unwrap();
    assert!((correlation - 0.9).abs() < 0.05, "{correlation}");

    let (truth, sites) = (sandbox.text("site.tsv"), sandbox.text("sites.tsv"));
    let cause = column(&sites, "id").iter().position(|id| *id == column(&truth, "id")[0]).unwrap();
    let p_values: Vec<f64> = column(&sites, "p_value").iter().map(|p| p.parse().unwrap()).collect();
    assert!(p_values.iter().all(|&p| p_values[cause] <= p), "{}", p_values[cause]);
}
