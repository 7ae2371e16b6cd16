//! Numbers that Rust and NumPy share without a copy.

#![allow(unsafe_code, reason = "Python's buffers are raw pointers")]

use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A contiguous array of Python's, to read with the GIL released.
pub struct Borrowed<T>(PyBuffer<T>);

impl<T: Element> FromPyObject<'_, '_> for Borrowed<T> {
    type Error = PyErr;

    fn extract(array: pyo3::Borrowed<PyAny>) -> PyResult<Self> {
        Some(PyBuffer::get(&array)?)
            .filter(|buffer| buffer.is_c_contiguous())
            .map(Self)
            .ok_or_else(|| PyValueError::new_err("the array is not contiguous"))
    }
}

impl<T: Element> Borrowed<T> {
    /// The elements, row by row.
    pub fn values(&self) -> &[T] {
        match self.0.item_count() {
            0 => &[],
            // SAFETY: `PyBuffer` checked the type and alignment, `extract` that there are no gaps,
            // and the owner can neither free nor move the memory while it is lent. As with NumPy's
            // own functions, the caller must not write to it from another thread during a call.
            len => unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), len) },
        }
    }
}

/// The memory of a NumPy array, which keeps this as its base. Rust never reads it again.
#[pyclass(frozen)]
struct Lent {
    _values: Vec<f64>,
    address: usize,
    shape: Vec<usize>,
}

#[pymethods]
impl Lent {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "<f8")?;
        interface.set_item("shape", pyo3::types::PyTuple::new(py, &self.shape)?)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}

/// The NumPy array that owns `values`, with rows of `columns` if that is given.
pub fn array(py: Python, mut values: Vec<f64>, columns: Option<usize>) -> PyResult<Bound<PyAny>> {
    let rows = values.len() / columns.unwrap_or(1).max(1);
    let (address, shape) =
        (values.as_mut_ptr().expose_provenance(), [rows].into_iter().chain(columns).collect());
    py.import("numpy")?.call_method1("asarray", (Lent { _values: values, address, shape },))
}
