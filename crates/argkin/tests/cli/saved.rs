//! Files as people save them give the clean file's result, or a message that names the cause.

pub mod study;

use crate::sandbox::assert_says;
use study::{Study, gzip};

/// The most that a format lets vary.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Freedom {
    /// Encoding, compression, line endings and blank lines.
    Lines,
    /// Also padding, and the decimal mark.
    Cells,
    /// Also separators, quotes, a title and the header's case.
    Table,
}
use Freedom::{Cells, Lines, Table};

/// Each file, and a command that reads it. Where that has `{}`, the file may have any name.
#[rustfmt::skip]
pub const READERS: &[(&str, Freedom, &str)] = &[
    ("y.txt", Table, "gwas g.vcf --no-grm --pheno {} -o out.tsv"),
    ("c.txt", Table, "gwas g.vcf --no-grm --pheno y.txt --covar {} -o out.tsv"),
    ("c.txt", Table, "pca g.vcf -k 2 --labels {} --label-column site -o out.eigenvec --plot out.svg"),
    ("ids.txt", Table, "grm g.vcf --ids {} -o out.tsv"),
    ("some.txt", Table, "grm g.vcf --keep {} -o out.tsv"),
    ("some.txt", Table, "grm g.vcf --chr X --males {} -o out.tsv"),
    ("some.txt", Table, "pca g.vcf -k 2 --fit-on {} -o out.eigenvec"),
    ("variants.txt", Table, "grm g.vcf --extract {} -o out.tsv"),
    ("weights.txt", Table, "grm g.vcf --snp-weights {} -o out.tsv"),
    ("frequencies.txt", Table, "grm g.vcf --frequencies {} -o out.tsv"),
    ("pairs.txt", Table, "prune {} --cutoff 0.1 -o out"),
    ("k.kin0", Table, "prune {} --cutoff 0.1 -o out"),
    ("y.txt", Table, "prune pairs.txt --cutoff 0.1 --prefer {} -o out"),
    ("some.txt", Table, "prune pairs.txt --cutoff 0.1 --prefer {} -o out"),
    ("some.txt", Table, "prune pairs.txt --cutoff 0.1 --must-keep {} -o out"),
    ("m.tsv", Table, "merge {} -o out.tsv"),
    ("m.tsv", Table, "prune {} --cutoff 0.3 -o out"),
    ("m.rel", Cells, "merge m.rel -o out.tsv"),
    ("m.rel.id", Table, "merge m.rel -o out.tsv"),
    ("m.grm", Cells, "merge m.grm -o out.tsv"),
    ("m.grm.sp", Cells, "merge m.grm.sp -o out.tsv"),
    ("m.grm.id", Table, "merge m.grm -o out.tsv"),
    ("pedigree.txt", Table, "sim pedigree --from {} -o out.pairs"),
    ("plan.txt", Table, "sim pedigree --plan {} --seed 1 -o out.fam"),
    ("map.txt", Table, "egrm s.trees --map {} -o out.tsv"),
    ("b.fam", Table, "convert b.bed -o out.vcf"),
    ("b.bim", Cells, "convert b.bed -o out.vcf"),
    ("p.psam", Table, "convert p.pgen -o out.vcf"),
    ("p.pvar", Cells, "convert p.pgen -o out.vcf"),
    ("r.Rtab", Table, "convert {} -o out.vcf"),
    ("mask.bed", Table, "phylo a.fasta --mask {} --model JC69 --ess 10 --draws 2 -o out"),
    ("mask.gff", Cells, "phylo a.fasta --mask {} --model JC69 --ess 10 --draws 2 -o out"),
    ("positions.txt", Table, "phylo a.fasta --mask mask.bed --positions {} --model JC69 --ess 10 --draws 2 -o out"),
    ("g.vcf", Lines, "convert {} -o out.vcf"),
    ("kmers.txt", Lines, "convert {} -o out.vcf"),
    ("a.fasta", Lines, "convert {} -o out.vcf"),
    ("a.nex", Lines, "convert {} -o out.vcf"),
    ("t.nwk", Lines, "egrm {} -o out.tsv"),
    ("t.nex", Lines, "egrm {} -o out.tsv"),
    ("z.anc", Lines, "egrm z.anc -o out.tsv"),
    ("z.mut", Lines, "egrm z.anc -o out.tsv"),
    ("d.yaml", Lines, "sim arg --demography {} --individuals 3 --length 1000 --mutation-rate 1e-5 --seed 1 -o out.vcf"),
];

type Form = fn(&str) -> Vec<u8>;

const FORMS: &[(&str, Freedom, Form)] = &[
    ("BOM and CRLF", Lines, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
    ("CR and blank rows", Lines, |text| format!("\r{} \r", text.replace('\n', "\r\r")).into()),
    ("UTF-16", Lines, |text| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    }),
    ("gzip", Lines, |text| gzip(text)),
    ("padding", Cells, |text| text.replace('\t', "  \t ").replace('\n', "\t\n").into()),
    ("decimal commas", Cells, |text| joined(text, "\t", with_comma).into()),
    ("semicolons", Table, |text| joined(text, ";", with_comma).into()),
    ("quotes and commas", Table, |text| joined(text, ",", |cell| format!("\"{cell}\"")).into()),
    ("blanks", Table, |text| {
        joined(
            text,
            " ",
            |cell| if cell.contains(' ') { format!("\"{cell}\"") } else { cell.into() },
        )
        .into()
    }),
    ("a title", Table, |text| format!("Cohort study, spring 2024\n\n{text}").into()),
    ("a sheet with empty cells", Table, |text| {
        let commas = ",".repeat(text.lines().next().unwrap().split('\t').count());
        format!(
            "Cohort{commas}\n{commas}\n{}{commas}\n",
            text.replace('\t', ",").replace('\n', ",\n")
        )
        .into()
    }),
    ("the header's case", Cells, |text| {
        let words = "id height snp weight freq father mother men women position cM pos taxa Gene";
        let text = words
            .split(' ')
            .fold(text.to_owned(), |text, word| text.replace(word, &word.to_uppercase()));
        text.replace("IID", "iid").replace("KINSHIP", "Kinship").into()
    }),
];

fn joined(text: &str, separator: &str, cell: fn(&str) -> String) -> String {
    let row = |line: &str| line.split('\t').map(cell).collect::<Vec<_>>().join(separator) + "\n";
    text.lines().map(row).collect()
}

fn with_comma(cell: &str) -> String {
    if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.into() }
}

#[test]
fn every_reader_takes_every_form() {
    let (study, mut faults) = (Study::new(), Vec::new());
    for &(file, freedom, line) in READERS {
        let (clean, (code, said, expected)) = (study.0.text(file), study.run(line, file));
        assert!(code == Some(0) && !expected.is_empty(), "{line}\n{said}");
        let name =
            if line.contains("{}") { format!("my {}", file.to_uppercase()) } else { file.into() };
        for (form, _, save) in FORMS.iter().filter(|form| form.1 <= freedom) {
            study.0.write(&name, save(&clean));
            let (_, said, found) = study.run(line, &name);
            faults
                .extend((found != expected).then(|| format!("{file} with {form}: {line}\n{said}")));
        }
        study.0.write(file, clean);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_is_ambiguous_names_its_cause() {
    // In each file, a text and what it becomes.
    for (file, text, saved, cause) in [
        ("y.txt", "007", "0007", "\"0007\" matches no sample, but \"007\" is one"),
        ("y.txt", "1e5", "1.00E+05", "\"1.00E+05\" matches no sample, but \"1e5\" is one"),
        ("y.txt", "Zoë", "Zoe\u{308}", "but \"Zoë\" is one"),
        ("some.txt", "Anne Marie", "ANNE MARIE", "but \"Anne Marie\" is one"),
        ("y.txt", "bo", "\u{feff}bo", "\"\\u{feff}bo\" matches no sample"),
        ("y.txt", "Anne Marie", "Anne_Marie", "but \"Anne Marie\" is one"),
        ("some.txt", "1e5", "'1e5',", "but \"1e5\" is one"),
        ("some.txt", "1e5", "1e5 (repeat)", "but \"1e5\" is one"),
        ("some.txt", "1e5", "100000", "but \"1e5\" is one"),
        ("c.txt", "39.75\tnorth", "39.75\tｎorth", "spell them alike"),
        ("pedigree.txt", "7\tZoë", "8\tZoe\u{308}", "has no row, but \"Zoë\" has"),
        ("mask.bed", "\t0\t", "\t\t", "line 1: this is no region"),
        ("mask.bed", "5\t7", "5.000\t7.000", "thousands separators"),
        ("mask.bed", "5\t7", "1e30\t1e30", "line 2: this is no region"),
        ("plan.txt", "4\t4", "4.5\t4", "4.5, which is not a count"),
        ("a.fasta", ">a", "Isolates\n>a", "it starts with \"Isolates\""),
        ("t.nwk", "(('007'", "Best tree\n(('007'", "not a genealogy"),
        ("g.vcf", "#CHROM\t", "#CHROM,", "with tabs between its columns"),
    ] {
        let (study, reader) =
            (Study::new(), READERS.iter().find(|reader| reader.0 == file).unwrap());
        study.0.write(file, study.0.text(file).replace(text, saved));
        study.0.refuses(1, &reader.2.replace("{}", file), &[file, cause]);
    }
}

#[test]
fn ids_that_only_look_alike_are_other_people() {
    let study = Study::new();
    // Everyone who is like these has a row of their own.
    study.0.write("more.txt", study.0.text("y.txt") + "07\t1.5\nBO\t1.6\n");
    let run = |file| study.run(READERS[0].2, file);
    assert_eq!(run("more.txt").2, run("y.txt").2);
    assert_says(&run("more.txt").1, &["2 rows name no sample"]);
}

#[test]
fn a_name_with_a_blank_is_not_a_name_and_a_weight() {
    let Study(sandbox) = Study::new();
    sandbox.write("two.txt", "1e5\nAnne Marie\n");
    sandbox.run("prune pairs.txt --cutoff 0.1 --prefer two.txt -o out");
    assert_eq!(sandbox.text("out.keep"), "1e5\n7\nAnne Marie\n");
}

#[test]
fn a_square_table_may_be_csv_or_gzipped() {
    let study = Study::new();
    let text = study.0.text("m.tsv");
    study.0.write("m.csv", text.replace('\t', ",")).write("m.tsv.gz", gzip(&text));
    for line in ["merge {} -o out.tsv", "prune {} --cutoff 0.3 -o out"] {
        let [clean, csv, gzipped] =
            ["m.tsv", "m.csv", "m.tsv.gz"].map(|file| study.run(line, file).2);
        assert!(!clean.is_empty() && csv == clean && gzipped == clean, "{line}");
    }
}

#[test]
fn info_describes_a_table() {
    let Study(sandbox) = Study::new();
    sandbox.write("t.csv", "id,cm,ill,site,kg\na,165,no,N,60\nb,NA,yes,S,61\nc,172,no,W,heavy\n");
    sandbox.write("t.phen", "F1 a 165\nF1 b 181\nF2 a 172\nF2 a 173\n");
    sandbox.write("t.covar", "F1 a 0\nF1 b 1\nF2 c 0\nF2 d 1\n");
    for (file, facts) in [
        (
            "t.csv",
            &[
                "quantitative:  \"cm\" (2 values, 1 missing)",
                "binary:        \"ill\" (3 values, 0 missing; 1 case, written \"yes\")",
                "covariates:    \"site\" (3 values, 0 missing)",
                "unusable:      \"kg\" (line 4:",
            ][..],
        ),
        ("t.phen", &["samples:       3", "records:       4", "\"F1 a\"", "\"1\" (4 values"]),
        ("y.txt", &["table of traits", "samples:       6", "\"007\", \"1e5\"", "\"height\""]),
        ("t.covar", &["binary:"]),
        ("c.txt", &["columns:       2"]),
        ("pairs.txt", &["list of pairs"]),
        ("m.tsv", &["stored matrix"]),
    ] {
        assert_says(&sandbox.run(&format!("info {file}")), facts);
    }
}
