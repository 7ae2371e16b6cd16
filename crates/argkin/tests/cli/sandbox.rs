//! A folder to run `argkin` in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use arg_core::{Arg, NODE_IS_SAMPLE, NULL, Tables};
use grm_core::formats::MatrixFile;
use grm_core::{Matrix, Triangle};

pub const ARGKIN: &str = env!("CARGO_BIN_EXE_argkin");

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn write_arg(&self, name: &str, tables: Tables) -> &Self {
        let mut bytes = Vec::new();
        arg_core::formats::trees::write(&Arg::new(tables).unwrap(), &mut bytes).unwrap();
        self.write(name, bytes)
    }

    pub fn copy(&self, file: &Path) -> &Self {
        self.write(file.file_name().unwrap().to_str().unwrap(), fs::read(file).unwrap())
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn matrix(&self, name: &str) -> Matrix {
        MatrixFile::find(&self.path(name)).unwrap().read().unwrap().0
    }

    pub fn names(&self) -> BTreeSet<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// Each name in the folder, with its content if it is a file's.
    pub fn files(&self) -> Vec<(Option<Vec<u8>>, String)> {
        self.names().into_iter().map(|name| (fs::read(self.path(&name)).ok(), name)).collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(ARGKIN);
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Runs a command that must exit with `code`, and returns what it printed.
    pub fn exit(&self, code: i32, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "argkin {line}\n{said}");
        said
    }

    /// Runs a command that must succeed, and returns what it printed.
    pub fn run(&self, line: &str) -> String {
        self.exit(0, line)
    }

    /// Runs a command with `-o` added, and reads the matrix.
    pub fn compute(&self, line: &str) -> Matrix {
        self.run(&format!("{line} -o out.npy"));
        self.matrix("out.npy")
    }

    /// Runs a command that must exit with `code`, say each of `words`, and change no file.
    pub fn refuses(&self, code: i32, line: &str, words: &[&str]) {
        let before = self.files();
        assert_says(&self.exit(code, line), words);
        assert!(self.files() == before, "argkin {line} changed a file");
    }
}

#[track_caller]
pub fn assert_says(said: &str, words: &[&str]) {
    words.iter().for_each(|words| assert!(said.contains(words), "{words:?} is not in:\n{said}"));
}

/// Differences are measured against the largest entry.
#[track_caller]
pub fn assert_close(found: &Triangle, expected: &Triangle, tolerance: f64) {
    assert_eq!(found.n(), expected.n());
    let largest = expected.values().iter().fold(0.0, |most, value| value.abs().max(most));
    for (a, b) in found.values().iter().zip(expected.values()) {
        assert!((a - b).abs() <= tolerance * largest, "{a} should be {b}");
    }
}

pub fn ids(matrix: &Matrix) -> Vec<&str> {
    matrix.samples().iter().map(|id| id.iid.as_str()).collect()
}

/// Six haplotypes under a ladder, which takes them in turn from 0 to 5 over the first 400 kb, and in
/// another order over the other 600. Each of `names` gets adjacent haplotypes.
pub fn ladders(names: &[&str]) -> Tables {
    let mut tables =
        Tables { sequence_length: 1e6, time_units: "generations".into(), ..Tables::default() };
    tables.name_individuals(names);
    for haplotype in 0..6 {
        let individual = if names.is_empty() { NULL } else { haplotype * names.len() as i32 / 6 };
        tables.nodes.push(NODE_IS_SAMPLE, 0.0, NULL, individual);
    }
    for (left, right, order) in [(0.0, 4e5, [0, 1, 2, 3, 4, 5]), (4e5, 1e6, [4, 0, 5, 2, 1, 3])] {
        let mut below = order[0];
        for (step, &haplotype) in (1..).zip(&order[1..]) {
            let parent = tables.nodes.push(0, f64::from(50 * step * step), NULL, NULL);
            tables.edges.push(left, right, parent, below);
            tables.edges.push(left, right, parent, haplotype);
            below = parent;
        }
    }
    tables
}
