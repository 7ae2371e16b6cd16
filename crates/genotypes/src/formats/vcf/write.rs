//! Writing unphased calls as VCF.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use base::output::{Outputs, without_suffix};
use base::{InFile, Progress};
use rayon::prelude::*;

use crate::formats::{bgzf, labels, word, written_alternate};
use crate::{Block, Error, Filter, Genotypes, Summary};

pub fn write(
    genotypes: &Genotypes,
    path: &Path,
    filter: &Filter,
    outputs: &mut Outputs,
    progress: Progress,
) -> Result<Summary, Error> {
    let (mut file, packed) = (outputs.create(path)?, without_suffix(path, ".gz").is_some());
    let mut put = |text: &[u8]| match packed {
        true => file.write_all(&bgzf::deflate(text)).in_file(path),
        false => file.write_all(text).in_file(path),
    };
    let len = ((1 << 20) / genotypes.samples().len().max(1)).clamp(1, 4096);

    // bcftools wants the chromosomes in the header, which takes a pass of its own.
    let mut header = "##fileformat=VCFv4.2\n##source=argkin\n".to_owned();
    let (mut seen, mut stream) = (BTreeSet::new(), genotypes.stream(filter, progress.part(0, 2))?);
    while let Some(block) = stream.next(len)? {
        for variant in block.variants().iter().filter(|v| seen.insert(v.chromosome.clone())) {
            header += &format!("##contig=<ID={}>\n", word(&variant.chromosome));
        }
    }
    header += "##FILTER=<ID=FAIL,Description=\"Failed a filter of the input\">\n\
               ##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n\
               #CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT";
    header.extend(labels(genotypes.samples()).in_file(path)?.iter().map(|id| format!("\t{id}")));
    put((header + "\n").as_bytes())?;

    let mut stream = genotypes.stream(filter, progress.part(1, 2))?;
    while let Some(block) = stream.next(len)? {
        let lines: Vec<_> = (0..block.len()).into_par_iter().map(|v| line(block, v)).collect();
        put(&lines.concat())?;
    }
    put(&[])?;
    Ok(stream.summary().clone())
}

fn line(block: &Block, index: usize) -> Vec<u8> {
    let (variant, calls) = (&block.variants()[index], block.calls(index).iter());
    let [chromosome, id, reference] =
        [&variant.chromosome, &variant.id, &variant.reference].map(|text| word(text));
    let (position, alternate) = (variant.position, written_alternate(variant));
    let filter = if variant.failed { "FAIL" } else { "." };
    let fixed =
        format!("{chromosome}\t{position}\t{id}\t{reference}\t{alternate}\t.\t{filter}\t.\tGT");
    let mut line = fixed.into_bytes();
    if variant.haploid {
        line.extend(calls.flat_map(|call| [b'\t', b"0.1."[usize::from(call)]]));
    } else {
        const TEXTS: [[u8; 4]; 4] = [*b"\t0/0", *b"\t0/1", *b"\t1/1", *b"\t./."];
        line.extend(calls.flat_map(|call| TEXTS[usize::from(call)]));
    }
    line.push(b'\n');
    line
}
