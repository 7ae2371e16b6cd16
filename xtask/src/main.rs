//! argkin's chores. Run them as `cargo xtask CHORE`.

mod bench;
mod layers;
mod reproduce;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Chore {
    /// Check that each crate depends only on lower layers, and on nothing that is only GPL
    Layers,
    /// Time argkin beside its peers, and print the tables of docs/performance.md
    Bench {
        /// Only these groups [default: all]
        groups: Vec<String>,
    },
    /// Repeat a paper's simulations, and print the tables of docs/validation.md
    Reproduce {
        paper: Paper,
        /// Only these tables [default: all]
        tables: Vec<String>,
    },
}

#[derive(Clone, clap::ValueEnum)]
enum Paper {
    Egrm,
    Limu,
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Layers => layers::check(),
        Chore::Bench { groups } => bench::run(&groups),
        Chore::Reproduce { paper: Paper::Egrm, tables } => reproduce::egrm::run(&tables),
        Chore::Reproduce { paper: Paper::Limu, tables } => reproduce::limu::run(&tables),
    }
}
