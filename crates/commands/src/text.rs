//! Writing the commands' text files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use base::output::Outputs;
use base::table::cell;
use base::{FileError, InFile};

/// Adds a file to `outputs`, and names it in any error.
pub(crate) fn write_text(
    outputs: &mut Outputs,
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), FileError> {
    let mut out = BufWriter::with_capacity(1 << 16, outputs.create(path)?);
    fill(&mut out).and_then(|()| out.flush()).in_file(path)
}

/// The FID and IID as two cells of a table with tabs, whatever they hold.
pub(crate) fn id_cells(id: &samples::SampleId) -> String {
    format!("{}\t{}", cell(id.fid_or_zero()), cell(&id.iid))
}
