//! PLINK 1's `.bed`, with its `.bim` and `.fam`.

use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;

use base::output::Outputs;
use base::words::number;
use base::{FileError, InFile, Progress};
use samples::{SampleId, Samples};

use super::plink::{self, Decoder, FileSet};
use super::{Input, word, written_alternate};
use crate::block::LOW_BITS;
use crate::{Error, Filter, Genotypes, Sex, Summary};

const MAGIC: [u8; 3] = [0x6c, 0x1b, 0x01];

/// Opens a file set. Calls count the allele in column 5 of the `.bim`.
pub fn open(bed: Input, bim: Input, fam: Input) -> Result<Genotypes, FileError> {
    plink::open([bed, bim, fam], start)
}

pub(super) fn start(set: &FileSet) -> Result<Decoder, FileError> {
    let mut reader = BufReader::with_capacity(1 << 17, set.calls.open()?);
    let mut magic = [0; 3];
    reader.read_exact(&mut magic)?;
    if magic != MAGIC {
        return Err(FileError::new(match magic {
            [0x6c, 0x1b, 0] => "this .bed is sample-major; convert it with plink2 --make-bed",
            _ => "this is not a PLINK .bed file; make it with plink2 --make-bed",
        }));
    }
    let samples = set.samples.len();
    let (found, expected) = (set.calls.len()? as usize, 3 + set.variants * samples.div_ceil(4));
    if found != expected {
        return Err(FileError::new(format!(
            "{} bytes do not fit {}, which take {}; a file is cut short, was edited, or belongs \
             to another set",
            number(found),
            set.listed(),
            number(expected),
        )));
    }
    let (mut padding, listed) = (None, set.listed());
    Ok(Box::new(move |_, words| {
        plink::read_packed(&mut reader, samples, words)?;
        // Writers differ in what they fill the last byte with, but only calls change.
        let spare = words.get(samples / 32).map(|word| word >> (samples % 32 * 2));
        if *padding.get_or_insert(spare) != spare {
            return Err(FileError::new(format!(
                "this has calls past {listed}; if lines were deleted, restore them and choose \
                 samples with --keep"
            )));
        }
        // The file's 0, 1, 2 and 3 are our 2, missing, 1 and 0.
        for word in words {
            *word = (!*word & !LOW_BITS) | ((*word ^ *word >> 1) & LOW_BITS);
        }
        Ok(())
    }))
}

pub(super) fn write(
    genotypes: &Genotypes,
    path: &Path,
    filter: &Filter,
    outputs: &mut Outputs,
    progress: Progress,
) -> Result<Summary, Error> {
    let (bim_path, fam_path) = (path.with_extension("bim"), path.with_extension("fam"));
    let fam = fam(genotypes).in_file(&fam_path)?;
    outputs.create(&fam_path)?.write_all(fam.as_bytes()).in_file(&fam_path)?;
    let mut bed = BufWriter::with_capacity(1 << 17, outputs.create(path)?);
    let mut bim = BufWriter::new(outputs.create(&bim_path)?);
    bed.write_all(&MAGIC).in_file(path)?;
    let (samples, mut bytes) = (genotypes.samples().len(), Vec::new());
    let mut stream = genotypes.stream(filter, progress)?;
    while let Some(block) = stream.next(256)? {
        for (index, variant) in block.variants().iter().enumerate() {
            let [chromosome, id, reference] =
                [&variant.chromosome, &variant.id, &variant.reference].map(|text| word(text));
            let (position, alternate) = (variant.position, written_alternate(variant));
            writeln!(bim, "{chromosome}\t{id}\t0\t{position}\t{alternate}\t{reference}")
                .in_file(&bim_path)?;
            let recode = |word: &u64| (!word & !LOW_BITS) | (!(word ^ word >> 1) & LOW_BITS);
            bytes.clear();
            bytes.extend(block.calls(index).words().iter().flat_map(|w| recode(w).to_le_bytes()));
            bytes.truncate(samples.div_ceil(4));
            bytes[(samples - 1) / 4] &= 0xff >> (6 - (samples - 1) % 4 * 2);
            bed.write_all(&bytes).in_file(path)?;
        }
    }
    bed.flush().in_file(path)?;
    bim.flush().in_file(&bim_path)?;
    Ok(stream.summary().clone())
}

fn fam(genotypes: &Genotypes) -> Result<String, FileError> {
    let label = |id: &SampleId| SampleId::with_family(word(id.fid_or_zero()), word(&id.iid));
    let labels = Samples::new(genotypes.samples().iter().map(label)).map_err(FileError::new)?;
    let line = |(id, sex): (&SampleId, &Option<Sex>)| {
        let sex = sex.map_or(0, |sex| if sex == Sex::Male { 1 } else { 2 });
        format!("{}\t{}\t0\t0\t{sex}\t-9\n", id.fid_or_zero(), id.iid)
    };
    Ok(labels.iter().zip(genotypes.sexes()).map(line).collect())
}
