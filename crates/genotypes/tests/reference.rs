//! Other programs' files are read as they are. `ARGKIN_REFERENCE` names the data's folder.

mod common;

use std::path::PathBuf;

use base::table::Table;
use common::*;
use genotypes::{Alignment, Genotypes};

fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ARGKIN_REFERENCE").expect("set ARGKIN_REFERENCE")).join(name)
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn four_formats_hold_the_same_variants() {
    let read = |end| load(Genotypes::open(&[path(&format!("lmm/small.{end}"))])).unwrap();
    let bed = read("bed");
    assert_eq!((bed.samples(), bed.len()), (400, 2000));
    for end in ["pgen", "vcf.gz", "bcf"] {
        assert!(read(end) == bed, "{end}");
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn frequencies_are_pyseers() {
    for (input, kind) in [("genes.Rtab", "genes"), ("kmers.txt", "kmers"), ("variants.vcf", "vcf")]
    {
        let block = load(Genotypes::open(&[path("limu/pyseer").join(input)])).unwrap();
        let name = |v: &genotypes::Variant| match kind {
            "vcf" => format!("{}_{}_{}_{}", v.chromosome, v.position, v.reference, v.alternate),
            _ => v.id.to_string(),
        };
        let names: Vec<_> = block.variants().iter().map(name).collect();
        let table = Table::open(&path(&format!("limu/pyseer/lmm_{kind}_simulated.tsv")));
        let rows = table.unwrap().rows().unwrap();
        assert!(rows.len() > 50 && block.variants().iter().all(|variant| variant.haploid));
        for row in &rows[1..] {
            let counts = block.counts()[names.iter().position(|name| name == row.cell(0)).unwrap()];
            assert!((f64::from(counts.alternate) / 150.0 - row.number(1).unwrap()).abs() < 5.1e-4);
        }
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn nexus_and_fasta_agree() {
    let open = |name: String| Alignment::open(&path("limu/sim30").join(name)).unwrap();
    for name in ["binary", "dna"] {
        assert_eq!(open(format!("{name}.nex")), open(format!("{name}.fasta")));
    }
    assert_eq!(load(Genotypes::open(&[path("limu/sim30/binary.nex")])).unwrap().len(), 253);
}
