//! The command line's grammar. Each command's own flags are its options type in `commands`.

use std::num::NonZero;

use clap::{Parser, Subcommand};
use commands::sim;

use crate::pictures::{Pca, WithHeatMap};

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
    Egrm(Box<WithHeatMap<commands::egrm::Options>>),
    /// Compute a classic relationship matrix, or KING kinship, from genotypes
    #[command(after_help = "Example:\n  argkin grm cohort.bed --maf 0.01 -o cohort.grm.bin")]
    Grm(Box<WithHeatMap<commands::grm::Options>>),
    /// Find population structure: PCA, MDS and UMAP, for each epoch
    #[command(
        after_help = "Example:\n  argkin pca chr*.trees --epochs 0,100,inf --labels places.tsv --umap \\\n    -o cohort.eigenvec --plot cohort.png"
    )]
    Pca(Box<Pca>),
    /// Correlate the matrices of two sources
    #[command(
        after_help = "Example:\n  argkin compare array.bed cohort.trees --epochs 0,100,1000,inf"
    )]
    Compare(Box<commands::compare::Options>),
    #[command(flatten)]
    Prune(Box<crate::prune::Command>),
    #[command(flatten)]
    Lmm(Box<crate::lmm::Command>),
    /// Sample clock trees from an alignment, until two chains agree
    #[command(
        after_help = "Example:\n  argkin phylo core.fasta --mask recombination.gff -o trees.nex"
    )]
    Phylo(Box<commands::phylo::Options>),
    /// Write genotypes, filtered, as .bed or VCF
    #[command(after_help = "Example:\n  argkin convert cohort.vcf.gz --ld-prune 0.2 -o pruned.bed")]
    Convert(Box<commands::convert::Options>),
    /// Simulate genealogies, mutations, pedigrees, traits and alignments
    #[command(
        subcommand,
        after_help = "Example:\n  argkin sim arg --individuals 500 --length 1e7 -o cohort.trees"
    )]
    Sim(Box<Simulation>),
    /// Average matrices by their weights, or convert one to another format
    #[command(after_help = "Example:\n  argkin merge chr1.grm.bin chr2.grm.bin -o genome.npy")]
    Merge(Box<WithHeatMap<commands::merge::Options>>),
    /// Say what a file is, and what argkin would make of it
    #[command(after_help = "Example:\n  argkin info cohort.trees")]
    Info(commands::info::Options),
    #[command(flatten)]
    Manual(crate::manual::Command),
}

#[derive(Debug, Subcommand)]
pub enum Simulation {
    /// Simulate the coalescent with recombination
    #[command(
        after_help = "Example:\n  argkin sim arg --individuals 500 --length 1e7 --demography grid -o grid.trees"
    )]
    Arg(sim::arg::Options),
    /// Put mutations on an ARG, and genotype them
    #[command(
        after_help = "Example:\n  argkin sim mutations grid.trees --mutation-rate 1e-8 --array -o array.bed"
    )]
    Mutations(sim::mutations::Options),
    /// Simulate or read a pedigree; write its kinship, or drop genes down it
    #[command(
        after_help = "Example:\n  argkin sim pedigree --generations 4 --size 200 -o family.fam -o family.pairs"
    )]
    Pedigree(sim::pedigree::Options),
    /// Simulate a phenotype
    #[command(
        after_help = "Example:\n  argkin sim trait array.bed --heritability 0.3 --causal 100 -o trait.tsv"
    )]
    Trait(sim::traits::Options),
    /// Evolve sequences down a tree
    #[command(after_help = "Example:\n  argkin sim alignment tree.nwk --sites 2000 -o tips.fasta")]
    Alignment(sim::alignment::Options),
}

#[test]
fn the_flags_are_consistent() {
    crate::command().debug_assert();
}
