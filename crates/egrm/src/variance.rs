//! The varGRM: the variance of each entry of the GRM, given the genealogy.
//!
//! One mutation adds k = f·z zᵀ to a GRM, where f = (p(1-p))^α, z = (g - mp)/√m, and g of a row's m
//! haplotypes carry it. The GRM is the mean over M mutations, so its variance is
//! E[1/M]·(E[k²] - K²), entry by entry. This module sums k².

mod meetings;

use std::ops::Range;

use arg_core::CladeGraph;
use base::Progress;
use grm_core::Interrupted;

use crate::dag::Dag;
use crate::gram::kernel::Program;
use crate::gram::lanes::{Counts, Lanes, WIDTH};
use crate::gram::simd::vectorised;
use crate::gram::tile::Tile;
use crate::gram::{self, Workspace};
use crate::moment::Moment;
use crate::rows::Rows;
use meetings::Meetings;

/// The mean of 1/M, where M is Poisson and not 0.
pub fn expected_inverse(mean: f64) -> f64 {
    if mean > 100.0 {
        // The asymptotic series Σ k!/mean^(k+1), whose 30th term is below 1e-27 of the first.
        return (1..30).rev().fold(1.0, |rest, k| 1.0 + rest * f64::from(k) / mean) / mean;
    }
    let powers = (1..400).map(f64::from).scan(1.0, |power, m| {
        *power *= mean / m;
        Some(*power / m)
    });
    if mean > 0.0 { powers.sum::<f64>() / mean.exp_m1() } else { 1.0 }
}

/// Adds Σ w·f²·z_i²·z_j² over the clades, whose weights in `dag` are w·f², to a moment whose
/// [mean](Moment::mean) is then taken over haploid rows.
pub fn add_squares(
    squares: &mut Moment,
    dag: Dag,
    graph: &CladeGraph,
    rows: &Rows,
    workspace: &mut Workspace,
    progress: Progress,
) -> Result<(), Interrupted> {
    if rows.is_haploid() {
        // As x is 0 or 1, (x - p)² = (1 - 2p)x + p².
        return squares.add(dag, |p| (1.0 - 2.0 * p, p * p), rows, workspace, progress);
    }
    // A column's z² comes from its counts. A row's is (g + 2·pairs)/m - 2pg + mp², where `pairs`
    // counts the pairs of its haplotypes in the clade, and each term is a sum down the clades.
    let program = Program::new(dag);
    let (meetings, weights) = (Meetings::new(&program, rows), &program.dag().weights);
    let share = 1.0 / rows.leaves() as f64;
    let frequency = |clade: usize| f64::from(graph.sizes()[clade]) * share;
    gram::for_each_band(&mut squares.gram, &workspace.scratch, progress, |band, scratch| {
        let (columns, counts) = (band.rows.clone(), &mut scratch.counts);
        let slots = scratch.slots.get(program.slots())?;
        let handed = scratch.panel.get(meetings.slots)?;
        handed[0] = Lanes::ZERO;
        let mut tile = Tile::zeroed(&mut scratch.tile, columns.end)?;
        let z = Deviations::new(rows, &columns);
        let row_of = |clade| {
            rows.of_leaves().get(clade).map(|&row| row as usize).filter(|&row| row < columns.end)
        };
        vectorised!(|simd| {
            count(program.dag(), rows, columns.clone(), counts);
            program.descend(
                slots,
                #[inline(always)]
                |clade| z.squares(weights[clade], frequency(clade), &counts[clade]),
                #[inline(always)]
                |clade, sum| {
                    meetings.add(clade, sum, columns.end, handed, &mut tile);
                    if let Some(row) = row_of(clade) {
                        tile.add(row, sum);
                    }
                },
            );
            for (_, plane) in tile.planes() {
                for (row, line) in plane[..columns.end].iter_mut().enumerate() {
                    line.iter_mut().for_each(|total| *total /= rows.ploidy(row));
                }
            }
            let mut constant = Lanes::ZERO;
            program.descend(
                slots,
                #[inline(always)]
                |clade| {
                    let p = frequency(clade);
                    let own = z.squares(-2.0 * p * weights[clade], p, &counts[clade]);
                    constant += &own.scaled(-0.5 * p);
                    own
                },
                #[inline(always)]
                |clade, sum| {
                    if let Some(row) = row_of(clade) {
                        tile.add(row, sum);
                    }
                },
            );
            for row in 0..columns.end {
                tile.add(row, &constant.scaled(rows.ploidy(row)));
            }
            tile.add_to(simd, band);
        });
        Ok(())
    })
}

/// Counts in each clade the leaves of each of `columns`, whatever their ploidy.
#[inline(always)]
fn count(dag: &Dag, rows: &Rows, columns: Range<usize>, counts: &mut Vec<Counts>) {
    counts.resize(dag.weights.len().max(counts.len()), [0; WIDTH]);
    counts[..rows.leaves()].fill([0; WIDTH]);
    for (lane, column) in columns.enumerate() {
        counts[rows.leaves_of(column)].iter_mut().for_each(|leaf| leaf[lane] = 1);
    }
    dag.sum_up(
        counts,
        #[inline(always)]
        |mut a, b| {
            for lane in 0..WIDTH {
                a[lane] = a[lane].wrapping_add(b[lane]);
            }
            a
        },
    );
}

/// The z of a band's columns.
struct Deviations {
    ploidy: Lanes,
    inverse: Lanes,
}

impl Deviations {
    fn new(rows: &Rows, columns: &Range<usize>) -> Self {
        let ploidy =
            Lanes::from_fn(|lane| rows.ploidy((columns.start + lane).min(columns.end - 1)));
        Self { ploidy, inverse: Lanes::from_fn(|lane| 1.0 / ploidy.0[lane]) }
    }

    /// `weight` times z², in a clade of frequency `p`.
    #[inline(always)]
    fn squares(&self, weight: f64, p: f64, counts: &Counts) -> Lanes {
        Lanes::from_fn(|lane| {
            let deviation = f64::from(counts[lane]) - self.ploidy.0[lane] * p;
            weight * deviation * deviation * self.inverse.0[lane]
        })
    }
}
