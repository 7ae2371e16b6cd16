//! The commands that Python can call, and their flags.

use std::num::NonZero;

use clap::{ArgAction, CommandFactory};
use commands::lmm::{blup, gwas, reml};
use commands::{egrm, grm, limu, operator, pca, phylo, prune, sim};
use pyo3::prelude::*;

use crate::errors::raised;

#[derive(Debug, clap::Parser)]
#[command(name = "argkin", no_binary_name = true, disable_help_subcommand = true)]
pub struct Words {
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZero<u16>>,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Egrm(Box<egrm::Options>),
    Grm(Box<grm::Options>),
    Pca(Box<pca::Options>),
    Reml(Box<reml::Options>),
    Blup(Box<blup::Options>),
    Gwas(Box<gwas::Options>),
    Limu(Box<limu::Options>),
    Phylo(Box<phylo::Options>),
    Prune(Box<prune::Options>),
    Operator(Box<operator::Options>),
    #[command(name = "sim arg")]
    SimArg(Box<sim::arg::Options>),
    #[command(name = "sim mutations")]
    SimMutations(Box<sim::mutations::Options>),
    #[command(name = "sim pedigree")]
    SimPedigree(Box<sim::pedigree::Options>),
    #[command(name = "sim trait")]
    SimTrait(Box<sim::traits::Options>),
    #[command(name = "sim alignment")]
    SimAlignment(Box<sim::alignment::Options>),
}

/// One flag of a command.
#[pyclass(frozen, get_all)]
pub struct Flag {
    /// Its long name, and then its other names.
    names: Vec<String>,
    help: String,
    /// What `--help` shows for its value, unless it takes none.
    value: Option<String>,
    /// Whether the value may be left out.
    optional: bool,
    repeats: bool,
    hidden: bool,
}

/// The flags of a command.
#[pyfunction]
pub fn flags(command: &str) -> PyResult<Vec<Flag>> {
    let all = Words::command();
    let Some(own) = all.find_subcommand(command) else {
        let names: Vec<_> = all.get_subcommands().map(clap::Command::get_name).collect();
        let message = format!("there is no command {command:?}; name one of {}", names.join(", "));
        return Err(raised(commands::Error::Usage(message)));
    };
    let flag = |arg: &clap::Arg| {
        let names = [arg.get_long()?].into_iter().chain(arg.get_all_aliases().unwrap_or_default());
        let value = arg.get_value_names().map_or(String::new(), |names| names.join(" "));
        Some(Flag {
            names: names.map(String::from).chain(arg.get_short().map(String::from)).collect(),
            help: arg.get_help().map(ToString::to_string).unwrap_or_default(),
            value: arg.get_action().takes_values().then_some(value),
            optional: arg.get_num_args().is_some_and(|values| values.min_values() == 0),
            repeats: matches!(arg.get_action(), ArgAction::Append),
            hidden: arg.is_hide_set(),
        })
    };
    Ok(own.get_arguments().chain(all.get_arguments()).filter_map(flag).collect())
}
