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
pub mod slots;
pub mod tile;

use base::Progress;
use grm_core::{Band, Interrupted, Trapezoid};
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
    /// Whether the groups' matrices have [`MOST_FLOATS`], however large the result is.
    is_bounded: bool,
}

/// The most floats in the groups' matrices where only some rows are computed: 256 MiB. The plan does
/// not depend on which rows those are, so their bits do not depend on how a matrix is cut up.
const MOST_FLOATS: usize = 32 << 20;

/// 128 MiB, and half of what the result takes.
fn floats(rows: usize) -> usize {
    (16 << 20) + rows * rows / 4
}

impl Workspace {
    pub fn bounded() -> Self {
        Self { is_bounded: true, ..Self::default() }
    }

    /// The bytes of the groups' matrices in a [bounded](Self::bounded) workspace.
    pub fn bounded_bytes(rows: usize) -> f64 {
        8.0 * floats(rows).min(MOST_FLOATS) as f64
    }
}

/// Adds the Gram matrix of `dag` to `sum`.
pub fn add(
    sum: &mut Trapezoid,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    progress: Progress,
) -> Result<(), Interrupted> {
    let is_tight = workspace.is_bounded && floats(rows.len()) > MOST_FLOATS;
    let shape = Shape {
        rows: rows.len(),
        leaves: rows.leaves(),
        depth: 0,
        budget: if is_tight { MOST_FLOATS } else { floats(rows.len()) } / LINE,
        most_groups: if is_tight { MOST_FLOATS.isqrt() } else { usize::MAX },
        forced_run: None,
    };
    add_shaped(sum, dag, rows, workspace, shape, progress)
}

/// Makes one pass over `sum` for each batch of runs that fits the budget.
fn add_shaped(
    sum: &mut Trapezoid,
    dag: &Dag,
    rows: &Rows,
    workspace: &mut Workspace,
    shape: Shape,
    progress: Progress,
) -> Result<(), Interrupted> {
    let (plan, Workspace { small_matrices, scratch, .. }) = (Plan::new(dag, shape), workspace);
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
    sum: &mut Trapezoid,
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
    use grm_core::Triangle;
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
            ploidies in prop_oneof![prop::collection::vec(1..=1_usize, 2..120), prop::collection::vec(2..=2_usize, 2..60), prop::collection::vec(1..8_usize, 2..18)],
            draws in prop::collection::vec((any::<usize>(), any::<usize>(), 0..4_u8), 0..600),
            run in 1..60_usize,
            budget in 100..3000_usize,
        ) {
            let rows = Rows::new(ploidies);
            let (dag, members) = random_dag(rows.leaves(), &draws);
            let mut sum = Triangle::zeros(rows.len())?;
            let shape = Shape { rows: rows.len(), leaves: rows.leaves(), depth: 0, budget, most_groups: usize::MAX, forced_run: Some(run) };
            add_shaped(&mut sum, &dag, &rows, &mut Workspace::default(), shape, Progress::NONE)?;
            let count = |clade: u128, row| rows.leaves_of(row).filter(|leaf| clade >> leaf & 1 == 1).count() as f64;
            let entry = |i, j| members.iter().zip(&dag.weights).map(|(&c, w)| w * count(c, i) * count(c, j)).sum();
            prop_assert_eq!(&sum, &Triangle::from_fn(rows.len(), entry)?);
            let band = run % rows.len()..rows.len();
            let mut part = Trapezoid::zeros(band.clone())?;
            add_shaped(&mut part, &dag, &rows, &mut Workspace::default(), shape, Progress::NONE)?;
            prop_assert_eq!(part.values(), &sum.values()[sum.places(band)]);
        }
    }
}
