//! The mixed-model commands, and the plots that go with them.

pub mod manhattan;

use base::Progress;
use commands::lmm::{blup, gwas, reml};
use commands::{Error, Summary, limu};

use crate::plots::{self, PlotFile, structure};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Estimate heritability, variance components and genetic correlation
    #[command(
        after_help = "Example:\n  argkin reml cohort.trees --epochs 0,100,1000,inf --pheno traits.csv -o height.json"
    )]
    Reml(reml::Options),
    /// Predict breeding values and SNP effects
    #[command(
        after_help = "Example:\n  argkin blup herd.bed --pheno milk.csv --folds 5 -o values.tsv --snp-effects effects.tsv"
    )]
    Blup(blup::Options),
    /// Test each variant for association with a trait
    #[command(
        after_help = "Example:\n  argkin gwas cohort.bed --pheno traits.csv --covar age.csv -o height.tsv --plot height.png"
    )]
    Gwas {
        /// Draw the Manhattan and QQ plots, as .svg or .png
        #[arg(long, value_name = "FILE")]
        plot: Option<PlotFile>,
        #[command(flatten)]
        options: gwas::Options,
    },
    /// Test each variant on many sampled trees, and combine the results
    #[command(after_help = "Example:\n  argkin limu core.fasta --pheno resistance.tsv -o hits.tsv")]
    Limu {
        /// Draw the Manhattan and QQ plots, as .svg or .png
        #[arg(long, value_name = "FILE")]
        plot: Option<PlotFile>,
        /// Draw the trees by MDS of their distances
        #[arg(long, value_name = "FILE")]
        tree_map: Option<PlotFile>,
        #[command(flatten)]
        options: Box<limu::Options>,
    },
}

impl Command {
    pub fn run(&self, progress: Progress) -> Result<Summary, Error> {
        match self {
            Self::Reml(options) => Ok(reml::run(options, progress)?.commit()?.1),
            Self::Blup(options) => Ok(blup::run(options, progress)?.commit()?.1),
            Self::Limu { plot, tree_map, options } => {
                plots::check([plot, tree_map])?;
                let options = limu::Options { map_trees: tree_map.is_some(), ..*options.clone() };
                let mut draft = limu::run(&options, progress)?;
                if let Some(file) = plot {
                    file.write(&manhattan::draw(&draft.result.scan), &mut draft.outputs)?;
                }
                if let Some((file, trees)) = tree_map.as_ref().zip(draft.result.trees.as_ref()) {
                    file.write(&structure::trees(trees), &mut draft.outputs)?;
                }
                Ok(draft.commit()?.1)
            }
            Self::Gwas { plot, options } => {
                plots::check([plot])?;
                let mut draft = gwas::run(options, progress)?;
                if let Some(plot) = plot {
                    plot.write(&manhattan::draw(&draft.result), &mut draft.outputs)?;
                }
                Ok(draft.commit()?.1)
            }
        }
    }
}
