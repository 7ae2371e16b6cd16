//! The name of one sample.

use std::fmt;

/// An individual ID (IID) with an optional family ID (FID). Both are text: `007` is not `7`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SampleId {
    /// The family, if the sample has one.
    pub fid: Option<String>,
    /// The individual.
    pub iid: String,
}

impl SampleId {
    /// A sample with no family.
    pub fn new(iid: impl Into<String>) -> Self {
        Self { fid: None, iid: iid.into() }
    }

    /// A sample in a family. As in PLINK, the family `0` means none.
    pub fn with_family(fid: impl Into<String>, iid: impl Into<String>) -> Self {
        let fid = Some(fid.into()).filter(|fid| !matches!(fid.as_str(), "0" | ""));
        Self { fid, iid: iid.into() }
    }

    /// The FID as PLINK's and GCTA's files hold it: `0` where there is none.
    pub fn fid_or_zero(&self) -> &str {
        self.fid.as_deref().unwrap_or("0")
    }
}

impl fmt::Display for SampleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.fid {
            Some(fid) => write!(f, "{fid} {}", self.iid),
            None => f.write_str(&self.iid),
        }
    }
}

impl From<&str> for SampleId {
    fn from(iid: &str) -> Self {
        Self::new(iid)
    }
}

impl From<String> for SampleId {
    fn from(iid: String) -> Self {
        Self::new(iid)
    }
}
