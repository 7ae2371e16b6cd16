//! What a command leaves in its held folder, as Python's values.

use std::any::Any;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use arg_core::Arg;
use arg_core::formats::arrays;
use base::held::Entry;
use commands::held::Square;
use commands::lmm::Scan;
use commands::pca::{Space, Structure};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use samples::Samples;
use serde_json::json;

use crate::buffer::array;
use crate::operator::Operator;

/// A file that is only memory.
#[cfg(target_os = "linux")]
pub fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("argkin", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// The nearest thing to a file in memory: one that is in no folder, and goes when it is closed.
#[cfg(not(target_os = "linux"))]
pub fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// A result that reaches Python as JSON.
pub struct Json(pub serde_json::Value);

impl Json {
    pub fn of_scan(scan: &Scan) -> Self {
        Self(
            json!({"trait": scan.name, "inflation": scan.inflation, "threshold": scan.threshold()}),
        )
    }
}

/// The IIDs, and the FIDs if any sample has one.
pub type Ids<'a> = (Vec<&'a str>, Option<Vec<&'a str>>);

pub fn ids(samples: &Samples) -> Ids<'_> {
    let has_families = samples.iter().any(|id| id.fid.is_some());
    (
        samples.iter().map(|id| id.iid.as_str()).collect(),
        has_families.then(|| samples.iter().map(|id| id.fid_or_zero()).collect()),
    )
}

/// The entries by name.
pub fn to_python(py: Python, entries: Vec<Entry>) -> PyResult<Bound<PyDict>> {
    let all = PyDict::new(py);
    for (name, value) in entries {
        all.set_item(name, convert(py, value)?)?;
    }
    Ok(all)
}

fn convert(py: Python, mut value: Box<dyn Any + Send>) -> PyResult<Bound<PyAny>> {
    if let Some(file) = value.downcast_mut::<File>() {
        file.rewind()?;
        let len = file.metadata()?.len() as usize;
        Ok(PyBytes::new_with(py, len, |bytes| Ok(py.detach(|| file.read_exact(bytes))?))?
            .into_any())
    } else if let Some(Json(json)) = value.downcast_ref() {
        json.to_string().into_bound_py_any(py)
    } else if let Some(Square { samples, values, kind, weight, tag, settings }) =
        value.downcast_mut()
    {
        let about = json!({"kind": kind, "weight": weight, "settings": settings}).to_string();
        let values = array(py, std::mem::take(values), Some(samples.len()))?;
        (tag.as_deref(), values, ids(samples), about).into_bound_py_any(py)
    } else if let Some(arg) = value.downcast_ref::<Arc<Arg>>() {
        let convert = |array: arrays::Array| {
            (array.name.to_owned(), array.dtype.to_owned(), PyBytes::new(py, array.bytes))
        };
        arrays::write(arg, convert).into_bound_py_any(py)
    } else if let Some(structure) = value.downcast_ref() {
        components(py, structure)
    } else {
        let operator = value.downcast::<Operator>();
        (*operator.map_err(|_| PyTypeError::new_err("a result has no Python type"))?)
            .into_bound_py_any(py)
    }
}

/// The IDs, and for each epoch its tag, its vectors, its space and that after UMAP.
fn components<'py>(py: Python<'py>, structure: &Structure) -> PyResult<Bound<'py, PyAny>> {
    let rows = |points: &mut dyn Iterator<Item = &[f64]>, axes| {
        array(py, points.flatten().copied().collect(), Some(axes))
    };
    let space = |Space { points, .. }: &Space| rows(&mut points.points(), points.dimensions());
    let mut epochs = Vec::new();
    for epoch in &structure.epochs {
        let vectors = rows(&mut epoch.pca.vectors.points(), epoch.pca.vectors.dimensions())?;
        let umap = epoch.umap.as_ref().map(space).transpose()?;
        epochs.push((&epoch.tag, vectors, space(&epoch.space)?, umap));
    }
    (ids(&structure.samples), epochs).into_bound_py_any(py)
}
