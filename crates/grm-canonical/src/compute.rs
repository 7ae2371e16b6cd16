//! The entry points: one matrix, or one for each part of the genome.

use std::fmt;
use std::ops::Range;

use base::Progress;
use genotypes::{Block, Filter, Genotypes, Summary};
use grm_core::{Matrix, Section, Trapezoid};

use crate::coding::{Coding, for_each_block};
use crate::kernel::Poll;
use crate::sum::{BLOCK, Sum};
use crate::{Error, Method, Options, king, ldak};

/// What went into a matrix.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Report {
    /// What was read, and what the filters left out.
    pub genotypes: Summary,
    /// Of the variants that the filters kept, those that count in the matrix.
    pub counted: usize,
    /// Those that do not because their weight is 0, or the list of weights lacks them.
    pub weightless: usize,
    /// Those that do not because nobody is called.
    pub uncalled: usize,
    /// Counted variants that the list of frequencies lacks, which use the samples' own.
    pub own_frequency: usize,
    /// Counted variants that lie in no bin of a [`Split::Maf`].
    pub unbinned: usize,
    /// The weights that [`Method::Ldak`] computed.
    pub ld_weights: Option<ldak::LdWeights>,
}

/// How to share the variants out among matrices.
#[derive(Debug, Clone, PartialEq)]
pub enum Split {
    /// All in one.
    Whole,
    /// By chromosome. One matrix is in memory at a time, so a chromosome must come in one piece.
    Chromosome,
    /// By minor allele frequency, into the half-open bins between these rising limits. A last
    /// limit of 0.5 is included.
    Maf(Vec<f64>),
}

/// The variants of one matrix. It is displayed as a tag for a file's name: `chr7`, `0.01-0.05`.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// All.
    Whole,
    /// One chromosome's.
    Chromosome(String),
    /// Those in a bin of minor allele frequency.
    Maf(Range<f64>),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("all"),
            Self::Chromosome(name) => {
                let prefixed = name.to_ascii_lowercase().starts_with("chr");
                let safe = name.replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_");
                write!(f, "{}{safe}", if prefixed { "" } else { "chr" })
            }
            Self::Maf(bin) => write!(f, "{}-{}", bin.start, bin.end),
        }
    }
}

/// The matrix of the variants that `filter` keeps, on the autosomes unless it chooses otherwise.
///
/// For N samples and M variants it takes O(N²M) time at worst, much less where variants are rare
/// or linked, and O(N²) memory. Entries are within 2e-6 of the largest one of their exact values.
pub fn grm(
    genotypes: &Genotypes,
    filter: &Filter,
    options: &Options,
    progress: Progress,
) -> Result<(Matrix, Report), Error> {
    let mut whole = None;
    let report = grm_parts(genotypes, filter, options, &Split::Whole, progress, |_, matrix| {
        whole = Some(matrix);
        Ok::<_, Error>(())
    })?;
    Ok((whole.ok_or(Error::NoVariation(String::new()))?, report))
}

/// As [`grm`], for each part of a `split`, in one pass. Each matrix goes to `emit` when it is
/// complete; an error from `emit` ends the pass.
pub fn grm_parts<E: From<Error>>(
    genotypes: &Genotypes,
    filter: &Filter,
    options: &Options,
    split: &Split,
    progress: Progress,
    mut emit: impl FnMut(Part, Matrix) -> Result<(), E>,
) -> Result<Report, E> {
    let all = 0..genotypes.samples().len();
    grm_rows(genotypes, filter, options, split, all, progress, |part, section| {
        emit(part, section.into_matrix().expect("all rows were computed"))
    })
}

/// As [`grm_parts`], for only `rows` of each matrix. They have the bits that they have in the whole.
pub fn grm_rows<E: From<Error>>(
    genotypes: &Genotypes,
    filter: &Filter,
    options: &Options,
    split: &Split,
    rows: Range<usize>,
    progress: Progress,
    mut emit: impl FnMut(Part, Section) -> Result<(), E>,
) -> Result<Report, E> {
    let invalid = |message: &str| Err(Error::Invalid(message.to_owned()).into());
    check_rows(genotypes, &rows)?;
    let parts = match split {
        Split::Whole if options.method == Method::King => {
            options.check(filter)?;
            let (matrix, genotypes) = king::section(genotypes, filter, rows, progress)?;
            emit(Part::Whole, matrix)?;
            return Ok(Report { counted: genotypes.used, genotypes, ..Report::default() });
        }
        _ if options.method == Method::King => {
            return invalid("KING kinship is not split; choose the variants with a filter");
        }
        Split::Whole => vec![Part::Whole],
        Split::Chromosome => Vec::new(),
        Split::Maf(limits) if limits.len() < 2 || !limits.is_sorted_by(|a, b| a < b) => {
            return invalid("the MAF bins need two or more rising limits, as in 0,0.05,0.5");
        }
        Split::Maf(limits) => limits.array_windows().map(|&[a, b]| Part::Maf(a..b)).collect(),
    };
    let n = genotypes.samples().len();
    base::memory::require(parts.len() as f64 * Trapezoid::bytes(&rows)).map_err(Error::from)?;
    let start = |part| Sum::new(part, n, rows.clone(), options.is_pairwise());
    let mut open: Vec<Sum> = parts.into_iter().map(start).collect::<Result<_, _>>()?;
    let scales = options.sample_scales(genotypes, filter);
    let mut finish = |sum: Sum| {
        let part = sum.part.clone();
        emit(part, sum.finish(genotypes.samples(), &scales)?)
    };

    let (mut closed, mut unbinned, mut refusal) = (rustc_hash::FxHashSet::default(), 0, None);
    let visit = |block: &Block, codings: Vec<Coding>, poll: Poll| {
        if *split != Split::Chromosome {
            unbinned += codings.len();
            for sum in &mut open {
                let own = |coding: &&Coding| sum.part.holds(block.counts()[coding.variant].maf());
                let own: Vec<_> = codings.iter().filter(own).copied().collect();
                unbinned -= own.len();
                sum.add(block, &own, poll)?;
            }
            return Ok(());
        }
        let chromosome = |coding: &Coding| &block.variants()[coding.variant].chromosome;
        for run in codings.chunk_by(|a, b| chromosome(a) == chromosome(b)) {
            let part = Part::Chromosome(chromosome(&run[0]).to_string());
            if let Some(Err(error)) = open.pop_if(|sum| sum.part != part).map(&mut finish) {
                refusal = Some(error);
                return Err(base::Cancelled.into());
            }
            if open.is_empty() {
                if !closed.insert(chromosome(&run[0]).clone()) {
                    return Err(Error::Invalid(format!(
                        "{part} comes in pieces; sort the variants"
                    )));
                }
                open.push(start(part)?);
            }
            open[0].add(block, run, poll)?;
        }
        Ok(())
    };
    let report = for_each_block(genotypes, filter, options, BLOCK, progress, visit);
    let report = report.map_err(|error| refusal.unwrap_or_else(|| error.into()))?;
    if open.is_empty() {
        return Err(Error::NoVariation(String::new()).into());
    }
    open.into_iter().try_for_each(finish)?;
    Ok(Report { unbinned, ..report })
}

pub(crate) fn check_rows(genotypes: &Genotypes, rows: &Range<usize>) -> Result<(), Error> {
    match genotypes.samples().len() {
        n if rows.start <= rows.end && rows.end <= n => Ok(()),
        n => Err(Error::Invalid(format!("the rows {rows:?} are not among the {n} samples"))),
    }
}

impl Part {
    fn holds(&self, maf: f64) -> bool {
        match self {
            Self::Maf(bin) => bin.contains(&maf) || (maf == 0.5 && bin.end == 0.5),
            _ => true,
        }
    }
}
