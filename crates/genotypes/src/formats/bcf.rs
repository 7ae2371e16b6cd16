//! BCF 2, the binary form of VCF.

use std::io::{BufRead, BufReader, Read};

use base::FileError;
use base::simd::vectorised;
use base::text::{Lines, Stream};
use base::words::number;
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use samples::Samples;

use super::input::{little_endian, read_bytes};
use super::vcf::{self, Genotype, NO_GT};
use crate::block::pack;
use crate::{Block, MISSING, Variant};

const CORRUPT: &str = "it is corrupt; copy or make the file again";

/// Reads the header that follows the letters `BCF`.
pub fn start(stream: Stream<'static>) -> Result<(Samples, Records), FileError> {
    let (mut reader, mut head, mut bytes) =
        (BufReader::with_capacity(1 << 17, stream), [0; 6], Vec::new());
    reader.read_exact(&mut head)?;
    if head[0] != 2 {
        return Err(FileError::new("only BCF 2 is read; convert the file with bcftools view"));
    }
    read_bytes(&mut reader, little_endian(&head[2..]), &mut bytes)?;
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let (mut keys, mut contigs) = (Dictionary::default(), Dictionary::default());
    keys.add("ID=PASS>");
    let samples = vcf::header(&mut Lines::new(text)?, |line| {
        match String::from_utf8_lossy(line).split_once("=<") {
            Some(("##FILTER" | "##INFO" | "##FORMAT", fields)) => keys.add(fields),
            Some(("##contig", fields)) => contigs.add(fields),
            _ => {}
        }
    })?;
    let contigs = contigs.0.into_iter().map(|(name, index)| (index, name)).collect();
    let header = Header { contigs, gt: keys.0.get("GT").copied() };
    let calls = vec![0; samples.len()];
    Ok((samples, Records { reader, header, bytes, calls, read: 0 }))
}

/// The numbers that records use for the names in the header.
#[derive(Default)]
struct Dictionary(FxHashMap<CompactString, u64>);

impl Dictionary {
    fn add(&mut self, fields: &str) {
        // Every other piece between quotes is a description, which may hold anything.
        let unquoted = fields.replace("\\\"", "").split('"').step_by(2).collect::<String>();
        let value = |key| unquoted.split([',', '>']).find_map(|field| field.strip_prefix(key));
        let index = value("IDX=").and_then(|text| text.parse().ok()).unwrap_or(self.0.len() as u64);
        if let Some(name) = value("ID=") {
            self.0.entry(name.into()).or_insert(index);
        }
    }
}

struct Header {
    contigs: FxHashMap<u64, CompactString>,
    gt: Option<u64>,
}

pub struct Records {
    reader: BufReader<Stream<'static>>,
    header: Header,
    bytes: Vec<u8>,
    calls: Vec<u8>,
    read: usize,
}

impl Records {
    pub fn read(&mut self, block: &mut Block) -> Result<(), FileError> {
        while block.len() < block.batch() && !self.reader.fill_buf()?.is_empty() {
            let mut lengths = [0; 8];
            self.reader.read_exact(&mut lengths)?;
            let [shared, own] = [&lengths[..4], &lengths[4..]].map(little_endian);
            read_bytes(&mut self.reader, shared + own, &mut self.bytes)?;
            self.read += 1;
            let (shared, own) = self.bytes.split_at(shared as usize);
            let variant = record(&self.header, Values(shared), Values(own), &mut self.calls)
                .map_err(|fault| {
                    FileError::new(format!("record {}: {fault}", number(self.read)))
                })?;
            block.push_with(variant, |words| pack(&self.calls, words));
        }
        Ok(())
    }
}

fn record(
    header: &Header,
    mut shared: Values,
    mut own: Values,
    calls: &mut [u8],
) -> Result<Variant, String> {
    let fixed = shared.take(24).ok_or(CORRUPT)?;
    let [contig, start, alleles, samples, formats] =
        [0..4, 4..8, 18..20, 20..23, 23..24].map(|bytes| little_endian(&fixed[bytes]));
    let chromosome = header.contigs.get(&contig).ok_or(CORRUPT)?.clone();
    let mut text = || shared.text().ok_or(CORRUPT);
    let (id, reference) = (text()?, text()?);
    let alternates: Vec<_> = (1..alleles).map(|_| text()).collect::<Result<_, _>>()?;
    let (_, filters) = shared.vector(1).ok_or(CORRUPT)?;
    for _ in 0..formats {
        let key = own.integer().filter(|_| samples == calls.len() as u64).ok_or(CORRUPT)?;
        let (width, values) = own.vector(calls.len()).ok_or(CORRUPT)?;
        if Some(key) == header.gt {
            return Ok(Variant {
                chromosome,
                position: (start as u32).wrapping_add(1).into(),
                id,
                reference,
                alternate: if alternates.is_empty() {
                    ".".into()
                } else {
                    alternates.join(",").into()
                },
                haploid: genotypes(values, width, alleles as usize, calls)?,
                failed: filters.iter().any(|&byte| byte != 0),
            });
        }
    }
    Err(NO_GT.to_owned())
}

/// Sets the calls from numbers of `width` bytes, and returns whether all are haploid. A number is
/// twice its allele plus 2, or 0 if that is unknown, plus a phase bit. Negative numbers pad.
fn genotypes(
    values: &[u8],
    width: usize,
    alleles: usize,
    calls: &mut [u8],
) -> Result<bool, String> {
    if values.is_empty() {
        return Err(NO_GT.to_owned());
    }
    if width == 1 && values.len() == 2 * calls.len() && plain_diploids(values, alleles, calls) {
        return Ok(false);
    }
    let mut haploid = true;
    let samples = values.chunks(values.len() / calls.len());
    for ((call, values), sample) in calls.iter_mut().zip(samples).zip(1..) {
        let fault = |fault| format!("the call of sample {sample} {fault}; mend or remove it");
        let mut genotype = Genotype::default();
        for value in values.chunks(width).take_while(|value| value[width - 1] < 0x80) {
            let allele = (little_endian(value) as usize >> 1).checked_sub(1);
            genotype.add(allele, alleles).map_err(fault)?;
        }
        *call = genotype.call(&mut haploid).map_err(fault)?;
    }
    Ok(haploid)
}

/// Reads samples of two one-byte alleles with no branch, and says whether all are sound.
fn plain_diploids(values: &[u8], alleles: usize, calls: &mut [u8]) -> bool {
    let highest = vectorised(
        #[inline(always)]
        move || {
            let mut highest = 0;
            for (call, &[a, b]) in calls.iter_mut().zip(values.as_chunks().0) {
                *call = if a.min(b) < 2 { MISSING } else { u8::from(a > 3) + u8::from(b > 3) };
                highest = highest.max(a.max(b));
            }
            highest
        },
    );
    highest < 0x80 && usize::from(highest >> 1) <= alleles
}

/// Typed values. The methods give nothing if the bytes are corrupt.
struct Values<'a>(&'a [u8]);

impl<'a> Values<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    /// The width and the number of the elements that follow, if the number is below 15.
    fn descriptor(&mut self) -> Option<(usize, usize)> {
        let byte = self.0.split_off_first()?;
        let width = match byte & 15 {
            0 => 0,
            1 | 7 => 1,
            2 => 2,
            3 | 5 => 4,
            _ => return None,
        };
        Some((width, usize::from(byte >> 4)))
    }

    fn integer(&mut self) -> Option<u64> {
        let (width, _) = self.descriptor().filter(|&(_, len)| len == 1)?;
        self.take(width).map(little_endian)
    }

    /// The width and the bytes of `copies` vectors of one type and length.
    fn vector(&mut self, copies: usize) -> Option<(usize, &'a [u8])> {
        let (width, len) = self.descriptor()?;
        let len = if len == 15 { usize::try_from(self.integer()?).ok()? } else { len };
        Some((width, self.take(len.checked_mul(width * copies)?)?))
    }

    fn text(&mut self) -> Option<CompactString> {
        let (_, bytes) = self.vector(1)?;
        Some(if bytes.is_empty() { ".".into() } else { CompactString::from_utf8_lossy(bytes) })
    }
}
