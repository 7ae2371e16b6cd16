//! `argkin prune`: its plot and its page, over `commands::prune`.

mod figure;
mod page;

use std::path::PathBuf;

use base::Progress;
use base::output::Outputs;
use commands::{Error, Summary, prune};

use crate::plots::{self, PlotFile};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Remove relatives and keep the most people possible
    #[command(after_help = "Example:\n  argkin prune cohort.bed --degree 2 -o unrelated")]
    Prune(Flags),
}

#[derive(Debug, clap::Args)]
pub struct Flags {
    #[command(flatten)]
    options: prune::Options,
    /// Where to draw --scan and --checks, as .svg or .png; alone, it asks for --scan [default: PREFIX.svg]
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    plot: Option<PlotFile>,
    /// Write a page to explore the network in, which works offline; it holds the IDs and the pairs
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    html: Option<PathBuf>,
    /// The other cutoffs that the page offers [default: half, twice and four times the cutoff]
    #[arg(
        long,
        value_name = "X,…",
        value_delimiter = ',',
        requires = "html",
        help_heading = "Pictures"
    )]
    html_cutoffs: Vec<f64>,
}

impl Command {
    pub fn run(&self, progress: Progress) -> Result<Summary, Error> {
        let Self::Prune(Flags { options, plot, html, html_cutoffs }) = self;
        let options = prune::Options {
            scan: options.scan || (plot.is_some() && !options.checks),
            other_cutoffs: html.as_ref().map(|_| html_cutoffs.clone()),
            ..options.clone()
        };
        let plot = match plot {
            None if options.scan || options.checks => {
                options.path(".svg").to_string_lossy().parse().ok()
            }
            given => given.clone(),
        };
        plots::check([&plot])?;
        html.iter().try_for_each(|path| Outputs::default().check(path))?;
        let mut draft = prune::run(&options, progress)?;
        if let Some(plot) = plot {
            plot.write(&figure::draw(&draft.result), &mut draft.outputs)?;
        }
        if let Some(path) = html {
            page::write(&draft.result, &options.output, path, &mut draft.outputs)?;
        }
        Ok(draft.commit()?.1)
    }
}
