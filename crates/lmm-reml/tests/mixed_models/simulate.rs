//! Seeded cohorts and traits.

use grm_core::{Kind, Triangle};
use lmm_reml::{Design, Records};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal};

use crate::naive::{Matrix, Vector};

pub struct Random(ChaCha8Rng);

/// A matrix with a square root of it, for drawing effects.
pub struct Effect {
    pub root: Matrix,
    pub k: Matrix,
}

impl Effect {
    fn new(root: Matrix) -> Self {
        Self { k: &root * root.transpose(), root }
    }

    /// The GRM of dosages, centred and with a mean diagonal of 1.
    pub fn of(dosages: &Matrix) -> Self {
        let centred = centre(dosages);
        Self::new(&centred * ((dosages.nrows() as f64).sqrt() / centred.norm()))
    }
}

pub fn centre(columns: &Matrix) -> Matrix {
    let means = columns.row_mean();
    columns.map_with_location(|_, j, value| value - means[j])
}

pub fn triangle(k: &Matrix) -> Triangle {
    Triangle::from_fn(k.nrows(), |i, j| k[(i, j)]).unwrap()
}

pub fn stored(k: &Matrix) -> grm_core::Matrix {
    grm_core::Matrix::new(samples::Samples::unnamed(k.nrows()), triangle(k), Kind::Grm)
}

/// The design of a matrix whose first column is the mean.
pub fn design(x: &Matrix) -> Design {
    let columns =
        x.column_iter().skip(1).map(|column| ("x".to_owned(), column.iter().copied().collect()));
    Design::new(x.nrows(), columns).unwrap()
}

/// One record for each of the first samples.
pub fn records(x: &Matrix, y: &Vector) -> Records {
    Records::new((0..y.len()).collect(), y.as_slice().to_vec(), design(x))
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    pub fn normal(&mut self, len: usize, variance: f64) -> Vector {
        Vector::from_fn(len, |_, _| self.0.sample::<f64, _>(StandardNormal) * variance.sqrt())
    }

    pub fn effect(&mut self, effect: &Effect, variance: f64) -> Vector {
        &effect.root * self.normal(effect.root.ncols(), variance)
    }

    /// A trait with this heritability.
    pub fn heritable(&mut self, effect: &Effect, heritability: f64) -> Vector {
        self.effect(effect, heritability) + self.normal(effect.k.nrows(), 1.0 - heritability)
    }

    /// The highest `share` of a liability are cases.
    pub fn binary(&mut self, effect: &Effect, heritability: f64, share: f64) -> Vector {
        let liability = self.heritable(effect, heritability);
        let mut sorted = liability.as_slice().to_vec();
        sorted.sort_by(|a, b| b.total_cmp(a));
        liability.map(|value| f64::from(value > sorted[(share * sorted.len() as f64) as usize]))
    }

    /// A mean, and a covariate far from 0.
    pub fn covariates(&mut self, n: usize) -> Matrix {
        Matrix::from_columns(&[Vector::repeat(n, 1.0), self.normal(n, 4.0).add_scalar(10.0)])
    }

    /// Unlinked dosages of families of four full sibs.
    pub fn sibs(&mut self, n: usize, variants: usize) -> Matrix {
        let mut dosages = Matrix::zeros(n, variants);
        for mut column in dosages.column_iter_mut() {
            let frequency = 0.1 + 0.4 * self.uniform();
            for family in column.as_mut_slice().chunks_mut(4) {
                let alleles = [(); 4].map(|()| f64::from(self.uniform() < frequency));
                family.fill_with(|| {
                    alleles[self.0.random_range(0..2)] + alleles[self.0.random_range(2..4)]
                });
            }
        }
        dosages
    }

    /// The eGRM of a coalescent tree, and its clades as variants.
    pub fn tree(&mut self, tips: usize) -> (Effect, Matrix) {
        let unit = |tip| Vector::from_fn(tips, |row, _| f64::from(row == tip));
        let (mut lineages, mut time): (Vec<_>, f64) =
            ((0..tips).map(|tip| (unit(tip), 0.0)).collect(), 0.0);
        let (mut clades, mut scaled, mut total) = (Vec::new(), Vec::new(), 0.0);
        while lineages.len() > 1 {
            time += self.0.sample::<f64, _>(Exp1) / (lineages.len() * (lineages.len() - 1)) as f64;
            let mut parent = Vector::zeros(tips);
            for _ in 0..2 {
                let (clade, born) = lineages.swap_remove(self.0.random_range(0..lineages.len()));
                let share = clade.mean();
                scaled.push(
                    clade.add_scalar(-share) * ((time - born) / (share * (1.0 - share))).sqrt(),
                );
                (parent, total) = (parent + &clade, total + time - born);
                clades.push(clade);
            }
            lineages.push((parent, time));
        }
        (
            Effect::new(Matrix::from_columns(&scaled) / f64::sqrt(total)),
            Matrix::from_columns(&clades),
        )
    }
}
