//! One simulated data set: its variants and true matrix, traits drawn from them, and their tests.

use anyhow::Context;
use nalgebra::{DMatrix, DVector};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::reproduce::Study;

/// y = Σ β g + u + e, with standardised variants g, and u drawn from the true tree's eGRM.
#[derive(Clone, Copy)]
pub struct Model {
    pub causal: usize,
    /// The least and the greatest β.
    pub effects: (f64, f64),
    /// The standard deviations of u and e.
    pub tree: f64,
    pub noise: f64,
}

pub struct Data<'a> {
    study: &'a Study<'a>,
    names: Vec<String>,
    /// Each variable site, counted from 1, with 1 for all but its commonest state, standardised.
    variants: Vec<(usize, DVector<f64>)>,
    matrix: DMatrix<f64>,
    /// The causal sites of each trait in `traits.tsv`.
    causes: Vec<Vec<usize>>,
    rng: ChaCha8Rng,
}

impl<'a> Data<'a> {
    /// From `clean.fasta`, and the eGRM of the same samples in `true.tsv`.
    pub fn open(study: &'a Study, seed: usize) -> anyhow::Result<Self> {
        let (names, rows): (Vec<_>, Vec<_>) =
            study.0.sequences("paper/clean.fasta")?.into_iter().unzip();
        let variant = |site: usize| {
            let carriers = |state: &u8| rows.iter().filter(|row| row[site] == *state).count();
            let commonest = *b"TGCA10".iter().max_by_key(|state| carriers(state))?;
            let calls =
                DVector::from_fn(rows.len(), |row, _| f64::from(rows[row][site] != commonest));
            (calls.sum() > 0.0)
                .then(|| (site + 1, calls.add_scalar(-calls.mean()) / calls.variance().sqrt()))
        };
        let table = study.0.shell.read_file("paper/true.tsv")?;
        let cells = table.lines().skip(1).flat_map(|line| line.split('\t').skip(1));
        let matrix = DMatrix::from_vec(
            rows.len(),
            rows.len(),
            cells.map(str::parse).collect::<Result<_, _>>()?,
        );
        let (variants, rng) = (
            (0..rows[0].len()).filter_map(variant).collect(),
            ChaCha8Rng::seed_from_u64(seed as u64),
        );
        Ok(Self { study, names, variants, matrix, causes: Vec::new(), rng })
    }

    /// Replaces the traits.
    pub fn draw(&mut self, model: Model, traits: usize) -> anyhow::Result<()> {
        let n = self.names.len();
        let covariance =
            &self.matrix * model.tree.powi(2) + DMatrix::identity(n, n) * model.noise.powi(2);
        let root = covariance.cholesky().context("the covariance is singular")?.unpack();
        let (mut header, mut rows) = ("IID".to_owned(), self.names.clone());
        self.causes.clear();
        for index in 0..traits {
            let mut values =
                &root * DVector::from_fn(n, |_, _| self.rng.sample::<f64, _>(StandardNormal));
            let causes: Vec<_> = self.variants.sample(&mut self.rng, model.causal).collect();
            for (_, calls) in &causes {
                values += calls * self.rng.random_range(model.effects.0..=model.effects.1);
            }
            self.causes.push(causes.iter().map(|(site, _)| *site).collect());
            header += &format!("\ty{index}");
            rows.iter_mut().zip(&values).for_each(|(row, value)| *row += &format!("\t{value}"));
        }
        Ok(self
            .study
            .0
            .shell
            .write_file("paper/traits.tsv", format!("{header}\n{}\n", rows.join("\n")))?)
    }

    /// Tests `seen.fasta` for each trait with these options of `limu`, and pools the `columns` of p-values.
    pub fn test<const N: usize>(
        &self,
        options: &str,
        columns: [&str; N],
    ) -> anyhow::Result<[Tests; N]> {
        let mut all = [const { Tests { causal: Vec::new(), others: Vec::new() } }; N];
        for (index, causes) in self.causes.iter().enumerate() {
            self.study.argkin(&format!("limu @seen.fasta --pheno @traits.tsv --trait y{index} {options} --threads 1 -o @tests.tsv"))?;
            let table = self.study.0.shell.read_file("paper/tests.tsv")?;
            let rows: Vec<Vec<_>> = table.lines().map(|line| line.split('\t').collect()).collect();
            let place = |name| {
                rows[0].iter().position(|cell| *cell == name).context("the table lacks a column")
            };
            for (tests, column) in all.iter_mut().zip(columns) {
                let (id, column) = (place("id")?, place(column)?);
                for row in &rows[1..] {
                    let kind = if causes.contains(&row[id].parse()?) {
                        &mut tests.causal
                    } else {
                        &mut tests.others
                    };
                    kind.push(row[column].parse().unwrap_or(1.0));
                }
            }
        }
        Ok(all)
    }
}

/// The p-values of the causal variants, and of the others.
pub struct Tests {
    causal: Vec<f64>,
    others: Vec<f64>,
}

impl Tests {
    /// For each causal variant, the share of the others that rank before it.
    fn ranks(&self) -> impl Iterator<Item = f64> {
        let before = |own: &f64| {
            self.others
                .iter()
                .map(|other| f64::from(other.total_cmp(own).reverse() as i8 + 1) / 2.0)
                .sum::<f64>()
        };
        self.causal.iter().map(move |own| before(own) / self.others.len() as f64)
    }

    /// The area under the ROC curve.
    pub fn area(&self) -> f64 {
        1.0 - self.ranks().sum::<f64>() / self.causal.len() as f64
    }

    /// The true positive rate at a false positive rate of 0.05.
    pub fn power(&self) -> f64 {
        self.ranks().filter(|&rank| rank <= 0.05).count() as f64 / self.causal.len() as f64
    }

    /// The shares of the other variants whose p-values are below 0.05 and 0.01.
    pub fn false_positives(&self) -> [f64; 2] {
        [0.05, 0.01].map(|level| {
            self.others.iter().filter(|&&p| p < level).count() as f64 / self.others.len() as f64
        })
    }
}

#[test]
fn a_tie_counts_half() {
    let tests = Tests { causal: vec![0.001, 0.5], others: vec![0.02, 0.5, 0.7, 0.9] };
    assert_eq!((tests.area(), tests.power(), tests.false_positives()), (0.8125, 0.5, [0.25, 0.0]));
}
