//! Genotypes by gene dropping (MacCluer et al. 1986), 64 variants at a time in each word.

use base::FileError;
use genotypes::{Block, Genotypes, Reader, Sex, Source, Variant};
use rand::RngExt;
use samples::Samples;

use super::Pedigree;
use crate::Error;
use crate::derived::as_read;
use crate::error::{share, within};
use crate::random::{Generator, Job, each_success};

/// The binary digits of an allele frequency.
const DIGITS: usize = 16;

/// The settings of gene dropping. Founders are in Hardy-Weinberg and linkage equilibrium, variants
/// are evenly spaced, and crossovers do not interfere.
/// ```
/// use sim_genealogy::pedigree::{GeneDrop, Generation, Pedigree};
///
/// let plan = [Generation { men: 10, women: 10, ..Default::default() }; 3];
/// let pedigree = Pedigree::simulate(&plan, 1, base::Progress::NONE)?.pedigree;
/// assert_eq!(GeneDrop::default().simulate(&pedigree, 1)?.samples(), pedigree.samples());
/// # Ok::<(), sim_genealogy::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct GeneDrop {
    /// The number of variants. By default, 10,000.
    pub variants: usize,
    /// The number of chromosomes. By default, 22.
    pub chromosomes: usize,
    /// The length of each, at a million bases to a centimorgan; with none, all variants are
    /// unlinked. By default, 160.
    pub centimorgans: Option<f64>,
    /// The bounds of the founders' allele frequencies, which are uniform. By default, 0.05 and 0.5.
    pub frequencies: [f64; 2],
}

impl Default for GeneDrop {
    fn default() -> Self {
        Self {
            variants: 10_000,
            chromosomes: 22,
            centimorgans: Some(160.0),
            frequencies: [0.05, 0.5],
        }
    }
}

impl GeneDrop {
    /// The genotypes of all members. They are made as they are read, and the same each time.
    pub fn simulate(&self, pedigree: &Pedigree, seed: u64) -> Result<Genotypes, Error> {
        within("the number of variants", self.variants as f64, 1.0..=1e9)?;
        within("the number of chromosomes", self.chromosomes as f64, 1.0..=1e6)?;
        within("the length of a chromosome", self.centimorgans.unwrap_or(0.0), 0.0..=1e6)?;
        share("the least allele frequency", self.frequencies[0])?;
        within("the greatest allele frequency", self.frequencies[1], self.frequencies[0]..=1.0)?;
        Ok(Genotypes::new(Dropped { settings: *self, pedigree: pedigree.clone(), seed }))
    }
}

struct Dropped {
    settings: GeneDrop,
    pedigree: Pedigree,
    seed: u64,
}

impl Source for Dropped {
    fn samples(&self) -> &Samples {
        &self.pedigree.samples
    }

    fn sex(&self, sample: usize) -> Option<Sex> {
        self.pedigree.members[sample].sex
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        let GeneDrop { variants, chromosomes, centimorgans, .. } = self.settings;
        let mut stretches = (0..chromosomes).flat_map(move |chromosome| {
            let count = variants / chromosomes + usize::from(chromosome < variants % chromosomes);
            (0..count).step_by(64).map(move |first| (chromosome + 1, first, count))
        });
        let (size, mut rng) = (self.pedigree.members.len(), Job::GeneDrop.generator(self.seed, 0));
        let (mut strands, mut alleles) = (vec![[0_u64; 2]; size], vec![[0; 2]; size]);
        let (mut calls, mut made) = (vec![0; size], 0);
        Ok(Box::new(move |block: &mut Block| {
            let Some((chromosome, first, count)) = stretches.next() else { return Ok(1.0) };
            let gap = centimorgans.map(|length| length / count as f64);
            recombine(strands.as_flattened_mut(), first == 0, gap, &mut rng);
            self.transmit(&strands, &mut alleles, &mut rng);
            let bases = (1e6 * gap.unwrap_or(1e-3)).max(1.0);
            for bit in 0..(count - first).min(64) {
                for (call, [a, b]) in calls.iter_mut().zip(&alleles) {
                    *call = ((a >> bit & 1) + (b >> bit & 1)) as u8;
                }
                made += 1;
                let position = (bases * (first + bit + 1) as f64).round() as u64;
                let place = Variant::new(&chromosome.to_string(), position, &format!("snp_{made}"));
                let variant = Variant { reference: "A".into(), alternate: "G".into(), ..place };
                block.push(variant, &calls).map_err(as_read)?;
            }
            Ok(made as f64 / variants as f64)
        }))
    }
}

/// Moves each meiosis on by 64 variants, `gap` centimorgans apart. A bit says which of the parent's
/// two strands is passed on at that variant.
fn recombine(strands: &mut [u64], new_chromosome: bool, gap: Option<f64>, rng: &mut Generator) {
    if new_chromosome || gap.is_none() {
        rng.fill(strands);
    }
    if let Some(gap) = gap {
        strands.iter_mut().for_each(|word| *word = (*word >> 63).wrapping_neg());
        let haldane = -0.5 * (-0.02 * gap).exp_m1();
        each_success(64 * strands.len(), haldane, rng, |at, _| {
            strands[at / 64] ^= u64::MAX << (at % 64)
        });
    }
}

impl Dropped {
    /// Draws 64 variants' alleles for unknown parents, and passes them down along `strands`.
    fn transmit(&self, strands: &[[u64; 2]], alleles: &mut [[u64; 2]], rng: &mut Generator) {
        let ([least, most], mut digits) = (self.settings.frequencies, [0_u64; DIGITS]);
        for bit in 0..64 {
            let frequency = least + rng.random::<f64>() * (most - least);
            let scaled = (frequency * f64::from(1 << DIGITS)).round() as u16;
            (0..DIGITS).for_each(|digit| digits[digit] |= u64::from(scaled >> digit & 1) << bit);
        }
        for row in self.pedigree.descent.rows.iter().map(|&row| row as usize) {
            for (side, parent) in self.pedigree.members[row].parents.into_iter().enumerate() {
                alleles[row][side] = match parent.map(|parent| alleles[parent as usize]) {
                    Some([a, b]) => a & !strands[row][side] | b & strands[row][side],
                    // Compares 64 uniform numbers with the frequencies, from the last digit up.
                    None => digits.iter().fold(0, |below, digit| {
                        let coins: u64 = rng.random();
                        coins & below | !coins & digit
                    }),
                };
            }
        }
    }
}
