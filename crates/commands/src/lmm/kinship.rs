//! The matrix of an association test, with the tested chromosome left out where that can be.

use base::words::{count, number, quoted};
use base::{FileError, Progress, memory};
use genotypes::{Chromosomes, Filter, Genotypes, Variant};
use grm_canonical::Split;
use grm_core::{Relatedness, Subset, Triangle};
use samples::Samples;

use super::{on_autosomes, rows_of};
use crate::source::check_covariance;
use crate::{Error, SourceOptions, Summary};

/// Chromosomes' matrices are kept up to this many bytes, and beyond that made again when needed.
const KEPT_BYTES: f64 = 1e9;

/// What a fit takes at its peak, in triangles of the analysed samples.
const TRIANGLES: f64 = 6.0;

/// Makes a chromosome's matrix again.
type Remake<'a> = Box<dyn Fn(&str, Progress) -> Result<Triangle, Error> + 'a>;

pub struct Kinship<'a> {
    /// The sum of the parts, each times its weight.
    sum: Triangle,
    parts: Vec<Part>,
    autosomes: Option<u32>,
    remake: Remake<'a>,
}

struct Part {
    chromosome: String,
    weight: f64,
    matrix: Option<Triangle>,
    is_tested: bool,
}

/// The rows and columns of the analysed samples.
pub fn cut(
    whole: &dyn Relatedness,
    analysed: &Samples,
    progress: Progress,
) -> Result<Triangle, Error> {
    check_covariance(whole)?;
    let rows = rows_of(analysed, whole.samples())?;
    Ok(match whole.stored() {
        Some(matrix) => {
            Triangle::from_fn(rows.len(), |i, j| matrix.values().get(rows[i], rows[j]))?
        }
        None => Subset::new(whole, rows).dense(progress)?.values().clone(),
    })
}

impl<'a> Kinship<'a> {
    pub fn new(
        analysed: &Samples,
        options: &SourceOptions,
        remake: Remake<'a>,
    ) -> Result<Self, Error> {
        memory::require(TRIANGLES * Triangle::bytes(analysed.len()))?;
        let (sum, autosomes) = (Triangle::zeros(analysed.len())?, options.variants.autosomes);
        Ok(Self { sum, parts: Vec::new(), autosomes, remake })
    }

    pub fn add(&mut self, chromosome: String, weight: f64, matrix: Triangle) {
        self.sum.update(|i, j, sum| sum + weight * matrix.row(i)[j]);
        let bytes = Triangle::bytes(matrix.n());
        let is_kept = (self.parts.len() + 1) as f64 * bytes <= KEPT_BYTES
            && memory::require(TRIANGLES * bytes).is_ok();
        self.parts.push(Part {
            chromosome,
            weight,
            matrix: is_kept.then_some(matrix),
            is_tested: false,
        });
    }

    /// The matrix of the autosomes, with frequencies from all samples. Haploids do not recombine
    /// enough for one chromosome to stand in for another, so theirs stays whole.
    pub fn of_genotypes(
        genotypes: &'a Genotypes,
        options: &SourceOptions,
        analysed: &'a Samples,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Self, Error> {
        let definition = options.definition.open(&options.weights, Some(false))?;
        let mut filter = on_autosomes(options.variants.filter(&options.weights)?);
        filter.minor_count.start = filter.minor_count.start.max(1);
        definition.check(&filter).map_err(Error::usage)?;
        let is_haploid = match genotypes.stream(&filter, progress)?.next(1) {
            Err(genotypes::Error::NoVariants(_)) => {
                let message = "no autosomal variant varies and passes the filters, so there is no matrix; loosen them, or give --grm or --no-grm";
                return Err(FileError::new(message).into());
            }
            first => first?.is_some_and(|block| block.variants()[0].haploid),
        };
        let (own_filter, own_definition) = (filter.clone(), definition.clone());
        let remake = move |chromosome: &str, progress: Progress| {
            let chromosomes = Some(Chromosomes::Named(vec![chromosome.to_owned()]));
            let filter = Filter { chromosomes, ..own_filter.clone() };
            cut(
                &grm_canonical::grm(genotypes, &filter, &own_definition, progress)?.0,
                analysed,
                progress,
            )
        };
        let mut kinship = Self::new(analysed, options, Box::new(remake))?;
        let is_whole = is_haploid || definition.method == grm_canonical::Method::King;
        let split = if is_whole { Split::Whole } else { Split::Chromosome };
        let report = grm_canonical::grm_parts(
            genotypes,
            &filter,
            &definition,
            &split,
            progress,
            |part, matrix| {
                let name = match part {
                    grm_canonical::Part::Chromosome(name) => name,
                    _ => String::new(),
                };
                kinship.add(name, matrix.weight.unwrap_or(1.0), cut(&matrix, analysed, progress)?);
                Ok::<_, Error>(())
            },
        )?;
        summary.note(format!("Made the matrix of {}", count(report.counted, "variant")));
        Ok(kinship.finished())
    }

    /// With one part there is nothing to leave out.
    pub fn finished(mut self) -> Self {
        if self.parts.len() == 1 {
            self.parts.clear();
        }
        self
    }

    pub fn describe(&self) -> String {
        match self.parts.len() {
            0 => "with one matrix for all variants".to_owned(),
            parts => format!("leaving out each of {} chromosomes in turn", number(parts)),
        }
    }

    /// The part that each variant is on, if any.
    pub fn parts_of(&self, variants: &[Variant], summary: &mut Summary) -> Vec<Option<usize>> {
        let of_run = |run: &[Variant]| {
            let name = &run[0].chromosome;
            let holds = |part: &Part| {
                Chromosomes::Named(vec![part.chromosome.clone()]).contains(name, self.autosomes)
                    == Ok(true)
            };
            let part = self.parts.iter().position(holds);
            if part.is_none() && !self.parts.is_empty() {
                summary.note(format!(
                    "Chromosome {} is no part of the matrix, so it was tested with the whole",
                    quoted(name)
                ));
            }
            vec![part; run.len()]
        };
        variants.chunk_by(|a, b| a.chromosome == b.chromosome).flat_map(of_run).collect()
    }

    /// The matrix of all other parts, up to a factor. Each part may be left out once.
    pub fn without(&mut self, part: Option<usize>, progress: Progress) -> Result<Triangle, Error> {
        let Some(part) = part.map(|at| &mut self.parts[at]) else { return Ok(self.sum.clone()) };
        if std::mem::replace(&mut part.is_tested, true) {
            return Err(FileError::new(format!(
                "chromosome {} comes in pieces; sort the variants",
                quoted(&part.chromosome)
            ))
            .into());
        }
        let mut matrix =
            part.matrix.take().map_or_else(|| (self.remake)(&part.chromosome, progress), Ok)?;
        matrix.update(|i, j, own| self.sum.row(i)[j] - part.weight * own);
        Ok(matrix)
    }
}

#[test]
fn a_part_that_is_made_again_is_the_one_that_was_kept() -> Result<(), Error> {
    let mut calls = genotypes::Block::new(5);
    for (chromosome, shift) in [("1", 1), ("1", 2), ("2", 3), ("3", 4)] {
        let dosages = [0, 1, 2, 3, 4].map(|sample| (sample * shift + sample / 3) % 3);
        calls.push(Variant::new(chromosome, shift.into(), "."), &dosages)?;
    }
    let genotypes = Genotypes::in_memory(Samples::unnamed(5), calls)?;
    let (analysed, options) = (genotypes.samples().select(&[4, 0, 2]), SourceOptions::default());
    let open = || {
        Kinship::of_genotypes(
            &genotypes,
            &options,
            &analysed,
            &mut Summary::default(),
            Progress::NONE,
        )
    };
    let (mut kept, mut dropped) = (open()?, open()?);
    dropped.parts.iter_mut().for_each(|part| part.matrix = None);
    for part in [0, 1, 2].map(Some) {
        assert_eq!(dropped.without(part, Progress::NONE)?, kept.without(part, Progress::NONE)?);
    }
    assert!(kept.without(Some(0), Progress::NONE).is_err());
    Ok(())
}
