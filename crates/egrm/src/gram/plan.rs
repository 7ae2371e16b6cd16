//! Sharing clades out between the kernel and runs that are worked out on groups.

use std::ops::Range;

use base::memory::OutOfMemory;
use rayon::prelude::*;

use super::groups::Grouped;
use super::kernel::{COPIES, Program};
use super::lanes::{Buffer, Pool, Scratch};
use super::simd::{LINE, Line, vectorised};
use super::tile::Tile;
use crate::dag::{Dag, add};
use crate::rows::Rows;

/// The most times that groups are made of groups.
pub const DEPTH: usize = 3;

/// A run of a coalescent ARG has at least this many clades for each group.
const CLADES_PER_GROUP: usize = 8;

/// What a plan is for. Costs are in passes of one clade over one column, in the cache.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub leaves: usize,
    /// 0 for the result, a triangle. The matrices of groups below it are square.
    pub depth: usize,
    /// The most lines that a matrix of groups may have.
    pub budget: usize,
    /// Runs are kept short enough to have fewer groups than this.
    pub most_groups: usize,
    /// Group runs of this size even at a loss, as tests on small inputs must.
    pub forced_run: Option<usize>,
}

impl Shape {
    /// The clades in a run: about where spreading it costs as much as working it out.
    fn run(self) -> usize {
        let factor = if self.depth == 0 { 4.0 } else { 3.0 };
        let best = (factor * ((self.rows * self.leaves) as f64).sqrt()) as usize;
        self.forced_run.unwrap_or(best.min(self.most_groups.saturating_mul(CLADES_PER_GROUP)))
    }

    /// The kernel's live rows outgrow the cache as the leaves pass a few thousand.
    fn kernel_cost(self, clades: usize) -> f64 {
        (clades * self.rows) as f64 * (1.0 + self.leaves as f64 / 3000.0).min(3.0)
    }

    /// The result's small matrices come from main memory. Finding groups has a cost of its own,
    /// which is what rules them out for few leaves.
    fn spreading_cost(self, groups: usize) -> f64 {
        let (share, reading) = if self.depth == 0 { (0.25, 3.0) } else { (0.5, 1.0) };
        self.leaves as f64 * (share * self.rows as f64 + reading * groups as f64)
            + 800.0 * self.run() as f64
    }

    /// The shape of a run's own matrix.
    pub fn of_groups(self, groups: usize) -> Self {
        let forced_run = self.forced_run.map(|run| run.div_ceil(3));
        Self { rows: groups, leaves: groups, depth: self.depth + 1, forced_run, ..self }
    }
}

/// How to compute the Gram matrix of some clades.
pub struct Plan {
    /// The clades that are in no run.
    pub flat: Program,
    pub runs: Vec<Grouped>,
    pub cost: f64,
}

impl Plan {
    pub fn new(dag: &Dag, shape: Shape) -> Self {
        let cost = |run: &Grouped| run.plan.cost + shape.spreading_cost(run.groups());
        let pays = |cost, clades| shape.forced_run.is_some() || cost < shape.kernel_cost(clades);
        let groups = (shape.leaves / 4).min(shape.most_groups);
        let worth_trying = shape.depth < DEPTH && pays(shape.spreading_cost(groups), shape.run());
        let runs = if worth_trying { runs(dag, shape) } else { Vec::new() };
        let group = |(clades, needed)| {
            let run = Grouped::new(dag, clades, shape);
            (run.lines() <= shape.budget && pays(cost(&run), needed)).then_some(run)
        };
        let runs: Vec<_> = runs.into_par_iter().filter_map(group).collect();
        let mut weights = dag.weights.clone();
        runs.iter().for_each(|run| weights[run.clades.clone()].fill(0.0));
        let flat = Program::new(dag.pruned(|clade| weights[clade]));
        Self {
            cost: shape.kernel_cost(flat.clades()) + runs.iter().map(cost).sum::<f64>(),
            flat,
            runs,
        }
    }
}

/// Runs with even numbers of the clades that the kernel would visit, and those numbers. They leave
/// out a graph's first tree, which tells all leaves apart.
fn runs(dag: &Dag, shape: Shape) -> Vec<(Range<usize>, usize)> {
    let later = if shape.depth == 0 { 2 * shape.leaves } else { shape.leaves }..dag.weights.len();
    let is_needed = dag.needed(|clade| dag.weights[clade]);
    let needed: Vec<_> = later.filter(|&clade| is_needed[clade]).collect();
    let count = (needed.len() as f64 / shape.run() as f64).round() as usize;
    // A matrix of groups would only find its own groups again in a single run.
    if count < 2 && shape.depth > 0 {
        return Vec::new();
    }
    let runs = needed.chunks(needed.len().div_ceil(count.max(1)).max(1));
    runs.map(|run| (run[0]..run[run.len() - 1] + 1, run.len())).collect()
}

/// A part of a plan whose runs have their matrices, so that bands can be worked out.
pub struct Pass<'a> {
    flat: Option<&'a Program>,
    runs: Vec<(&'a Grouped, &'a [Line])>,
}

impl<'a> Pass<'a> {
    /// Computes the runs' matrices in the first of `buffers`, using the others for the depths below.
    pub fn new(
        flat: Option<&'a Program>,
        runs: &'a [Grouped],
        buffers: &'a mut [Buffer],
        pool: &Pool,
    ) -> Result<Self, OutOfMemory> {
        let Some((own, deeper)) = buffers.split_first_mut() else {
            return Ok(Self { flat, runs: Vec::new() });
        };
        let mut memory = own.lines(runs.iter().map(Grouped::lines).sum())?;
        let fill = |run: &'a Grouped| {
            let small;
            (small, memory) = std::mem::take(&mut memory).split_at_mut(run.lines());
            run.fill(small, deeper, pool).map(|()| (run, &*small))
        };
        Ok(Self { flat, runs: runs.iter().map(fill).collect::<Result<_, _>>()? })
    }

    /// The first `columns` entries of each row of `band`.
    pub fn band<'s>(
        &self,
        rows: &Rows,
        band: Range<usize>,
        columns: usize,
        scratch: &'s mut Scratch,
    ) -> Result<Tile<'s>, OutOfMemory> {
        let Scratch { packed, slots, tile, panel, .. } = scratch;
        let (mut tile, leaves) = (Tile::zeroed(tile, columns)?, rows.leaves_of(columns - 1).end);
        if let Some(program) = self.flat {
            let slots = slots.get(program.slots())?;
            for first in (0..rows.highest_ploidy(band.clone())).step_by(COPIES) {
                program.count(rows, band.clone(), first, packed);
                vectorised!(program.multiply(
                    packed,
                    slots,
                    #[inline(always)]
                    |leaf, product| {
                        if leaf < leaves {
                            tile.add(rows.row_of(leaf), product);
                        }
                    },
                ));
            }
        }
        let length = self.runs.iter().map(|(run, _)| run.groups()).fold(0, usize::max) + LINE;
        let (first_panel, second_panel) = panel.lines(2 * length)?.split_at_mut(length);
        let row_of = &rows.of_leaves()[..leaves];
        for (first, plane) in tile.planes().take(band.len().div_ceil(LINE)) {
            let part = band.start + first..band.end.min(band.start + first + LINE);
            // Two runs at a time halve the passes over the plane; more would not stay in the cache.
            let (pairs, odd) = self.runs.as_chunks();
            vectorised!(|simd| {
                for [(a, a_matrix), (b, b_matrix)] in pairs {
                    a.gather(simd, a_matrix, rows, part.clone(), leaves, first_panel);
                    b.gather(simd, b_matrix, rows, part.clone(), leaves, second_panel);
                    let lines = a.lines_of_leaves(first_panel).zip(b.lines_of_leaves(second_panel));
                    spread(lines.map(|(a, b)| add(a, b)), row_of, plane);
                }
                for (run, matrix) in odd {
                    run.gather(simd, matrix, rows, part.clone(), leaves, first_panel);
                    spread(run.lines_of_leaves(first_panel), row_of, plane);
                }
            });
        }
        Ok(tile)
    }
}

/// Adds each leaf's line to that of its row in `plane`.
#[inline(always)]
fn spread(lines: impl Iterator<Item = Line>, row_of: &[u32], plane: &mut [Line]) {
    for (line, &row) in lines.zip(row_of) {
        plane[row as usize] = add(plane[row as usize], line);
    }
}
