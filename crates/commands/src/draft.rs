//! A finished computation whose files are not yet in place.

use base::output::Outputs;

use crate::{Error, Summary};

/// A command's result. A front end may add its own files, such as plots, before all of them
/// appear together; dropping the draft writes nothing.
#[derive(Debug, Default)]
pub struct Draft<T> {
    /// What was computed.
    pub result: T,
    /// The files so far.
    pub outputs: Outputs,
    /// What to tell the user.
    pub summary: Summary,
}

impl<T> Draft<T> {
    /// Puts the files in place.
    pub fn commit(self) -> Result<(T, Summary), Error> {
        Ok((self.result, Summary { written: self.outputs.commit()?, ..self.summary }))
    }
}
