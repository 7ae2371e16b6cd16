//! The loss at each cutoff, and the two checks, as panels of one figure.

use commands::prune::{Checks, Pruning, Solution};
use kuva::plot::{BarPlot, LegendPosition, LinePlot, ScatterPlot};
use kuva::render::annotations::ReferenceLine;
use kuva::render::layout::Layout;
use kuva::render::plots::Plot;
use kuva::render::render::Scene;
use natora::Loss;
use natora::diversity::{CLASSES, Hull};

use crate::plots::{COLOURS, Panel, grid, plain};

const KEPT: &str = COLOURS[0];
const REMOVED: &str = COLOURS[1];

pub fn draw(pruning: &Pruning) -> Scene {
    let scan = pruning.scan.iter().map(|losses| scan(losses, &pruning.chosen, &pruning.measure));
    let checks =
        pruning.checks.iter().flat_map(|checks| [spectrum(checks), hulls(checks, &pruning.chosen)]);
    grid(3, scan.chain(checks).collect())
        .with_cell_size(720.0, 460.0)
        .with_keep_panel_legends()
        .render()
}

fn dots(points: Vec<(f64, f64)>, colour: &str, legend: &str) -> Option<Plot> {
    let dots = ScatterPlot::new().with_color(colour).with_size(3.0).with_legend(legend);
    (!points.is_empty()).then(|| Plot::Scatter(dots.with_data(points)))
}

fn scan(losses: &[Loss], Solution { network, selection }: &Solution, measure: &str) -> Panel {
    let point = |loss: &Loss| (loss.cutoff, loss.removed as f64);
    let proven =
        |optimal| losses.iter().filter(|loss| loss.optimal == optimal).map(point).collect();
    let removed = (selection.kept.len() - selection.count()) as f64;
    let plots = [
        Some(Plot::Line(LinePlot::new().with_data(losses.iter().map(point)).with_color(KEPT))),
        dots(proven(true), KEPT, "proven least"),
        dots(proven(false), REMOVED, "not proven"),
        dots(vec![(network.cutoff(), removed)], COLOURS[6], "chosen cutoff"),
    ];
    let plots: Vec<_> = plots.into_iter().flatten().collect();
    let layout = Layout::auto_from_plots(&plots)
        .with_title("Loss at each cutoff")
        .with_x_label(format!("Cutoff: {}", plain(measure)))
        .with_y_label(format!("Removed, of {}", base::words::number(selection.kept.len())))
        .with_y_axis_min(0.0)
        .with_legend_position(LegendPosition::InsideTopRight)
        .with_reference_line(ReferenceLine::vertical(network.cutoff()).with_color(COLOURS[6]));
    (plots, layout)
}

fn spectrum(checks: &Checks) -> Panel {
    let classes = CLASSES.into_iter().zip(checks.spectra.classes());
    let bars = classes.fold(BarPlot::new(), |bars, ((name, _), [before, after])| {
        let label = format!("{name}, {:+}", after as i64 - before as i64);
        bars.with_group(label, [(before as f64, REMOVED), (after as f64, KEPT)])
    });
    let plots = vec![Plot::Bar(bars.with_legend(vec!["everyone", "kept"]))];
    let layout = Layout::auto_from_plots(&plots)
        .with_title("Minor allele frequencies")
        .with_x_label("Class (limits 0, 0.01 and 0.05), and its change")
        .with_y_label("Variants");
    (plots, layout)
}

fn hulls(checks: &Checks, Solution { selection, .. }: &Solution) -> Panel {
    let points = |wanted| {
        let chosen = checks.points.iter().zip(&selection.kept).filter(|&(_, &kept)| kept == wanted);
        chosen.map(|(&point, _)| point.into()).collect()
    };
    let outline = |hull: &Hull| {
        let corners = hull.corners.iter().chain(hull.corners.first());
        LinePlot::new().with_data(corners.map(|&[x, y]| (x, y)))
    };
    let plots = [
        dots(points(false), REMOVED, "removed"),
        dots(points(true), KEPT, "kept"),
        Some(Plot::Line(outline(&checks.hulls[0]).with_color(REMOVED).with_dashed())),
        Some(Plot::Line(outline(&checks.hulls[1]).with_color(KEPT))),
    ];
    let plots: Vec<_> = plots.into_iter().flatten().collect();
    let title = format!("Those kept span {:.0}% of everyone's hull", 100.0 * checks.area_kept());
    let layout = Layout::auto_from_plots(&plots).with_title(title);
    (plots, layout.with_x_label("PC1").with_y_label("PC2"))
}
