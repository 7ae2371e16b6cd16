//! The matrices equal those of PLINK 2, GCTA and LDAK. `ARGKIN_REFERENCE` names the data's folder.

mod common;

use std::path::PathBuf;

use base::Progress;
use base::table::{Row, Table};
use common::{error, grm, method};
use genotypes::{Chromosomes, Filter, Genotypes};
use grm_canonical::{Method, Options, Weights, king_pairs, ldak};

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ARGKIN_REFERENCE").expect("set ARGKIN_REFERENCE"))
        .join("lmm")
        .join(name)
}

fn open(name: &str) -> Genotypes {
    Genotypes::open(&[path(name)]).unwrap()
}

fn floats(name: &str) -> Vec<f64> {
    let bytes = std::fs::read(path("expected").join(name)).unwrap();
    bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word).into()).collect()
}

fn rows(name: &str) -> Vec<Row> {
    Table::open(&path("expected").join(name)).unwrap().rows().unwrap()
}

fn column(rows: &[Row], column: usize) -> Vec<f64> {
    rows.iter().map(|row| row.number(column).unwrap()).collect()
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn each_method_equals_its_program() {
    let weights = Some(Weights::open(&path("expected/small.ldak_weights.short")).unwrap());
    let small = open("small.bed");
    let (block, _) = small.load(&Filter::default(), Progress::NONE).unwrap();
    let even = Weights::new(block.variants().iter().map(|variant| (variant.id.as_str(), 1.0))).ok();
    let ldak = |weights, alpha| Options { weights, alpha, ..method(Method::Ldak) };
    let computed = ldak::Settings { window: 10_000_000, thin: false };
    for (name, options) in [
        ("plink2.grm", method(Method::Gcta)),
        ("plink2.grm", Options { pairwise: Some(true), ..method(Method::VanRaden2) }),
        ("plink2_meanimpute.rel", method(Method::VanRaden2)),
        ("gcta_alg1.grm", Options { pairwise: Some(true), ..method(Method::VanRaden1) }),
        ("gcta_dom.d.grm", method(Method::Dominance)),
        ("ldak_m1.grm", ldak(even.clone(), None)),
        ("ldak_0.grm", ldak(even, Some(0.0))),
        ("ldak_weighted.grm", ldak(weights, Some(-0.25))),
        ("ldak_weighted.grm", Options { ldak: computed, ..ldak(None, Some(-0.25)) }),
    ] {
        let found = grm(&small, &options).unwrap();
        let gap = error(found.values().values(), &floats(&format!("small.{name}.bin")));
        assert!(gap < 1e-6, "{name}: {gap}");
        if matches!(name, "plink2.grm" | "gcta_alg1.grm") {
            let counts: Vec<_> =
                found.pair_weights().unwrap().iter().map(|&n| f64::from(n)).collect();
            assert!(error(&counts, &floats(&format!("small.{name}.N.bin"))) < 2e-7, "{name}");
        }
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn all_four_formats_give_the_same_bits() {
    let values = |name| grm(&open(name), &Options::default()).unwrap().values().clone();
    for name in ["small.pgen", "small.vcf.gz", "small.bcf"] {
        assert!(values(name) == values("small.bed"), "{name}");
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn chosen_chromosomes_equal_plinks() {
    for (name, numbers) in [("small.chr1_9.grm.bin", 1..10), ("small.chr10_19.grm.bin", 10..20)] {
        let chromosomes = Some(Chromosomes::Named(numbers.map(|n| format!("chr{n}")).collect()));
        let filter = Filter { chromosomes, ..Filter::default() };
        let (found, _) =
            grm_canonical::grm(&open("small.bed"), &filter, &Options::default(), Progress::NONE)
                .unwrap();
        assert!(error(found.values().values(), &floats(name)) < 1e-6);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_edge_cases_equal_the_peers() {
    let edge = open("edge");
    assert!(grm(&edge, &Options::default()).unwrap_err().to_string().contains("--autosomes"));
    let run = |chromosomes, options: &Options| {
        let filter = Filter { chromosomes, autosomes: Some(22), ..Filter::default() };
        grm_canonical::grm(&edge, &filter, options, Progress::NONE).unwrap().0
    };
    for (name, chromosomes) in [
        ("edge.plink2.grm", None),
        ("edge.gcta.grm.gz", None),
        ("edge.gcta_x.grm.gz", Some(Chromosomes::X)),
    ] {
        let (found, expected) = (run(chromosomes, &Options::default()), rows(name));
        assert!(error(found.values().values(), &column(&expected, 3)) < 5e-6, "{name}");
        let counts: Vec<_> = match found.pair_weights() {
            Some(counts) => counts.iter().map(|&n| f64::from(n)).collect(),
            None => vec![found.weight.unwrap(); expected.len()],
        };
        assert_eq!(counts, column(&expected, 2), "{name}");
    }
    let ldak = run(
        None,
        &Options { ldak: ldak::Settings { window: 0, thin: false }, ..method(Method::Ldak) },
    );
    let square: Vec<_> = rows("edge.ldak.grm.raw")
        .iter()
        .flat_map(|row| (0..8).map(|j| row.number(j).unwrap()))
        .collect();
    assert!(error(&ldak.values().to_square().unwrap(), &square) < 1e-6);
    let king: Vec<_> = run(None, &method(Method::King))
        .pairs(f64::MIN)
        .pairs
        .iter()
        .map(|pair| pair.value)
        .collect();
    assert!(error(&king, &column(&rows("edge.plink2.kin0")[1..], 7)) < 1e-6);
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn king_equals_plinks() {
    let pairs = |cutoff| {
        king_pairs(&open("small.bed"), &Filter::default(), cutoff, Progress::NONE).unwrap()
    };
    let (all, table) = (pairs(f64::MIN), rows("small.plink2.kin0.gz"));
    let values: Vec<_> = all.pairs.pairs.iter().map(|pair| pair.value).collect();
    assert!(error(&values, &floats("small.plink2.king.bin")) < 1e-7);
    let columns = ["NSNP", "HETHET", "IBS0"].map(|name| table[0].find(&[name]).unwrap());
    for (found, row) in all.sharing.iter().zip(&table[1..]) {
        assert_eq!(
            [found.variants, found.het_het, found.ibs0],
            columns.map(|c| row.number(c).unwrap() as u32)
        );
    }
    let (close, table) = (pairs(0.177), rows("small.plink2_close.kin0"));
    for (name, values) in close.columns() {
        assert!(error(&values, &column(&table[1..], table[0].find(&[name]).unwrap())) < 2e-6);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn ldak_weights_equal_ldaks() {
    for (name, window, thin) in [("small", 10_000_000, false), ("mouse", 1_000_000, true)] {
        let settings = ldak::Settings { window, thin };
        let found = ldak::weights(
            &open(&format!("{name}.bed")),
            &Filter::default(),
            settings,
            Progress::NONE,
        )
        .unwrap();
        let expected = rows(&format!("{name}.ldak_weights.all"));
        assert_eq!(found.0.len() + 1, expected.len());
        for (found, row) in found.0.iter().zip(&expected[1..]) {
            assert_eq!(
                (found.name.as_str(), found.neighbours as f64),
                (row.cell(0), row.number(2).unwrap())
            );
            for (value, column, rounding) in
                [(found.weight, 1, 1e-6), (found.tagging, 3, 1e-3), (found.check, 5, 1e-3)]
            {
                assert!((value - row.number(column).unwrap()).abs() < 0.51 * rounding, "{found:?}");
            }
        }
        let mut saved = Vec::new();
        found.write(&mut saved).unwrap();
        assert_eq!(
            Weights::read(Table::new(&saved[..]).unwrap()),
            Weights::open(&path(&format!("expected/{name}.ldak_weights.all")))
        );
    }
}
