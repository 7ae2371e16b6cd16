//! VCF and BCF, plain, gzipped or in BGZF. Only GT is read.

mod record;
mod write;

use std::io::{Cursor, Read};

use base::text::{self, Lines, Stream};
use base::{FileError, InFile, memory};
use rayon::prelude::*;
use samples::Samples;

use super::{Input, bcf, bgzf};
use crate::block::pack;
use crate::{Block, Genotypes, MISSING, Reader, Source};
pub(super) use write::write;

pub(super) const NO_GT: &str =
    "this variant has no GT field, and only hard calls are read; call genotypes first";
const BYTES_PER_THREAD: usize = 1 << 19;
/// The memory that a sample's name takes while the names are checked.
const SAMPLE_BYTES: f64 = 200.0;

/// Opens a VCF or a BCF, which its first bytes tell apart.
pub fn open(input: Input) -> Result<Genotypes, FileError> {
    let (samples, _) = start(input.open()?).in_file(input.name())?;
    Ok(Genotypes::new(Vcf { input: input.clone(), samples }).reading([&input]))
}

struct Vcf {
    input: Input,
    samples: Samples,
}

enum Body {
    Text(Lines<'static>),
    Binary(bcf::Records),
}

fn start(raw: Stream<'static>) -> Result<(Samples, Body), FileError> {
    let (mut inflated, mut magic) = (bgzf::inflate(raw)?, Vec::new());
    inflated.by_ref().take(3).read_to_end(&mut magic)?;
    if magic == b"BCF" {
        return bcf::start(inflated).map(|(samples, records)| (samples, Body::Binary(records)));
    }
    let mut lines = Lines::new(Cursor::new(magic).chain(inflated))?;
    Ok((header(&mut lines, |_| {})?, Body::Text(lines)))
}

/// Reads up to the line that names the samples, and shows `meta` each line before it.
pub(super) fn header(lines: &mut Lines, mut meta: impl FnMut(&[u8])) -> Result<Samples, FileError> {
    let mut line = Vec::new();
    while lines.read_nonblank(&mut line)? && line.starts_with(b"##") {
        meta(&line);
    }
    let fault = |message: &str| FileError::at_line(lines.number().max(1), message);
    if !line.starts_with(b"#CHROM\t") {
        return Err(fault(
            "a VCF's #CHROM line, with tabs between its columns, should stand here; is the file \
             cut short, or of another kind?",
        ));
    }
    memory::require(SAMPLE_BYTES * line.iter().filter(|&&byte| byte == b'\t').count() as f64)?;
    let names = text::utf8(line.trim_ascii_end(), lines.number())?.split('\t').skip(9);
    match Samples::new(names).map_err(|error| fault(&error.to_string()))? {
        none if none.is_empty() => Err(fault("this file has no samples; give one with GT calls")),
        samples => Ok(samples),
    }
}

impl Source for Vcf {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        self.input.reader(|raw| {
            let ((_, mut body), mut batch) = (start(raw)?, Vec::new());
            Ok(move |block: &mut Block| match &mut body {
                Body::Text(lines) => read_lines(lines, &mut batch, block),
                Body::Binary(records) => records.read(block),
            })
        })
    }
}

/// A line, its number, and the memory to parse it in.
#[derive(Default)]
struct Line {
    text: Vec<u8>,
    number: u64,
    calls: Vec<u8>,
}

fn read_lines(
    lines: &mut Lines,
    batch: &mut Vec<Line>,
    block: &mut Block,
) -> Result<(), FileError> {
    let (mut filled, mut bytes) = (0, 0);
    while bytes < BYTES_PER_THREAD * rayon::current_num_threads() {
        batch.resize_with(batch.len().max(filled + 1), Line::default);
        let line = &mut batch[filled];
        if !lines.read_nonblank(&mut line.text)? {
            break;
        }
        line.number = lines.number();
        (filled, bytes) = (filled + 1, bytes + line.text.len());
    }
    let (samples, cut) = (block.samples(), (!lines.terminated()).then(|| lines.number()));
    let parse = |line: &mut Line| {
        line.calls.resize(samples, 0);
        let terminated = cut != Some(line.number);
        record::parse(&mut line.text, terminated, &mut line.calls)
            .map_err(|message| FileError::at_line(line.number, message))
    };
    let variants: Vec<_> = batch[..filled].par_iter_mut().map(parse).collect();
    for (variant, line) in variants.into_iter().zip(batch) {
        block.push_with(variant?, |words| pack(&line.calls, words));
    }
    Ok(())
}

/// The alleles of one GT value, as both forms of the format count them.
#[derive(Default)]
pub(super) struct Genotype {
    ploidy: usize,
    alternates: usize,
    missing: bool,
}

impl Genotype {
    /// Adds an allele's number, of which a variant has `alleles`, or an unknown allele.
    #[inline(always)]
    pub fn add(&mut self, allele: Option<usize>, alleles: usize) -> Result<(), &'static str> {
        match allele {
            Some(allele) if allele >= alleles => return Err("names an allele that ALT lacks"),
            Some(allele) => self.alternates += usize::from(allele > 0),
            None => self.missing = true,
        }
        self.ploidy += 1;
        Ok(())
    }

    /// The call. A known diploid one clears `haploid`.
    #[inline(always)]
    pub fn call(self, haploid: &mut bool) -> Result<u8, &'static str> {
        *haploid &= self.missing || self.ploidy < 2;
        match self.ploidy {
            3.. => Err("has more than two alleles, and only haploid and diploid calls are read"),
            1 if !self.missing => Ok(2 * self.alternates as u8),
            2 if !self.missing => Ok(self.alternates as u8),
            _ => Ok(MISSING),
        }
    }
}
