//! Each command's outputs under each fault: a clear error, and every earlier file as it was.

#![cfg(target_os = "linux")]

mod signals;

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::sandbox::{ARGKIN, Sandbox, assert_says};

/// Command lines in which `@` starts each output's name, with the inputs that they do not name.
const COMMANDS: &[(&str, &str)] = &[
    (
        "egrm a.trees --keep keep.txt --epochs 0,9000,inf -o @.npy --variance @v.rel --plot @.svg",
        "",
    ),
    ("egrm a.trees --part 1/2 --ids keep.txt -o @.grm.bin", ""),
    ("egrm a.trees -o @.grm.sp", ""),
    ("grm a.bed --method ldak --save-weights @.all -o @.grm.gz", "a.bim a.fam"),
    ("grm a.bed --method king --exclude snps.txt -o @.kin0", ""),
    ("grm a.bed --by-chromosome -o @.tsv", ""),
    ("merge k.grm.bin -o @.rel.bin", "k.grm.N.bin k.grm.id k.grm.bin.json"),
    ("merge part.tsv -o @.tsv --plot @.svg", "part.tsv.json"),
    ("merge part.pairs -o @.pairs", "part.pairs.json"),
    ("convert a.bed --extract snps.txt -o @.vcf.gz", "a.bim"),
    ("convert a.trees -o @.bed", ""),
    ("pca a.trees -k 2 --mds --labels y.tsv --fit-on keep.txt -o @.eigenvec --scree @.svg", ""),
    ("reml k.grm.bin --pheno y.tsv --covar z.tsv -o @.json -o @.hsq", "k.grm.id"),
    ("blup a.bed --pheno y.tsv -o @.tsv --snp-effects @.txt", "a.fam"),
    ("gwas a.bed --grm k.grm.bin --pheno y.tsv --part 1/2 -o @.tsv --plot @.svg", "k.grm.N.bin"),
    ("limu a.fasta --trees t.nex --max-trees 2 --pheno h.tsv -o @.tsv --tree-map @.svg", ""),
    (
        "limu a.fasta --model JC69 --ess 10 --max-trees 1 --pheno h.tsv -o @.tsv --save-trees @.nex",
        "",
    ),
    ("phylo a.fasta --model JC69 --ess 10 --draws 4 -o @.nex", ""),
    ("prune a.bed --degree 1 --prefer keep.txt --sets --export @.gml --html @.html -o @", "a.bim"),
    ("sim arg --individuals 4 --length 1e4 --mutation-rate 1e-7 --seed 1 -o @.trees -o @.vcf", ""),
    ("sim mutations a.trees -o @.fasta -o @.bed", ""),
    ("sim pedigree --from a.fam --variants 50 --seed 1 -o @.npy -o @.vcf", ""),
    ("sim pedigree --generations 2 --size 6 --seed 1 -o @.fam -o @.pairs", ""),
    ("sim trait a.bed --causal 3 --seed 1 -o @.tsv --effects @.txt", "a.fam"),
    ("sim alignment a.trees --rate 1e-5 --sites 30 --seed 1 -o @.fasta", ""),
];

fn inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    for line in [
        "sim arg --individuals 10 --length 3e4 --mutation-rate 2e-8 --seed 1 -o a.trees -o a.bed",
        "sim arg --individuals 5 --ploidy 1 --length 1 --seed 1 -o h.trees",
        "sim alignment h.trees --rate 5e-6 --sites 60 --seed 1 -o a.fasta",
        "sim trait a.bed --seed 1 -o y.tsv",
        "sim trait a.trees --seed 2 -o z.tsv",
        "sim trait a.fasta --seed 1 -o h.tsv",
        "phylo a.fasta --model JC69 --ess 10 --draws 4 -o t.nex",
        "egrm a.trees -o k.grm.bin",
        "egrm a.trees --part 1/1 -o part.pairs",
        "gwas a.bed --pheno y.tsv --part 1/1 -o part.tsv",
    ] {
        sandbox.run(line);
    }
    let names: String = (0..10).map(|number| format!("tsk_{number}\n")).collect();
    sandbox.write("keep.txt", names).write("snps.txt", "1\n2\n");
    sandbox
}

/// Calls `test` with each command line after a run of it, and with its inputs and outputs.
fn for_each_command(test: impl Fn(&Sandbox, &str, &[&str], &[String])) {
    let sandbox = inputs();
    let given = sandbox.names();
    for (line, unnamed) in COMMANDS {
        sandbox.run(&line.replace('@', "out"));
        let outputs: Vec<_> = sandbox.names().difference(&given).cloned().collect();
        assert!(
            !outputs.is_empty() && outputs.iter().all(|name| name.starts_with("out")),
            "{line}"
        );
        let words = line.split(' ').chain(unnamed.split(' '));
        let inputs: Vec<_> = words.filter(|&word| given.contains(word)).collect();
        test(&sandbox, line, &inputs, &outputs);
        outputs.iter().for_each(|name| _ = fs::remove_file(sandbox.path(name)));
    }
}

#[test]
fn a_full_disk_leaves_the_earlier_outputs() {
    for_each_command(|sandbox, line, _, outputs| {
        let sizes: BTreeSet<_> = outputs.iter().map(|name| sandbox.bytes(name).len()).collect();
        outputs.iter().for_each(|name| _ = sandbox.write(name, "an earlier result"));
        let before = sandbox.files();
        // The last byte is the one that a writer's buffer can lose in silence.
        for limit in sizes.into_iter().filter_map(|size| size.checked_sub(1)) {
            let mut command = Command::new("prlimit");
            command.args([&format!("--fsize={limit}"), ARGKIN]).current_dir(sandbox.path("."));
            let output = command.args(line.replace('@', "out").split(' ')).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{line}, within {limit} bytes");
            assert_says(&String::from_utf8_lossy(&output.stderr), &["error: out", "too large"]);
            assert!(sandbox.files() == before, "{line}, within {limit} bytes, changed a file");
        }
    });
}

#[test]
fn no_output_is_an_input() {
    for_each_command(|sandbox, line, inputs, outputs| {
        let pairs = inputs.iter().cycle().zip(outputs.iter().cycle());
        for (input, output) in pairs.take(inputs.len().max(outputs.len())) {
            let _ = fs::remove_file(sandbox.path(output));
            symlink(input, sandbox.path(output)).unwrap();
            sandbox.refuses(1, &line.replace('@', "./out"), &[output, "also an input"]);
            fs::remove_file(sandbox.path(output)).unwrap();
        }
    });
}

#[test]
fn an_output_needs_a_folder_and_is_none() {
    for_each_command(|sandbox, line, _, outputs| {
        sandbox.refuses(1, &line.replace('@', "absent/out"), &["folder absent does not exist"]);
        sandbox.refuses(1, &line.replace('@', "y.tsv/out"), &["y.tsv is a file"]);
        for output in outputs {
            fs::remove_file(sandbox.path(output)).unwrap();
            fs::create_dir(sandbox.path(output)).unwrap();
            sandbox.refuses(1, &line.replace('@', "out"), &[output, "this is a folder"]);
            fs::remove_dir(sandbox.path(output)).unwrap();
        }
    });
}

#[test]
fn a_bad_output_is_found_before_the_work() {
    let sandbox = inputs();
    for name in ["d.npy.json", "d.grm.N.bin", "d.eigenval"] {
        fs::create_dir(sandbox.path(name)).unwrap();
    }
    symlink("/proc/self/fd/1", sandbox.path("stream")).unwrap();
    symlink("a.trees", sandbox.path("tree.eigenvec")).unwrap();
    symlink(".", sandbox.path("here")).unwrap();
    let mut permissions = sandbox.path("z.tsv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("z.tsv"), permissions).unwrap();
    let long = format!("egrm a.trees -o {}.npy", "x".repeat(250));
    for (line, cause) in [
        ("egrm a.trees -o k.npy --variance ./k.npy", "two outputs"),
        ("egrm a.trees -o k.npy --variance here/k.npy", "two outputs"),
        ("egrm a.trees -o v.grm.bin --variance v.grm.gz", "two outputs"),
        ("pca a.trees -o k.eigenvec --plot p.svg --scree ./p.svg", "two outputs"),
        ("reml a.trees --pheno y.tsv -o h.json -o ./h.json", "two outputs"),
        ("egrm a.trees -o d.npy", "a folder"),
        ("egrm a.trees -o d.grm.bin", "a folder"),
        ("pca a.trees -o d.eigenvec", "a folder"),
        ("blup a.trees --pheno y.tsv -o results/", "a folder"),
        ("blup a.trees --pheno y.tsv -o -", "a stream"),
        ("blup a.trees --pheno y.tsv -o stream", "a stream"),
        ("blup a.trees --pheno y.tsv -o y.tsv", "also an input"),
        ("pca a.trees -o tree.eigenvec", "also an input"),
        ("egrm a.trees -o z.tsv", "read-only"),
        (&long, "too long"),
    ] {
        // The work would end in an error of its own, for finding no branch.
        assert_says(&sandbox.exit(1, &format!("{line} --time 1e9:2e9")), &[cause]);
    }
}

#[test]
fn the_ids_that_another_matrix_needs_stay() {
    let sandbox = inputs();
    let reversed: String = (0..10).rev().map(|number| format!("tsk_{number}\n")).collect();
    sandbox.write("reversed.txt", reversed).run("egrm a.trees -o k.grm.gz");
    for line in [
        "egrm a.trees --ids reversed.txt -o k.grm.sp",
        "egrm a.trees --ids reversed.txt -o k.grm",
        "sim pedigree --generations 2 --size 5 -o k.grm",
    ] {
        sandbox.refuses(1, line, &["k.grm.id", "k.grm.bin needs it"]);
    }
    sandbox.run("merge k.grm.bin -o k.grm.sp");
    for name in ["k.grm.gz", "k.grm.sp"] {
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox.run("egrm a.trees --ids reversed.txt -o k.grm.bin");
    assert_eq!(sandbox.matrix("k.grm.bin").samples()[0].iid, "tsk_9");
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let sandbox = inputs();
    for (line, code) in [
        ("info a.trees", 0),
        ("compare a.bed a.trees", 0),
        ("completions bash", 0),
        ("egrm --help", 0),
        ("egrm a.trees -o k.npy", 0),
        ("egrm absent.trees -o k.npy", 1),
        ("egrm", 2),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let status = sandbox.command(line).stdout(closed()).stderr(closed()).status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
    let quiet = sandbox.command("info a.trees").stdout(std::io::pipe().unwrap().1).output();
    assert_eq!(quiet.unwrap().stderr, b"");
}
