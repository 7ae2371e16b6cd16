//! A file that is cut short gets exit 1 and a message with its name, and nothing is written.

use crate::reference::copy_of;
use crate::sandbox::Sandbox;
use crate::saved::READERS;
use crate::saved::study::{Study, gzip};

/// Where a cut shows.
#[derive(Clone, Copy, PartialEq)]
enum Shows {
    Anywhere,
    /// Text that ends with a whole line looks whole.
    InsideLines,
}
use Shows::{Anywhere, InsideLines};

/// What makes the files that the study lacks.
const MADE: &[&str] = &[
    "convert g.vcf -o v.vcf.gz",
    "grm g.vcf -o k.npy",
    "grm g.vcf -o k.grm.bin",
    "grm g.vcf -o l.grm.gz",
    "grm g.vcf -o k.rel.bin",
    "grm g.vcf -o k.pairs",
    "grm g.vcf -o k.tsv",
];

/// Each file, and a command that reads it, unless [`READERS`] has one.
const FILES: &[(&str, Shows, &str)] = &[
    ("s.trees", Anywhere, "egrm {} -o out.tsv"),
    ("z.anc", Anywhere, ""),
    ("z.mut", Anywhere, ""),
    ("t.nwk", Anywhere, ""),
    ("b.bed", Anywhere, "convert {} -o out.vcf"),
    ("p.pgen", Anywhere, "convert {} -o out.vcf"),
    ("g.vcf", InsideLines, ""),
    ("v.vcf.gz", Anywhere, "convert {} -o out.vcf"),
    ("a.fasta", InsideLines, ""),
    ("r.Rtab", InsideLines, ""),
    ("kmers.txt", InsideLines, ""),
    ("mask.gff", InsideLines, ""),
    ("long.map", InsideLines, "egrm s.trees --map {} -o out.tsv"),
    ("k.npy", Anywhere, "merge {} -o out.npy"),
    ("k.npy", Anywhere, "merge {} -o out.tsv"),
    ("k.npy.json", Anywhere, "merge k.npy -o out.npy"),
    ("k.grm.bin", Anywhere, "merge {} -o out.npy"),
    ("k.grm.N.bin", Anywhere, "merge k.grm.bin -o out.npy"),
    ("k.grm.bin.json", Anywhere, "merge k.grm.bin -o out.tsv"),
    ("k.grm.id", InsideLines, "merge k.grm.bin -o out.npy"),
    ("l.grm.gz", Anywhere, "merge {} -o out.npy"),
    ("k.rel.bin", Anywhere, "merge {} -o out.npy"),
    ("m.grm", Anywhere, ""),
    ("m.grm.sp", Anywhere, ""),
    ("m.rel", Anywhere, ""),
    ("k.rel.id", InsideLines, "merge k.rel.bin -o out.npy"),
    ("k.tsv", Anywhere, "merge {} -o out.npy"),
    ("k.kin0", InsideLines, ""),
    ("k.pairs", InsideLines, "prune {} --cutoff 0.1 -o out"),
    ("k.pairs.json", Anywhere, "prune k.pairs --cutoff 0.1 -o out"),
];

/// Places from the start to the last byte but one, which in text is the end of the last cell.
fn places(whole: &[u8], shows: Shows) -> impl Iterator<Item = usize> {
    let len = whole.len();
    let last_line = whole[..len - 1].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let is_inside = |at: usize| at > 0 && whole[at - 1] != b'\n' && whole[at] != b'\n';
    let last = len - 2 - usize::from(whole.ends_with(b";\n") && whole.starts_with(b"("));
    [0, 2, len / 3, len * 3 / 5, last_line, last]
        .into_iter()
        .filter(move |&at| shows == Anywhere || is_inside(at))
}

#[track_caller]
fn refuses(sandbox: &Sandbox, file: &str, line: &str, places: impl IntoIterator<Item = usize>) {
    let (whole, line) = (sandbox.bytes(file), line.replace("{}", file));
    for at in places {
        println!("{file} is cut at {at} of {}", whole.len());
        sandbox.write(file, &whole[..at]).refuses(1, &line, &[file]);
    }
    sandbox.write(file, whole);
}

#[test]
fn files_that_programs_write() {
    let Study(sandbox) = Study::new();
    MADE.iter().for_each(|line| _ = sandbox.run(line));
    let point = |at| format!("1 rs{at} {}.25 {}\n", at / 2, 10_000 * at);
    sandbox.write("long.map", (0..400).map(point).collect::<String>());
    for &(file, shows, line) in FILES {
        let known = READERS.iter().find(|reader| reader.0 == file && line.is_empty());
        let line = known.map_or(line, |reader| reader.2);
        refuses(&sandbox, file, line, places(&sandbox.bytes(file), shows));
    }
    // BGZF's blocks are each whole gzip, and only an empty one marks the end.
    let blocks = sandbox.bytes("v.vcf.gz").len() - 28;
    refuses(&sandbox, "v.vcf.gz", "convert {} -o out.vcf", [blocks]);
    refuses(&sandbox, "k.kin0", "prune {} --cutoff 0.1 -o out", [0]);
    refuses(&sandbox, "a.nex", "convert {} -o out.vcf", [3, 40, 75]);
    refuses(&sandbox, "t.nex", "egrm {} -o out.tsv", [3, 40, 75]);
    refuses(&sandbox, "b.bim", "convert b.bed -o out.vcf", [0, 10, 18, 30]);
    refuses(&sandbox, "b.fam", "convert b.bed -o out.vcf", [0, 8, 22]);
}

#[test]
fn any_text_in_gzip() {
    let Study(sandbox) = Study::new();
    for &(file, _, line) in READERS {
        let (text, packed) = (sandbox.bytes(file), gzip(sandbox.bytes(file)));
        refuses(sandbox.write(file, &packed), file, line, [packed.len() / 2, packed.len() - 1]);
        sandbox.write(file, text);
    }
}

#[test]
fn a_table_whose_last_row_lacks_cells_and_an_ending() {
    let Study(sandbox) = Study::new();
    let (text, line) = (sandbox.text("c.txt"), "gwas g.vcf --no-grm --pheno {} -o out.tsv");
    refuses(&sandbox, "c.txt", line, [text.len() - "75\tnorth\n".len()]);
    // Editors and some spreadsheets leave out only the ending.
    sandbox.write("c.txt", text.trim_end()).run(&line.replace("{}", "c.txt"));
    for (file, matrix) in [("m.tsv", "m.tsv"), ("m.rel.id", "m.rel")] {
        let (whole, line) = (sandbox.text(file), format!("merge {matrix}"));
        let expected = sandbox.compute(&line);
        assert_eq!(sandbox.write(file, whole.trim_end()).compute(&line), expected);
    }
}

#[test]
fn parts() {
    for (command, extension) in [
        ("grm g.vcf", "npy"),
        ("grm g.vcf", "grm.bin"),
        ("grm g.vcf", "grm.sp"),
        ("grm g.vcf --method king", "kin0"),
        ("gwas g.vcf --no-grm --pheno y.txt", "tsv"),
    ] {
        let Study(sandbox) = Study::new();
        let [first, second] = [1, 2].map(|part| format!("part{part}.{extension}"));
        sandbox.run(&format!("{command} --part 1/2 -o {first}"));
        sandbox.run(&format!("{command} --part 2/2 -o {second}"));
        let line = format!("merge {first} {second} -o out.{extension}");
        refuses(&sandbox, &second, &line, places(&sandbox.bytes(&second), Anywhere));
        let json = format!("{second}.json");
        sandbox.write(&json, &sandbox.bytes(&json)[..100]).refuses(1, &line, &["part", ".json"]);
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn files_that_only_other_programs_write() {
    let (genealogies, genotypes) = (copy_of("egrm/formats"), Sandbox::new());
    for file in ["small.bcf", "small.pgen", "small.pvar", "small.psam"] {
        genotypes.copy(&crate::reference::reference("lmm").join(file));
    }
    for (sandbox, file, line) in [
        (&genealogies, "plain.tsz", "egrm {} -o out.npy"),
        (&genealogies, "plain.argn", "egrm {} -o out.npy"),
        (&genealogies, "relate_ancient.anc.gz", "egrm {} -o out.npy"),
        (&genotypes, "small.bcf", "convert {} -o out.bed"),
        (&genotypes, "small.pgen", "convert {} -o out.bed"),
    ] {
        refuses(sandbox, file, line, places(&sandbox.bytes(file), Anywhere));
    }
}
