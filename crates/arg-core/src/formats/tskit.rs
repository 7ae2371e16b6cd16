//! Conversions to and from the `tskit` crate's tree sequence.
//!
//! They pass through a temporary file. That is the only way in that crate's safe interface that
//! keeps every column, metadata schemas included.

use std::io::BufWriter;

use base::FileError;
use tempfile::NamedTempFile;
use tskit::{TableOutputOptions, TreeSequence};

use super::trees;
use crate::Arg;

impl TryFrom<&TreeSequence> for Arg {
    type Error = FileError;

    fn try_from(tree_sequence: &TreeSequence) -> Result<Self, FileError> {
        let file = NamedTempFile::new()?;
        let path = file.path().to_string_lossy();
        tree_sequence.dump(&path, TableOutputOptions::default()).map_err(FileError::new)?;
        trees::read(file.as_file())
    }
}

impl TryFrom<&Arg> for TreeSequence {
    type Error = FileError;

    fn try_from(arg: &Arg) -> Result<Self, FileError> {
        let file = NamedTempFile::new()?;
        trees::write(arg, BufWriter::new(file.as_file()))?;
        Self::load(file.path().to_string_lossy()).map_err(FileError::new)
    }
}
