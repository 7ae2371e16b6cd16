//! The dense Gram matrix S = Σ w x xᵀ of weighted clades, where x counts each row's leaves in one.
//!
//! The [kernel](kernel) gives 32 columns of S in one pass over the clades. But a run of clades
//! tells few leaves apart. So each run is worked out on [groups](groups) of leaves that it treats
//! alike, and its small matrix is then spread over the rows. With g groups, a run of c clades costs
//! c·g + N²/2 in place of c·N.
//!
//! Every entry is summed in an order that the input alone decides.

mod groups;
pub mod kernel;
pub mod lanes;

use std::ops::Range;

use base::Progress;
use grm_core::{Band, Interrupted, Triangle};
use rayon::prelude::*;

use crate::dag::Dag;
use crate::rows::Rows;
use crate::sweep::STAGE;
use groups::Grouped;
use kernel::Program;
use lanes::{Buffer, Pool, Scratch, WIDTH, vectorised};

/// The memory of the groups' matrices, and of each thread's passes. It is kept between graphs.
#[derive(Default)]
pub struct Workspace {
    small_matrices: Buffer,
    pub scratch: Pool,
}

/// How clades are shared out between the two ways.
#[derive(Clone, Copy)]
struct Tuning {
    /// The weighted clades in a run.
    run: usize,
    /// The cost of spreading a small matrix, in passes of one clade over one column.
    spreading: f64,
    /// The entries of the small matrices that are held at once.
    budget: usize,
}

impl Tuning {
    fn new(rows: &Rows) -> Self {
        let pairs = rows.len() * rows.leaves();
        Self {
            run: (3.5 * (pairs as f64).sqrt()) as usize,
            // Finding the groups has a cost too, which is what rules them out for few leaves.
            spreading: 0.75 * pairs as f64 + 1e6,
            budget: (16 << 20) + rows.len() * rows.len() / 4,
        }
    }
}

/// Adds the Gram matrix of `dag` to `sum`.
pub fn add(
    sum: &mut Triangle,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    progress: Progress,
) -> Result<(), Interrupted> {
    add_tuned(sum, dag, rows, workspace, Tuning::new(rows), progress)
}

fn add_tuned(
    sum: &mut Triangle,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    tuning: Tuning,
    progress: Progress,
) -> Result<(), Interrupted> {
    let pays = |run: &Grouped| {
        let grouped = (run.program.clades() * run.groups()) as f64 + tuning.spreading;
        grouped < (run.weighted * rows.len()) as f64 && run.entries() <= tuning.budget
    };
    let worth_trying = (tuning.run * rows.len()) as f64 > tuning.spreading;
    let runs = if worth_trying { runs(dag, tuning.run) } else { Vec::new() };
    let grouped: Vec<_> =
        runs.into_par_iter().map(|run| Grouped::new(dag, run)).filter(pays).collect();
    let mut weights = dag.weights.clone();
    grouped.iter().for_each(|run| weights[run.clades.clone()].fill(0.0));
    let mut flat = Some(Program::new(dag.pruned(|clade| weights[clade])));
    let mut rest = &grouped[..];
    while flat.is_some() || !rest.is_empty() {
        let mut entries = 0;
        let fits = |run: &&Grouped| {
            entries += run.entries();
            entries <= tuning.budget
        };
        let batch;
        (batch, rest) = rest.split_at(rest.iter().take_while(fits).count());
        add_batch(sum, flat.take().as_ref(), batch, rows, workspace, progress)?;
    }
    Ok(())
}

/// Runs of about `size` weighted clades. They leave out the first tree, which tells all leaves apart.
fn runs(dag: &Dag, size: usize) -> Vec<Range<usize>> {
    let later = 2 * dag.leaves()..dag.weights.len();
    let weighted: Vec<_> = later.filter(|&clade| dag.weights[clade] != 0.0).collect();
    let even_size = weighted.len().div_ceil(((weighted.len() + size / 2) / size).max(1));
    weighted.chunks(even_size.max(1)).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

/// One pass over `sum`, which adds the flat clades and a batch of runs.
fn add_batch(
    sum: &mut Triangle,
    flat: Option<&Program>,
    runs: &[Grouped],
    rows: &Rows,
    workspace: &mut Workspace,
    progress: Progress,
) -> Result<(), Interrupted> {
    let Workspace { small_matrices, scratch } = workspace;
    let mut memory =
        small_matrices.get(runs.iter().map(Grouped::entries).sum::<usize>() / WIDTH)?;
    let fill = |run: &Grouped| {
        let small;
        (small, memory) = std::mem::take(&mut memory).split_at_mut(run.entries() / WIDTH);
        run.fill(small, scratch).map(|()| &*small)
    };
    let smalls = runs.iter().map(fill).collect::<Result<Vec<_>, _>>()?;
    for_each_band(sum, scratch, progress, |band, scratch| {
        let Scratch { counts, slots, tile, panel } = scratch;
        let (columns, tile) = (band.rows.clone(), tile.zeroed(band.rows.end)?);
        if let Some(program) = flat {
            let slots = slots.get(program.slots())?;
            vectorised!({
                program.count(rows, columns.clone(), counts);
                program.multiply(counts, slots, |leaf, product| {
                    if let Some(total) = tile.get_mut(rows.row_of(leaf)) {
                        *total += product;
                    }
                });
            });
        }
        for (run, small) in runs.iter().zip(&smalls) {
            let panel = panel.get(run.groups().next_multiple_of(WIDTH))?;
            vectorised!(run.spread(small, rows, columns.clone(), panel, tile));
        }
        vectorised!(lanes::add_transposed(band, tile));
        Ok(())
    })
}

/// Works on each band of [`WIDTH`] rows, in parallel.
pub fn for_each_band(
    sum: &mut Triangle,
    pool: &Pool,
    progress: Progress,
    work: impl Fn(&mut Band, &mut Scratch) -> Result<(), Interrupted> + Sync,
) -> Result<(), Interrupted> {
    // The longest bands go first, so that the threads finish together.
    sum.bands_mut(WIDTH).into_iter().rev().par_bridge().try_for_each(|mut band| {
        progress.report(STAGE, 0.0)?;
        pool.with(|scratch| work(&mut band, scratch))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Unions of disjoint clades drawn at random, with each clade's leaves as bits.
    fn random_dag(leaves: usize, draws: &[(usize, usize, u8)]) -> (Dag, Vec<u128>) {
        let mut members: Vec<u128> = (0..leaves).map(|leaf| 1 << leaf).collect();
        let mut dag = Dag { children: Vec::new(), weights: vec![0.5; leaves] };
        for &(a, b, weight) in draws {
            let (a, b) = (a % members.len(), b % members.len());
            if members[a] & members[b] == 0 {
                members.push(members[a] | members[b]);
                dag.children.push([a as u32, b as u32]);
                dag.weights.push(weight.into());
            }
        }
        (dag, members)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        // Inputs this small would never be grouped, so the tuning forces it. Halves add exactly.
        #[test]
        fn grouped_runs_match_the_definition(
            ploidies in prop_oneof![prop::collection::vec(1..=1_usize, 2..120), prop::collection::vec(2..=2_usize, 2..60), prop::collection::vec(1..4_usize, 2..40)],
            draws in prop::collection::vec((any::<usize>(), any::<usize>(), 0..4_u8), 0..600),
            run in 1..60_usize,
            budget in 1000..20_000_usize,
        ) {
            let rows = Rows::new(ploidies);
            let (dag, members) = random_dag(rows.leaves(), &draws);
            let mut sum = Triangle::zeros(rows.len())?;
            let tuning = Tuning { run, spreading: f64::NEG_INFINITY, budget };
            add_tuned(&mut sum, &dag, &rows, &mut Workspace::default(), tuning, Progress::NONE)?;
            let count = |clade: u128, row| rows.leaves_of(row).filter(|leaf| clade >> leaf & 1 == 1).count() as f64;
            let entry = |i, j| members.iter().zip(&dag.weights).map(|(&c, w)| w * count(c, i) * count(c, j)).sum();
            prop_assert_eq!(sum, Triangle::from_fn(rows.len(), entry)?);
        }
    }
}
