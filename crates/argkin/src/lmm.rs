//! The mixed-model commands, and the plots that go with them.

mod manhattan;

use base::Progress;
use commands::lmm::{blup, gwas, reml};
use commands::{Error, Summary};

use crate::plots::PlotFile;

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
}

impl Command {
    pub fn run(&self, progress: Progress) -> Result<Summary, Error> {
        match self {
            Self::Reml(options) => Ok(reml::run(options, progress)?.commit()?.1),
            Self::Blup(options) => Ok(blup::run(options, progress)?.commit()?.1),
            Self::Gwas { plot, options } => {
                plot.iter().try_for_each(PlotFile::check)?;
                let mut draft = gwas::run(options, progress)?;
                if let Some(plot) = plot {
                    plot.write(&manhattan::draw(&draft.result), &mut draft.outputs)?;
                }
                Ok(draft.commit()?.1)
            }
        }
    }
}
