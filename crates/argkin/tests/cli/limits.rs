//! Input past a limit gets a message, and no abort, where the address space is capped.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::sandbox::assert_says;
use crate::saved::study::{Study, gzip};

const CAP_KB: usize = 400_000;

/// Files that inflate to more than the cap: a start, and what then repeats.
const ENDLESS: &[(&str, &str, &str)] = &[
    ("line.gz", "", "a"),
    ("cells.gz", "", "a,"),
    ("rows.gz", "", "bo\t1\n"),
    ("sequence.gz", ">a\n", "ACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACG\n"),
    ("sequences.gz", "", ">a\nA\n"),
    ("taxa.gz", "#NEXUS\nbegin data; dimensions nchar=1; matrix\n", "a A\n"),
    ("nested.gz", "", "("),
    ("header.vcf.gz", "#CHROM\t", "a\t"),
    ("m.tsv.json", "[", "1,"),
];

/// A command, its exit code, and what it says.
#[rustfmt::skip]
const CASES: &[(&str, i32, &str)] = &[
    ("grm g.vcf --keep line.gz -o out.npy", 1, "line.gz, line 1: reading it needs"),
    ("grm g.vcf --keep cells.gz -o out.npy", 1, "cells.gz"),
    ("gwas g.vcf --pheno rows.gz -o out.tsv", 1, "rows.gz: reading it needs"),
    ("convert sequences.gz -o out.vcf", 1, "sequences.gz: reading it needs"),
    ("convert sequence.gz -o out.vcf", 1, "sequence.gz: reading it needs"),
    ("convert taxa.gz -o out.vcf", 1, "taxa.gz: reading it needs"),
    ("convert header.vcf.gz -o out.vcf", 1, "reading it needs"),
    ("egrm nested.gz -o out.npy", 1, "nested.gz: reading it needs"),
    ("egrm deep.nwk -o out.npy", 1, "deep.nwk: reading it needs"),
    ("merge m.tsv -o out.npy", 1, "m.tsv.json: reading it needs"),
    ("merge long.npy -o out.npy", 1, "long.npy: this is no plain array"),
    ("merge deep.npy -o out.npy", 1, "deep.npy: this is no plain array"),
    ("merge huge.npy -o out.npy", 1, "huge.npy: the header claims"),
    ("merge many.grm -o out.npy", 1, "many.grm: reading it needs 1.6 GB"),
    ("egrm z.anc -o out.npy", 1, "from 1 to 10,000,000"),
    ("sim arg --demography d.yaml --individuals 2 --length 9 -o out.trees", 1, "over 128 deep"),
    ("sim arg --individuals 1e12 --length 1e4 -o out.trees", 2, "from 2 to 1e9"),
    ("sim arg --individuals 1e8 --length 1e4 -o out.trees", 1, "of memory"),
    ("sim arg --individuals 2 --length 1e15 -o out.trees", 2, "from 1 to 4e9"),
    ("sim mutations s.trees --mutation-rate 1e3 -o out.trees", 2, "from 0 to 2e9"),
    ("sim pedigree --generations 3 --size 1e8 -o out.fam", 1, "of memory"),
    ("sim alignment t.nwk --sites 1e12 -o out.fasta", 2, "from 1 to 4e9"),
];

#[test]
fn input_past_a_limit_is_refused() {
    let Study(sandbox) = Study::new();
    for (file, start, unit) in ENDLESS {
        let megabyte = gzip(unit.repeat(1_000_000 / unit.len()));
        sandbox.write(file, [gzip(start), megabyte.repeat(CAP_KB / 1000)].concat());
    }
    let npy = |header: String| {
        [&b"\x93NUMPY\x01\0"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat()
    };
    let side = 1_u64 << 40;
    sandbox
        .write("long.npy", b"\x93NUMPY\x02\0\xff\xff\xff\xff{")
        .write("deep.npy", npy(format!("{{'descr':{}}}\n", "[".repeat(60))))
        .write(
            "huge.npy",
            npy(format!("{{'descr':'<f8','fortran_order':False,'shape':({side},{side})}}\n")),
        )
        .write("many.grm.id", (0..20_000).map(|row| format!("0 {row}\n")).collect::<String>())
        .write("many.grm", "1 1 1 1\n")
        .write("deep.nwk", "(".repeat(20_000_000))
        .write("z.anc", format!("NUM_HAPLOTYPES {side}\n"))
        .write("d.yaml", format!("demes: {}", "[".repeat(100_000)));
    for &(line, code, words) in CASES {
        let script = format!("ulimit -v {CAP_KB}; exec \"$0\" --threads 1 {line}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_argkin")]).current_dir(sandbox.path(""));
        let ran = command.output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert_eq!(ran.status.code(), Some(code), "{line}\n{said}");
        assert_says(&said, &[words]);
    }
}
