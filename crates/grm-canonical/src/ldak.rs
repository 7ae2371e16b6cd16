//! LDAK's weights (Speed et al. 2012), which give each stretch of linked variants the weight of one.
//!
//! Near-duplicate variants are thinned out. On the rest, the weights w ≥ 0 minimise |Cw - 1|²,
//! where C holds the r² of the variants within a window of each other. Only a window's genotypes
//! are held at a time.

mod nnls;

use std::io::{self, Write};
use std::ops::Range;

use base::Progress;
use compact_str::CompactString;
use genotypes::ld::{Centred, Order};
use genotypes::{Filter, Genotypes};
use rayon::prelude::*;

use crate::Error;
use crate::options::with_autosomes;
use nnls::Row;

/// Of two variants with at least this r², one is thinned out.
const DUPLICATE: f64 = 0.98;
/// The window of a first round of thinning, which makes the second cheap.
const NEAR: u64 = 10_000;
/// The most variants whose weights are solved for together, besides a window on each side.
const SECTION: usize = 1000;

/// How the weights are computed. The defaults are LDAK's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    /// The greatest distance, in base pairs, at which variants count as linked.
    pub window: u64,
    /// Whether near-duplicates are thinned out first.
    pub thin: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { window: 100_000, thin: true }
    }
}

/// The weight of one variant, and what it rests on. All are 0 for a variant that was thinned out.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct LdWeight {
    /// The variant's [name](genotypes::Variant::name).
    pub name: CompactString,
    /// Its weight.
    pub weight: f64,
    /// The variants in its window, itself included.
    pub neighbours: usize,
    /// The sum of its r² with them.
    pub tagging: f64,
    /// That sum under the weights, which they aim to make 1.
    pub check: f64,
}

/// The weights of the variants that a filter keeps, in their order.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct LdWeights(pub Vec<LdWeight>);

impl LdWeights {
    /// Writes the table that LDAK calls `weights.all`, which [`Weights`](crate::Weights) reads.
    pub fn write(&self, writer: impl Write) -> io::Result<()> {
        let mut writer = io::BufWriter::new(writer);
        writeln!(writer, "Predictor Weight Neighbours Tagging Info Check")?;
        for LdWeight { name, weight, neighbours, tagging, check } in &self.0 {
            let info = f64::from(*neighbours > 0);
            writeln!(writer, "{name} {weight:.6} {neighbours} {tagging:.3} {info:.3} {check:.3}")?;
        }
        writer.flush()
    }
}

/// The weights of the variants that `filter` keeps, on the autosomes unless it chooses otherwise.
/// ```
/// use genotypes::{Block, Filter, Genotypes, Variant};
/// use grm_canonical::ldak;
///
/// let mut calls = Block::new(4);
/// calls.push(Variant::new("1", 100, "rs1"), &[0, 0, 2, 2])?;
/// calls.push(Variant::new("1", 200, "rs2"), &[0, 1, 1, 2])?;
/// let genotypes = Genotypes::in_memory(samples::Samples::unnamed(4), calls)?;
/// let weights = ldak::weights(&genotypes, &Filter::default(), Default::default(), base::Progress::NONE)?;
/// assert!((weights.0[0].weight - 1.0 / 1.5).abs() < 1e-12); // Their r² is 0.5.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn weights(
    genotypes: &Genotypes,
    filter: &Filter,
    settings: Settings,
    progress: Progress,
) -> Result<LdWeights, Error> {
    let (filter, mut order, mut all) = (with_autosomes(filter), Order::default(), Vec::new());
    let mut chromosome = Chromosome { settings, ..Chromosome::default() };
    let mut stream = genotypes.stream(&filter, progress)?;
    while let Some(block) = stream.next(2048)? {
        let centred: Vec<_> =
            (0..block.len()).into_par_iter().map(|v| Centred::new(block, v)).collect();
        for (variant, calls) in block.variants().iter().zip(centred) {
            if order.starts_chromosome(variant)? {
                chromosome.finish(&mut all)?;
            }
            if variant.position == 0 && chromosome.queues[0].len() >= SECTION {
                let message = "LDAK's weights need the variants' positions, and these have none";
                return Err(Error::Invalid(message.to_owned()));
            }
            if calls.varies() {
                chromosome.queues[0].push(Snp {
                    index: all.len(),
                    position: variant.position,
                    calls,
                });
            }
            all.push(LdWeight { name: variant.name(), ..LdWeight::default() });
        }
        chromosome.advance(false)?;
    }
    chromosome.finish(&mut all)?;
    Ok(LdWeights(all))
}

struct Snp {
    index: usize,
    position: u64,
    calls: Centred,
}

#[derive(Default)]
struct Chromosome {
    settings: Settings,
    /// The variants that wait for the end of their window: to be thinned, to be thinned again,
    /// and to be correlated.
    queues: [Vec<Snp>; 3],
    /// For each variant past the queues, its index and its r² with the later ones of its window.
    later: Vec<(usize, Vec<f64>)>,
}

impl Chromosome {
    /// Moves on the variants whose window is complete; at the `end`, all are.
    fn advance(&mut self, end: bool) -> Result<(), Error> {
        let Settings { window, thin } = self.settings;
        for (round, window) in [NEAR.min(window), window].into_iter().enumerate() {
            let queue = &mut self.queues[round];
            let kept = if thin { thin_out(queue, window, end) } else { std::mem::take(queue) };
            self.queues[round + 1].extend(kept);
        }
        let queue = &mut self.queues[2];
        let ready = complete(queue, window, end);
        let entries: usize = (0..ready).map(|j| following(queue, j, window).len()).sum();
        base::memory::require(24.0 * entries as f64)?;
        let correlate = |j: usize| {
            let others = following(queue, j, window).iter();
            (queue[j].index, others.map(|other| queue[j].calls.r_squared(&other.calls)).collect())
        };
        self.later.par_extend((0..ready).into_par_iter().map(correlate));
        queue.drain(..ready);
        Ok(())
    }

    fn finish(&mut self, all: &mut [LdWeight]) -> Result<(), Error> {
        self.advance(true)?;
        let later = std::mem::take(&mut self.later);
        let mut rows: Vec<_> =
            (0..later.len()).map(|first| Row { first, values: Vec::new() }).collect();
        for (j, (_, values)) in later.iter().enumerate() {
            rows[j].values.extend([1.0].iter().chain(values));
            for (row, &value) in rows[j + 1..].iter_mut().zip(values) {
                row.first = row.first.min(j);
                row.values.push(value);
            }
        }
        let sections = rows.len().div_ceil(SECTION);
        let section =
            |index: usize| index * rows.len() / sections..(index + 1) * rows.len() / sections;
        let solved = (0..sections).into_par_iter().map(|index| solve(&rows, section(index)));
        let weights = solved.collect::<Result<Vec<_>, _>>()?.concat();
        for (((index, _), row), &weight) in later.iter().zip(&rows).zip(&weights) {
            let out = &mut all[*index];
            (out.weight, out.neighbours) = (weight, row.values.len());
            (out.tagging, out.check) = (row.values.iter().sum(), row.dot(&weights));
        }
        Ok(())
    }
}

/// The weights of a section, solved with a window on each side whose own weights are discarded.
fn solve(rows: &[Row], section: Range<usize>) -> Result<Vec<f64>, Error> {
    let padded = rows[section.start].first..rows[section.end - 1].end();
    base::memory::require(8.0 * (padded.len() as f64).powi(2))?;
    let clipped: Vec<_> = rows[padded.clone()].iter().map(|row| row.within(&padded)).collect();
    let failed =
        || Error::Invalid("LDAK's weights do not converge; thin the variants first".to_owned());
    Ok(nnls::solve(&clipped).ok_or_else(failed)?[section.start - padded.start..][..section.len()]
        .to_vec())
}

/// How many of the first variants have all of their window in the queue.
fn complete(queue: &[Snp], window: u64, end: bool) -> usize {
    let last = queue.last().map_or(0, |snp| snp.position);
    queue.partition_point(|snp| end || last - snp.position > window)
}

fn following(queue: &[Snp], j: usize, window: u64) -> &[Snp] {
    let later = &queue[j + 1..];
    &later[..later.partition_point(|snp| snp.position - queue[j].position <= window)]
}

/// Takes the variants whose window is complete, and returns those with no duplicate later in it.
fn thin_out(queue: &mut Vec<Snp>, window: u64, end: bool) -> Vec<Snp> {
    let is_duplicate = |a: &Snp, b: &Snp| a.calls.r_squared(&b.calls) >= DUPLICATE;
    // In LDAK the input's first variant outlives duplicates with odd indices, up to an even one.
    if complete(queue, window, end) > 0 && queue[0].index == 0 {
        let duplicates =
            following(queue, 0, window).iter().filter(|snp| is_duplicate(&queue[0], snp));
        let odd: Vec<_> =
            duplicates.map(|snp| snp.index).take_while(|index| index % 2 == 1).collect();
        queue.retain(|snp| !odd.contains(&snp.index));
    }
    let stays = |j: usize| !following(queue, j, window).iter().any(|k| is_duplicate(&queue[j], k));
    let stay: Vec<_> = (0..complete(queue, window, end)).into_par_iter().map(stays).collect();
    queue.drain(..stay.len()).zip(stay).filter_map(|(snp, stays)| stays.then_some(snp)).collect()
}
