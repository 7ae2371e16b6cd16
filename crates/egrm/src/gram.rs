//! The dense Gram matrix S = Σ w x xᵀ of weighted clades, where x counts each row's leaves in one.
//!
//! The [kernel](kernel) gives 32 columns of S in one pass over the clades. But a run of clades
//! tells few leaves apart. So each run is worked out on [groups](groups) of leaves that it treats
//! alike, and its small matrix is then spread over the rows. With g groups, a run of c clades costs
//! c·g + N²/2 in place of c·N. The small matrix is computed in the same way in its turn.
//!
//! Every entry is summed in an order that the input alone decides.

mod groups;
pub mod kernel;
pub mod lanes;
mod plan;
pub mod simd;
pub mod tile;

use base::Progress;
use grm_core::{Band, Interrupted, Triangle};
use rayon::prelude::*;

use crate::dag::Dag;
use crate::rows::Rows;
use crate::sweep::STAGE;
use groups::Grouped;
use lanes::{Buffer, Pool, Scratch, WIDTH};
use plan::{DEPTH, Pass, Plan, Shape};
use simd::{LINE, vectorised};

/// The memory of the groups' matrices, and of each thread's passes. It is kept between graphs.
#[derive(Default)]
pub struct Workspace {
    small_matrices: [Buffer; DEPTH],
    pub scratch: Pool,
}

/// Adds the Gram matrix of `dag` to `sum`.
pub fn add(
    sum: &mut Triangle,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    progress: Progress,
) -> Result<(), Interrupted> {
    // 128 MB, and half of what the result takes.
    let budget = ((16 << 20) + rows.len() * rows.len() / 4) / LINE;
    let shape =
        Shape { rows: rows.len(), leaves: rows.leaves(), depth: 0, budget, forced_run: None };
    add_shaped(sum, dag, rows, workspace, shape, progress)
}

/// Makes one pass over `sum` for each batch of runs that fits the budget.
fn add_shaped(
    sum: &mut Triangle,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    shape: Shape,
    progress: Progress,
) -> Result<(), Interrupted> {
    let (plan, Workspace { small_matrices, scratch }) = (Plan::new(dag, shape), workspace);
    let (mut flat, mut rest) = (Some(&plan.flat), &plan.runs[..]);
    while flat.is_some() || !rest.is_empty() {
        let mut lines = 0;
        let fits = |run: &&Grouped| {
            lines += run.lines();
            lines <= shape.budget
        };
        let batch;
        (batch, rest) = rest.split_at(rest.iter().take_while(fits).count());
        let pass = Pass::new(flat.take(), batch, small_matrices, scratch)?;
        for_each_band(sum, scratch, progress, |band, scratch| {
            let mut tile = pass.band(rows, band.rows.clone(), band.rows.end, scratch)?;
            vectorised!(|simd| tile.add_to(simd, band));
            Ok(())
        })?;
    }
    Ok(())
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

        // Inputs this small would never be grouped, so the shape forces it. Halves add exactly.
        #[test]
        fn grouped_runs_match_the_definition(
            ploidies in prop_oneof![prop::collection::vec(1..=1_usize, 2..120), prop::collection::vec(2..=2_usize, 2..60), prop::collection::vec(1..4_usize, 2..40)],
            draws in prop::collection::vec((any::<usize>(), any::<usize>(), 0..4_u8), 0..600),
            run in 1..60_usize,
            budget in 100..3000_usize,
        ) {
            let rows = Rows::new(ploidies);
            let (dag, members) = random_dag(rows.leaves(), &draws);
            let mut sum = Triangle::zeros(rows.len())?;
            let shape = Shape { rows: rows.len(), leaves: rows.leaves(), depth: 0, budget, forced_run: Some(run) };
            add_shaped(&mut sum, &dag, &rows, &mut Workspace::default(), shape, Progress::NONE)?;
            let count = |clade: u128, row| rows.leaves_of(row).filter(|leaf| clade >> leaf & 1 == 1).count() as f64;
            let entry = |i, j| members.iter().zip(&dag.weights).map(|(&c, w)| w * count(c, i) * count(c, j)).sum();
            prop_assert_eq!(sum, Triangle::from_fn(rows.len(), entry)?);
        }
    }
}
