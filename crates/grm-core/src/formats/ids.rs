//! GCTA's `.grm.id` and PLINK's `.rel.id`: FID and IID, one sample on each line.

use std::path::Path;

use base::table::Table;
use base::{FileError, InFile};
use samples::{IdList, SampleId, Samples};

/// Other programs split these files at any white space, so it is written as `_`.
pub fn labels(samples: &Samples) -> Vec<SampleId> {
    let word = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '"', "_");
    samples.iter().map(|id| SampleId::with_family(word(id.fid_or_zero()), word(&id.iid))).collect()
}

/// People and scripts often leave the last line unended. In a file that `is_ours`, that shows a cut.
pub fn read(path: &Path, is_ours: bool) -> Result<Samples, FileError> {
    let mut table = Table::open(path)?;
    if is_ours {
        table.require_ending();
    }
    Samples::new(IdList::read(table).in_file(path)?.ids)
        .map_err(|error| FileError::new(error).in_file(path))
}

pub fn text(samples: &Samples, header: bool) -> Result<String, FileError> {
    let labels = Samples::new(labels(samples))
        .map_err(|error| FileError::new(format!("with blanks written as _, {error}")))?;
    let lines = labels.iter().map(|id| format!("{}\t{}\n", id.fid_or_zero(), id.iid));
    Ok(header.then(|| "#FID\tIID\n".to_owned()).into_iter().chain(lines).collect())
}
