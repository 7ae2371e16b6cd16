//! A file named on the command line.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use base::{FileError, InFile};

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

/// Fails, before any work, if a file is missing or is given twice and would count double.
pub(crate) fn check_distinct(paths: impl Iterator<Item = PathBuf>) -> Result<(), FileError> {
    let mut seen = HashSet::new();
    for path in paths {
        path.metadata().in_file(&path)?;
        if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
            return Err(FileError::new("this input is given twice; give it once").in_file(path));
        }
    }
    Ok(())
}
