//! A run of clades, over the groups of leaves that it does not tell apart.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use base::memory::OutOfMemory;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::kernel::Program;
use super::lanes::{Lanes, Pool, WIDTH, vectorised};
use crate::dag::{Dag, NONE};
use crate::rows::Rows;

pub struct Grouped {
    pub clades: Range<usize>,
    /// The number of them that have weight.
    pub weighted: usize,
    /// The clades over one leaf of each group.
    pub program: Program,
    group_of: Vec<u32>,
}

fn random_word(clade: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_usize(clade);
    hasher.finish()
}

impl Grouped {
    pub fn new(dag: &Dag, clades: Range<usize>) -> Self {
        // Two leaves are in the same clades if the sums of those clades' random words are equal.
        let (mut signatures, mut weighted) = (vec![0; clades.end], 0);
        for clade in clades.clone().filter(|&clade| dag.weights[clade] != 0.0) {
            (signatures[clade], weighted) = (random_word(clade), weighted + 1);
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
        Self { clades, weighted, program: Program::new(small), group_of }
    }

    pub fn groups(&self) -> usize {
        self.program.dag().leaves()
    }

    /// The size of the groups' matrix.
    pub fn entries(&self) -> usize {
        self.groups() * self.groups().next_multiple_of(WIDTH)
    }

    /// Computes the groups' matrix: for each block of columns, a row for each group.
    pub fn fill(&self, small: &mut [Lanes], pool: &Pool) -> Result<(), OutOfMemory> {
        let (groups, program) = (Rows::haploid(self.groups()), &self.program);
        small.par_chunks_mut(groups.len()).with_max_len(1).enumerate().try_for_each(
            |(block, out)| {
                pool.with(|scratch| {
                    let slots = scratch.slots.get(program.slots())?;
                    let columns = WIDTH * block..groups.len().min(WIDTH * (block + 1));
                    vectorised!({
                        program.count(&groups, columns, &mut scratch.counts);
                        program.multiply(&scratch.counts, slots, |group, row| out[group] = *row);
                    });
                    Ok(())
                })
            },
        )
    }

    /// Adds to `tile[row]` what the groups' matrix holds for that row and each of `columns`.
    #[inline(always)]
    pub fn spread(
        &self,
        small: &[Lanes],
        rows: &Rows,
        columns: Range<usize>,
        panel: &mut [Lanes],
        tile: &mut [Lanes],
    ) {
        // The matrix is symmetric, so the wanted columns are read as rows and turned.
        let mut square = [Lanes::ZERO; WIDTH];
        for (block, turned) in
            small.chunks_exact(self.groups()).zip(panel.as_chunks_mut::<WIDTH>().0)
        {
            for (sum, column) in square.iter_mut().zip(columns.clone()) {
                *sum = self.sum_of_groups(block, rows.leaves_of(column));
            }
            for (group, turned) in turned.iter_mut().enumerate() {
                *turned = Lanes::from_fn(|lane| square[lane].0[group]);
            }
        }
        for (row, total) in tile.iter_mut().enumerate() {
            *total += &self.sum_of_groups(panel, rows.leaves_of(row));
        }
    }

    #[inline(always)]
    fn sum_of_groups(&self, by_group: &[Lanes], leaves: Range<usize>) -> Lanes {
        let mut sum = by_group[self.group_of[leaves.start] as usize];
        for &group in &self.group_of[leaves.start + 1..leaves.end] {
            sum += &by_group[group as usize];
        }
        sum
    }
}
