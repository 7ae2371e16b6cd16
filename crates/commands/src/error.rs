//! Why a command failed.

use base::{Cancelled, FileError};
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
            egrm::Error::Memory(_) => FileError::new(format!(
                "{error}; ask for fewer samples (--keep, --ploidy 2) or fewer matrices at once, or \
                 use a machine with more"
            ))
            .into(),
            other => FileError::new(other).into(),
        }
    }
}
