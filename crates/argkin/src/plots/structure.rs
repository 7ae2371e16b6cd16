//! Population structure: samples in the plane, and the scree.

use std::collections::HashSet;

use commands::Labels;
use commands::limu::TreeMap;
use commands::pca::{Epoch, Space, Structure};
use kuva::prelude::*;
use kuva::render::render::{Primitive, Scene};

use super::{COLOURS, GREY, Panel, decimals, grid, plain};

/// With the colours, these tell 35 labels apart.
const SHAPES: [MarkerShape; 5] = [
    MarkerShape::Circle,
    MarkerShape::Triangle,
    MarkerShape::Square,
    MarkerShape::Diamond,
    MarkerShape::TriangleDown,
];
const MOST_IN_LEGEND: usize = COLOURS.len() * SHAPES.len();
/// The labels take turns in this many layers, so that the last does not hide the others.
const LAYERS: usize = 12;
/// Points of one label that fall in one cell of a grid with this many a side are drawn once.
const RESOLUTION: f64 = 300.0;
/// Names are written among the points only above this separation index, in a size that nothing else has.
const SEPARATED: f64 = 0.2;
const NAME_SIZE: u32 = 11;

fn style(label: Option<u32>) -> (&'static str, MarkerShape) {
    label.map_or((GREY, MarkerShape::Circle), |label| {
        let (round, colour) = (label as usize / COLOURS.len(), label as usize % COLOURS.len());
        (COLOURS[colour], SHAPES[round % SHAPES.len()])
    })
}

fn heading(epoch: &Epoch) -> Option<String> {
    epoch
        .tag
        .as_ref()
        .map(|tag| format!("Time {}", tag.replace("-inf", " and older").replace('-', " to ")))
}

/// A panel for each epoch, and below it one for its UMAP.
pub fn scatter(Structure { labels, epochs, .. }: &Structure, mds: bool) -> Scene {
    let first = |epoch: &Epoch| {
        let (name, shares) = (if mds { "MDS" } else { "PC" }, epoch.pca.shares());
        let axis = |k: usize| {
            shares
                .get(k)
                .map_or(String::new(), |share| format!("{name}{} ({:.2}%)", k + 1, 100.0 * share))
        };
        cloud(&epoch.space, labels.as_ref(), heading(epoch), [axis(0), axis(1)])
    };
    let second = |epoch: &Epoch| {
        Some(cloud(
            epoch.umap.as_ref()?,
            labels.as_ref(),
            heading(epoch),
            ["UMAP1".into(), "UMAP2".into()],
        ))
    };
    let with_umap = epochs[0].umap.is_some();
    let (columns, panels): (_, Vec<_>) = match epochs.len() {
        few @ 2..=4 => {
            (few, epochs.iter().map(first).chain(epochs.iter().filter_map(second)).collect())
        }
        1 => (
            1 + usize::from(with_umap),
            epochs.iter().map(first).chain(second(&epochs[0])).collect(),
        ),
        _ => (
            4,
            epochs
                .iter()
                .flat_map(|epoch| [first(epoch)].into_iter().chain(second(epoch)))
                .collect(),
        ),
    };
    with_legend(columns, panels, labels.as_ref())
}

/// Sampled trees, coloured by their files.
pub fn trees(TreeMap { points, files }: &TreeMap) -> Scene {
    let (space, axes) = (
        Space { points: points.clone(), separation: Vec::new() },
        ["MDS1", "MDS2"].map(String::from),
    );
    with_legend(
        1,
        vec![cloud(&space, Some(files), Some("Trees, by Robinson-Foulds distance".into()), axes)],
        Some(files),
    )
}

fn with_legend(columns: usize, panels: Vec<Panel>, labels: Option<&Labels>) -> Scene {
    let rows = panels.len().div_ceil(columns) as f64;
    let entries = labels.map(legend).unwrap_or_default();
    let side = ((18.0 * entries.len() as f64 + 30.0) / rows).max(480.0);
    let figure = grid(columns, panels).with_cell_size(side + 30.0, side);
    let figure = match entries.is_empty() {
        true => figure,
        false => figure.with_shared_legend().with_shared_legend_entries(entries),
    };
    let mut scene = figure.render();
    let backed = |element| [backing(&element), Some(element)].into_iter().flatten();
    scene.elements = std::mem::take(&mut scene.elements).into_iter().flat_map(backed).collect();
    scene
}

/// A pale box that keeps a name legible on dark points.
fn backing(element: &Primitive) -> Option<Primitive> {
    let Primitive::Text { x, y, content, size: NAME_SIZE, .. } = element else { return None };
    let (width, height) = (7.0 * content.chars().count() as f64 + 3.0, 12.0);
    let (x, y, fill) = (x - width / 2.0, y - 10.0, "white".into());
    Some(Primitive::Rect {
        x,
        y,
        width,
        height,
        fill,
        stroke: None,
        stroke_width: None,
        opacity: Some(0.8),
    })
}

fn legend(labels: &Labels) -> Vec<LegendEntry> {
    let entry = |text: &str, label: Option<u32>| {
        let ((colour, shape), size) =
            (style(label), labels.of.iter().filter(|&&own| own == label).count());
        let short: String = text.chars().take(40).collect();
        let label = format!("{} ({})", plain(&short), base::words::number(size));
        LegendEntry {
            label,
            color: colour.into(),
            shape: LegendShape::Marker(shape),
            dasharray: None,
        }
    };
    let named = labels.names.iter().zip(0..).take(MOST_IN_LEGEND);
    let mut entries: Vec<_> = named.map(|(name, label)| entry(name, Some(label))).collect();
    entries.extend(labels.of.contains(&None).then(|| entry("no label", None)));
    if let Some(more @ 1..) = labels.names.len().checked_sub(MOST_IN_LEGEND) {
        let label = format!("{more} more repeat these marks");
        entries.push(LegendEntry {
            label,
            color: "white".into(),
            shape: LegendShape::Circle,
            dasharray: None,
        });
    }
    entries
}

fn cloud(
    space: &Space,
    labels: Option<&Labels>,
    heading: Option<String>,
    [x, y]: [String; 2],
) -> Panel {
    let points: Vec<_> =
        space.points.points().map(|point| [point[0], *point.get(1).unwrap_or(&0.0)]).collect();
    let [across, up] = [0, 1].map(|axis| {
        let widen = |(low, high): (f64, f64), point: &[f64; 2]| {
            (low.min(point[axis]), high.max(point[axis]))
        };
        let (low, high) = points.iter().fold((f64::MAX, f64::MIN), widen);
        let margin = if low < high { 0.04 * (high - low) } else { 1.0 };
        (low - margin, high + margin)
    });
    let cell =
        |value: f64, (low, high): (f64, f64)| (RESOLUTION * (value - low) / (high - low)) as u16;
    let (mut seen, mut layers) = (HashSet::new(), std::collections::BTreeMap::<_, Vec<_>>::new());
    for (row, &[x, y]) in points.iter().enumerate() {
        let label = labels
            .map_or(Some(0), |labels| labels.of[row])
            .map(|label| label % MOST_IN_LEGEND as u32);
        if seen.insert((label, cell(x, across), cell(y, up))) {
            layers.entry((label.map(|_| seen.len() % LAYERS), label)).or_default().push((x, y));
        }
    }
    let size = (120.0 / (points.len() as f64).sqrt()).clamp(1.3, 4.5);
    let series = |((_, label), points): (_, Vec<_>)| {
        let (colour, shape) = style(label);
        let series = ScatterPlot::new().with_data(points).with_color(colour).with_marker(shape);
        Plot::Scatter(series.with_size(size).with_marker_opacity(0.8))
    };
    let index = space.in_plane().map(|index| format!("SI = {index:.2}"));
    let mut layout = Layout::new(across, up)
        .with_x_label(x)
        .with_y_label(y)
        .with_show_grid(false)
        .with_ticks(5)
        .with_tick_format(decimals());
    layout = layout
        .with_x_axis_min(across.0)
        .with_x_axis_max(across.1)
        .with_y_axis_min(up.0)
        .with_y_axis_max(up.1);
    layout.title =
        heading.into_iter().chain(index).reduce(|heading, index| format!("{heading}: {index}"));
    let labels = labels.filter(|_| space.in_plane() > Some(SEPARATED));
    layout.annotations =
        labels.map(|labels| names_in_place(&points, labels, [across, up])).unwrap_or_default();
    (layers.into_iter().map(series).collect(), layout)
}

/// Where colours repeat, each name is also written at its samples' median, if there is room.
fn names_in_place(
    points: &[[f64; 2]],
    labels: &Labels,
    ranges: [(f64, f64); 2],
) -> Vec<TextAnnotation> {
    if labels.names.len() <= COLOURS.len() {
        return Vec::new();
    }
    let mut members = vec![Vec::new(); labels.names.len()];
    points.iter().zip(&labels.of).for_each(|(point, label)| {
        label.iter().for_each(|&label| members[label as usize].push(*point))
    });
    let (mut written, mut taken) = (Vec::new(), Vec::<([f64; 2], f64)>::new());
    for (name, mut own) in labels.names.iter().zip(members) {
        let middle = own.len() / 2;
        let at = [0, 1].map(|axis| {
            own.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        });
        let name: String = name.chars().take(16).collect();
        let half_width = 0.01 * name.chars().count() as f64;
        let apart = |other: [f64; 2], axis: usize| {
            (at[axis] - other[axis]).abs() / (ranges[axis].1 - ranges[axis].0)
        };
        if taken
            .iter()
            .all(|&(other, its)| apart(other, 0) > half_width + its || apart(other, 1) > 0.035)
        {
            taken.push((at, half_width));
            written.push(TextAnnotation::new(plain(&name), at[0], at[1]).with_font_size(NAME_SIZE));
        }
    }
    written
}

/// The share of variance of each component, and the separation index as components are added.
pub fn scree(Structure { labels, epochs, .. }: &Structure) -> Scene {
    let curves = |axes: [&str; 2], of: &dyn Fn(&Epoch) -> Vec<f64>| {
        let curve = |(epoch, label): (&Epoch, u32)| {
            let ((colour, shape), points) =
                (style(Some(label)), || (1..).map(f64::from).zip(of(epoch)));
            let dots = ScatterPlot::new()
                .with_data(points())
                .with_color(colour)
                .with_marker(shape)
                .with_size(3.5);
            let line = LinePlot::new().with_data(points()).with_color(colour);
            [
                Plot::Line(line),
                Plot::Scatter(heading(epoch).into_iter().fold(dots, ScatterPlot::with_legend)),
            ]
        };
        let plots: Vec<_> = epochs.iter().zip(0..).flat_map(curve).collect();
        let most = epochs.iter().map(|epoch| epoch.pca.eigenvalues.len()).max().unwrap_or(1) as f64;
        let layout = Layout::auto_from_plots(&plots)
            .with_x_label(axes[0])
            .with_y_label(axes[1])
            .with_y_axis_min(0.0);
        (
            plots,
            layout
                .with_x_axis_min(0.5)
                .with_x_axis_max(most + 0.5)
                .with_x_tick_step((most / 10.0).ceil()),
        )
    };
    let mut panels = vec![curves(["component", "share of variance (%)"], &|epoch| {
        epoch.pca.shares().iter().map(|share| 100.0 * share).collect()
    })];
    if labels.is_some() {
        panels.push(curves(["components used", "separation index"], &|epoch| {
            epoch.space.separation.iter().map(|index| index.value).collect()
        }));
    }
    let figure = grid(panels.len(), panels).with_cell_size(520.0, 400.0);
    if epochs.len() > 1 { figure.with_shared_legend() } else { figure }.render()
}
