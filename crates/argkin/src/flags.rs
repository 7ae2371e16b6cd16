//! The command line's grammar. Each command's own flags are its options type in `commands`.

use std::num::NonZero;

use clap::{Parser, Subcommand};

/// Genetic relatedness from genealogies (ARGs) and genotypes
#[derive(Debug, Parser)]
#[command(name = "argkin", version, max_term_width = 100)]
#[command(after_help = "Example:\n  argkin egrm cohort.trees -o cohort.grm.bin")]
pub struct Flags {
    #[command(subcommand)]
    pub command: Command,
    /// The number of threads; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Running")]
    pub threads: Option<NonZero<u16>>,
    /// Show no progress bar and no summary
    #[arg(short, long, global = true, help_heading = "Running")]
    pub quiet: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Compute the expected relationship matrix (eGRM) of genealogies
    #[command(
        after_help = "Example:\n  argkin egrm chr*.trees --epochs 0,100,inf -o cohort.grm.bin"
    )]
    Egrm(Box<commands::egrm::Options>),
    /// Average matrices by their weights, or convert one to another format
    #[command(after_help = "Example:\n  argkin merge chr1.grm.bin chr2.grm.bin -o genome.npy")]
    Merge(commands::merge::Options),
    /// Say what a file is, and what argkin would make of it
    #[command(after_help = "Example:\n  argkin info cohort.trees")]
    Info(commands::info::Options),
}
