//! Matrices as heat maps.

use base::words::number;
use kuva::prelude::*;
use kuva::render::render::Scene;
use popstruct::Overview;

use super::{Panel, grid};

/// A panel for each matrix, under its tag. `order` says how the samples are sorted.
pub fn draw<'a>(
    matrices: impl Iterator<Item = (Option<&'a str>, &'a Overview)>,
    order: &str,
) -> Scene {
    let panels: Vec<_> = matrices.map(|(tag, overview)| panel(tag, overview, order)).collect();
    grid(panels.len().isqrt() + usize::from(panels.len() > 1), panels)
        .with_cell_size(680.0, 580.0)
        .render()
}

fn panel(tag: Option<&str>, Overview { kind, samples, cells }: &Overview, order: &str) -> Panel {
    // The diagonal and a few close relatives would otherwise take the whole scale.
    let mut others: Vec<_> =
        cells.iter().enumerate().flat_map(|(i, row)| &row[..i]).copied().collect();
    others.sort_by(f64::total_cmp);
    let (low, high) = match &others[..] {
        [first, .., last] if first < last => {
            (others[others.len() / 1000], others[others.len() - 1 - others.len() / 1000])
        }
        _ => (f64::MIN, f64::MAX),
    };
    let (low, high) = if low < high { (low, high) } else { (f64::MIN, f64::MAX) };
    let rows = cells.iter().map(|row| row.iter().map(|value| value.clamp(low, high)));
    let end = *samples as f64;
    let map = Heatmap::new().with_data(rows).with_color_map(ColorMap::Viridis).with_cell_size(1.0);
    let plots = vec![Plot::Heatmap(map.with_x_range(0.0, end).with_y_range(0.0, end))];
    let title = format!("{} of {} samples", kind.name(), number(*samples));
    let layout = Layout::auto_from_plots(&plots)
        .with_title(tag.map_or(title.clone(), |tag| format!("{title}: {}", super::plain(tag))))
        .with_x_label(format!("samples {order}"))
        .with_show_grid(false)
        .with_x_axis_min(0.0)
        .with_x_axis_max(end)
        .with_y_axis_min(0.0)
        .with_y_axis_max(end);
    (plots, layout)
}
