//! Exact nearest neighbours: a k-d tree with wide leaves, which are scanned with SIMD.
//!
//! In ten dimensions a tree rules out only part of the points, so the scan is what counts. The k-d
//! crates either fix the dimension when compiled or scan point by point.

use base::simd::vectorised;
use base::{Cancelled, Progress};
use rayon::prelude::*;

use crate::Coordinates;

const LEAF: usize = 64;

/// A squared distance, on any scale, and a row.
pub type Neighbour = (f32, u32);

enum Node {
    Split { axis: usize, at: f32, halves: Box<[Node; 2]> },
    Leaf { rows: Vec<u32>, axes: Vec<[f32; LEAF]> },
}

/// For each point, the `count` nearest others, nearest first.
pub fn nearest(
    points: &Coordinates,
    count: usize,
    progress: Progress,
) -> Result<Vec<Vec<Neighbour>>, Cancelled> {
    // A common scale keeps the squares within single precision.
    let largest = points.points().flatten().fold(f64::MIN_POSITIVE, |most, x| x.abs().max(most));
    let single = |point: &[f64]| point.iter().map(|value| (value / largest) as f32).collect();
    let points: Vec<Vec<f32>> = points.points().map(single).collect();
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    let tree = Node::new(&points, &mut order);
    let mut nearest = vec![Vec::new(); points.len()];
    // In the tree's order, one search leaves the next one's leaves in cache.
    for (index, rows) in order.chunks(4096).enumerate() {
        progress.report("UMAP", (4096 * index) as f64 / points.len() as f64)?;
        let search = |&row: &u32| {
            let point = &points[row as usize];
            let (found, offsets) = (vec![(f32::INFINITY, row); count], vec![0.0; point.len()]);
            let mut search = Search { row, point, found, offsets };
            search.visit(&tree, 0.0);
            search.found
        };
        let found: Vec<_> = rows.par_iter().map(search).collect();
        rows.iter().zip(found).for_each(|(&row, found)| nearest[row as usize] = found);
    }
    Ok(nearest)
}

impl Node {
    fn new(points: &[Vec<f32>], rows: &mut [u32]) -> Self {
        let value = |row: &u32, axis: usize| points[*row as usize][axis];
        let dimensions = 0..points[0].len();
        if rows.len() <= LEAF {
            let lanes = |axis| {
                std::array::from_fn(|at| rows.get(at).map_or(f32::INFINITY, |row| value(row, axis)))
            };
            return Self::Leaf { rows: rows.to_vec(), axes: dimensions.map(lanes).collect() };
        }
        let spread = |axis| {
            let mean = rows.iter().map(|row| value(row, axis)).sum::<f32>() / rows.len() as f32;
            (rows.iter().map(|row| (value(row, axis) - mean).abs()).sum::<f32>(), axis)
        };
        let axis =
            dimensions.map(spread).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |widest| widest.1);
        let middle = (rows.len() / 2).next_multiple_of(LEAF);
        rows.select_nth_unstable_by(middle, |a, b| value(a, axis).total_cmp(&value(b, axis)));
        let at = value(&rows[middle], axis);
        let (low, high) = rows.split_at_mut(middle);
        Self::Split {
            axis,
            at,
            halves: Box::new([Self::new(points, low), Self::new(points, high)]),
        }
    }
}

struct Search<'a> {
    row: u32,
    point: &'a [f32],
    found: Vec<Neighbour>,
    /// Along each axis, the squared distance to the cell that is being visited.
    offsets: Vec<f32>,
}

impl Search<'_> {
    fn radius(&self) -> f32 {
        self.found[self.found.len() - 1].0
    }

    fn visit(&mut self, node: &Node, to_cell: f32) {
        match node {
            Node::Leaf { rows, axes } => vectorised(
                #[inline(always)]
                || self.scan(rows, axes),
            ),
            &Node::Split { axis, at, ref halves } => {
                let (gap, before) = (self.point[axis] - at, self.offsets[axis]);
                self.visit(&halves[usize::from(gap >= 0.0)], to_cell);
                let to_other = to_cell - before + gap * gap;
                if to_other < self.radius() {
                    self.offsets[axis] = gap * gap;
                    self.visit(&halves[usize::from(gap < 0.0)], to_other);
                    self.offsets[axis] = before;
                }
            }
        }
    }

    #[inline(always)]
    fn scan(&mut self, rows: &[u32], axes: &[[f32; LEAF]]) {
        let mut squares = [0.0; LEAF];
        for (axis, here) in axes.iter().zip(self.point) {
            for lane in 0..LEAF {
                squares[lane] += (axis[lane] - here) * (axis[lane] - here);
            }
        }
        let radius = self.radius();
        if squares.iter().fold(false, |any, &square| any | (square < radius)) {
            for (&square, &row) in squares.iter().zip(rows) {
                if square < self.radius() && row != self.row {
                    self.found.pop();
                    let place = self.found.partition_point(|other| other.0 <= square);
                    self.found.insert(place, (square, row));
                }
            }
        }
    }
}

#[test]
fn the_tree_finds_what_a_full_search_does() {
    let wave = |i: usize, axis: usize| ((i * i * (axis + 2)) as f64).sin();
    let points = Coordinates::from_fn(700, 4, wave);
    for (i, found) in nearest(&points, 9, Progress::NONE).unwrap().into_iter().enumerate() {
        let square =
            |j: usize| (0..4).map(|axis| (wave(i, axis) - wave(j, axis)).powi(2)).sum::<f64>();
        let mut others: Vec<_> = (0..700).filter(|&j| j != i).collect();
        others.sort_by(|&a, &b| square(a).total_cmp(&square(b)));
        assert!(found.iter().map(|found| found.1 as usize).eq(others[..9].iter().copied()));
    }
}
