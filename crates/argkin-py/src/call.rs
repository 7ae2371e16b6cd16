//! One call of a command: the data that it holds, and running it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::held::{Folder, Held, Text};
use base::{FileError, Progress};
use clap::Parser;
use commands::lmm::{blup, gwas, reml};
use commands::{Error, Summary, egrm, grm, limu, pca, phylo, prune, sim};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::misused;
use crate::grammar::{Command, Words};
use crate::inputs::{self, Calls, Entries};
use crate::operator::Operator;
use crate::outputs::{self, Json};
use crate::{running, tables};

/// Each method that takes data returns the name to use in place of its path, until `close`.
#[pyclass]
pub struct Call {
    held: Vec<Held>,
    folder: Arc<Folder>,
}

impl Call {
    fn hold<T: 'static>(
        &mut self,
        name: &str,
        extension: &str,
        load: impl Fn() -> Result<T, FileError> + Send + Sync + 'static,
    ) -> String {
        self.held.push_mut(Held::new(name, extension, load)).path().display().to_string()
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new() -> Self {
        Self { held: Vec::new(), folder: Arc::new(Folder::new(outputs::nameless_file)) }
    }

    /// The folder whose files `run` returns.
    fn folder(&mut self) -> String {
        let folder = self.folder.clone();
        self.hold("output", "", move || Ok(folder.clone()))
    }

    fn text(&mut self, name: &str, bytes: &[u8]) -> String {
        let text = Text(bytes.into());
        self.hold(name, "", move || Ok(text.clone()))
    }

    fn table(
        &mut self,
        py: Python,
        name: &str,
        extension: &str,
        header: Option<Vec<String>>,
        columns: Vec<tables::Column>,
    ) -> String {
        let text =
            Text(py.detach(|| tables::text(header.as_deref(), &columns).into_bytes().into()));
        self.hold(name, extension, move || Ok(text.clone()))
    }

    /// `arrays` is called each time that the tree sequence is opened, so only one is copied at a time.
    fn tree_sequence(&mut self, name: &str, arrays: Py<PyAny>) -> String {
        self.hold(name, "", move || inputs::tree_sequence(&arrays))
    }

    fn matrix(&mut self, name: &str, entries: Entries) -> String {
        self.hold(name, "", move || entries.matrix())
    }

    fn genotypes(&mut self, name: &str, calls: Calls) -> String {
        let packed = std::sync::OnceLock::new();
        self.hold(name, "", move || packed.get_or_init(|| calls.genotypes()).clone())
    }

    /// Runs a command. Returns its notes, the files that it wrote, and what it left in the folder.
    fn run<'py>(
        &self,
        py: Python<'py>,
        words: Vec<OsString>,
    ) -> PyResult<(Vec<String>, Vec<PathBuf>, Bound<'py, PyDict>)> {
        let Words { command, threads } = Words::try_parse_from(words).map_err(misused)?;
        let job = |progress: Progress| dispatch(&command, threads, &self.folder, progress);
        let Summary { notes, written } = running::run(py, &running::pool(threads)?, job)?;
        Ok((notes, written, outputs::to_python(py, self.folder.take())?))
    }

    fn close(&mut self) {
        self.held.clear();
        self.folder.take();
    }
}

/// Results that the command's files round or lack are added to the folder.
fn dispatch(
    command: &Command,
    threads: Option<std::num::NonZero<u16>>,
    folder: &Folder,
    progress: Progress,
) -> Result<Summary, Error> {
    Ok(match command {
        Command::Egrm(options) => egrm::run(options, progress)?.commit()?.1,
        Command::Grm(options) => grm::run(options, progress)?.commit()?.1,
        Command::Pca(options) => {
            let (structure, summary) = pca::run(options, progress)?.commit()?;
            folder.put(Path::new("structure"), structure);
            summary
        }
        Command::Reml(options) => reml::run(options, progress)?.commit()?.1,
        Command::Blup(options) => {
            let (predicted, summary) = blup::run(options, progress)?.commit()?;
            let validation = predicted.cross_validation.map(
                |found| serde_json::json!({"correlation": found.correlation, "slope": found.slope}),
            );
            let report = serde_json::json!({"fit": predicted.fit, "cross_validation": validation});
            folder.put(Path::new("report"), Json(report));
            summary
        }
        Command::Gwas(options) => {
            let (scan, summary) = gwas::run(options, progress)?.commit()?;
            folder.put(Path::new("report"), Json::of_scan(&scan));
            summary
        }
        Command::Limu(options) => {
            let (findings, summary) = limu::run(options, progress)?.commit()?;
            folder.put(Path::new("report"), Json::of_scan(&findings.scan));
            summary
        }
        Command::Phylo(options) => phylo::run(options, progress)?.commit()?.1,
        Command::Prune(options) => prune::run(options, progress)?.commit()?.1,
        Command::Operator(options) => {
            let (relatedness, summary) = commands::operator::open(options, progress)?;
            folder.put(Path::new("operator"), Operator { relatedness, threads });
            summary
        }
        Command::SimArg(options) => sim::arg::run(options, progress)?,
        Command::SimMutations(options) => sim::mutations::run(options, progress)?,
        Command::SimPedigree(options) => sim::pedigree::run(options, progress)?,
        Command::SimTrait(options) => sim::traits::run(options, progress)?,
        Command::SimAlignment(options) => sim::alignment::run(options, progress)?,
    })
}
