//! Traits: from causal variants, from any relatedness, or from the place where someone lives.

mod lanczos;

use base::Progress;
use base::words::count;
use genotypes::{Filter, Genotypes, MISSING, Variant};
use grm_core::{Kind, Relatedness};
use rand::RngExt;
use rand_distr::StandardNormal;
use samples::Samples;

use crate::Error;
use crate::derived::each_variant;
use crate::error::{share, within};
use crate::random::Job;

/// A simulated trait, with the truth behind it.
#[derive(Debug, Clone, PartialEq)]
pub struct Phenotypes {
    /// The samples.
    pub samples: Samples,
    /// The value of each, or its liability if the trait is binary.
    pub values: Vec<f64>,
    /// The genetic part of each value.
    pub genetic: Vec<f64>,
    /// Who is a case, if the trait is binary.
    pub cases: Option<Vec<bool>>,
    /// The causal variants, in their order.
    pub effects: Vec<Effect>,
}

/// A causal variant.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// The variant.
    pub variant: Variant,
    /// The frequency of its alternate allele.
    pub frequency: f64,
    /// What each copy of that allele adds to the value.
    pub beta: f64,
}

/// An additive trait. The genetic values are scaled to a mean of 0 and a variance of
/// `heritability` over the samples, and normal noise has the rest of a variance of 1.
/// ```
/// use sim_genealogy::pedigree::{Generation, Pedigree};
///
/// let plan = [Generation { men: 50, women: 50, ..Default::default() }; 3];
/// let pedigree = Pedigree::simulate(&plan, 1, base::Progress::NONE)?.pedigree;
/// let disease = sim_genealogy::HeritableTrait { prevalence: Some(0.1), ..Default::default() };
/// let cases = disease.on_relatedness(&pedigree, 1, base::Progress::NONE)?.cases.unwrap();
/// assert_eq!(cases.iter().filter(|&&case| case).count(), 30);
/// # Ok::<(), sim_genealogy::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HeritableTrait {
    /// The genetic share of the variance. By default, 0.5.
    pub heritability: f64,
    /// The number of causal variants, drawn from those that vary. By default, all of them.
    pub causal_variants: Option<usize>,
    /// The variance of an effect goes with [p(1 − p)]^α. By default −1, so that each variant
    /// explains as much, as GCTA's GRM and the eGRM assume.
    pub alpha: f64,
    /// Makes the trait binary: this share of the samples, with the highest liabilities, are cases.
    pub prevalence: Option<f64>,
}

impl Default for HeritableTrait {
    fn default() -> Self {
        Self { heritability: 0.5, causal_variants: None, alpha: -1.0, prevalence: None }
    }
}

impl HeritableTrait {
    /// The trait of causal variants with normal effects, in two passes. A missing call counts as
    /// the mean.
    pub fn on_genotypes(
        &self,
        genotypes: &Genotypes,
        seed: u64,
        progress: Progress,
    ) -> Result<Phenotypes, Error> {
        self.check(genotypes.samples())?;
        within("alpha", self.alpha, -10.0..=10.0)?;
        let (filter, mut left) = (Filter { minor_count: 1..u32::MAX, ..Filter::default() }, 0);
        each_variant(genotypes, &filter, progress.part(0, 2), |_, _| left += 1)?;
        let mut wanted = self.causal_variants.unwrap_or(left);
        within("the number of causal variants", wanted as f64, 1.0..=left as f64)?;
        let (mut rng, mut effects) = (Job::Effects.generator(seed, 0), Vec::new());
        let mut genetic = vec![0.0; genotypes.samples().len()];
        each_variant(genotypes, &filter, progress.part(1, 2), |block, place| {
            // Selection sampling: each variant is causal with the chance wanted / left.
            if wanted > 0 && rng.random_range(0..left) < wanted {
                wanted -= 1;
                let (variant, p) =
                    (block.variants()[place].clone(), block.counts()[place].frequency());
                let beta =
                    rng.sample::<f64, _>(StandardNormal) * (p * (1.0 - p)).powf(self.alpha / 2.0);
                let step = if variant.haploid { beta / 2.0 } else { beta };
                block.calls(place).for_each_other(0, |sample, call| {
                    genetic[sample] += step * if call == MISSING { 2.0 * p } else { call.into() };
                });
                effects.push(Effect { variant, frequency: p, beta });
            }
            left = left.saturating_sub(1);
        })?;
        self.complete(genotypes.samples(), genetic, effects, seed)
    }

    /// The trait of a [`random_effect`], which needs no variants and no α.
    pub fn on_relatedness(
        &self,
        relatedness: &dyn Relatedness,
        seed: u64,
        progress: Progress,
    ) -> Result<Phenotypes, Error> {
        self.check(relatedness.samples())?;
        let genetic = random_effect(relatedness, seed, progress)?;
        self.complete(relatedness.samples(), genetic, Vec::new(), seed)
    }

    fn check(&self, samples: &Samples) -> Result<(), Error> {
        within("the number of samples", samples.len() as f64, 2.0..=f64::MAX)?;
        share("the heritability", self.heritability)?;
        self.prevalence.map_or(Ok(()), |prevalence| case_count(prevalence, samples.len()).map(drop))
    }

    fn complete(
        &self,
        samples: &Samples,
        mut genetic: Vec<f64>,
        mut effects: Vec<Effect>,
        seed: u64,
    ) -> Result<Phenotypes, Error> {
        let mean = genetic.iter().sum::<f64>() / genetic.len() as f64;
        let variance =
            genetic.iter().map(|g| (g - mean).powi(2)).sum::<f64>() / genetic.len() as f64;
        // Below this, what varies is rounding error.
        if self.heritability > 0.0 && variance <= 1e-12 * mean * mean {
            let fault = "the samples do not differ genetically, so no trait of theirs is heritable";
            return Err(Error::Model(fault.into()));
        }
        let scale = if variance > 0.0 { (self.heritability / variance).sqrt() } else { 0.0 };
        genetic.iter_mut().for_each(|value| *value = scale * (*value - mean));
        effects.iter_mut().for_each(|effect| effect.beta *= scale);
        let (noise, spread) = (normals(Job::Environment, seed), (1.0 - self.heritability).sqrt());
        let values: Vec<_> = genetic.iter().zip(noise).map(|(g, e)| g + spread * e).collect();
        let cases = self.prevalence.map(|prevalence| cases(&values, prevalence)).transpose()?;
        Ok(Phenotypes { samples: samples.clone(), values, genetic, cases, effects })
    }
}

fn normals(job: Job, seed: u64) -> impl Iterator<Item = f64> {
    job.generator(seed, 0).sample_iter(StandardNormal)
}

fn case_count(prevalence: f64, samples: usize) -> Result<usize, Error> {
    share("the prevalence", prevalence)?;
    let cases = (prevalence * samples as f64).round() as usize;
    (1..samples).contains(&cases).then_some(cases).ok_or_else(|| {
        let (cases, samples) = (count(cases, "case"), count(samples, "sample"));
        Error::Model(format!(
            "a prevalence of {prevalence} makes {cases} in {samples}; bring it nearer to 0.5"
        ))
    })
}

fn cases(liabilities: &[f64], prevalence: f64) -> Result<Vec<bool>, Error> {
    let (wanted, mut sorted) = (case_count(prevalence, liabilities.len())?, liabilities.to_vec());
    let threshold = *sorted.select_nth_unstable_by(wanted - 1, |a, b| b.total_cmp(a)).1;
    Ok(liabilities.iter().map(|&liability| liability >= threshold).collect())
}

/// A draw from the normal distribution with mean 0 and covariance K, from products with K alone.
/// K may be singular, and its negative eigenvalues count as 0.
pub fn random_effect(
    relatedness: &dyn Relatedness,
    seed: u64,
    progress: Progress,
) -> Result<Vec<f64>, Error> {
    if let kind @ (Kind::King | Kind::Tmrca | Kind::VarGrm) = relatedness.kind() {
        let fault =
            format!("{} is not a covariance; give a GRM, an eGRM or a pedigree", kind.name());
        return Err(Error::Model(fault));
    }
    let noise = normals(Job::Effects, seed).take(relatedness.samples().len()).collect();
    lanczos::square_root_times(relatedness, noise, progress)
}

/// A trait that no gene affects: standard normal noise, raised in one deme. Fan, Mancuso and Chiang
/// (2022) use it to show confounding by recent structure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SharpTrait {
    /// The deme. By default 0, which is a corner of the grid.
    pub deme: i32,
    /// The rise there, in standard deviations. By default, 2.
    pub shift: f64,
    /// Makes the trait binary, as in [`HeritableTrait`].
    pub prevalence: Option<f64>,
}

impl Default for SharpTrait {
    fn default() -> Self {
        Self { deme: 0, shift: 2.0, prevalence: None }
    }
}

impl SharpTrait {
    /// The trait of `samples`, who live in `demes`, as [`demes_of`](crate::demes_of) gives them.
    ///
    /// # Panics
    /// If there is not one deme for each sample.
    pub fn simulate(
        &self,
        samples: &Samples,
        demes: &[i32],
        seed: u64,
    ) -> Result<Phenotypes, Error> {
        assert_eq!(samples.len(), demes.len(), "each sample needs one deme");
        within("the shift", self.shift, -1e6..=1e6)?;
        if !demes.contains(&self.deme) {
            return Err(Error::Model(format!(
                "no sample lives in deme {}; choose another",
                self.deme
            )));
        }
        let shifts = demes.iter().map(|&deme| if deme == self.deme { self.shift } else { 0.0 });
        let values: Vec<_> =
            shifts.zip(normals(Job::Environment, seed)).map(|(s, e)| s + e).collect();
        let cases = self.prevalence.map(|prevalence| cases(&values, prevalence)).transpose()?;
        let (samples, genetic) = (samples.clone(), vec![0.0; demes.len()]);
        Ok(Phenotypes { samples, values, genetic, cases, effects: Vec::new() })
    }
}
