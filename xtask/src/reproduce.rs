//! The papers' simulations, run through the command line with seeds 1, 2, ….

pub mod egrm;
pub mod limu;

use xshell::Shell;

use crate::bench::peers::Peers;

type Table = fn(&Study) -> anyhow::Result<()>;

struct Study<'a>(Peers<'a>);

impl Study<'_> {
    /// Runs argkin, with `@` for the folder of this study.
    fn argkin(&self, arguments: &str) -> anyhow::Result<String> {
        self.0.argkin(&arguments.replace('@', "paper/"))
    }
}

/// Prints the `wanted` tables, or all.
fn print(tables: &[(&str, Table)], wanted: &[String]) -> anyhow::Result<()> {
    let names: Vec<_> = tables.iter().map(|(name, _)| *name).collect();
    anyhow::ensure!(
        wanted.iter().all(|name| names.contains(&name.as_str())),
        "the tables are {names:?}"
    );
    let shell = Shell::new()?;
    let study = Study(Peers::new(&shell)?);
    shell.create_dir("paper")?;
    let mut chosen =
        tables.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name));
    chosen.try_for_each(|(_, table)| table(&study))
}

/// The mean of each figure over seeds, as `mean ± standard error`.
fn replicate(
    seeds: usize,
    figures: impl FnMut(usize) -> anyhow::Result<Vec<f64>>,
) -> anyhow::Result<Vec<String>> {
    let runs = (1..=seeds).map(figures).collect::<anyhow::Result<Vec<_>>>()?;
    let summary = |figure: usize| {
        let (values, n) = (runs.iter().map(|run| run[figure]), seeds as f64);
        let mean = values.clone().sum::<f64>() / n;
        let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
        format!("{mean:.3} ± {:.3}", (squares / (n * (n - 1.0))).sqrt())
    };
    Ok((0..runs[0].len()).map(summary).collect())
}

/// Prints a table's header. Its cells are separated by ` | `.
fn header(cells: &str) {
    println!("\n| {cells} |\n|{}", " --- |".repeat(cells.split(" | ").count()));
}

#[test]
fn replicates_give_a_mean_and_its_error() {
    let found = replicate(2, |seed| Ok(vec![2.0 * seed as f64, 1.0])).unwrap();
    assert_eq!(found, ["3.000 ± 1.000", "1.000 ± 0.000"]);
}
