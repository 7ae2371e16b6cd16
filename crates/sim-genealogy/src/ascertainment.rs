//! The variants that a genotyping array would show (Fan, Mancuso and Chiang 2022).

use base::Progress;
use genotypes::{Filter, Genotypes};
use rand::RngExt;
use rand_distr::Exp1;

use crate::Error;
use crate::derived::{derive, each_variant};
use crate::error::share;
use crate::random::Job;

/// A share of the variants that are not too rare, drawn without replacement with weight p(1 − p).
///
/// The paper prints the reciprocal of this weight, against its stated aim of favouring common
/// variants.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ascertainment {
    /// The share of the eligible variants to keep. By default, 0.2.
    pub share: f64,
    /// The copies of its rarer allele that make a variant eligible. By default, 5.
    pub least_minor_count: u32,
}

impl Default for Ascertainment {
    fn default() -> Self {
        Self { share: 0.2, least_minor_count: 5 }
    }
}

/// The variants that were drawn.
#[derive(Clone)]
pub struct Ascertained {
    /// Their genotypes, in the original order.
    pub genotypes: Genotypes,
    /// The number of variants in all.
    pub variants: usize,
    /// Those that were common enough.
    pub eligible: usize,
    /// Those that were drawn.
    pub kept: usize,
}

impl Ascertainment {
    /// Draws the variants in one pass. The result reads `genotypes` again whenever it is read.
    pub fn apply(
        &self,
        genotypes: &Genotypes,
        seed: u64,
        progress: Progress,
    ) -> Result<Ascertained, Error> {
        share("the share of variants to keep", self.share)?;
        let filter = Filter { minor_count: self.least_minor_count..u32::MAX, ..Filter::default() };
        // The first of exponential clocks to ring are a weighted sample (Efraimidis and Spirakis).
        let (mut rng, mut clocks) = (Job::Ascertainment.generator(seed, 0), Vec::new());
        let variants = each_variant(genotypes, &filter, progress, |block, place| {
            let p = block.counts()[place].frequency();
            clocks.push((rng.sample::<f64, _>(Exp1) / (p * (1.0 - p)), clocks.len()));
        })?;
        let (eligible, kept) = (clocks.len(), (self.share * clocks.len() as f64).round() as usize);
        if kept == 0 {
            return Err(Error::Model(format!(
                "a share of {} of {eligible} eligible variants is none; raise it, or simulate more",
                self.share
            )));
        }
        clocks.select_nth_unstable_by(kept - 1, |a, b| a.0.total_cmp(&b.0));
        let mut drawn = vec![false; eligible];
        clocks[..kept].iter().for_each(|&(_, number)| drawn[number] = true);
        let genotypes = derive(genotypes, filter, move |number, block, place, out| {
            if drawn.get(number) == Some(&true) {
                out.push_from(block, place);
            }
            Ok(())
        });
        Ok(Ascertained { genotypes, variants, eligible, kept })
    }
}
