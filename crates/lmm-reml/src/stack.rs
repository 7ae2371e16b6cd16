//! The records of one or two traits as one vector, and the terms of its covariance V = Σ θA.
//!
//! Each record is multiplied by the square root of its weight, so that residuals are alike.

use std::borrow::Cow;

use base::Progress;
use grm_core::{Matrix, Relatedness, Subset};

use crate::algebra::add_scaled;
use crate::error::ensure;
use crate::gls::Regression;
use crate::{Design, Error, Model, Records};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Genetic(usize),
    Permanent,
    Residual,
}

/// An effect's variance in a trait, or its covariance between two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Term {
    pub effect: Effect,
    pub traits: [usize; 2],
}

impl Term {
    pub fn is_variance(self) -> bool {
        self.traits[0] == self.traits[1]
    }

    /// Where the two variances of a covariance are.
    pub fn variances_in(self, terms: &[Term]) -> [usize; 2] {
        self.traits.map(|own| {
            terms.iter().take_while(|&&term| term != Term { traits: [own; 2], ..self }).count()
        })
    }
}

pub struct Stack<'a> {
    pub model: &'a Model<'a>,
    pub samples: Vec<usize>,
    pub traits: Vec<usize>,
    /// The square roots of the weights.
    pub roots: Vec<f64>,
    pub design: Design,
    pub regression: Regression,
    /// Each trait's variance, given its covariates.
    pub units: Vec<f64>,
    /// The residual comes last.
    pub terms: Vec<Term>,
}

/// A component in memory.
pub struct Entries<'a> {
    matrix: Cow<'a, Matrix>,
    /// For each sample that has records, its row.
    rows: Vec<usize>,
}

impl Entries<'_> {
    pub fn get(&self, a: usize, b: usize) -> f64 {
        self.matrix.values().get(self.rows[a], self.rows[b])
    }
}

impl<'a> Stack<'a> {
    pub fn new(model: &'a Model<'a>, each: &[&Records]) -> Result<Self, Error> {
        check(model, each)?;
        let total = each.iter().map(|records| records.samples.len()).sum();
        let (mut samples, mut traits, mut roots, mut values) = (vec![], vec![], vec![], vec![]);
        let (mut columns, mut units) = (Vec::new(), Vec::new());
        for (own, records) in each.iter().enumerate() {
            let (start, plain) =
                (samples.len(), Regression::new(&records.design, &records.values)?);
            let weight = |at: usize| records.weights.as_ref().map_or(1.0, |weights| weights[at]);
            let weighted = |column: &[f64]| -> Vec<f64> {
                column.iter().enumerate().map(|(at, value)| value * weight(at).sqrt()).collect()
            };
            samples.extend(&records.samples);
            traits.resize(samples.len(), own);
            roots.extend(weighted(&vec![1.0; records.values.len()]));
            values.extend(weighted(&records.values));
            let squares =
                plain.residual().enumerate().map(|(at, value)| value * value * weight(at));
            units.push(squares.sum::<f64>() / plain.freedom());
            for (name, column) in records.design.names().iter().zip(&records.design.columns) {
                let mut padded = vec![0.0; total];
                padded[start..samples.len()].copy_from_slice(&weighted(column));
                columns.push((name.clone(), padded));
            }
        }
        let design = Design::of(total, columns)?;
        ensure(
            design.dropped().is_empty(),
            "the weights make covariates collinear; even them out",
        )?;
        let regression = Regression::new(&design, &values)?;
        let mut stack =
            Self { model, samples, traits, roots, design, regression, units, terms: vec![] };
        let genetic = (0..model.components.len()).map(Effect::Genetic);
        let pairs = &[[0, 0], [1, 1], [0, 1]][..2 * each.len() - 1];
        for effect in
            genetic.chain(model.permanent.then_some(Effect::Permanent)).chain([Effect::Residual])
        {
            stack.terms.extend(pairs.iter().map(|&traits| Term { effect, traits }));
        }
        // Residuals covary only where a sample has both traits.
        if each.len() == 2 && stack.distinct(None).len() == total {
            stack.terms.pop();
        }
        Ok(stack)
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// The variance of each record's trait.
    pub fn record_units(&self) -> Vec<f64> {
        self.traits.iter().map(|&own| self.units[own]).collect()
    }

    /// The samples that have a record, or one of a given trait.
    pub fn distinct(&self, of: Option<usize>) -> Vec<usize> {
        let chosen = self
            .samples
            .iter()
            .zip(&self.traits)
            .filter(|&(_, &own)| of.is_none_or(|of| of == own));
        let mut samples: Vec<_> = chosen.map(|(&sample, _)| sample).collect();
        samples.sort_unstable();
        samples.dedup();
        samples
    }

    /// The samples of the components, with records or not.
    pub fn all_samples(&self) -> usize {
        self.model.components[0].relatedness.samples().len()
    }

    pub fn name(&self, effect: Effect) -> &str {
        match effect {
            Effect::Genetic(component) => &self.model.components[component].name,
            Effect::Permanent => "permanent environment",
            Effect::Residual => "residual",
        }
    }

    /// Each component's entries among `samples`.
    pub fn entries(
        &self,
        samples: &[usize],
        progress: Progress,
    ) -> Result<Vec<Entries<'a>>, Error> {
        let of = |relatedness: &'a dyn Relatedness| {
            let mut rows: Vec<_> = (0..self.all_samples()).collect();
            let Some(matrix) = relatedness.stored() else {
                samples.iter().enumerate().for_each(|(row, &sample)| rows[sample] = row);
                let matrix = Subset::new(relatedness, samples.to_vec()).dense(progress)?;
                return Ok(Entries { matrix: Cow::Owned(matrix), rows });
            };
            Ok(Entries { matrix: Cow::Borrowed(matrix), rows })
        };
        self.model.components.iter().map(|component| of(component.relatedness)).collect()
    }

    /// A term's entry for two records.
    #[inline]
    pub fn entry(&self, entries: &[Entries], term: Term, i: usize, j: usize) -> f64 {
        let (a, b) = (self.samples[i], self.samples[j]);
        match term.effect {
            _ if term.traits[0] + term.traits[1] != self.traits[i] + self.traits[j] => 0.0,
            Effect::Residual if term.is_variance() => f64::from(i == j),
            Effect::Genetic(component) => {
                self.roots[i] * self.roots[j] * entries[component].get(a, b)
            }
            _ => self.roots[i] * self.roots[j] * f64::from(a == b),
        }
    }

    /// Z′ times a trait's rows of a block: a row for every sample.
    pub fn gather(&self, of: usize, block: &[f64], columns: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.all_samples() * columns];
        for (at, row) in block.chunks(columns).enumerate().filter(|&(at, _)| self.traits[at] == of)
        {
            add_scaled(&mut sums[self.samples[at] * columns..], self.roots[at], row);
        }
        sums
    }

    /// Adds `factor` times a term times a block to `sum`.
    fn add_product(&self, sum: &mut [f64], factor: f64, term: Term, block: &[f64], columns: usize) {
        let [a, b] = term.traits;
        for [from, to] in [[a, b], [b, a]].into_iter().take(if a == b { 1 } else { 2 }) {
            let rows = sum.chunks_mut(columns).enumerate().filter(|&(at, _)| self.traits[at] == to);
            if term.effect == Effect::Residual && a == b {
                return rows.for_each(|(at, row)| add_scaled(row, factor, &block[at * columns..]));
            }
            let mut values = self.gather(from, block, columns);
            if let Effect::Genetic(component) = term.effect {
                values = self.model.components[component].relatedness.multiply(&values, columns);
            }
            rows.for_each(|(at, row)| {
                add_scaled(row, factor * self.roots[at], &values[self.samples[at] * columns..])
            });
        }
    }

    /// Σ θA times a block.
    pub fn multiply(
        &self,
        terms: &[Term],
        variances: &[f64],
        block: &[f64],
        columns: usize,
    ) -> Vec<f64> {
        let mut product = vec![0.0; block.len()];
        for (&term, &variance) in
            terms.iter().zip(variances).filter(|&(_, &variance)| variance != 0.0)
        {
            self.add_product(&mut product, variance, term, block, columns);
        }
        product
    }
}

fn check(model: &Model, each: &[&Records]) -> Result<(), Error> {
    let mut sets = model.components.iter().map(|component| component.relatedness.samples());
    let first = sets.next().ok_or_else(|| Error::Invalid("a model needs a component".into()))?;
    ensure(sets.all(|other| other.len() == first.len()), "the components need the same samples")?;
    ensure(
        model.tested.is_none_or(|tested| tested < model.components.len()),
        "the tested component is not in the model",
    )?;
    ensure(model.probes >= 2, "a Monte Carlo error takes at least two probes")?;
    for Records { samples, values, weights, .. } in each {
        let fits = samples.len() == values.len() && samples.iter().all(|&row| row < first.len());
        ensure(fits, "each record needs a sample of the components")?;
        let is_sound = |weights: &Vec<f64>| {
            weights.len() == values.len()
                && weights.iter().all(|&weight| weight > 0.0 && weight.is_finite())
        };
        ensure(weights.as_ref().is_none_or(is_sound), "each record needs a positive weight")?;
        let mut seen = vec![false; first.len()];
        let repeats = samples.iter().any(|&row| std::mem::replace(&mut seen[row], true));
        let is_plain = !repeats && weights.is_none() && !model.permanent;
        ensure(
            each.len() == 1 || is_plain,
            "two traits are fitted with one record of each for a sample, and no weights",
        )?;
    }
    Ok(())
}

/// A matrix's centred mean diagonal, unless it is nothing beside its plain one.
pub fn checked_scale(name: &str, centred: f64, plain: f64) -> Result<f64, Error> {
    match centred / plain.abs().max(f64::MIN_POSITIVE) {
        1e-7.. => Ok(centred),
        -1e-7.. => Err(Error::Flat(name.to_owned())),
        _ => Err(Error::NotPositive),
    }
}
