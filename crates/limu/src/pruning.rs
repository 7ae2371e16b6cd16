//! Felsenstein's pruning (1973) as a factorisation: independent contrasts, from the tips up.

use base::simd::vectorised;
use egrm::Forest;
use lmm_reml::Factor;

/// The variants that go up the tree together.
const LANES: usize = 16;

/// Two clades become one. A clade's mean is kept in the row of its first tip.
struct Join {
    rows: [u32; 2],
    /// The second clade's share in the mean of both.
    share: f64,
    /// One over the variance of their difference.
    precision: f64,
}

pub struct Pruning {
    joins: Vec<Join>,
    /// The row of each clade that joins no other, and one over the variance of its mean.
    roots: Vec<(usize, f64)>,
    log_det: f64,
}

impl Pruning {
    /// The factor of `variance` times the forest's covariance, plus a diagonal.
    pub fn new(forest: &Forest, variance: f64, diagonal: &[f64]) -> Self {
        let (own, inner) = forest.weights.split_at(diagonal.len());
        // For each row, the variance of the mean that it holds, until that joins another.
        let mut open: Vec<_> = own
            .iter()
            .zip(diagonal)
            .map(|(weight, noise)| Some(variance * weight + noise))
            .collect();
        let (mut row_of, mut log_det): (Vec<u32>, f64) = ((0..own.len() as u32).collect(), 0.0);
        let join = |(children, weight): (&[u32; 2], &f64)| {
            let rows = children.map(|child| row_of[child as usize]);
            let [a, b] = rows.map(|row| open[row as usize].take().unwrap_or(f64::NAN));
            let precision = (a + b).recip();
            open[rows[0] as usize] = Some(variance * weight + a * b * precision);
            row_of.push(rows[0]);
            log_det += (a + b).ln();
            Join { rows, share: a * precision, precision }
        };
        let joins = forest.children.iter().zip(inner).map(join).collect();
        let roots: Vec<_> = open
            .iter()
            .enumerate()
            .filter_map(|(row, left)| Some((row, (*left)?.recip())))
            .collect();
        log_det -= roots.iter().map(|root| root.1.ln()).sum::<f64>();
        Self { joins, roots, log_det }
    }

    #[inline(always)]
    fn sum_squares(&self, means: &mut [[f64; LANES]]) -> [f64; LANES] {
        let mut sums = [0.0; LANES];
        for &Join { rows: [first, second], share, precision } in &self.joins {
            let (mut mean, other) = (means[first as usize], means[second as usize]);
            for lane in 0..LANES {
                let contrast = mean[lane] - other[lane];
                sums[lane] += contrast * contrast * precision;
                mean[lane] -= share * contrast;
            }
            means[first as usize] = mean;
        }
        for &(row, precision) in &self.roots {
            sums.iter_mut().zip(means[row]).for_each(|(sum, mean)| *sum += mean * mean * precision);
        }
        sums
    }
}

impl Factor for Pruning {
    fn log_det(&self) -> f64 {
        self.log_det
    }

    fn solve(&self, block: &mut [f64], columns: usize) {
        let places = |join: &Join| {
            let [first, second] = join.rows.map(|row| row as usize * columns);
            (0..columns).map(move |column| (first + column, second + column))
        };
        for join in &self.joins {
            for (a, b) in places(join) {
                let contrast = block[a] - block[b];
                (block[a], block[b]) =
                    (block[a] - join.share * contrast, contrast * join.precision);
            }
        }
        for &(row, precision) in &self.roots {
            block[row * columns..][..columns].iter_mut().for_each(|mean| *mean *= precision);
        }
        for join in self.joins.iter().rev() {
            for (a, b) in places(join) {
                let handed = join.share * block[a] - block[b];
                (block[a], block[b]) = (block[a] - handed, handed);
            }
        }
    }

    fn squares(&self, block: &[f64], columns: usize) -> Vec<f64> {
        let (mut means, mut squares) = (Vec::new(), Vec::with_capacity(columns + LANES));
        let padded = |rest: &[f64]| std::array::from_fn(|lane| *rest.get(lane).unwrap_or(&0.0));
        vectorised(
            #[inline(always)]
            || {
                for first in (0..columns).step_by(LANES) {
                    means.clear();
                    for row in block.chunks_exact(columns).map(|row| &row[first..]) {
                        means.push(row.first_chunk().copied().unwrap_or_else(|| padded(row)));
                    }
                    squares.extend(self.sum_squares(&mut means));
                }
            },
        );
        squares.truncate(columns);
        squares
    }
}
