//! Splits, ploidy, supplied values, and the inputs that have no matrix.

mod common;

use std::ops::ControlFlow;

use base::Progress;
use base::table::Table;
use common::*;
use genotypes::{Block, Chromosomes, Filter, Genotypes, MISSING, Variant};
use grm_canonical::{Dosage, Error, Frequencies, Method, Options, Part, Split, Weights, grm_parts};
use grm_core::Matrix;

fn parts(all: &Genotypes, options: &Options, split: Split) -> Result<Vec<(Part, Matrix)>, Error> {
    let mut parts = Vec::new();
    grm_parts(all, &Filter::default(), options, &split, Progress::NONE, |part, matrix| {
        parts.push((part, matrix));
        Ok::<_, Error>(())
    })?;
    Ok(parts)
}

#[test]
fn the_parts_of_a_split_merge_into_the_whole() {
    let mut calls = cohort(1, 40, 900, 0.03);
    calls[450] = calls[0].clone();
    let all = placed(&calls, |v| if v < 450 { "chr1" } else { "scaffold/2" });
    for options in [Method::Gcta, Method::VanRaden1, Method::VanRaden2].map(method) {
        let splits = [
            (Split::Chromosome, ["chr1", "chrscaffold_2"]),
            (Split::Maf(vec![0.0, 0.1, 0.5]), ["0-0.1", "0.1-0.5"]),
        ];
        for (split, tags) in splits {
            let [(a, mut merged), (b, second)] =
                parts(&all, &options, split).unwrap().try_into().unwrap();
            assert_eq!([a.to_string(), b.to_string()], tags);
            merged.merge(&second).unwrap();
            assert!(
                error(merged.values().values(), grm(&all, &options).unwrap().values().values())
                    < 2e-6
            );
        }
    }
    let scattered = placed(&calls, |v| if v / 300 == 1 { "2" } else { "1" });
    let fault = parts(&scattered, &method(Method::VanRaden2), Split::Chromosome).unwrap_err();
    assert!(fault.to_string().contains("chr1 comes in pieces"));
}

#[test]
fn haploids_get_the_matrix_of_the_egrm_paper() {
    let mut block = Block::new(4);
    block.push(Variant { haploid: true, ..Variant::new("1", 1, "a") }, &[1, 0, 0, 0]).unwrap();
    let haploids = Genotypes::in_memory(samples::Samples::unnamed(4), block).unwrap();
    let found = grm(&haploids, &Options::default()).unwrap();
    assert!(error(&found.values().values()[..3], &[3.0, -1.0, 1.0 / 3.0]) < 1e-6);

    let (filter, doubled) =
        (Filter { haploid: true, ..Filter::default() }, genotypes(&vec![vec![2, 0, 0, 0]]));
    assert_eq!(
        grm_canonical::grm(&doubled, &filter, &Options::default(), Progress::NONE).unwrap().0,
        found
    );
    assert!(
        grm(&haploids, &method(Method::Dominance)).unwrap_err().to_string().contains("haploid")
    );
}

#[test]
fn males_have_one_x() {
    let all = placed(&vec![vec![2, 1, 0], vec![0, 2, 2]], |v| ["chrX", "1"][v]);
    let filter = Filter { chromosomes: Some(Chromosomes::X), ..Filter::default() };
    let run = |all: &Genotypes, dosage| {
        grm_canonical::grm(all, &filter, &Options { dosage, ..Options::default() }, Progress::NONE)
    };
    assert!(run(&all, Dosage::EqualVariance).unwrap_err().to_string().contains("sex"));
    // Two of five alleles: the male's centred call is 1.2, a female's 0.2, and h is 0.48.
    for (dosage, scale) in [
        (Dosage::EqualVariance, 0.5_f64.sqrt()),
        (Dosage::FullCompensation, 1.0),
        (Dosage::NoCompensation, 0.5),
    ] {
        let (found, _) = run(&all.clone().with_males(&[0]), dosage).unwrap();
        let expected = [1.44 * scale * scale, 0.24 * scale, 0.04].map(|product| product / 0.48);
        assert!(error(&found.values().values()[..3], &expected) < 1e-6);
    }
}

#[test]
fn supplied_frequencies_follow_their_allele() {
    let all = genotypes(&vec![vec![0, 2]]);
    let with = |text: &str| {
        let frequencies = Some(Frequencies::read(Table::new(text.as_bytes()).unwrap()).unwrap());
        grm(&all, &Options { frequencies, ..Options::default() })
    };
    for text in [
        "v0 1 0.25\n",
        "v0 0 0.75\nv1 1 NA\n",
        "#CHROM\tID\tREF\tALT\tALT_FREQS\tOBS_CT\n1\tv0\t0\t1\t0.25\t80\n",
        " CHR  SNP A1 A2  MAF NCHROBS\n   1   v0  1  0 0.25      80\n",
    ] {
        let expected = [0.25, -0.75, 2.25].map(|product| product / 0.375);
        assert!(error(with(text).unwrap().values().values(), &expected) < 1e-6, "{text}");
    }
    assert!(with("v0 T 0.25\n").unwrap_err().to_string().contains("strand"));
    assert!(with("rs1 1 0.25\n").unwrap_err().to_string().contains("names none"));
}

#[test]
fn weights_are_read_as_people_save_them() {
    let read = |text: &str| Weights::read(Table::new(text.as_bytes())?);
    let expected = Weights::new([("a", 0.5), ("b", 2.0)]).unwrap();
    for text in [
        "a 0.5\nb 2\n",
        "\u{feff}My weights;\r\nWEIGHT;snp\r\n\r\n0,5;a\r\n2;b",
        "Predictor Weight Info\na .5 1\nb 2 1\n",
    ] {
        assert_eq!(read(text).unwrap(), expected, "{text}");
    }
    for (text, line) in [
        ("a 1\nb -1\n", 2),
        ("a 1\na 2\n", 2),
        ("a 1x\nb 2\n", 1),
        ("a n/a\nb 2\n", 1),
        ("snp,weight\na,\nb,2\n", 2),
        ("a 1\nb x\n", 2),
        ("1 a 1\n1 b 1\n", 1),
    ] {
        assert_eq!(read(text).unwrap_err().line, Some(line), "{text}");
    }
}

#[test]
fn an_entry_with_no_value_is_an_error() {
    const M: u8 = MISSING;
    let fault = |calls: &[[u8; 3]], with| {
        grm(&genotypes(&calls.iter().map(|v| v.to_vec()).collect()), &method(with)).unwrap_err()
    };
    for with in [Method::Gcta, Method::King] {
        let apart = fault(&[[1, M, 1], [M, 1, 1], [0, M, 2]], with);
        assert_eq!(apart, Error::NothingShared("tsk_0".into(), "tsk_1".into()));
        assert_eq!(fault(&[[1, 1, M], [0, 1, M]], with), Error::NoCalls("tsk_2".into()));
    }
    assert_eq!(
        fault(&[[1, 0, 1]], Method::King),
        Error::NoHeterozygote("tsk_1".into(), "tsk_0".into())
    );
    for with in [Method::Gcta, Method::VanRaden1, Method::Ldak] {
        assert!(matches!(fault(&[[2, 2, M], [M, M, M]], with), Error::NoVariation(_)));
    }
}

#[test]
fn the_caller_can_cancel() {
    let (all, stop) = (genotypes(&cohort(1, 20, 50, 0.0)), |_: &str, _| ControlFlow::Break(()));
    for options in [Method::Gcta, Method::King, Method::Ldak].map(method) {
        let result = grm_canonical::grm(&all, &Filter::default(), &options, Progress::new(&stop));
        assert!(matches!(result, Err(Error::Cancelled(_))));
    }
}
