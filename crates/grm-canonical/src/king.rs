//! KING-robust kinship (Manichaikul et al. 2010), from exact counts.
//!
//! Two counts for each pair take a pass over all variants: where both are homozygous, and where
//! they are opposite homozygotes. The rest follows from each sample's totals and the missing calls.

mod planes;
mod popcount;
mod rare;

use std::ops::Range;

use base::Progress;
use genotypes::{Filter, Genotypes, STAGE, Summary};
use grm_core::{Kind, Pair, Pairs, Section, Trapezoid};
use rayon::prelude::*;
use samples::Samples;

use crate::gaps::{Gaps, is_homozygous, is_missing};
use crate::options::with_autosomes;
use crate::tally::{Tally, WIDTH};
use crate::{Error, Method, Options};
use planes::Planes;
use rare::Rare;

/// The pairs that one pass over the genotypes counts, at 8 bytes each or 20 with missing calls:
/// this many, or this many for each sample if that is more.
const PAIRS: usize = 1 << 24;
const PAIRS_PER_SAMPLE: usize = 1024;

fn pairs_in_a_pass(samples: usize) -> usize {
    PAIRS.max(PAIRS_PER_SAMPLE * samples)
}

/// The most bytes that the counts of such a pass take.
pub fn counting_bytes(samples: usize) -> f64 {
    20.0 * (pairs_in_a_pass(samples).min(samples * samples / 2) + 2 * WIDTH * samples) as f64
}

/// What two samples have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sharing {
    /// The variants at which both are called.
    pub variants: u32,
    /// Those at which both are heterozygous.
    pub het_het: u32,
    /// Those at which they are opposite homozygotes; a parent and child have almost none.
    pub ibs0: u32,
}

/// The pairs whose kinship reaches a cutoff.
#[derive(Debug, Clone, PartialEq)]
pub struct KingPairs {
    /// The pairs.
    pub pairs: Pairs,
    /// The counts of each.
    pub sharing: Vec<Sharing>,
    /// What was read, and what the filters left out.
    pub genotypes: Summary,
}

impl KingPairs {
    /// The names of the [`columns`](Self::columns).
    pub const COLUMNS: [&str; 3] = ["NSNP", "HETHET", "IBS0"];

    /// The other columns of a `.kin0` file, as PLINK 2 has them: a count and two shares of it.
    pub fn columns(&self) -> [(&'static str, Vec<f64>); 3] {
        let column = |value: fn(&Sharing) -> f64| self.sharing.iter().map(value).collect();
        let [variants, het_het, ibs0] = Self::COLUMNS;
        [
            (variants, column(|pair| pair.variants.into())),
            (het_het, column(|pair| f64::from(pair.het_het) / f64::from(pair.variants))),
            (ibs0, column(|pair| f64::from(pair.ibs0) / f64::from(pair.variants))),
        ]
    }
}

/// The pairs whose KING-robust kinship is at least `cutoff`, on the autosomes unless `filter`
/// chooses otherwise.
///
/// Memory is O(N) besides the result: above 5,792 samples, the genotypes are read once for each
/// band of rows.
/// ```
/// use genotypes::{Block, Filter, Genotypes, Variant};
///
/// let mut calls = Block::new(3);
/// for three in [[1, 1, 0], [0, 0, 1], [2, 2, 0]] {
///     calls.push(Variant::new("1", 0, "."), &three)?;
/// }
/// let genotypes = Genotypes::in_memory(samples::Samples::unnamed(3), calls)?;
/// let twins = grm_canonical::king_pairs(&genotypes, &Filter::default(), 0.354, base::Progress::NONE)?;
/// assert_eq!(twins.pairs.pairs, [grm_core::Pair { i: 1, j: 0, value: 0.5 }]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn king_pairs(
    genotypes: &Genotypes,
    filter: &Filter,
    cutoff: f64,
    progress: Progress,
) -> Result<KingPairs, Error> {
    king_pairs_of_rows(genotypes, filter, cutoff, 0..genotypes.samples().len(), progress)
}

/// As [`king_pairs`], for the pairs whose later sample is among `rows`.
pub fn king_pairs_of_rows(
    genotypes: &Genotypes,
    filter: &Filter,
    cutoff: f64,
    rows: Range<usize>,
    progress: Progress,
) -> Result<KingPairs, Error> {
    crate::compute::check_rows(genotypes, &rows)?;
    Options { method: Method::King, ..Options::default() }.check(filter)?;
    if cutoff.is_nan() {
        return Err(Error::Invalid("the kinship cutoff is not a number".to_owned()));
    }
    let (samples, mut pairs, mut sharing) = (genotypes.samples(), Vec::new(), Vec::new());
    let most = pairs_in_a_pass(samples.len());
    let genotypes = for_each_band(genotypes, filter, rows.clone(), most, progress, |band| {
        let row = |i: usize| {
            let (mut kinships, mut found) = (vec![0.0; i], Vec::new());
            let row = band.kinships(i, &mut kinships)?;
            for (j, value) in kinships.into_iter().enumerate().filter(|(_, value)| *value >= cutoff)
            {
                found.push((Pair { i: i as u32, j: j as u32, value }, row.pair(j).0));
            }
            Ok(found)
        };
        for found in band.rows.clone().into_par_iter().map(row).collect::<Vec<Result<_, Error>>>() {
            let found = found?;
            if pairs.len() + found.len() > pairs.capacity() {
                base::memory::require(28.0 * pairs.len() as f64)?;
            }
            pairs.extend(found.iter().map(|(pair, _)| pair));
            sharing.extend(found.iter().map(|(_, sharing)| sharing));
        }
        Ok(())
    })?;
    let pairs = Pairs { samples: samples.clone(), kind: Kind::King, pairs };
    Ok(KingPairs { pairs, sharing, genotypes })
}

/// The kinships of `rows`, with 0.5 on the diagonal.
pub fn section(
    genotypes: &Genotypes,
    filter: &Filter,
    rows: Range<usize>,
    progress: Progress,
) -> Result<(Section, Summary), Error> {
    let mut values = Trapezoid::zeros(rows.clone())?;
    // The counts then take no more memory than the matrix.
    let most = PAIRS.max(values.values().len() / 3);
    let summary = for_each_band(genotypes, filter, rows.clone(), most, progress, |band| {
        let mut all = values.bands_mut(1);
        let own = band.rows.start - rows.start..band.rows.end - rows.start;
        let fault = all[own].par_iter_mut().find_map_first(|row| {
            let i = row.rows.start;
            row.row_mut(i)[i] = 0.5;
            band.kinships(i, &mut row.row_mut(i)[..i]).err()
        });
        fault.map_or(Ok(()), Err)
    })?;
    let weight = Some(summary.used as f64);
    Ok((Section::new(genotypes.samples().clone(), values, Kind::King, weight), summary))
}

/// Counts bands of about `most` pairs, one in each pass over the genotypes.
fn for_each_band(
    genotypes: &Genotypes,
    filter: &Filter,
    rows: Range<usize>,
    most: usize,
    progress: Progress,
    mut visit: impl FnMut(&Band) -> Result<(), Error>,
) -> Result<Summary, Error> {
    let (filter, entries) = (with_autosomes(filter), Trapezoid::entries(&rows));
    let bands = entries.div_ceil(most).max(1);
    let limit = |band: usize| {
        let [first, last] = [rows.start, rows.end].map(|row| (row as f64).powi(2));
        let row = (first + (last - first) * band as f64 / bands as f64).sqrt().ceil() as usize;
        if band == 0 { rows.start } else { row.next_multiple_of(WIDTH).min(rows.end) }
    };
    let mut summary = Summary::default();
    for index in (0..bands).filter(|&index| index == 0 || limit(index) < limit(index + 1)) {
        let mut band = Band::new(genotypes.samples(), limit(index)..limit(index + 1));
        summary = band.count(genotypes, &filter, progress.part(index, bands))?;
        visit(&band)?;
    }
    Ok(summary)
}

/// The counts of some rows against all earlier samples.
struct Band<'a> {
    samples: &'a Samples,
    rows: Range<usize>,
    variants: u32,
    /// For each sample, its homozygous and its missing calls.
    totals: Vec<[u32; 2]>,
    hom_hom: Tally,
    opposite: Tally,
    rare: Rare,
    /// The row is missing and the column homozygous; the reverse; and both are missing.
    gap_hom: Tally,
    hom_gap: Tally,
    gap_gap: Tally,
}

impl<'a> Band<'a> {
    fn new(samples: &'a Samples, rows: Range<usize>) -> Self {
        // The kernels start at a whole strip.
        let counted = rows.start / WIDTH * WIDTH..rows.end;
        let [hom_hom, opposite, gap_hom, gap_gap] = [(); 4].map(|()| Tally::lower(counted.clone()));
        let (hom_gap, totals) = (Tally::upper(counted), vec![[0; 2]; rows.end]);
        let rare = Rare::new(rows.end);
        Self {
            samples,
            rows,
            variants: 0,
            totals,
            hom_hom,
            opposite,
            rare,
            gap_hom,
            hom_gap,
            gap_gap,
        }
    }

    fn count(
        &mut self,
        genotypes: &Genotypes,
        filter: &Filter,
        progress: Progress,
    ) -> Result<Summary, Error> {
        let (mut stream, mut planes) = (genotypes.stream(filter, progress)?, Planes::default());
        while let Some((block, done)) = stream.next_with_share(planes::BLOCK)? {
            let too_many = || Error::Invalid("KING counts at most 4 billion variants".to_owned());
            self.variants = self.variants.checked_add(block.len() as u32).ok_or_else(too_many)?;
            let is_common = |&variant: &usize| rare::common_call(block, variant).is_none();
            planes.fill(
                block,
                &Vec::from_iter((0..block.len()).filter(is_common)),
                &mut self.totals,
            );
            let poll = || progress.report(STAGE, done);
            planes.count(popcount::Kernel::best(), &mut self.hom_hom, &mut self.opposite, &poll)?;
            self.rare.count(
                block,
                &mut self.totals,
                [&mut self.hom_hom, &mut self.opposite],
                &poll,
            )?;
            let gaps = Gaps::new(block, 0..block.len());
            gaps.count(is_homozygous, &mut [&mut self.gap_hom, &mut self.hom_gap])?;
            gaps.count(is_missing, &mut [&mut self.gap_gap])?;
        }
        Ok(stream.summary().clone())
    }

    /// Sets the kinship of `i` with each earlier sample.
    fn kinships(&self, i: usize, out: &mut [f64]) -> Result<Row<'_>, Error> {
        let mut counts = [(); 5].map(|()| vec![0; i]);
        let tallies = [&self.hom_hom, &self.opposite, &self.gap_hom, &self.gap_gap];
        tallies.iter().zip(&mut counts).for_each(|(tally, counts)| tally.row(i, counts));
        let [hom_hom, opposite, .., hom_gap] = &mut counts;
        self.hom_gap.column(i, hom_gap);
        self.rare.complete(i, hom_hom, opposite);
        let row =
            Row { variants: self.variants, own: self.totals[i], totals: &self.totals, counts };
        for (j, kinship) in out.iter_mut().enumerate() {
            let (Sharing { het_het, ibs0, .. }, a, b) = row.pair(j);
            let distance = 4.0 * f64::from(ibs0) + f64::from(a + b);
            *kinship = 0.5 - distance / (4.0 * f64::from(het_het + a.min(b)));
        }
        let Some(j) = out.iter().position(|kinship| !kinship.is_finite()) else { return Ok(row) };
        let ((sharing, a, _), id) = (row.pair(j), |row: usize| self.samples[row].clone());
        Err(match [j, i].into_iter().find(|&row| self.totals[row][1] == self.variants) {
            Some(row) => Error::NoCalls(id(row)),
            None if sharing.variants == 0 => Error::NothingShared(id(j), id(i)),
            None if a == 0 => Error::NoHeterozygote(id(i), id(j)),
            None => Error::NoHeterozygote(id(j), id(i)),
        })
    }
}

struct Row<'a> {
    variants: u32,
    own: [u32; 2],
    totals: &'a [[u32; 2]],
    counts: [Vec<u32>; 5],
}

impl Row<'_> {
    /// What the row shares with `j`; where it alone is heterozygous; and where `j` alone is.
    #[inline(always)]
    fn pair(&self, j: usize) -> (Sharing, u32, u32) {
        let [hom_hom, ibs0, gap_hom, gap_gap, hom_gap] = self.counts.each_ref().map(|all| all[j]);
        let ([own_hom, own_gaps], [their_hom, their_gaps]) = (self.own, self.totals[j]);
        let variants = self.variants - own_gaps - (their_gaps - gap_gap);
        let (a, b) = (their_hom - hom_hom - gap_hom, own_hom - hom_hom - hom_gap);
        (Sharing { variants, het_het: variants - hom_hom - a - b, ibs0 }, a, b)
    }
}
