//! The eGRM as an operator: one pass up the clades and one down, for each block of vectors.

use std::sync::{Mutex, PoisonError};

use base::{Progress, memory};
use grm_core::{Interrupted, Kind, Matrix, Relatedness, Section};
use rayon::prelude::*;
use samples::Samples;

use crate::dag::Dag;
use crate::gram::Workspace;
use crate::gram::simd::vectorised;
use crate::moment::{self, Moment};
use crate::rows::Rows;
use crate::sweep::Sweep;
use crate::{Error, Options, Part};

/// The vectors that one pass takes: a cache line of them.
const BLOCK: usize = 8;
/// Blocks of vectors are multiplied side by side only on graphs with fewer clades than this, so that
/// memory does not grow with the threads.
const SMALL_GRAPH: usize = 1 << 19;

/// Collects the clades of genealogies, for an [`Operator`] in each epoch.
/// ```
/// use arg_core::{Genealogy, Genome, Phylogenies, Tree};
/// use egrm::{MatrixFree, Options, Part};
/// use grm_core::Relatedness;
///
/// let tree = Tree::new(3, vec![3, 3, 4, 4], vec![1.0, 1.0, 3.0, 2.0])?;
/// let genealogy = Phylogenies::new(["a", "b", "c"].map(String::from).into(), vec![tree])?;
/// let part = Part { genealogy: &genealogy, individuals: &genealogy.individuals(), genome: &Genome::default() };
///
/// let mut clades = MatrixFree::new(samples::Samples::unnamed(3), &Options::default())?;
/// clades.add(part, base::Progress::NONE)?;
/// let first_column = clades.finish()?[0].multiply(&[1.0, 0.0, 0.0], 1);
/// assert!((first_column[1] - 1.0 / 14.0).abs() < 1e-15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MatrixFree {
    sweep: Sweep,
    /// For each epoch.
    dags: Vec<Vec<Dag>>,
}

impl MatrixFree {
    /// Starts with no clades.
    pub fn new(samples: Samples, options: &Options) -> Result<Self, Error> {
        let sweep = Sweep::new(samples, options)?;
        Ok(Self { sweep, dags: vec![Vec::new(); options.epoch_count()] })
    }

    /// Adds a genealogy. After an error the clades are incomplete, and must be dropped.
    pub fn add(&mut self, part: Part, progress: Progress) -> Result<(), Error> {
        let request = self.sweep.admit(part)?;
        let scales = self.sweep.options.scales(self.sweep.rows.leaves());
        self.sweep.run(part.genealogy, &request, progress, |graph, _, _| {
            for (epoch, dags) in self.dags.iter_mut().enumerate() {
                let all = Dag::new(graph, epoch, |size| scales[size]);
                dags.push(all.pruned(|clade| all.weights[clade]));
            }
            Ok(())
        })
    }

    /// The eGRM of each epoch.
    pub fn finish(self) -> Result<Vec<Operator>, Error> {
        let sweep = &self.sweep;
        sweep.check_areas()?;
        let operator = |(epoch, dags)| Operator {
            samples: sweep.samples.clone(),
            rows: sweep.rows.clone(),
            dags,
            area: sweep.areas[epoch],
            weight: sweep.weight(epoch),
            spare: Mutex::default(),
        };
        Ok(self.dags.into_iter().enumerate().map(operator).collect())
    }
}

/// An eGRM that is kept as its clades, at 16 bytes each. A product needs 64 more for each clade of the
/// graphs that the threads work on.
#[derive(Debug)]
pub struct Operator {
    samples: Samples,
    rows: Rows,
    dags: Vec<Dag>,
    area: f64,
    weight: f64,
    /// Scratch from earlier products. Touching new memory would take as long as a product does.
    spare: Mutex<Vec<Vec<f64>>>,
}

/// The weighted clades of one tree. Its eGRM is Σ w x xᵀ, centred.
#[derive(Debug, Clone, PartialEq)]
pub struct Forest {
    /// The two parts of each clade after the tips. Clades with no weight above them have no parent.
    pub children: Vec<[u32; 2]>,
    /// For each tip, and then each other clade.
    pub weights: Vec<f64>,
}

impl Operator {
    /// The clades, if the rows are haploid and the clades nest as those of one tree do.
    pub fn forest(&self) -> Option<Forest> {
        let [Dag { children, weights }] = &self.dags[..] else { return None };
        let mut has_parent = vec![false; weights.len()];
        let is_first = |&child: &u32| !std::mem::replace(&mut has_parent[child as usize], true);
        (self.rows.is_haploid() && children.as_flattened().iter().all(is_first)).then(|| Forest {
            children: children.clone(),
            weights: weights.iter().map(|weight| weight / self.area).collect(),
        })
    }

    /// The number of clades, which a product's time is proportional to.
    pub fn clades(&self) -> usize {
        self.dags.iter().map(|dag| dag.weights.len()).sum()
    }

    fn largest_graph(&self) -> usize {
        self.dags.iter().map(|dag| dag.weights.len()).max().unwrap_or(0)
    }

    /// The product with the `W` columns from `first` on, for each leaf.
    fn multiply_block<const W: usize>(
        &self,
        block: &[f64],
        columns: usize,
        first: usize,
    ) -> Vec<[f64; W]> {
        let rows = &self.rows;
        let entry = |row: usize, column| match column < columns {
            true => block[row * columns + column] / rows.ploidy(row).sqrt(),
            false => 0.0,
        };
        let of_leaf = |leaf| std::array::from_fn(|lane| entry(rows.row_of(leaf), first + lane));
        let mut input: Vec<[f64; W]> = (0..rows.leaves()).map(of_leaf).collect();
        centre(&mut input);
        let mut product = vec![[0.0; W]; rows.leaves()];
        // The graphs are worked on in parallel but added in order, so threads change no bits.
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let len = BLOCK * (self.largest_graph() + 1);
        let fresh = || memory::zeroed(len).unwrap_or_else(|_| vec![0.0; len]);
        let threads = rayon::current_num_threads().min(self.dags.len());
        let mut scratch: Vec<_> =
            (0..threads).map(|_| spare().pop().unwrap_or_else(fresh)).collect();
        for dags in self.dags.chunks(threads) {
            scratch.par_iter_mut().zip(dags).for_each(|(values, dag)| {
                let values = lines::<W>(values);
                values[..input.len()].copy_from_slice(&input);
                vectorised!(dag.multiply(values));
            });
            for values in &mut scratch[..dags.len()] {
                let sums = product.iter_mut().zip(lines(values));
                sums.for_each(|(sum, part)| *sum = crate::dag::add(*sum, *part));
            }
        }
        spare().append(&mut scratch);
        centre(&mut product);
        product
    }

    fn multiply_in_blocks<const W: usize>(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let together = if self.largest_graph() < SMALL_GRAPH { 1 } else { columns.max(1) };
        let firsts = (0..columns).into_par_iter().step_by(W).with_min_len(together);
        let parts: Vec<_> =
            firsts.map(|first| self.multiply_block::<W>(block, columns, first)).collect();
        let row = |row: usize| {
            let (leaves, scale) =
                (self.rows.leaves_of(row), self.area * self.rows.ploidy(row).sqrt());
            let parts = &parts;
            (0..columns).map(move |column| {
                let own = parts[column / W][leaves.clone()].iter();
                own.map(|leaf| leaf[column % W]).sum::<f64>() / scale
            })
        };
        (0..self.rows.len()).flat_map(row).collect()
    }
}

/// The scratch from its first whole cache line on.
fn lines<const W: usize>(scratch: &mut [f64]) -> &mut [[f64; W]] {
    let skipped = scratch.as_ptr().align_offset(8 * BLOCK).min(BLOCK);
    scratch[skipped..].as_chunks_mut().0
}

fn centre<const W: usize>(values: &mut [[f64; W]]) {
    let sums = values.iter().copied().fold([0.0; W], crate::dag::add);
    let shift = sums.map(|sum| -sum / values.len() as f64);
    values.iter_mut().for_each(|value| *value = crate::dag::add(*value, shift));
}

impl Relatedness for Operator {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn kind(&self) -> Kind {
        Kind::Egrm
    }

    fn weight(&self) -> Option<f64> {
        Some(self.weight)
    }

    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        assert_eq!(
            block.len(),
            self.rows.len() * columns,
            "the block needs one row for each sample"
        );
        match columns {
            1 => self.multiply_in_blocks::<1>(block, columns),
            _ => self.multiply_in_blocks::<BLOCK>(block, columns),
        }
    }

    fn dense(&self, progress: Progress) -> Result<Matrix, Interrupted> {
        let n = self.rows.len();
        let (mut sum, mut workspace) = (Moment::new(n, 0..n)?, Workspace::default());
        for (index, dag) in self.dags.iter().enumerate() {
            let progress = progress.part(index, self.dags.len());
            sum.add(dag.clone(), moment::centred, &self.rows, &mut workspace, progress)?;
        }
        let values = sum.mean(&self.rows, self.area);
        let all = Section::new(self.samples.clone(), values, Kind::Egrm, Some(self.weight));
        Ok(all.into_matrix().expect("all rows were computed"))
    }
}
