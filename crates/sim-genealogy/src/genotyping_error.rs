//! Alleles that are read wrongly.

use genotypes::{Alignment, Filter, Genotypes, MISSING};

use crate::Error;
use crate::alignment::substitute;
use crate::derived::derive;
use crate::error::share;
use crate::random::{Job, each_success};

/// Each allele is read as another, independently. Missing calls, gaps and ambiguous bases stay.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct GenotypingError {
    /// The chance that an allele is wrong. To draw a share e of bases anew from all four, as the
    /// LiMU paper does, is a rate of 0.75 e.
    pub rate: f64,
}

impl GenotypingError {
    /// The genotypes with errors, which are the same each time that they are read.
    pub fn apply(&self, genotypes: &Genotypes, seed: u64) -> Result<Genotypes, Error> {
        let rate = self.checked_rate()?;
        Ok(derive(genotypes, Filter::default(), move |number, block, place, out| {
            let (variant, truth) = (&block.variants()[place], block.calls(place));
            let ploidy = if variant.haploid { 1 } else { 2 };
            let mut calls = vec![0; block.samples()];
            truth.for_each_other(0, |sample, call| {
                calls[sample] = if call == MISSING { call } else { call.min(ploidy) };
            });
            let mut rng = Job::GenotypingError.generator(seed, number);
            for copy in 0..ploidy {
                each_success(calls.len(), rate, &mut rng, |sample, _| match truth.get(sample) {
                    MISSING => {}
                    call if call > copy => calls[sample] -= 1,
                    _ => calls[sample] += 1,
                });
            }
            out.push(variant.clone(), &calls)
        }))
    }

    /// The alignment with errors, at constant sites too.
    pub fn apply_to_alignment(&self, alignment: &Alignment, seed: u64) -> Result<Alignment, Error> {
        let (rate, mut sequences) = (self.checked_rate()?, alignment.sequences().to_vec());
        let mut states = alignment.alphabet().states();
        if alignment.alphabet() == genotypes::Alphabet::Digits {
            // Binary data must not gain the digits from 2 to 9.
            let last = sequences.iter().flatten().filter(|state| state.is_ascii_digit()).max();
            states = &states[..=last.map_or(1, |&last| usize::from(last - b'0').max(1))];
        }
        let mut rng = Job::GenotypingError.generator(seed, 0);
        sequences.iter_mut().for_each(|sequence| substitute(sequence, states, rate, &mut rng));
        Ok(Alignment::new(alignment.samples().clone(), sequences)?)
    }

    fn checked_rate(&self) -> Result<f64, Error> {
        share("the genotyping error rate", self.rate).map(|()| self.rate)
    }
}
