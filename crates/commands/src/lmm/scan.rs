//! The table of an association scan, and what its plots need.

mod findings;
pub(crate) mod parts;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use base::output::Outputs;
use base::{FileError, InFile};
use genotypes::{Counts, Variant};
use lmm_reml::PValue;
use lmm_reml::association::{Outcome, Untestable};

use super::Cell;
use crate::Summary;
use findings::Findings;
pub(crate) use parts::TablePart;

/// The p-values of a scan.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Scan {
    /// The trait.
    pub name: String,
    /// The chromosomes, in the input's order.
    pub chromosomes: Vec<String>,
    /// The variants that could be tested, in the input's order.
    pub tested: Vec<Tested>,
    /// The number of distinct tests among them. For a part of a scan, the variants of all parts.
    pub tests: usize,
    /// The genomic inflation factor, if any could.
    pub inflation: Option<f64>,
}

/// A variant that was tested.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tested {
    /// Its place in [`Scan::chromosomes`].
    pub chromosome: usize,
    /// Its position; 0 if it has none.
    pub position: u64,
    /// Its p-value.
    pub p_value: PValue,
}

impl Scan {
    /// Bonferroni's threshold for a family-wise error of 0.05.
    pub fn threshold(&self) -> f64 {
        0.05 / self.tests.max(1) as f64
    }
}

/// A cell of a further column.
pub(crate) enum Extra {
    P(PValue),
    Number(Option<f64>),
}

pub(crate) struct Table<'a> {
    path: &'a Path,
    file: BufWriter<File>,
    extras: usize,
    decimals: usize,
    findings: Findings,
}

impl<'a> Table<'a> {
    pub fn create(
        path: &'a Path,
        extras: &[&str],
        outputs: &mut Outputs,
    ) -> Result<Self, FileError> {
        let mut file = BufWriter::with_capacity(1 << 16, outputs.create(path)?);
        let further: String = extras.iter().flat_map(|name| ["\t", name]).collect();
        writeln!(
            file,
            "id\tchromosome\tbase_pair_location\teffect_allele\tother_allele\tbeta\tstandard_error\t\
             effect_allele_frequency\tp_value\tn\tneg_log_10_p_value{further}\treason"
        )
        .in_file(path)?;
        Ok(Self {
            path,
            file,
            extras: extras.len(),
            decimals: super::decimals(path),
            findings: Findings::default(),
        })
    }

    /// Adds a variant's row. Further columns that it lacks are `NA`.
    pub fn add(
        &mut self,
        variant: &Variant,
        counts: &Counts,
        outcome: &Outcome,
        extras: &[Extra],
    ) -> Result<(), FileError> {
        let place = (variant.chromosome.as_str(), variant.position);
        self.findings.add(variant, place, outcome.map(|found| found.p_value));
        self.write(variant, counts, outcome, extras).in_file(self.path)
    }

    fn write(
        &mut self,
        variant: &Variant,
        counts: &Counts,
        outcome: &Outcome,
        extras: &[Extra],
    ) -> io::Result<()> {
        let (out, found, decimals) = (&mut self.file, outcome.ok(), self.decimals);
        let [chromosome, effect, other] =
            [&variant.chromosome, &variant.alternate, &variant.reference]
                .map(|text| if text.is_empty() { "." } else { text });
        write!(out, "{variant}\t{chromosome}\t{}\t{effect}\t{other}", variant.position)?;
        let frequency = (counts.alleles > 0).then(|| counts.frequency());
        let numbers =
            [found.map(|found| found.beta), found.map(|found| found.standard_error), frequency];
        numbers.into_iter().try_for_each(|number| write!(out, "\t{:.decimals$}", Cell(number)))?;
        let write_p = |out: &mut BufWriter<File>, p: Option<PValue>| match p {
            Some(p) => write!(out, "\t{p:.decimals$}"),
            None => write!(out, "\tNA"),
        };
        let p_value = found.map(|found| found.p_value);
        write_p(out, p_value)?;
        write!(
            out,
            "\t{}\t{:.decimals$}",
            counts.calls[..3].iter().sum::<u32>(),
            Cell(p_value.map(PValue::neg_log10))
        )?;
        for column in 0..self.extras {
            match *extras.get(column).unwrap_or(&Extra::Number(None)) {
                Extra::P(p) => write_p(out, Some(p)),
                Extra::Number(number) => write!(out, "\t{:.decimals$}", Cell(number)),
            }?;
        }
        writeln!(out, "\t{}", outcome.err().map_or(".", Untestable::name))
    }

    /// `tests` is the number of distinct tests, if variants share them.
    pub fn finish(
        mut self,
        name: String,
        tests: Option<usize>,
        part: Option<&TablePart>,
        outputs: &mut Outputs,
        summary: &mut Summary,
    ) -> Result<Scan, FileError> {
        self.file.flush().in_file(self.path)?;
        let tests = tests.unwrap_or(self.findings.tested());
        let Some(part) = part else { return Ok(self.findings.finish(name, tests, summary)) };
        let bytes = self.file.get_ref().metadata().in_file(self.path)?.len();
        part.write((self.path, bytes), &name, tests, outputs, summary)?;
        // A threshold for this part's tests alone would be too lenient.
        Ok(self.findings.finish(name, part.all, &mut Summary::default()))
    }
}
