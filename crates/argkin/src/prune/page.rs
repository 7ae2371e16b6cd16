//! The network as one HTML file, with its data, style and scripts inside.

use std::io::Write;
use std::path::Path;

use askama::Template;
use base::output::Outputs;
use base::{FileError, InFile};
use commands::prune::{Pruning, Solution};
use serde::Serialize;

const STYLE: &str = include_str!("../../templates/prune/page.css");
const SCRIPTS: [&str; 4] = [
    include_str!("../../templates/prune/network.js"),
    include_str!("../../templates/prune/layout.js"),
    include_str!("../../templates/prune/view.js"),
    include_str!("../../templates/prune/page.js"),
];

#[derive(Template)]
#[template(path = "prune/page.html")]
struct Page<'a> {
    data: Data<'a>,
}

/// `Data` in network.js.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    name: String,
    measure: &'a str,
    is_everyone: bool,
    /// Each sample's line in the lists.
    lines: Vec<String>,
    ids: Vec<String>,
    /// The two rows of each pair that is related at any of the cutoffs, and its value.
    ends: Vec<u32>,
    values: Vec<f64>,
    cutoffs: Vec<Cutoff>,
    chosen: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Cutoff {
    cutoff: f64,
    /// A digit for each sample: 1 if it is kept.
    kept: String,
    upper_bound: usize,
    optimal: bool,
    /// The representative of each family of two or more, from F1 on.
    representatives: Vec<usize>,
}

impl Cutoff {
    fn new(Solution { network, selection }: &Solution) -> Self {
        let families = network.families();
        Self {
            cutoff: network.cutoff(),
            kept: selection.kept.iter().map(|&kept| if kept { '1' } else { '0' }).collect(),
            upper_bound: selection.upper_bound,
            optimal: selection.optimal,
            representatives: families.with_relatives().iter().map(|f| f.representative).collect(),
        }
    }
}

pub fn write(
    pruning: &Pruning,
    prefix: &Path,
    path: &Path,
    outputs: &mut Outputs,
) -> Result<(), FileError> {
    let mut solutions: Vec<_> = pruning.others.iter().chain([&pruning.chosen]).collect();
    solutions.sort_by(|a, b| a.network.cutoff().total_cmp(&b.network.cutoff()));
    let widest = &solutions[0].network;
    let data = Data {
        name: prefix.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        measure: &pruning.measure,
        is_everyone: pruning.is_everyone,
        lines: widest.samples().iter().map(|id| pruning.spelling.of(id).to_string()).collect(),
        ids: widest.samples().iter().map(ToString::to_string).collect(),
        ends: widest.pairs().flat_map(|pair| [pair.i, pair.j]).collect(),
        values: widest.pairs().map(|pair| pair.value).collect(),
        cutoffs: solutions.iter().copied().map(Cutoff::new).collect(),
        chosen: pruning.chosen.network.cutoff(),
    };
    let html = Page { data }.render().map_err(FileError::new).in_file(path)?;
    outputs.create(path)?.write_all(html.as_bytes()).in_file(path)
}
