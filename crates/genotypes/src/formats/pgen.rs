//! The hard calls of PLINK 2's `.pgen`, with its `.pvar` and `.psam`.

use std::io::{self, BufReader, Read};

use base::FileError;
use base::text::Stream;
use base::words::{count, number};

use super::input::{little_endian, read_bytes};
use super::plink::{self, Decoder, FileSet, read_packed};
use super::{Input, bed};
use crate::Genotypes;
use crate::block::{LOW_BITS, set};

/// The index and the compression start afresh after this many variants.
const BLOCK: usize = 1 << 16;
/// Bits of a record's type that announce more alleles or phase, which follow the calls.
const EXTRA_TRACKS: u8 = 0x18;
const DOSAGE_TRACKS: u8 = 0xe0;
const DOSAGES: &str =
    "holds dosages, and only hard calls are read; drop them with plink2 --make-pgen erase-dosage";

/// Opens a file set. A `.bim` and a `.fam` serve as well as a `.pvar` and a `.psam`.
pub fn open(pgen: Input, pvar: Input, psam: Input) -> Result<Genotypes, FileError> {
    plink::open([pgen, pvar, psam], start)
}

fn start(set: &FileSet) -> Result<Decoder, FileError> {
    let mut file = File {
        reader: BufReader::with_capacity(1 << 17, set.calls.open()?),
        at: 0,
        bytes: Vec::new(),
    };
    let mode = match *file.take(3)? {
        [0x6c, 0x1b, 0 | 1] => return bed::start(set),
        [0x6c, 0x1b, 3 | 4] => return Err(FileError::new(format!("this file {DOSAGES}"))),
        [0x6c, 0x1b, mode @ (2 | 0x10 | 0x11)] => mode,
        [0x6c, 0x1b, mode] => return Err(unknown_layout(mode)),
        _ => {
            return Err(FileError::new(
                "this is not a .pgen file; make it with plink2 --make-pgen",
            ));
        }
    };
    let header = file.take(9)?;
    let [variants, samples] = [0, 4].map(|at| little_endian(&header[at..at + 4]) as usize);
    let flags = header[8];
    if (variants, samples) != (set.variants, set.samples.len()) {
        let (samples, variants) = (count(samples, "sample"), count(variants, "variant"));
        let listed = set.listed();
        return Err(FileError::new(format!(
            "its {samples} and {variants} are not {listed}; a file was edited, or belongs to another set"
        )));
    }
    if flags & 8 != 0 {
        return Err(unknown_layout(flags));
    }
    let index = match mode {
        2 => Index::fixed(&mut file, variants, samples, flags)?,
        _ => Index::read(&mut file, variants, flags)?,
    };
    let mut base = vec![0; samples.div_ceil(32)];
    Ok(Box::new(move |variant, words| {
        let fault = |what| FileError::new(format!("variant {} {what}", number(variant + 1)));
        let corrupt = || fault("is corrupt; copy or make the file again");
        let (kind, len) = index.records[variant];
        if kind & DOSAGE_TRACKS != 0 {
            return Err(fault(DOSAGES));
        }
        let patches_base = matches!(kind & 7, 2 | 3);
        if variant.is_multiple_of(BLOCK) {
            let gap = index.offsets[variant / BLOCK].checked_sub(file.at).filter(|_| !patches_base);
            file.take(gap.ok_or_else(corrupt)?)?;
        }
        let mut record = Record { bytes: file.take(len.into())?, samples };
        record.decode(kind & 7, &base, words).ok_or_else(corrupt)?;
        if kind & EXTRA_TRACKS == 0 && !record.bytes.is_empty() {
            return Err(corrupt());
        }
        if !patches_base {
            base.copy_from_slice(words);
        }
        Ok(())
    }))
}

fn unknown_layout(code: u8) -> FileError {
    FileError::new(format!("layout {code:#04x} is not read; rewrite it with plink2 --make-pgen"))
}

struct File {
    reader: BufReader<Stream<'static>>,
    at: u64,
    bytes: Vec<u8>,
}

impl File {
    fn take(&mut self, len: u64) -> io::Result<&[u8]> {
        read_bytes(self.reader.by_ref(), len, &mut self.bytes)?;
        self.at += len;
        Ok(&self.bytes)
    }
}

struct Index {
    /// Where each block's records start.
    offsets: Vec<u64>,
    /// The type and length of each record.
    records: Vec<(u8, u32)>,
}

impl Index {
    /// The bytes of the bitmap of provisional reference alleles.
    fn bitmap(variants: usize, flags: u8) -> u64 {
        if flags >> 6 == 3 { variants.div_ceil(8) as u64 } else { 0 }
    }

    fn fixed(file: &mut File, variants: usize, samples: usize, flags: u8) -> io::Result<Self> {
        file.take(Self::bitmap(variants, flags))?;
        let len = samples.div_ceil(4);
        let offsets = (0..variants).step_by(BLOCK).map(|first| file.at + (first * len) as u64);
        Ok(Self { offsets: offsets.collect(), records: vec![(0, len as u32); variants] })
    }

    fn read(file: &mut File, variants: usize, flags: u8) -> io::Result<Self> {
        let offsets = file.take(8 * variants.div_ceil(BLOCK) as u64)?;
        let offsets = offsets.chunks(8).map(little_endian).collect();
        let (width, mut records) = (usize::from(flags & 3) + 1, Vec::new());
        for first in (0..variants).step_by(BLOCK) {
            let len = BLOCK.min(variants - first);
            let kinds: Vec<_> = match flags & 4 {
                0 => file
                    .take(len.div_ceil(2) as u64)?
                    .iter()
                    .flat_map(|b| [b & 15, b >> 4])
                    .collect(),
                _ => file.take(len as u64)?.to_vec(),
            };
            let lengths = file.take((len * width) as u64)?.chunks(width);
            records.extend(kinds.into_iter().zip(lengths.map(|len| little_endian(len) as u32)));
            file.take(u64::from(flags >> 4 & 3) * len as u64 + Self::bitmap(len, flags))?;
        }
        Ok(Self { offsets, records })
    }
}

/// What is left of a record. Its methods give nothing if it is corrupt.
struct Record<'a> {
    bytes: &'a [u8],
    samples: usize,
}

impl<'a> Record<'a> {
    fn decode(&mut self, kind: u8, base: &[u64], words: &mut [u64]) -> Option<()> {
        match kind {
            0 => return read_packed(&mut self.bytes, self.samples, words).ok(),
            1 => {
                let calls = u64::from(self.take(1)?[0]);
                let (low, step) = (calls >> 2, calls & 3);
                (low + step <= 3).then_some(())?;
                for (word, bits) in
                    words.iter_mut().zip(self.take(self.samples.div_ceil(8))?.chunks(4))
                {
                    *word = low * LOW_BITS + step * spread(little_endian(bits));
                }
            }
            2 | 3 => words.copy_from_slice(base),
            4 | 6 | 7 => words.fill(u64::from(kind - 4) * LOW_BITS),
            _ => return None,
        }
        self.patch(words)?;
        if kind == 3 {
            words.iter_mut().for_each(|word| *word ^= (!*word & LOW_BITS) << 1);
        }
        Some(())
    }

    /// Applies a list of differences, whose samples come in groups of 64: a start, and then gaps.
    fn patch(&mut self, words: &mut [u64]) -> Option<()> {
        let len = self.varint().filter(|&len| len <= self.samples)?;
        if len == 0 {
            return Some(());
        }
        let (groups, width) = (len.div_ceil(64), self.samples.ilog2() as usize / 8 + 1);
        let starts = self.take(groups * width)?;
        self.take(groups - 1)?;
        let (calls, mut sample) = (self.take(len.div_ceil(4))?, 0);
        for entry in 0..len {
            sample = match entry % 64 {
                0 => little_endian(&starts[entry / 64 * width..][..width]) as usize,
                _ => sample + self.varint()?,
            };
            (sample < self.samples).then_some(())?;
            set(words, sample, calls[entry / 4] >> (entry % 4 * 2) & 3);
        }
        Some(())
    }

    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.bytes.split_off(..len)
    }

    fn varint(&mut self) -> Option<usize> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.bytes.split_off_first()?;
            value |= usize::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return Some(value);
            }
        }
        None
    }
}

/// Moves each of 32 bits to the low bit of a call.
fn spread(bits: u64) -> u64 {
    let masks = [
        0x0000_ffff_0000_ffff,
        0x00ff_00ff_00ff_00ff,
        0x0f0f_0f0f_0f0f_0f0f,
        0x3333_3333_3333_3333,
        LOW_BITS,
    ];
    [16, 8, 4, 2, 1].into_iter().zip(masks).fold(bits, |x, (shift, mask)| (x | x << shift) & mask)
}
