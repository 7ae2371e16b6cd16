//! Uniform manifold approximation and projection (McInnes, Healy and Melville 2018).

mod graph;
mod layout;
mod neighbours;

use base::Progress;

use crate::{Coordinates, Error};

/// The settings of [`umap`]. The defaults are the usual ones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct UmapOptions {
    /// The size of a sample's neighbourhood, itself included. By default, 15.
    pub neighbours: usize,
    /// How close points may lie in the result, from 0 to 1. By default, 0.1.
    pub min_distance: f64,
    /// The rounds of the layout. By default, 500, or 200 for more than 10,000 points.
    pub epochs: Option<usize>,
    /// The same seed gives the same result on any number of threads. By default, 0.
    pub seed: u64,
}

impl Default for UmapOptions {
    fn default() -> Self {
        Self { neighbours: 15, min_distance: 0.1, epochs: None, seed: 0 }
    }
}

/// Lays points out in the plane so that their neighbours stay near them.
///
/// Neighbours are exact, by Euclidean distance. The layout starts from the first two axes, which
/// suits principal components and also places groups that no neighbour connects.
/// ```
/// let two_rows = (0..100).flat_map(|i| [f64::from(i / 2), f64::from(i % 2) * 99.0]);
/// let points = popstruct::Coordinates::new(two_rows.collect(), 2)?;
/// let plane = popstruct::umap(&points, &Default::default(), base::Progress::NONE)?;
/// assert_eq!((plane.points().len(), plane.dimensions()), (100, 2));
/// # Ok::<(), popstruct::Error>(())
/// ```
pub fn umap(
    points: &Coordinates,
    options: &UmapOptions,
    progress: Progress,
) -> Result<Coordinates, Error> {
    let n = points.points().len();
    if options.neighbours < 2 || !(0.0..=1.0).contains(&options.min_distance) {
        let message = "UMAP needs at least 2 neighbours, and a least distance from 0 to 1";
        return Err(Error::Options(message.into()));
    }
    if n < 3 {
        return Err(Error::Data("UMAP needs at least three samples".into()));
    }
    let count = options.neighbours.min(n) - 1;
    base::memory::require(80.0 * n as f64 * count as f64)?;
    let nearest = neighbours::nearest(points, count, progress.within(0.0..0.3))?;
    let epochs = options.epochs.unwrap_or(if n <= 10_000 { 500 } else { 200 });
    let edges = graph::edges(&nearest);
    let plane = layout::optimise(points, &edges, epochs, options, progress.within(0.3..1.0))?;
    Ok(Coordinates::from_fn(n, 2, |i, axis| plane[i][axis].into()))
}
