//! Aligned sequences, and their variable sites as haploid variants.

use base::FileError;
use base::words::{count, quoted};
use compact_str::{CompactString, ToCompactString};
use rayon::prelude::*;
use samples::Samples;

use crate::block::pack;
use crate::source::counted;
use crate::{Error, Genotypes, MISSING, Reader, Source, Variant};

/// What the characters of an alignment stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    /// Bases.
    Dna,
    /// Amino acids.
    Protein,
    /// States numbered from 0, as in binary data.
    Digits,
}

impl Alphabet {
    /// IUPAC's code for each set of bases, whose bits from the lowest stand for A, C, G and T.
    /// The empty set and the whole one are both unknown.
    pub const IUPAC: [u8; 16] = *b"?ACMGRSVTWYHKDB?";

    /// The characters that name one state. All others are gaps or ambiguous.
    pub fn states(self) -> &'static [u8] {
        match self {
            Self::Dna => b"ACGT",
            Self::Protein => b"ACDEFGHIKLMNPQRSTVWY",
            Self::Digits => b"0123456789",
        }
    }
}

/// Named sequences of one length, in memory.
/// ```
/// use genotypes::{Alignment, Filter, Genotypes};
///
/// let sequences = ["ACGT", "ACGA", "ac-a"].map(|text| text.as_bytes().to_vec());
/// let alignment = Alignment::new(samples::Samples::unnamed(3), sequences.into())?;
/// let (block, summary) = Genotypes::from(alignment).load(&Filter::default(), base::Progress::NONE)?;
/// assert_eq!((block.variants()[0].id.as_str(), summary.constant_sites), ("4", 3));
/// assert_eq!(block.calls(0).iter().collect::<Vec<_>>(), [2, 0, 0]);
/// # Ok::<(), genotypes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alignment {
    samples: Samples,
    sequences: Vec<Vec<u8>>,
    alphabet: Alphabet,
}

impl Alignment {
    /// An alignment with a sequence for each sample. Letters become capitals, and RNA's U a T.
    pub fn new(samples: Samples, mut sequences: Vec<Vec<u8>>) -> Result<Self, Error> {
        let sites = sequences.first().map_or(0, Vec::len);
        if samples.len() != sequences.len() || sites == 0 {
            return Err(Error::Invalid("each sample needs one sequence, not empty".to_owned()));
        }
        let mut seen = [0_usize; 256];
        for (id, sequence) in samples.iter().zip(&mut sequences) {
            if sequence.len() != sites {
                let (id, first, own) =
                    (quoted(id), quoted(&samples[0]), count(sequence.len(), "site"));
                let message =
                    format!("{id} has {own} and {first} has {sites}; align the sequences");
                return Err(Error::Invalid(message));
            }
            sequence.make_ascii_uppercase();
            sequence.iter().for_each(|&byte| seen[usize::from(byte)] += 1);
            let odd = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"-?.*~".contains(byte);
            if (0..=255).filter(odd).any(|byte| seen[usize::from(byte)] > 0) {
                let site = sequence.iter().position(odd).unwrap_or(0);
                let (id, found) = (quoted(id), sequence[site].escape_ascii());
                let message =
                    format!("site {} of {id} is '{found}'; write ? if it is unknown", site + 1);
                return Err(Error::Invalid(message));
            }
        }
        let total = |bytes: &[u8]| bytes.iter().map(|&byte| seen[usize::from(byte)]).sum::<usize>();
        let alphabet = match (total(Alphabet::Digits.states()), total(b"ACGTU"), total(b"EFILPQ")) {
            (0, _, 0) => Alphabet::Dna,
            (0, ..) => Alphabet::Protein,
            (_, 0, 0) => Alphabet::Digits,
            _ => {
                let message = "the sequences mix digits with letters; keep one kind of character";
                return Err(Error::Invalid(message.to_owned()));
            }
        };
        if alphabet == Alphabet::Dna && total(b"U") > 0 {
            sequences.iter_mut().flatten().filter(|base| **base == b'U').for_each(|u| *u = b'T');
        }
        Ok(Self { samples, sequences, alphabet })
    }

    /// The samples.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The sequence of each sample.
    pub fn sequences(&self) -> &[Vec<u8>] {
        &self.sequences
    }

    /// The same, to keep.
    pub fn into_sequences(self) -> Vec<Vec<u8>> {
        self.sequences
    }

    /// The length of the sequences.
    pub fn sites(&self) -> usize {
        self.sequences[0].len()
    }

    /// What the characters stand for.
    pub fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    /// The sites, counted from 0, that show more than one state.
    pub fn variable_sites(&self) -> Vec<usize> {
        const WIDTH: usize = 4096;
        let mut bits = [0_u32; 256];
        for (bit, &state) in self.alphabet.states().iter().enumerate() {
            bits[usize::from(state)] = 1 << bit;
        }
        let stretch = |start: usize| {
            let mut seen = vec![0; WIDTH];
            for sequence in &self.sequences {
                let states = seen.iter_mut().zip(&sequence[start..]);
                states.for_each(|(seen, &state)| *seen |= bits[usize::from(state)]);
            }
            (start..).zip(seen).filter(|(_, seen)| seen.count_ones() > 1).map(|(site, _)| site)
        };
        (0..self.sites()).into_par_iter().step_by(WIDTH).flat_map_iter(stretch).collect()
    }
}

/// Each variable site is a haploid variant on chromosome `1`, with its number from 1 as ID and
/// position, and its commonest state as the reference. Of 0 and 1, the reference is 0.
impl From<Alignment> for Genotypes {
    fn from(alignment: Alignment) -> Self {
        Self::new(Sites { variable: alignment.variable_sites(), alignment })
    }
}

struct Sites {
    alignment: Alignment,
    variable: Vec<usize>,
}

impl Source for Sites {
    fn samples(&self) -> &Samples {
        &self.alignment.samples
    }

    fn constant_sites(&self) -> usize {
        self.alignment.sites() - self.variable.len()
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        let Alignment { sequences, alphabet, .. } = &self.alignment;
        Ok(counted(self.variable.len(), |index, block| {
            let site = self.variable[index];
            let mut column: Vec<_> = sequences.iter().map(|sequence| sequence[site]).collect();
            let mut seen = [0_u32; 256];
            column.iter().for_each(|&state| seen[usize::from(state)] += 1);
            let mut states = alphabet.states().to_vec();
            states.retain(|&state| seen[usize::from(state)] > 0);
            if states != b"01" {
                states.sort_by_key(|&state| std::cmp::Reverse(seen[usize::from(state)]));
            }
            let mut calls = [MISSING; 256];
            states.iter().for_each(|&state| calls[usize::from(state)] = 2);
            calls[usize::from(states[0])] = 0;
            column.iter_mut().for_each(|state| *state = calls[usize::from(*state)]);
            let others: Vec<_> = states[1..].chunks(1).collect();
            let variant = Variant {
                reference: CompactString::from_utf8_lossy(&states[..1]),
                alternate: CompactString::from_utf8_lossy(&others.join(&b',')),
                haploid: true,
                ..Variant::new("1", site as u64 + 1, &(site + 1).to_compact_string())
            };
            block.push_with(variant, |words| pack(&column, words));
            Ok(())
        }))
    }
}
