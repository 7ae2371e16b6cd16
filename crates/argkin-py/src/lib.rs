//! `argkin._argkin`, the native part of the Python module.
//!
//! Python turns keywords into a command's flags, and [`base::held`] names data in memory where the
//! flags take paths. So the commands run as they do from a shell, with the same checks and messages.

#![cfg(feature = "python")]

mod buffer;
mod call;
mod errors;
mod grammar;
mod inputs;
mod operator;
mod outputs;
mod running;
mod tables;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit code.
#[pyfunction]
fn main(py: Python, words: Vec<OsString>) -> u8 {
    let code = py.detach(|| argkin::run(words));
    // Rust flushes at the end of its own programs only. If the pipe is closed, nobody is reading.
    let _ = std::io::stdout().flush();
    code
}

#[pymodule]
fn _argkin(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("ID_HEADERS", samples::IdList::HEADERS)?;
    module.add_class::<call::Call>()?;
    module.add_class::<grammar::Flag>()?;
    module.add_class::<operator::Operator>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(grammar::flags, module)?)?;
    module.add_function(wrap_pyfunction!(inputs::save_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(tables::columns, module)?)
}
