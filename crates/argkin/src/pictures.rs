//! The commands whose results can also be drawn.

use base::Progress;
use commands::{Draft, Error, Overviews, Summary};

use crate::plots::{self, PlotFile, heat_map, structure};

/// A command that writes matrices, with its heat map.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct WithHeatMap<T: clap::Args> {
    /// Also draw the matrix as a heat map, in a .svg or .png
    #[arg(long, value_name = "FILE", display_order = 20)]
    plot: Option<PlotFile>,
    #[command(flatten)]
    options: T,
}

impl<T: clap::Args + Clone> WithHeatMap<T> {
    /// `overview` finds the option that asks for the matrices at the size of a picture.
    pub fn run(
        &self,
        overview: fn(&mut T) -> &mut bool,
        run: fn(&T, Progress) -> Result<Draft<Overviews>, Error>,
        progress: Progress,
    ) -> Result<Summary, Error> {
        plots::check([&self.plot])?;
        let mut options = self.options.clone();
        *overview(&mut options) = self.plot.is_some();
        let mut draft = run(&options, progress)?;
        if let Some(file) = &self.plot {
            let matrices = draft.result.iter().map(|(tag, overview)| (tag.as_deref(), overview));
            file.write(&heat_map::draw(matrices, "in row order"), &mut draft.outputs)?;
        }
        Ok(draft.commit()?.1)
    }
}

impl WithHeatMap<commands::merge::Options> {
    /// Joined tests get their Manhattan plot in place of a heat map.
    pub fn merge(&self, progress: Progress) -> Result<Summary, Error> {
        let Some(file) = self.plot.as_ref().filter(|_| self.options.has_tests()) else {
            return self.run(|all| &mut all.output.overview, commands::merge::run, progress);
        };
        plots::check([&self.plot])?;
        let mut draft = commands::merge::join_tests(&self.options, progress)?;
        file.write(&crate::lmm::manhattan::draw(&draft.result), &mut draft.outputs)?;
        Ok(draft.commit()?.1)
    }
}

/// `argkin pca`, with its plots.
#[derive(Debug, clap::Args)]
pub struct Pca {
    #[command(flatten)]
    options: commands::pca::Options,
    /// Draw the first two components, and UMAP, with a panel for each epoch, in a .svg or .png
    #[arg(long, value_name = "FILE", help_heading = "Plots")]
    plot: Option<PlotFile>,
    /// Draw each component's share of the variance, and the separation index as they are added
    #[arg(long, value_name = "FILE", help_heading = "Plots")]
    scree: Option<PlotFile>,
    /// Draw the matrix, with the samples by label and then by the first component
    #[arg(long, value_name = "FILE", help_heading = "Plots")]
    heatmap: Option<PlotFile>,
}

impl Pca {
    pub fn run(&self, progress: Progress) -> Result<Summary, Error> {
        plots::check([&self.plot, &self.scree, &self.heatmap])?;
        let options =
            commands::pca::Options { overview: self.heatmap.is_some(), ..self.options.clone() };
        let mut draft = commands::pca::run(&options, progress)?;
        let Draft { result, outputs, .. } = &mut draft;
        if let Some(file) = &self.plot {
            file.write(&structure::scatter(result, options.mds), outputs)?;
        }
        if let Some(file) = &self.scree {
            file.write(&structure::scree(result), outputs)?;
        }
        if let Some(file) = &self.heatmap {
            let matrices = result
                .epochs
                .iter()
                .filter_map(|epoch| Some((epoch.tag.as_deref(), epoch.overview.as_ref()?)));
            let order = if result.labels.is_some() { "by label, then by PC1" } else { "by PC1" };
            file.write(&heat_map::draw(matrices, order), outputs)?;
        }
        Ok(draft.commit()?.1)
    }
}
