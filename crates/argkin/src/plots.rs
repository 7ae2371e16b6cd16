//! What all plots share: their files, their colours, and users' text.

pub mod heat_map;
pub mod structure;

use std::io::Write;
use std::path::{Path, PathBuf};

use base::output::{Outputs, without_suffix};
use base::{FileError, InFile};
use kuva::RasterBackend;
use kuva::backend::svg::SvgBackend;
use kuva::prelude::{Figure, Layout, Plot, TickFormat};
use kuva::render::render::Scene;

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
pub const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000"];
pub const GREY: &str = "#b4b4b4";

/// An SVG or PNG file to draw in.
#[derive(Debug, Clone)]
pub struct PlotFile {
    path: PathBuf,
    is_png: bool,
}

impl std::str::FromStr for PlotFile {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let ends_in = |extension| without_suffix(Path::new(name), extension).is_some();
        match ends_in(".png") {
            false if !ends_in(".svg") => Err("end the name in .svg or .png"),
            is_png => Ok(Self { path: name.into(), is_png }),
        }
    }
}

/// Finds out, before the work, whether these files can be written and differ.
pub fn check<'a>(files: impl IntoIterator<Item = &'a Option<PlotFile>>) -> Result<(), FileError> {
    let mut outputs = Outputs::default();
    files.into_iter().flatten().try_for_each(|file| outputs.check(&file.path))
}

impl PlotFile {
    pub fn write(&self, scene: &Scene, outputs: &mut Outputs) -> Result<(), FileError> {
        let bytes = match self.is_png {
            true => RasterBackend::new().with_scale(2.0).render_scene(scene),
            false => Ok(SvgBackend::default().render_scene(scene).into_bytes()),
        };
        let bytes = bytes.map_err(FileError::new).in_file(&self.path)?;
        outputs.create(&self.path)?.write_all(&bytes).in_file(&self.path)
    }
}

/// What one pair of axes shows, and how.
pub type Panel = (Vec<Plot>, Layout);

/// Panels in rows of at most `columns`.
pub fn grid(columns: usize, panels: Vec<Panel>) -> Figure {
    let (count, columns) = (panels.len(), columns.min(panels.len()));
    let (plots, layouts) = panels.into_iter().unzip();
    let figure = Figure::new(count.div_ceil(columns), columns);
    figure
        .with_structure((0..count).map(|cell| vec![cell]).collect())
        .with_plots(plots)
        .with_layouts(layouts)
}

/// Ticks such as 0.005, which kuva would write as 5e-3.
pub fn decimals() -> TickFormat {
    TickFormat::Custom(std::sync::Arc::new(|value| ((value * 1e9).round() / 1e9 + 0.0).to_string()))
}

/// A user's text as a label. kuva would take `$…$` for a formula, and XML has no control characters.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ").replace('$', "\\$")
}
