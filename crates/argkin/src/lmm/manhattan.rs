//! The Manhattan plot of a scan, with its QQ plot beside it.

use std::collections::HashSet;

use commands::lmm::Scan;
use kuva::plot::manhattan::{ChromSpan, ManhattanPoint};
use kuva::plot::{LinePlot, ManhattanPlot, ScatterPlot};
use kuva::render::figure::Figure;
use kuva::render::layout::Layout;
use kuva::render::plots::Plot;
use kuva::render::render::Scene;

use crate::plots::{COLOURS, GREY, plain};

/// One point is drawn in each cell of a grid, so that a plot's size does not grow with the variants.
const CELLS: [f64; 2] = [500.0, 200.0];

/// Of -log₁₀ p. The Manhattan plot takes plain p-values, which end near here.
const HIGHEST: f64 = 300.0;

pub fn draw(scan: &Scan) -> Scene {
    let highest = scan.tested.iter().map(|each| each.p_value.neg_log10()).fold(0.0, f64::max);
    let top = 1.05 * highest.min(HIGHEST).max(-scan.threshold().log10()) + 0.2;
    let (plots, layouts) = [manhattan(scan, top), quantiles(scan, top)]
        .into_iter()
        .map(|(plots, layout)| {
            (plots, layout.with_y_axis_min(0.0).with_y_axis_max(top).with_show_grid(false))
        })
        .unzip();
    Figure::new(1, 2)
        .with_plots(plots)
        .with_layouts(layouts)
        .with_cell_size(400.0, 400.0)
        .with_col_width(0, 900.0)
        .render()
}

/// A filter that passes the first point of each cell.
fn thinning(width: f64, height: f64) -> impl FnMut(f64, f64) -> bool {
    let mut seen = HashSet::new();
    move |x, y| seen.insert([(x / width * CELLS[0]) as u32, (y / height * CELLS[1]) as u32])
}

fn manhattan(scan: &Scan, top: f64) -> (Vec<Plot>, Layout) {
    // Genes and k-mers have no positions, and stand in the order of their file.
    let has_positions = scan.tested.iter().any(|each| each.position > 0);
    let place = |at: usize| if has_positions { scan.tested[at].position as f64 } else { at as f64 };
    let mut extents = vec![(f64::MAX, 0.0_f64); scan.chromosomes.len()];
    for (at, each) in scan.tested.iter().enumerate() {
        let (first, last) = &mut extents[each.chromosome];
        (*first, *last) = (first.min(place(at)), last.max(place(at)));
    }
    let length: f64 = extents.iter().map(|(first, last)| last - first).sum();
    let (gap, mut end) = ((0.1 * length / extents.len().max(10) as f64).max(1.0), 0.0);
    let mut plot =
        ManhattanPlot::new().with_color_a(COLOURS[0]).with_color_b(COLOURS[4]).with_point_size(2.0);
    for (name, (first, last)) in scan.chromosomes.iter().zip(&extents) {
        plot.spans.push(ChromSpan {
            name: plain(name),
            x_start: end,
            x_end: end + last - first + gap,
        });
        end += last - first + gap;
    }
    let mut is_new = thinning(end, top);
    for (at, each) in scan.tested.iter().enumerate() {
        let span = &plot.spans[each.chromosome];
        let x = span.x_start + 0.5 * gap + place(at) - extents[each.chromosome].0;
        let height = each.p_value.neg_log10().min(HIGHEST);
        if is_new(x, height) {
            plot.points.push(ManhattanPoint {
                chromosome: span.name.clone(),
                x,
                pvalue: 10_f64.powf(-height),
                label: None,
            });
        }
    }
    // The suggestive line hides under the threshold.
    let threshold = -scan.threshold().log10();
    let plots = vec![Plot::Manhattan(plot.with_genome_wide(threshold).with_suggestive(threshold))];
    // A table with no header numbers its traits.
    let noun = if scan.name.parse::<usize>().is_ok() { "trait " } else { "" };
    let layout = Layout::auto_from_plots(&plots)
        .with_title(format!("Association with {noun}{}", plain(&scan.name)))
        .with_x_label(if has_positions { "Chromosome" } else { "Variant" })
        .with_y_label("−log10 p");
    (plots, layout.with_x_axis_min(0.0).with_x_axis_max(end.max(1.0)))
}

fn quantiles(scan: &Scan, top: f64) -> (Vec<Plot>, Layout) {
    let mut observed: Vec<_> =
        scan.tested.iter().map(|each| each.p_value.neg_log10().min(HIGHEST)).collect();
    observed.sort_unstable_by(|a, b| b.total_cmp(a));
    let expected = |rank: usize| ((observed.len() + 1) as f64 / (rank + 1) as f64).log10();
    let right = expected(0) + 0.2;
    let mut is_new = thinning(right, top);
    let points = observed
        .iter()
        .enumerate()
        .map(|(rank, &y)| (expected(rank), y))
        .filter(|&(x, y)| is_new(x, y));
    let plots = vec![
        Plot::Line(LinePlot::new().with_data([(0.0, 0.0), (right, right)]).with_color(GREY)),
        Plot::Scatter(ScatterPlot::new().with_data(points).with_color(COLOURS[0]).with_size(2.0)),
    ];
    let title = scan
        .inflation
        .map_or("No variant tested".to_owned(), |factor| format!("Inflation λ = {factor:.3}"));
    let layout = Layout::auto_from_plots(&plots)
        .with_title(title)
        .with_x_label("Expected −log10 p")
        .with_y_label("Observed −log10 p");
    (plots, layout.with_x_axis_min(0.0).with_x_axis_max(right))
}
