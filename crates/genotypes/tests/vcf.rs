//! VCF and BCF: every form of call, and every way to be cut.

mod common;

use std::io::Write;

use base::Progress;
use base::output::Outputs;
use common::*;
use genotypes::formats::{Input, vcf};
use genotypes::{Block, Error, Filter};

const HEADER: &str = "##fileformat=VCFv4.3\n##contig=<ID=chr1>\n\
    ##INFO=<ID=DP,Description=\"a,ID=GT\">\n##FORMAT=<ID=DP>\n##FORMAT=<ID=GT>\n\
    #CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Block, Error> {
    load(vcf::open(Input::bytes("x.vcf", bytes)))
}

fn text(format_and_calls: &str) -> String {
    format!("{HEADER}chr1\t7\t.\tA\tC,G\t.\t.\t.\t{}\n", format_and_calls.replace(' ', "\t"))
}

#[test]
fn calls_count_all_alternate_alleles() {
    for (line, expected, haploid) in [
        ("GT 0/0 0|1 2/1", [0, 1, 2], false),
        ("GT ./. ./1 0/2", [M, M, 1], false),
        ("GT 0 2 .", [0, 2, M], true),
        ("GT 1 0/1 .", [2, 1, M], false),
        ("GT:DP 1:5 ./.:0 0", [2, M, 0], true),
        ("GT:DP 0/1:5 1|1:. |0|0", [1, 2, 0], false),
        ("DP:GT 5:0/1 7 1:1/1", [1, M, 2], false),
    ] {
        let block = read(text(line)).unwrap();
        assert_eq!(
            (&calls(&block)[0][..], block.variants()[0].haploid),
            (&expected[..], haploid),
            "{line}"
        );
        assert!(block.variants()[0].is_multiallelic());
        assert_eq!(
            read(format!("\u{feff}{}\r\n", text(line).replace('\n', "\r\n"))).unwrap(),
            block
        );
    }
}

#[test]
fn a_line_that_cannot_be_read_is_an_error() {
    for (line, words) in [
        ("DS 0.1 1 2", "x.vcf, line 7: this variant has no GT"),
        ("GT 0/0 0/1", "2 calls for 3 samples"),
        ("GT 0/0 0/1 0/0 0/0", "4 calls for 3 samples"),
        ("GT 0/0 0/3 0/0", "\"0/3\" of sample 2 names an allele that ALT lacks"),
        ("GT 0/0 0/1/1 0", "more than two alleles"),
        ("GT 0/0 A/C 0/0", "not a genotype"),
    ] {
        assert_fails(read(text(line)), words);
    }
    assert_fails(read(HEADER.replace("\tFORMAT\ta\tb\tc", "")), "no samples");
    assert_fails(read(HEADER.replace("\tb\t", "\ta\t")), "named twice");
    assert_fails(read(HEADER), "the input holds none");
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let whole = text("GT 0/0 0/1 1/1");
    (0..whole.len() - 1).for_each(|len| assert!(read(&whole[..len]).is_err(), "{len}"));
    assert_eq!(read(whole.trim_end()), read(&whole));

    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(whole.as_bytes()).unwrap();
    let (folder, mut outputs) = (tempfile::tempdir().unwrap(), Outputs::default());
    let path = folder.path().join("x.vcf.gz");
    let opened = vcf::open(Input::bytes("x.vcf", &whole)).unwrap();
    opened.write(&path, &Filter::default(), &mut outputs, Progress::NONE).unwrap();
    outputs.commit().unwrap();
    for packed in [gzip.finish().unwrap(), std::fs::read(path).unwrap()] {
        assert_eq!(calls(&read(&packed).unwrap()), [[0, 1, 2]]);
        (0..packed.len()).for_each(|len| assert!(read(&packed[..len]).is_err(), "{len}"));
    }
}

/// The record of [`text`], with a depth for each sample and then `gt`.
fn binary(gt: &[u8]) -> Vec<u8> {
    let fixed = [0, 6, 1, 0x7f80_0001, 3 << 16, 2 << 24 | 3].map(u32::to_le_bytes).concat();
    let shared = [&fixed[..], b"\x07\x17A\x17C\x17G\x00"].concat();
    let own = [&[0x11, 1, 0x11, 9, 9, 9], gt].concat();
    let len = |len: usize| (len as u32).to_le_bytes();
    let header = [&b"BCF\x02\x02"[..], &len(HEADER.len() + 1), HEADER.as_bytes(), &[0]].concat();
    [&header[..], &len(shared.len()), &len(own.len()), &shared, &own].concat()
}

#[test]
fn bcf_reads_as_its_text() {
    let forms: [(&[u8], _); 4] = [
        (&[0x11, 2, 0x21, 2, 5, 6, 4, 0, 4], "GT 0|1 2/1 ./1"),
        (&[0x11, 2, 0x21, 4, 0x81, 2, 4, 0, 0x81], "GT 1 0/1 ."),
        (&[0x11, 2, 0x11, 2, 6, 0], "GT 0 2 ."),
        (&[0x11, 2, 0x22, 2, 0, 4, 0, 4, 0, 1, 0x80, 2, 0, 2, 0], "GT 0/1 1 0/0"),
    ];
    for (gt, line) in forms {
        assert_eq!(read(binary(gt)).unwrap(), read(text(line)).unwrap(), "{line}");
    }
    let whole = binary(forms[0].0);
    (0..whole.len()).for_each(|len| assert!(read(&whole[..len]).is_err(), "{len}"));
    assert_fails(read(binary(&[0x11, 1, 0x11, 9, 9, 9])), "record 1: this variant has no GT");
    assert_fails(read(binary(&[0x11, 2, 0x21, 2, 8, 2, 2, 2, 2])), "sample 1 names an allele");
}
