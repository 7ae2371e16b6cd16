//! Why a command failed.

use base::memory::OutOfMemory;
use base::{Cancelled, FileError};
use grm_core::Interrupted;
use grm_core::formats::WriteError;

/// Why a command failed. It has then written nothing.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The options are wrong, whatever the files hold.
    #[error("{0}")]
    Usage(String),
    /// An input or output is wrong.
    #[error(transparent)]
    Input(#[from] FileError),
    /// The caller cancelled.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub(crate) fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    /// Names the file that the fault is in, unless one is named already.
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        match self {
            Self::Input(error) => error.in_file(path).into(),
            other => other,
        }
    }

    /// Names the input, if there is only one that the fault can be in.
    pub(crate) fn in_inputs(self, inputs: &[crate::Input]) -> Self {
        match inputs {
            [only] => self.in_file(&only.path),
            _ => self,
        }
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::File(error) => error.into(),
            WriteError::Cancelled(error) => error.into(),
        }
    }
}

impl From<egrm::Error> for Error {
    fn from(error: egrm::Error) -> Self {
        match error {
            egrm::Error::Options(message) => Self::Usage(message),
            egrm::Error::File(error) => error.into(),
            egrm::Error::Cancelled(error) => error.into(),
            egrm::Error::Memory(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

impl From<genotypes::Error> for Error {
    fn from(error: genotypes::Error) -> Self {
        match error {
            genotypes::Error::File(error) => error.into(),
            genotypes::Error::Cancelled(error) => error.into(),
            genotypes::Error::Memory(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

impl From<grm_canonical::Error> for Error {
    fn from(error: grm_canonical::Error) -> Self {
        match error {
            grm_canonical::Error::Genotypes(error) => error.into(),
            grm_canonical::Error::Cancelled(error) => error.into(),
            grm_canonical::Error::Memory(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

impl From<sim_genealogy::Error> for Error {
    fn from(error: sim_genealogy::Error) -> Self {
        match error {
            sim_genealogy::Error::Setting { .. } => Self::usage(error),
            sim_genealogy::Error::Genotypes(error) => error.into(),
            sim_genealogy::Error::Cancelled(error) => error.into(),
            sim_genealogy::Error::Memory(error) => error.into(),
            other => FileError::new(other).into(),
        }
    }
}

impl From<Interrupted> for Error {
    fn from(error: Interrupted) -> Self {
        match error {
            Interrupted::Cancelled(error) => error.into(),
            Interrupted::Memory(error) => error.into(),
        }
    }
}

impl From<OutOfMemory> for Error {
    fn from(error: OutOfMemory) -> Self {
        Self::Input(FileError::new(format!(
            "the result {error}; ask for fewer samples (--keep) or fewer results at once, or use a \
             machine with more; egrm and grm also work in pieces, with --memory"
        )))
    }
}
