//! pyseer's k-mer and unitig files: `SEQUENCE | sample:count sample:count …` on each line.

use base::text::{self, Lines};
use base::words::quoted;
use base::{FileError, InFile};
use rustc_hash::FxHashMap;
use samples::{SampleId, Samples};

use super::Input;
use crate::block::set;
use crate::{Block, Genotypes, Reader, Source, Variant};

/// Opens a file. Each k-mer is a haploid variant, with no position, on chromosome `0`.
///
/// The file names only carriers. Without `samples`, the samples are all who carry anything, in
/// the order that they first appear; with them, other carriers are ignored.
pub fn open(input: Input, samples: Option<Samples>) -> Result<Genotypes, FileError> {
    let carriers = carriers(&input).in_file(input.name())?;
    let samples = samples.unwrap_or_else(|| carriers.clone());
    let rows = samples.locate(&carriers).map_err(FileError::new).in_file(input.name())?;
    if rows.iter().all(Option::is_none) {
        let unmatched = samples::Error::NoneInCommon { listed: carriers.to_vec(), known: samples };
        return Err(FileError::new(unmatched).in_file(input.name()));
    }
    let rows =
        carriers.iter().zip(rows).filter_map(|(id, row)| Some((id.iid.clone(), row?))).collect();
    Ok(Genotypes::new(Kmers { input: input.clone(), samples, rows }).reading([&input]))
}

struct Kmers {
    input: Input,
    samples: Samples,
    rows: FxHashMap<String, usize>,
}

fn carriers(input: &Input) -> Result<Samples, FileError> {
    let (mut lines, mut line) = (Lines::new(input.open()?)?, Vec::new());
    lines.require_ending();
    let (mut seen, mut names) = (rustc_hash::FxHashSet::<String>::default(), Vec::new());
    while lines.read_nonblank(&mut line)? {
        parse(&line, lines.number(), |name| {
            if !seen.contains(name) {
                seen.insert(name.to_owned());
                names.push(SampleId::new(name));
            }
        })?;
    }
    if names.is_empty() {
        return Err(FileError::new("no k-mer has a carrier; make the file again"));
    }
    Samples::new(names).map_err(FileError::new)
}

/// Shows `carrier` each sample of a line, and returns its k-mer.
fn parse(line: &[u8], number: u64, mut carrier: impl FnMut(&str)) -> Result<&str, FileError> {
    let fault = |found: &str| {
        let found = quoted(found);
        let message =
            format!("{found} does not fit SEQUENCE | sample:count …; is the file cut short?");
        FileError::at_line(number, message)
    };
    let line = text::utf8(line, number)?;
    let parts = line.split_once('|').filter(|(kmer, _)| !kmer.trim().is_empty());
    let (kmer, items) = parts.ok_or_else(|| fault(line))?;
    for item in items.split_ascii_whitespace() {
        let colon = item.bytes().rposition(|byte| byte == b':');
        match colon.filter(|&colon| 0 < colon && colon + 1 < item.len()) {
            Some(colon) => carrier(&item[..colon]),
            None => return Err(fault(item)),
        }
    }
    Ok(kmer.trim())
}

impl Source for Kmers {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        self.input.reader(|raw| {
            let (mut lines, mut line, mut rows) = (Lines::new(raw)?, Vec::new(), Vec::new());
            Ok(move |block: &mut Block| {
                while block.len() < block.batch() && lines.read_nonblank(&mut line)? {
                    let kmer =
                        parse(&line, lines.number(), |name| rows.extend(self.rows.get(name)))?;
                    let variant = Variant { haploid: true, ..Variant::new("0", 0, kmer) };
                    block.push_with(variant, |words| {
                        rows.drain(..).for_each(|row| set(words, row, 2))
                    });
                }
                Ok(())
            })
        })
    }
}
