//! The JSON file beside a matrix.

use std::path::Path;

use base::{FileError, InFile, text};
use samples::{SampleId, Samples};
use serde::{Deserialize, Serialize};

use super::{Format, Settings};
use crate::{Kind, Matrix, Pairs};

const FORMAT_VERSION: u64 = 1;
const ANOTHER: &str = "this describes another matrix than the one beside it; delete it";

#[derive(Serialize, Deserialize)]
pub struct Sidecar {
    format_version: u64,
    kind: Kind,
    weight: Option<f64>,
    #[serde(default)]
    settings: Settings,
    ids: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fids: Vec<Option<String>>,
}

impl Sidecar {
    pub fn new(samples: &Samples, kind: Kind, weight: Option<f64>, settings: &Settings) -> Self {
        let fids: Vec<_> = samples.iter().map(|id| id.fid.clone()).collect();
        Self {
            format_version: FORMAT_VERSION,
            kind,
            weight,
            settings: settings.clone(),
            ids: samples.iter().map(|id| id.iid.clone()).collect(),
            fids: if fids.iter().any(Option::is_some) { fids } else { Vec::new() },
        }
    }

    pub fn json(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }

    pub fn read(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let invalid = |error| FileError::new(format!("{error}; mend this file, or delete it"));
        let text = std::io::BufReader::new(text::decode(std::fs::File::open(path).in_file(path)?)?);
        let json: serde_json::Value =
            serde_json::from_reader(text).map_err(invalid).in_file(path)?;
        if json["format_version"].as_u64().is_some_and(|version| version > FORMAT_VERSION) {
            return Err(FileError::new("a newer argkin wrote this; upgrade argkin").in_file(path));
        }
        serde_json::from_value(json).map(Some).map_err(invalid).in_file(path)
    }

    /// Gives `matrix`, as its own files describe it, what only this file knows.
    pub fn apply(
        self,
        mut matrix: Matrix,
        format: Format,
    ) -> Result<(Matrix, Settings), FileError> {
        // GCTA's formats hold the weight too, rounded, and no pair's can exceed the whole.
        let whole = self.weight.unwrap_or(1.0) as f32;
        let weight_fits = matrix.weight.is_none_or(|stored| {
            stored as f32 == whole || (matrix.pair_weights.is_some() && (stored as f32) < whole)
        });
        if !weight_fits {
            return Err(FileError::new(ANOTHER));
        }
        matrix.samples = self.samples(matrix.samples, format)?;
        (matrix.kind, matrix.weight) = (self.kind, self.weight);
        Ok((matrix, self.settings))
    }

    /// The same for the entries of a sparse matrix.
    pub fn apply_to_pairs(self, pairs: Pairs) -> Result<(Pairs, Settings), FileError> {
        let samples = self.samples(pairs.samples, Format::GrmSp)?;
        Ok((Pairs { samples, kind: self.kind, pairs: pairs.pairs }, self.settings))
    }

    /// The samples that the matrix's own files call `listed`.
    fn samples(&self, listed: Samples, format: Format) -> Result<Samples, FileError> {
        let mut fids = self.fids.iter().cloned();
        let ids = self.ids.iter().cloned().map(|iid| SampleId { fid: fids.next().flatten(), iid });
        let samples = Samples::new(ids).map_err(FileError::new)?;
        if samples.len() != listed.len() {
            return Err(FileError::new(ANOTHER));
        }
        // Names that were edited in the matrix's own files win.
        Ok(if format.labels(&samples) == *listed { samples } else { listed })
    }
}
