//! A file named on the command line.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use base::output::without_suffix;
use base::words::quoted;
use base::{FileError, InFile, held, text};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use genotypes::formats::Format;
use grm_core::formats::MatrixFile;

/// A file, and the chromosome that it holds if the user wrote `CHR=FILE`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    /// The chromosome.
    pub chromosome: Option<String>,
    /// The file, or the prefix of a set of files.
    pub path: PathBuf,
}

impl From<PathBuf> for Input {
    fn from(path: PathBuf) -> Self {
        Self { chromosome: None, path }
    }
}

impl From<OsString> for Input {
    /// A file whose own name has `=` in it wins over `CHR=FILE`.
    fn from(text: OsString) -> Self {
        let path = PathBuf::from(text);
        match path.to_str().and_then(|text| text.split_once('=')) {
            Some((chromosome, file))
                if !path.exists() && !chromosome.contains(std::path::is_separator) =>
            {
                Self { chromosome: Some(chromosome.to_owned()), path: file.into() }
            }
            _ => path.into(),
        }
    }
}

/// The kinds of input that say how samples are related.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Genealogy,
    Genotypes,
    Matrix,
    Pedigree,
}

impl Source {
    /// The kind of the file, or of the one set of files with this prefix.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        // A pipe can be read only once, and only a genealogy is read once.
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Ok(Self::Genealogy);
        }
        // With several files of genotypes, their reader's own error names them.
        let is_prefix = !path.is_file() && Format::with_prefix(path).next().is_some();
        let kinds = [
            (Self::Genotypes, is_prefix || Format::find(path).is_ok()),
            (Self::Genealogy, arg_core::formats::Format::of(path).is_some()),
            (Self::Matrix, held::is::<grm_core::Matrix>(path) || MatrixFile::find(path).is_ok()),
            (Self::Pedigree, without_suffix(path, ".fam").is_some()),
        ];
        let fault = match kinds.into_iter().filter(|&(_, fits)| fits).collect::<Vec<_>>()[..] {
            [_, _, ..] if !held::is_file(path) => {
                "several sets of files have this prefix; name the main file"
            }
            [(kind, _), ..] => return Ok(kind),
            [] if held::is_file(path) => return Err(unknown(path).in_file(path)),
            [] => "no such file, or no one set of files with this prefix; check the path",
        };
        Err(FileError::new(fault).in_file(path))
    }
}

/// The error of a file in no known format, whose start shows a title or whatever else is amiss.
fn unknown(path: &Path) -> FileError {
    let mut head = Vec::new();
    let read = text::open(path)
        .and_then(text::decode)
        .and_then(|text| Ok(text.take(256).read_to_end(&mut head)?));
    let found = match (read, String::from_utf8_lossy(&head).trim_start().lines().next()) {
        (Err(error), _) => return error,
        (_, Some(first)) => format!("it starts with {}", quoted(first)),
        (_, None) => "it is empty".to_owned(),
    };
    FileError::new(format!(
        "this is not a genealogy, genotypes or a matrix in a format that argkin reads; {found}"
    ))
}

/// Fails, before any work, if a file is missing.
pub(crate) fn check_exists(path: &Path) -> Result<(), FileError> {
    if held::holds(path) { Ok(()) } else { path.metadata().map(drop).in_file(path) }
}

/// Fails, before any work, if a file is missing or is given twice and would count double.
pub(crate) fn check_distinct(paths: impl Iterator<Item = PathBuf>) -> Result<(), FileError> {
    let mut seen = HashSet::new();
    for path in paths {
        check_exists(&path)?;
        if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
            return Err(FileError::new("this input is given twice; give it once").in_file(path));
        }
    }
    Ok(())
}

/// The parser of a flag that takes one of these words, in any letter case.
pub(crate) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(word, _)| word)).try_map(|typed| {
        let choice = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&typed));
        choice.map(|&(_, value)| value).ok_or("no such choice")
    })
}
