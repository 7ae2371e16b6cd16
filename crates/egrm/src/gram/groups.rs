//! A run of clades, over the groups of leaves that it does not tell apart.

use std::ops::Range;

use base::hash::random_word;
use base::memory::OutOfMemory;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lanes::{Buffer, Pool, WIDTH};
use super::plan::{Pass, Plan, Shape};
use super::simd::{LINE, Line, Transpose, vectorised};
use crate::dag::{Dag, NONE, add};
use crate::rows::Rows;

pub struct Grouped {
    pub clades: Range<usize>,
    /// For the clades over one leaf of each group.
    pub plan: Plan,
    /// Groups are numbered in the order of their first leaves.
    group_of: Vec<u32>,
    first_leaves: Vec<usize>,
}

impl Grouped {
    pub fn new(dag: &Dag, clades: Range<usize>, shape: Shape) -> Self {
        // Two leaves are in the same clades if the sums of those clades' random words are equal.
        let mut signatures = vec![0; clades.end];
        for clade in clades.clone().filter(|&clade| dag.weights[clade] != 0.0) {
            signatures[clade] = random_word(clade);
        }
        dag.sum_down(&mut signatures, u64::wrapping_add);
        let mut groups = FxHashMap::default();
        let assign = |&signature: &u64| {
            let next = groups.len() as u32;
            let group = *groups.entry(signature).or_insert(next);
            (group, if group == next { group } else { NONE })
        };
        let (group_of, firsts): (Vec<_>, Vec<_>) =
            signatures[..dag.leaves()].iter().map(assign).unzip();
        let weight = |clade| if clade >= clades.start { dag.weights[clade] } else { 0.0 };
        let small =
            dag.restricted(&firsts, signatures.iter().map(|&signature| signature != 0), weight);
        let first_leaves = (0..firsts.len()).filter(|&leaf| firsts[leaf] != NONE).collect();
        Self {
            clades,
            plan: Plan::new(&small, shape.of_groups(small.leaves())),
            group_of,
            first_leaves,
        }
    }

    pub fn groups(&self) -> usize {
        self.first_leaves.len()
    }

    /// The lines in a row of the groups' matrix.
    fn row_length(&self) -> usize {
        self.groups().div_ceil(LINE)
    }

    /// The lines in the groups' matrix, which ends with at least one row of zeros.
    pub fn lines(&self) -> usize {
        (self.groups() + 1).next_multiple_of(WIDTH) * self.row_length()
    }

    /// Computes the groups' matrix.
    pub fn fill(
        &self,
        small: &mut [Line],
        buffers: &mut [Buffer],
        pool: &Pool,
    ) -> Result<(), OutOfMemory> {
        let pass = Pass::new(Some(&self.plan.flat), &self.plan.runs, buffers, pool)?;
        let groups = Rows::haploid(self.groups());
        let bands = small.par_chunks_mut(WIDTH * self.row_length()).enumerate();
        bands.try_for_each(|(index, out)| {
            pool.with(|scratch| {
                let band = WIDTH * index..groups.len().min(WIDTH * (index + 1));
                let mut tile = pass.band(&groups, band, groups.len(), scratch)?;
                vectorised!(|simd| tile.copy_to(simd, out));
                Ok(())
            })
        })
    }

    /// Fills `panel` with the entries of a line's worth of rows, `band`, for each group that has
    /// one of the first `leaves` leaves. It needs a square to spare.
    #[inline(always)]
    pub fn gather(
        &self,
        simd: impl Transpose,
        small: &[Line],
        rows: &Rows,
        band: Range<usize>,
        leaves: usize,
        panel: &mut [Line],
    ) {
        let squares = self.first_leaves.partition_point(|&leaf| leaf < leaves).div_ceil(LINE);
        for copy in 0..rows.highest_ploidy(band.clone()) {
            let sources: [&[Line]; LINE] = std::array::from_fn(|lane| {
                let leaf = band.clone().nth(lane).and_then(|row| rows.leaves_of(row).nth(copy));
                let group = leaf.map_or(self.groups(), |leaf| self.group_of[leaf] as usize);
                &small[group * self.row_length()..][..squares]
            });
            for (index, sums) in panel.as_chunks_mut::<LINE>().0[..squares].iter_mut().enumerate() {
                let mut square = [&[0.0; LINE]; LINE];
                for lane in 0..LINE {
                    square[lane] = &sources[lane][index];
                }
                simd.transpose(
                    square,
                    #[inline(always)]
                    |at, line| sums[at] = if copy == 0 { line } else { add(sums[at], line) },
                );
            }
        }
    }

    /// Each leaf's line of a panel that was [gathered](Self::gather).
    #[inline(always)]
    pub fn lines_of_leaves(&self, panel: &[Line]) -> impl Iterator<Item = Line> {
        self.group_of.iter().map(|&group| panel[group as usize])
    }
}
