//! PLINK's file sets, built byte by byte from their specifications; and what is written reads back.

mod common;

use base::Progress;
use base::output::Outputs;
use common::*;
use genotypes::formats::{Input, bed, pgen};
use genotypes::{Block, Error, Filter, Genotypes, Sex};
use proptest::collection::vec;
use proptest::prelude::*;

const FAM: &str = "f a 0 0 1 -9\nf b 0 0 2 -9\nf c 0 0 0 -9\nf d 0 0 0 -9\nf e 0 0 0 -9\n";
const BIM: &str = "1\trs1\t0\t1e+05\tA\tG\n";
const BED: [u8; 5] = [0x6c, 0x1b, 1, 0b11_10_01_00, 0b10];

fn open_bed(bytes: &[u8], bim: &str, fam: &str) -> Result<Genotypes, base::FileError> {
    bed::open(Input::bytes("x.bed", bytes), Input::bytes("x.bim", bim), Input::bytes("x.fam", fam))
}

#[test]
fn a_bed_counts_the_allele_in_column_five() {
    let opened = open_bed(&BED, BIM, FAM);
    assert_eq!(opened.as_ref().unwrap().sexes()[..3], [Some(Sex::Male), Some(Sex::Female), None]);
    let block = load(opened).unwrap();
    assert_eq!(calls(&block), [[2, M, 1, 0, 1]]);
    assert_eq!(
        (block.variants()[0].alternate.as_str(), block.variants()[0].position),
        ("A", 100_000)
    );
}

#[test]
fn files_that_disagree_are_refused() {
    assert_fails(open_bed(&BED[..4], BIM, FAM), "x.bed: 4 bytes do not fit the 5 samples of x.fam");
    assert_fails(open_bed(&BED, &BIM.repeat(2), FAM), "the 2 variants of x.bim");
    assert_fails(
        open_bed(&BED, BIM, &FAM.replace("f b", "f a")),
        "x.fam: the sample \"f a\" is named twice",
    );
    assert_fails(
        open_bed(
            &BED,
            BIM,
            &format!("f z 0 0 1\n{FAM}f y 0 0 1 1 1\n").replace("f z 0 0 1", "f z"),
        ),
        "x.fam, line 1",
    );
    assert_fails(open_bed(&[0x6c, 0x1b, 0, 0, 0], BIM, FAM), "sample-major");
    assert_fails(load(open_bed(&BED, "1 rs1 0 x A G\n", FAM)), "x.bim, line 1: the position");
}

#[test]
fn a_fam_that_has_lost_a_line_is_refused_whatever_the_padding() {
    let open = |last: [u8; 2]| {
        load(open_bed(&[0x6c, 0x1b, 1, 0, last[0], 0, last[1]], &BIM.repeat(2), FAM))
    };
    assert_eq!(open([0b0101_0100, 0b0101_0111]).unwrap().len(), 2);
    assert_fails(open([0b1100, 0b1000]), "x.bed: this has calls past the 5 samples of x.fam");
}

/// A `.pgen` of five samples, with one-byte types and lengths.
fn read_pgen(records: &[(u8, &[u8])]) -> Result<Block, Error> {
    let mut bytes = vec![0x6c, 0x1b, 0x10, records.len() as u8, 0, 0, 0, 5, 0, 0, 0, 0x44];
    bytes.extend((20 + 2 * records.len() as u64).to_le_bytes());
    bytes.extend(records.iter().map(|(kind, _)| kind));
    bytes.extend(records.iter().map(|(_, record)| record.len() as u8));
    bytes.extend(records.iter().flat_map(|(_, record)| *record));
    let pvar = format!(
        "##x=\"a b\"\n#CHROM\tPOS\tID\tREF\tALT\n{}",
        "1\t5\t.\tA\tC\n".repeat(records.len())
    );
    let psam = Input::bytes("x.psam", "#IID\tSEX\na\t1\nb\tNA\nc\t2\nd\t1\ne\t1\n");
    load(pgen::open(Input::bytes("x.pgen", bytes), Input::bytes("x.pvar", pvar), psam))
}

#[test]
fn every_kind_of_pgen_record_is_read() {
    let records: [((u8, &[u8]), _); _] = [
        ((0, &[0b11_10_01_00, 2]), [0, 1, 2, M, 2]),
        ((2, &[1, 4, 1]), [0, 1, 2, M, 1]),
        ((3, &[1, 0, 1]), [1, 1, 0, M, 0]),
        ((1, &[0b01_01, 0b10010, 1, 0, 3]), [M, 2, 1, 1, 2]),
        ((4, &[2, 1, 0b10_01, 3]), [0, 1, 0, 0, 2]),
        ((6, &[0]), [2; 5]),
        ((7, &[1, 2, 0]), [M, M, 0, M, M]),
        ((0x14, &[1, 3, 1, 0b10]), [0, 0, 0, 1, 0]),
    ];
    assert_eq!(
        calls(&read_pgen(&records.map(|(record, _)| record)).unwrap()),
        records.map(|(_, calls)| calls)
    );
}

#[test]
fn a_pgen_record_that_cannot_be_read_is_an_error() {
    assert_fails(read_pgen(&[(0x44, &[0, 0, 0])]), "x.pgen: variant 1 holds dosages");
    let corrupt: [(u8, &[u8]); 6] =
        [(5, &[0]), (2, &[0]), (4, &[1, 5, 1]), (4, &[0, 0]), (0, &[0]), (1, &[0xff, 0, 0])];
    for record in corrupt {
        assert_fails(read_pgen(&[record]), "variant 1 is corrupt");
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn what_is_written_reads_back(all in (1..140_usize).prop_flat_map(|n| vec(vec(0..4_u8, n), 1..300))) {
        let (folder, original) = (tempfile::tempdir().unwrap(), genotypes(&all));
        for name in ["x.bed", "y.vcf", "z.vcf.gz"] {
            let mut outputs = Outputs::default();
            original.write(&folder.path().join(name), &Filter::default(), &mut outputs, Progress::NONE).unwrap();
            let mut written = outputs.commit().unwrap();
            let read = Genotypes::open(&[folder.path().join(&name[..1])]).unwrap();
            written.retain(|path| !read.paths().contains(path));
            prop_assert!(written.is_empty() && read.samples() == original.samples());
            let block = load(Ok::<_, Error>(read)).unwrap();
            prop_assert_eq!(calls(&block), all.clone());
            prop_assert_eq!(block.variants()[0].position, 1000);
        }
    }
}

#[test]
fn several_files_are_joined_by_id() {
    let folder = tempfile::tempdir().unwrap();
    let all = genotypes(&[[0, 1, 2]]);
    for (name, rows) in [("a.bed", &[0, 1, 2][..]), ("b.vcf", &[2, 0, 1]), ("c.vcf", &[0, 1])] {
        let mut outputs = Outputs::default();
        all.select(rows)
            .write(&folder.path().join(name), &Filter::default(), &mut outputs, Progress::NONE)
            .unwrap();
        outputs.commit().unwrap();
    }
    let open = |names: [&str; 2]| Genotypes::open(&names.map(|name| folder.path().join(name)));
    assert_eq!(
        calls(&load(open(["a", "b"]).map(|all| all.select(&[2, 0]))).unwrap()),
        [[2, 0], [2, 0]]
    );
    assert_fails(open(["a", "c"]), "c.vcf: beside the first file, the samples differ");
    assert_fails(open(["a", "a.bed"]), "named twice");
    assert_fails(open(["a", "d"]), "no such file");
}
