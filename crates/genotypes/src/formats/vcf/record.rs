//! One line of a VCF.

use base::simd::vectorised;
use base::words::{count, quoted};
use compact_str::CompactString;

use super::{Genotype, NO_GT};
use crate::{MISSING, Variant};

/// Sets a call for each sample, or says what is wrong with the line.
pub fn parse(line: &mut Vec<u8>, terminated: bool, calls: &mut [u8]) -> Result<Variant, String> {
    // With a tab after the last sample too, all samples look alike.
    line.truncate(line.trim_ascii_end().len());
    line.push(b'\t');
    let (mut fields, mut rest) = ([&[][..]; 9], &line[..]);
    for (column, field) in fields.iter_mut().enumerate() {
        let end = memchr::memchr(b'\t', rest).ok_or_else(|| {
            let found = count(column, "tab-separated column");
            format!("this line has {found} and no calls; is the file cut short?")
        })?;
        (*field, rest) = (&rest[..end], &rest[end + 1..]);
    }
    let [chromosome, position, id, reference, alternate, _, filter, _, format] = fields;
    let text = CompactString::from_utf8_lossy;
    let Ok(position) = text(position).parse() else {
        return Err(format!("the position {} is not a whole number", quoted(text(position))));
    };
    let field = format.split(|&byte| byte == b':').position(|key| key == b"GT").ok_or(NO_GT)?;
    let alleles = if alternate == b"." { 1 } else { alternate.split(|&b| b == b',').count() + 1 };
    let haploid = if field == 0 && plain_diploids(rest, alleles, calls) {
        false
    } else if field == 0 && plain_haploids(rest, alleles, calls) {
        true
    } else {
        any_samples(rest, field, alleles, calls)?
    };
    // A cut inside the last call, as from 0/1 to 0, would leave a line that reads well.
    let last = rest[..rest.len() - 1].rsplit(|&byte| byte == b'\t').next().unwrap_or_default();
    if !terminated && !haploid && !last.iter().any(|byte| b"/|:".contains(byte)) {
        return Err("the last line is cut short; copy or make the file again".to_owned());
    }
    Ok(Variant {
        chromosome: text(chromosome),
        position,
        id: text(id),
        reference: text(reference),
        alternate: text(alternate),
        haploid,
        failed: !matches!(filter, b"PASS" | b"."),
    })
}

/// Whether a character is an allele of one digit or unknown, and its call: 0, 1 or missing.
#[inline(always)]
fn plain_allele(character: u32, alleles: u32) -> (bool, u32) {
    let (allele, unknown) = (character.wrapping_sub(b'0'.into()), character == u32::from(b'.'));
    (unknown | (allele < alleles), if unknown { u32::from(MISSING) } else { allele.min(1) })
}

/// Reads samples that are all like `0/1`, with no branch, and says whether they are.
fn plain_diploids(text: &[u8], alleles: usize, calls: &mut [u8]) -> bool {
    plain(
        text,
        calls,
        #[inline(always)]
        |sample| {
            let (word, alleles) = (u32::from_le_bytes(sample), alleles.min(10) as u32);
            let (first_fits, first) = plain_allele(word & 0xff, alleles);
            let (second_fits, second) = plain_allele(word >> 16 & 0xff, alleles);
            let marks = (word & 0xff00_ff00 == 0x0900_2f00) | (word & 0xff00_ff00 == 0x0900_7c00);
            (first_fits & second_fits & marks, (first + second).min(MISSING.into()))
        },
    )
}

/// The same for samples that are all like `1`.
fn plain_haploids(text: &[u8], alleles: usize, calls: &mut [u8]) -> bool {
    plain(
        text,
        calls,
        #[inline(always)]
        |[allele, tab]| {
            let (fits, call) = plain_allele(allele.into(), alleles.min(10) as u32);
            (fits & (tab == b'\t'), (2 * call).min(MISSING.into()))
        },
    )
}

#[inline(always)]
fn plain<const WIDTH: usize>(
    text: &[u8],
    calls: &mut [u8],
    read: impl Fn([u8; WIDTH]) -> (bool, u32),
) -> bool {
    text.len() == WIDTH * calls.len()
        && vectorised(
            #[inline(always)]
            move || {
                let mut all_fit = true;
                for (place, &sample) in calls.iter_mut().zip(text.as_chunks().0) {
                    let (fits, call) = read(sample);
                    (*place, all_fit) = (call as u8, all_fit & fits);
                }
                all_fit
            },
        )
}

/// Reads samples of any form, whose GT is subfield `field`. Returns whether all are haploid.
fn any_samples(
    text: &[u8],
    field: usize,
    alleles: usize,
    calls: &mut [u8],
) -> Result<bool, String> {
    let (mut haploid, mut start, mut seen) = (true, 0, 0);
    for end in memchr::memchr_iter(b'\t', text) {
        if let Some(call) = calls.get_mut(seen) {
            let sample = &text[start..end];
            *call = any_sample(sample, field, alleles, &mut haploid).map_err(|fault| {
                let found = quoted(String::from_utf8_lossy(sample));
                format!("the call {found} of sample {} {fault}; mend or remove it", seen + 1)
            })?;
        }
        (start, seen) = (end + 1, seen + 1);
    }
    if seen != calls.len() {
        let (found, named) = (count(seen, "call"), count(calls.len(), "sample"));
        return Err(format!("this line has {found} for {named}; is the file cut short?"));
    }
    Ok(haploid)
}

#[inline]
fn any_sample(
    sample: &[u8],
    field: usize,
    alleles: usize,
    haploid: &mut bool,
) -> Result<u8, &'static str> {
    let mut genotype = Genotype::default();
    if field == 0
        && let [a @ b'0'..=b'9', b'/' | b'|', b @ b'0'..=b'9', b':', ..] = *sample
    {
        genotype.add(Some((a - b'0').into()), alleles)?;
        genotype.add(Some((b - b'0').into()), alleles)?;
        return genotype.call(haploid);
    }
    // Trailing subfields may be left out, and since VCF 4.4 the first allele may have a phase mark.
    let value = sample.split(|&byte| byte == b':').nth(field).unwrap_or(b".");
    let is_mark = |byte: &u8| matches!(byte, b'/' | b'|');
    for allele in value[usize::from(value.first().is_some_and(is_mark))..].split(is_mark) {
        let number = || str::from_utf8(allele).ok()?.parse().ok();
        let allele = if allele == b"." { None } else { Some(number().ok_or("is not a genotype")?) };
        genotype.add(allele, alleles)?;
    }
    genotype.call(haploid)
}
