//! A GRM that is multiplied by without being formed.

use base::Progress;
use base::simd::vectorised;
use genotypes::{Filter, Genotypes};
use grm_core::{Interrupted, Kind, Matrix, Relatedness, Triangle};
use rayon::prelude::*;
use samples::Samples;

use crate::coding::for_each_block;
use crate::kernel::{self, Tables};
use crate::patterns::{GROUPS, PATTERNS, Sheet};
use crate::sum::BLOCK;
use crate::{Error, Method, Options, Report};

/// The vectors that are multiplied together.
const COLUMNS: usize = 8;
type Line = kernel::Line<f64, COLUMNS>;

/// The GRM of genotypes that are held in memory at two bits a call, or far fewer if they are rare.
///
/// Missing calls are mean-imputed and all pairs share one divisor, whatever the options say, since
/// GCTA's count for each pair has no such product. A product takes O(NM) time, in double precision.
/// ```
/// use genotypes::{Block, Filter, Genotypes, Variant};
/// use grm_canonical::{Options, Packed};
/// use grm_core::Relatedness;
///
/// let mut calls = Block::new(2);
/// calls.push(Variant::new("1", 100, "rs1"), &[0, 2])?;
/// let genotypes = Genotypes::in_memory(samples::Samples::unnamed(2), calls)?;
/// let (grm, _) = Packed::new(&genotypes, &Filter::default(), &Options::default(), base::Progress::NONE)?;
/// assert!((grm.multiply(&[1.0, 0.0], 1)[1] + 2.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Packed {
    samples: Samples,
    scales: Vec<f64>,
    divisor: f64,
    blocks: Vec<Vec<Sheet>>,
}

impl Packed {
    /// Reads the variants that `filter` keeps, on the autosomes unless it chooses otherwise.
    pub fn new(
        genotypes: &Genotypes,
        filter: &Filter,
        options: &Options,
        progress: Progress,
    ) -> Result<(Self, Report), Error> {
        if options.method == Method::King {
            return Err(Error::Invalid("KING kinship is no covariance; choose a GRM".to_owned()));
        }
        let (mut blocks, mut divisor) = (Vec::new(), 0.0);
        let report =
            for_each_block(genotypes, filter, options, BLOCK, progress, |block, codings, _| {
                // Patterns take at most a byte a call, and twice that while they are regrouped.
                base::memory::require(2.0 * block.len() as f64 * block.samples() as f64)?;
                divisor += codings.iter().map(|coding| coding.share).sum::<f64>();
                blocks.push(Sheet::of(block, &codings));
                Ok(())
            })?;
        if blocks.iter().all(Vec::is_empty) {
            return Err(Error::NoVariation(String::new()));
        }
        let (samples, scales) =
            (genotypes.samples().clone(), options.sample_scales(genotypes, filter));
        Ok((Self { samples, scales, divisor, blocks }, report))
    }

    /// Adds the sums of a block's variants, times `vectors`, to `product`.
    fn multiply_block(sheets: &[Sheet], vectors: &[Line], product: &mut [Line]) {
        let total = vectors.iter().fold(Line::zero(), |a, &b| a.plus(b));
        let project = |sheet| {
            vectorised(
                #[inline(always)]
                || project(sheet, vectors, total),
            )
        };
        let projections: Vec<_> = sheets.par_iter().map(project).collect();
        let height =
            product.len().div_ceil(rayon::current_num_threads()).clamp(512, kernel::HEIGHT);
        product.par_chunks_mut(height).enumerate().for_each(|(band, rows)| {
            let shared = vectorised(
                #[inline(always)]
                || {
                    let (mut tables, mut shared) = ([Line::zero(); _], Line::zero());
                    for (sheet, lines) in sheets.iter().zip(&projections) {
                        let line = |index: usize, _: &_| lines[index];
                        shared = shared.plus(kernel::spread(
                            sheet,
                            band * height,
                            rows,
                            &mut tables,
                            line,
                        ));
                    }
                    shared
                },
            );
            rows.iter_mut().for_each(|row| *row = row.plus(shared));
        });
    }
}

/// For each member, the sum over samples of value times vector: [`kernel::spread`] run backwards.
#[inline(always)]
fn project(sheet: &Sheet, vectors: &[Line], total: Line) -> Vec<Line> {
    let mut tables: Tables<f64, COLUMNS> = [Line::zero(); _];
    for (&vector, patterns) in vectors.iter().zip(&sheet.patterns) {
        for group in 0..GROUPS {
            let sum = &mut tables[group * PATTERNS + usize::from(patterns[group])];
            *sum = sum.plus(vector);
        }
    }
    let (mut lines, mut steps) =
        (vec![Line::zero(); sheet.members.len()], sheet.steps.iter().rev());
    for (member, line) in sheet.members.iter().zip(&mut lines).rev() {
        let (table, values) = (&mut tables[member.group * PATTERNS..], member.coding.values);
        let common = values[usize::from(member.common)];
        let mut sum = total.times(common);
        for step in steps.by_ref().take(member.steps) {
            let (from, theirs) = (usize::from(step.from), table[usize::from(step.to)]);
            sum = sum.plus(theirs.times(values[usize::from(step.call)] - common));
            if step.to != step.from {
                table[from] = table[from].plus(theirs);
            }
        }
        *line = sum;
    }
    lines
}

impl Relatedness for Packed {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn kind(&self) -> Kind {
        Kind::Grm
    }

    fn weight(&self) -> Option<f64> {
        Some(self.divisor)
    }

    fn multiply(&self, block: &[f64], columns: usize) -> Vec<f64> {
        assert_eq!(
            block.len(),
            self.samples.len() * columns,
            "the block needs one row for each sample"
        );
        let mut result = vec![0.0; block.len()];
        for first in (0..columns).step_by(COLUMNS) {
            let line = |(row, &scale): (&[f64], &f64)| {
                let values =
                    std::array::from_fn(|lane| row.get(first + lane).copied().unwrap_or(0.0));
                kernel::Line(values).times(scale)
            };
            let vectors: Vec<Line> = block.chunks(columns).zip(&self.scales).map(line).collect();
            let mut product = vec![Line::zero(); vectors.len()];
            self.blocks
                .iter()
                .for_each(|sheets| Self::multiply_block(sheets, &vectors, &mut product));
            for ((row, line), scale) in result.chunks_mut(columns).zip(product).zip(&self.scales) {
                let values = line.times(scale / self.divisor).0;
                row[first..].iter_mut().zip(values).for_each(|(place, value)| *place = value);
            }
        }
        result
    }

    fn dense(&self, progress: Progress) -> Result<Matrix, Interrupted> {
        let mut values = Triangle::zeros(self.samples.len())?;
        for (index, sheets) in self.blocks.iter().enumerate() {
            let poll = || progress.report("GRM", index as f64 / self.blocks.len() as f64);
            let calls: Vec<_> = sheets.par_iter().map(Sheet::calls_from_patterns).collect();
            kernel::add_products(pulp::Arch::new(), sheets, &calls, &mut values, &poll)?;
        }
        values.update(|i, j, sum| sum * (self.scales[i] * self.scales[j] / self.divisor));
        Ok(Matrix::new(self.samples.clone(), values, Kind::Grm).with_weight(self.divisor))
    }
}
