//! The commands' errors as Python's exceptions.

use commands::Error;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::{PyErr, import_exception};

import_exception!(argkin._errors, InputError);
import_exception!(argkin._errors, UsageError);

pub fn raised(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Usage(message) => UsageError::new_err(message),
        Error::Input(error) => InputError::new_err(error.to_string()),
        Error::Cancelled(_) => PyKeyboardInterrupt::new_err(()),
    }
}

/// What clap says of a fault, without its advice on typing in a shell.
pub fn misused(error: clap::Error) -> PyErr {
    let text = error.to_string();
    let fault = text.split("\n\n").next().unwrap_or_default();
    UsageError::new_err(fault.trim_start_matches("error: ").trim_end().to_owned())
}
