//! Solving with a covariance that is known only by its products.

use base::Progress;
use faer::{Mat, Par};
use grm_core::linalg::eigen;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::algebra::{add_product, column, column_dots, dot, interleave, product, view, view_mut};
use crate::design::split;
use crate::stack::{Stack, Term};

const MOST_STEPS: usize = 3000;

/// The leading directions that the preconditioner evens out.
const RANK: usize = 32;

/// What a block of random signs is for. Each use has its own stream of one seed.
#[derive(Clone, Copy)]
pub enum Draw {
    Probes,
    Basis,
    Scale(usize),
}

pub fn signs(seed: u64, draw: Draw, len: usize) -> Vec<f64> {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    generator.set_stream(match draw {
        Draw::Probes => 1,
        Draw::Basis => 2,
        Draw::Scale(round) => 3 + round as u64,
    });
    (0..len).map(|_| if generator.random() { 1.0 } else { -1.0 }).collect()
}

/// The covariances Σ θA of some terms, with a subspace that holds their largest eigenvalues.
pub struct Operator<'a> {
    stack: &'a Stack<'a>,
    terms: &'a [Term],
    /// The variance of each record's trait: the diagonal D by which V is scaled.
    units: Vec<f64>,
    /// U, with U′DU = I.
    basis: Vec<f64>,
    /// U′AU for each term.
    projected: Vec<Mat<f64>>,
}

/// Each column's step lengths and direction weights, which hold its Lanczos matrix.
type History = Vec<Vec<(f64, f64)>>;

impl<'a> Operator<'a> {
    /// Finds the subspace by power iteration at `variances`.
    pub fn new(
        stack: &'a Stack,
        terms: &'a [Term],
        variances: &[f64],
        progress: Progress,
    ) -> Result<Self, Error> {
        let units = stack.record_units();
        let rank = RANK.min(stack.len().div_ceil(8));
        let mut basis = signs(stack.model.seed, Draw::Basis, stack.len() * rank);
        for round in 0..3 {
            progress.report("preconditioning", f64::from(round) / 3.0)?;
            let block = scale_rows(stack.multiply(terms, variances, &basis, rank), &units, -0.5);
            let mut columns = Vec::new();
            for at in 0..rank {
                let rest = split(&columns, &column(&block, rank, at)).1;
                let length = dot(&rest, &rest).sqrt().max(f64::MIN_POSITIVE);
                columns.push(rest.iter().map(|value| value / length).collect());
            }
            basis = scale_rows(interleave(&columns), &units, -0.5);
        }
        let project = |&term: &Term| {
            product(
                view(&basis, rank).transpose(),
                view(&stack.multiply(&[term], &[1.0], &basis, rank), rank),
            )
        };
        Ok(Self { projected: terms.iter().map(project).collect(), stack, terms, units, basis })
    }

    /// Improves `solution`, which may be empty, until V times it is `block` within a `tolerance`.
    pub fn solve(
        &self,
        variances: &[f64],
        (block, columns): (&[f64], usize),
        solution: &mut Vec<f64>,
        tolerance: f64,
        progress: Progress,
    ) -> Result<(), Error> {
        let rank = self.projected[0].nrows();
        let entry = |i, j| {
            self.projected
                .iter()
                .zip(variances)
                .map(|(term, variance)| variance * term[(i, j)])
                .sum()
        };
        let (values, vectors) = eigen(Mat::from_fn(rank, rank, entry).as_ref(), Par::Seq)
            .map_err(|_| Error::NotPositive)?;
        // The subspace's eigenvalues are brought down to the least of them.
        let cuts = Mat::from_fn(rank, rank, |i, j| vectors[(i, j)] * (values[0] / values[j] - 1.0));
        let (mixing, basis) =
            (product(cuts.as_ref(), vectors.transpose()), view(&self.basis, rank));
        let precondition = |residual: &[f64]| {
            let along = product(
                product(view(residual, columns).transpose(), basis).as_ref(),
                mixing.as_ref(),
            );
            let mut eased = scale_rows(residual.to_vec(), &self.units, -1.0);
            add_product(
                view_mut(&mut eased, columns).transpose_mut(),
                1.0,
                along.as_ref(),
                basis.transpose(),
            );
            eased
        };
        if values[0] <= 0.0 {
            return Err(Error::NotPositive);
        }
        self.conjugate_gradients(
            variances,
            (block, columns),
            solution,
            &precondition,
            tolerance,
            progress,
        )
        .map(drop)
    }

    /// An unbiased estimate of ln |V| from each probe, which is signs times the root of D, by
    /// Lanczos quadrature (Ubaru, Chen and Saad 2017).
    pub fn log_dets(
        &self,
        variances: &[f64],
        probes: &[f64],
        progress: Progress,
    ) -> Result<Vec<f64>, Error> {
        let n = self.units.len();
        let precondition = |residual: &[f64]| scale_rows(residual.to_vec(), &self.units, -1.0);
        let history = self.conjugate_gradients(
            variances,
            (probes, probes.len() / n),
            &mut vec![],
            &precondition,
            1e-3,
            progress,
        )?;
        let of_units: f64 = self.units.iter().map(|unit| unit.ln()).sum();
        let quadrature = |steps: Vec<(f64, f64)>| {
            let lanczos = Mat::from_fn(steps.len(), steps.len(), |i, j| match i.checked_sub(j) {
                Some(0) => {
                    steps[i].0.recip() + i.checked_sub(1).map_or(0.0, |i| steps[i].1 / steps[i].0)
                }
                Some(1) => steps[j].1.sqrt() / steps[j].0,
                _ => 0.0,
            });
            let (values, vectors) =
                eigen(lanczos.as_ref(), Par::Seq).map_err(|_| Error::NotPositive)?;
            let terms =
                values.iter().enumerate().map(|(j, value)| vectors[(0, j)].powi(2) * value.ln());
            Ok(of_units + n as f64 * terms.sum::<f64>())
        };
        history.into_iter().map(quadrature).collect()
    }

    /// Each column has its own recurrence, and all share the products.
    fn conjugate_gradients(
        &self,
        variances: &[f64],
        (block, columns): (&[f64], usize),
        solution: &mut Vec<f64>,
        precondition: &dyn Fn(&[f64]) -> Vec<f64>,
        tolerance: f64,
        progress: Progress,
    ) -> Result<History, Error> {
        let multiply = |block: &[f64]| self.stack.multiply(self.terms, variances, block, columns);
        let mut residual = block.to_vec();
        if solution.is_empty() {
            solution.resize(block.len(), 0.0);
        } else {
            add_columns(&mut residual, &vec![-1.0; columns], &multiply(solution));
        }
        let whole = column_dots(block, &precondition(block), columns);
        let mut direction = precondition(&residual);
        let (mut left, mut history) =
            (column_dots(&residual, &direction, columns), vec![vec![]; columns]);
        for _ in 0..MOST_STEPS {
            let is_open = |at: usize| left[at] > tolerance.powi(2) * whole[at] && whole[at] > 0.0;
            let open: Vec<_> = (0..columns).filter(|&at| is_open(at)).collect();
            let Some(worst) = open.iter().map(|&at| left[at] / whole[at]).reduce(f64::max) else {
                return Ok(history);
            };
            progress.report("solving", 0.5 * worst.ln() / tolerance.ln())?;
            let image = multiply(&direction);
            let (curvatures, mut steps) =
                (column_dots(&direction, &image, columns), vec![0.0; columns]);
            if !open.iter().all(|&at| curvatures[at] > 0.0) {
                return Err(Error::NotPositive);
            }
            open.iter().for_each(|&at| steps[at] = left[at] / curvatures[at]);
            add_columns(solution, &steps, &direction);
            add_columns(&mut residual, &steps.iter().map(|step| -step).collect::<Vec<_>>(), &image);
            let (mut next, mut weights) = (precondition(&residual), vec![0.0; columns]);
            let now = column_dots(&residual, &next, columns);
            for at in open {
                weights[at] = now[at] / left[at];
                history[at].push((steps[at], weights[at]));
            }
            add_columns(&mut next, &weights, &direction);
            (direction, left) = (next, now);
        }
        Err(Error::NoConvergence("the conjugate-gradient solver"))
    }
}

/// Multiplies each row of a block by a power of its unit.
pub fn scale_rows(mut block: Vec<f64>, units: &[f64], power: f64) -> Vec<f64> {
    let columns = block.len() / units.len();
    for (row, unit) in block.chunks_mut(columns).zip(units) {
        let factor = unit.powf(power);
        row.iter_mut().for_each(|value| *value *= factor);
    }
    block
}

/// Adds each column of a block, times its own factor.
fn add_columns(sum: &mut [f64], factors: &[f64], block: &[f64]) {
    for (sums, row) in sum.chunks_mut(factors.len()).zip(block.chunks(factors.len())) {
        sums.iter_mut()
            .zip(factors)
            .zip(row)
            .for_each(|((sum, factor), value)| *sum += factor * value);
    }
}
