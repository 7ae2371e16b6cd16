//! An alignment as its distinct columns.

use base::memory;
use base::words::quoted;
use genotypes::{Alignment, Alphabet};
use rustc_hash::FxHashMap;
use samples::Samples;

use crate::error::{Error, invalid};

/// The states that a character allows, a bit for each.
pub(crate) type Mask = u8;

/// What is known of the sites at which all sequences agree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Constants {
    /// They are in the alignment.
    Included,
    /// They were left out, uncounted. The likelihood is conditional on each site's varying (Lewis 2001).
    Omitted,
    /// This many more of each state were left out: of A, C, G and T, or of 0 and 1.
    Counted(Vec<u64>),
}

impl Constants {
    /// `Omitted` if no column is all one state and most columns vary, and else `Included`.
    pub fn of(alignment: &Alignment) -> Self {
        let (first, states) = (&alignment.sequences()[0], alignment.alphabet().states());
        let is_constant = |site: usize| {
            states.contains(&first[site])
                && alignment.sequences().iter().all(|sequence| sequence[site] == first[site])
        };
        let only_snps = !(0..alignment.sites()).any(is_constant)
            && 2 * alignment.variable_sites().len() > alignment.sites();
        if only_snps { Self::Omitted } else { Self::Included }
    }
}

/// A stretch of patterns that look alike below some node.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub end: u32,
    pub class: u32,
}

/// One sequence over the patterns. Its classes are places among its masks.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tip {
    pub masks: Vec<Mask>,
    pub runs: Vec<Run>,
}

/// The distinct columns of an alignment of DNA, or of 0 and 1, and how often each occurs.
#[derive(Debug, Clone)]
pub struct Sites {
    samples: Samples,
    pub(crate) states: usize,
    pub(crate) tips: Vec<Tip>,
    /// The first patterns are the constant ones, a state each, even if they never occur.
    pub(crate) weights: Vec<u64>,
    /// The states that every tip of a pattern allows.
    pub(crate) shared: Vec<Mask>,
    pub(crate) only_snps: bool,
}

/// The mask of each character.
fn masks(alphabet: Alphabet) -> Result<(usize, [Mask; 256]), Error> {
    let (states, codes): (_, &[u8]) = match alphabet {
        Alphabet::Dna => (4, &Alphabet::IUPAC[1..15]),
        Alphabet::Digits => (2, b"01"),
        Alphabet::Protein => return invalid("there is no model for amino acids; give the DNA"),
    };
    let mut masks = [(1 << states) - 1; 256];
    (1..).zip(codes).for_each(|(mask, &code)| masks[usize::from(code)] = mask);
    Ok((states, masks))
}

fn shared(column: &[Mask]) -> Mask {
    column.iter().fold(Mask::MAX, |all, mask| all & mask)
}

impl Sites {
    /// Compresses an alignment of three or more sequences. A gap is unknown, and an IUPAC code allows
    /// each of its bases. Where `constants` were omitted, columns that could be constant are too.
    pub fn new(alignment: &Alignment, constants: Constants) -> Result<Self, Error> {
        let (n, (states, masks)) = (alignment.samples().len(), masks(alignment.alphabet())?);
        if n < 3 {
            return invalid("a tree needs three or more sequences");
        }
        let has_third_state =
            |(_, row): &(_, &Vec<u8>)| row.iter().any(|c| matches!(c, b'2'..=b'9'));
        let mut rows = alignment.samples().iter().zip(alignment.sequences());
        if states == 2
            && let Some((id, _)) = rows.find(has_third_state)
        {
            return invalid(format!("{} has a digit above 1; give 0 and 1, or DNA", quoted(id)));
        }
        let (mut counts, only_snps) =
            (count_columns(alignment, &masks)?, constants == Constants::Omitted);
        let unknown = masks[usize::from(b'?')];
        counts.retain(|column, _| {
            if only_snps { shared(column) == 0 } else { column.iter().any(|&mask| mask != unknown) }
        });
        if only_snps && counts.is_empty() {
            return invalid("no site varies, and the constant ones are not counted");
        }
        let more = match constants {
            Constants::Counted(more)
                if more.len() != states || more.iter().any(|&m| m > 1 << 40) =>
            {
                return invalid(format!(
                    "give {states} counts of constant sites, one for each state, of at most 1e12"
                ));
            }
            Constants::Counted(more) => more,
            _ => vec![0; states],
        };
        let mut patterns: Vec<_> = (0..states)
            .map(|state| {
                let column = vec![1 << state; n];
                let weight = counts.remove(&column).unwrap_or(0) + more[state];
                (column, weight)
            })
            .collect();
        // Patterns with the same commonest state stand together, so that each tip has long runs.
        let mut others: Vec<_> = counts
            .into_iter()
            .map(|(column, weight)| (commonest(&column), column, weight))
            .collect();
        others.sort_unstable();
        patterns.extend(others.into_iter().map(|(_, column, weight)| (column, weight)));

        let mut tips = vec![Tip::default(); n];
        for (end, (column, _)) in (1..).zip(&patterns) {
            tips.iter_mut().zip(column).for_each(|(tip, &mask)| tip.extend(mask, end));
        }
        let (shared, weights) =
            patterns.iter().map(|(column, weight)| (shared(column), *weight)).unzip();
        Ok(Self { samples: alignment.samples().clone(), states, tips, weights, shared, only_snps })
    }

    /// The samples, in the order of the trees' tips.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// 4 for DNA, and 2 for binary data.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The sites at which anything is known, counted constant ones included.
    pub fn count(&self) -> u64 {
        self.weights.iter().sum()
    }

    /// The sites that need a change.
    pub fn variable(&self) -> u64 {
        self.weights
            .iter()
            .zip(&self.shared)
            .filter(|&(_, &shared)| shared == 0)
            .map(|(weight, _)| weight)
            .sum()
    }
}

impl Tip {
    fn extend(&mut self, mask: Mask, end: u32) {
        match self.runs.last_mut() {
            Some(run) if self.masks[run.class as usize] == mask => run.end = end,
            _ => {
                let class =
                    self.masks.iter().position(|&known| known == mask).unwrap_or_else(|| {
                        self.masks.push(mask);
                        self.masks.len() - 1
                    });
                self.runs.push(Run { end, class: class as u32 });
            }
        }
    }
}

fn commonest(column: &[Mask]) -> Option<usize> {
    let mut counts = [0_u32; 16];
    column.iter().for_each(|&mask| counts[usize::from(mask)] += 1);
    (0..16).max_by_key(|&mask| counts[mask])
}

fn count_columns(
    alignment: &Alignment,
    masks: &[Mask; 256],
) -> Result<FxHashMap<Vec<Mask>, u64>, Error> {
    const WIDTH: usize = 256;
    let n = alignment.samples().len();
    let (mut counts, mut columns) = (FxHashMap::<Vec<Mask>, u64>::default(), vec![0; WIDTH * n]);
    for start in (0..alignment.sites()).step_by(WIDTH) {
        let width = WIDTH.min(alignment.sites() - start);
        for (tip, sequence) in alignment.sequences().iter().enumerate() {
            let cells = columns.chunks_exact_mut(n).zip(&sequence[start..start + width]);
            cells.for_each(|(column, &code)| column[tip] = masks[usize::from(code)]);
        }
        for column in columns.chunks_exact(n).take(width) {
            if let Some(count) = counts.get_mut(column) {
                *count += 1;
                continue;
            }
            if counts.len().is_power_of_two() {
                memory::require(counts.len() as f64 * n as f64)?;
            }
            counts.insert(column.to_vec(), 1);
        }
    }
    Ok(counts)
}
