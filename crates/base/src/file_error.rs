//! The error of every reader and writer.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// A file that cannot be read or written: which, where in it, and what to do.
///
/// Readers of streams give the line and message; whoever opened the file adds the path with
/// [`InFile::in_file`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    /// The file, if known.
    pub path: Option<PathBuf>,
    /// The line, counted from 1, if the fault has one.
    pub line: Option<u64>,
    /// What is wrong, and the remedy.
    pub message: String,
}

impl FileError {
    /// A fault of the file as a whole.
    pub fn new(message: impl Display) -> Self {
        Self { path: None, line: None, message: message.to_string() }
    }

    /// A fault on one line.
    pub fn at_line(line: u64, message: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(message) }
    }

    /// Names the file, unless the error already names one.
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}, line {line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new("no such file; check the path"),
            io::ErrorKind::UnexpectedEof => {
                Self::new("the file is cut short; copy or make it again")
            }
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                Self::new(format!("the file is corrupt ({error}); copy or make it again"))
            }
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                Self::new(format!("{error}; make room, or write somewhere else"))
            }
            _ => Self::new(error),
        }
    }
}

impl From<crate::memory::OutOfMemory> for FileError {
    fn from(error: crate::memory::OutOfMemory) -> Self {
        Self::new(format!(
            "reading it {error}; check that this is the right file, or use a machine with more"
        ))
    }
}

/// Adds a file's name to the error of a result.
pub trait InFile<T> {
    /// Converts the error and names `path` in it, unless it already names a file.
    fn in_file(self, path: impl AsRef<Path>) -> Result<T, FileError>;
}

impl<T, E: Into<FileError>> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T, FileError> {
        self.map_err(|error| error.into().in_file(path))
    }
}
