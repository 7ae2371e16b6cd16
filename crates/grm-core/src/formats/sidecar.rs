//! The JSON file beside a matrix.

use std::fs::File;
use std::path::Path;

use base::output::{Outputs, with_suffix};
use base::{FileError, InFile, memory, text};
use samples::{SampleId, Samples};
use serde::{Deserialize, Serialize};

use super::bands::Sink;
use super::{Format, PartSet, Settings, Stamp};
use crate::{Kind, Matrix, Pairs};

const FORMAT_VERSION: u64 = 1;
pub const ANOTHER: &str = "this describes another matrix than the one beside it; delete it";

#[derive(Serialize, Deserialize)]
pub struct Sidecar {
    format_version: u64,
    kind: Kind,
    weight: Option<f64>,
    #[serde(default)]
    settings: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<Stamp>,
    ids: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fids: Vec<Option<String>>,
}

impl Sidecar {
    pub fn new(
        samples: &Samples,
        kind: Kind,
        weight: Option<f64>,
        settings: &Settings,
        part: Option<Stamp>,
    ) -> Self {
        let fids: Vec<_> = samples.iter().map(|id| id.fid.clone()).collect();
        Self {
            format_version: FORMAT_VERSION,
            kind,
            weight,
            settings: settings.clone(),
            part,
            ids: samples.iter().map(|id| id.iid.clone()).collect(),
            fids: if fids.iter().any(Option::is_some) { fids } else { Vec::new() },
        }
    }

    pub fn write(&self, path: &Path, outputs: &mut Outputs) -> Result<(), FileError> {
        Sink::create(path, outputs)?.write(format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn into_labels(self) -> (Kind, Option<f64>, Settings) {
        (self.kind, self.weight, self.settings)
    }

    /// Reads the file, if there is one, and fails if it describes a part.
    pub fn read_whole(path: &Path) -> Result<Option<Self>, FileError> {
        match Self::read(path)? {
            Some(Self { part: Some(stamp), .. }) => {
                Err(stamp.alone().in_file(path.with_extension("")))
            }
            whole => Ok(whole),
        }
    }

    /// The file that the parts' whole would have, and its samples.
    pub fn of_parts(set: &PartSet) -> Result<(Self, Samples), FileError> {
        let (last, stamp) = set.last().ok_or_else(|| FileError::new("give at least one part"))?;
        let path = with_suffix(last, ".json");
        let sidecar = Self::read(&path)?.filter(|sidecar| sidecar.len() == stamp.range.end);
        let sidecar = sidecar.ok_or_else(|| FileError::new(ANOTHER).in_file(&path))?;
        let samples = sidecar.own_samples().in_file(&path)?;
        Ok((Self { part: None, ..sidecar }, samples))
    }

    fn read(path: &Path) -> Result<Option<Self>, FileError> {
        path.exists().then(|| Self::parse(File::open(path)?)).transpose().in_file(path)
    }

    fn parse(file: File) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let mut json = Vec::new();
        text::read_to_end(text::decode(file)?, &mut json)?;
        // A short ID takes several times its text.
        memory::require(8.0 * json.len() as f64)?;
        let invalid = |error| FileError::new(format!("{error}; mend this file, or delete it"));
        let Versioned { format_version } = serde_json::from_slice(&json).map_err(invalid)?;
        if format_version > FORMAT_VERSION {
            return Err(FileError::new("a newer argkin wrote this; upgrade argkin"));
        }
        serde_json::from_slice(&json).map_err(invalid)
    }

    /// Gives `matrix`, as its own files describe it, what only this file knows.
    pub fn apply(
        self,
        mut matrix: Matrix,
        format: Format,
    ) -> Result<(Matrix, Settings), FileError> {
        self.check_weight(matrix.weight, matrix.pair_weights.is_some())?;
        matrix.samples = self.samples(matrix.samples, format)?;
        (matrix.kind, matrix.weight) = (self.kind, self.weight);
        Ok((matrix, self.settings))
    }

    /// GCTA's formats hold the weight too, rounded, and no pair's can exceed the whole.
    pub fn check_weight(&self, greatest: Option<f64>, is_uneven: bool) -> Result<(), FileError> {
        let whole = self.weight.unwrap_or(1.0) as f32;
        let fits = |stored: f64| stored as f32 == whole || (is_uneven && (stored as f32) < whole);
        if greatest.is_none_or(fits) { Ok(()) } else { Err(FileError::new(ANOTHER)) }
    }

    /// As [`apply`](Self::apply), for the entries of a sparse matrix.
    pub fn apply_to_pairs(self, pairs: Pairs) -> Result<(Pairs, Settings), FileError> {
        let samples = self.samples(pairs.samples, Format::GrmSp)?;
        Ok((Pairs { samples, kind: self.kind, pairs: pairs.pairs }, self.settings))
    }

    pub fn own_samples(&self) -> Result<Samples, FileError> {
        let mut fids = self.fids.iter().cloned();
        let ids = self.ids.iter().cloned().map(|iid| SampleId { fid: fids.next().flatten(), iid });
        Samples::new(ids).map_err(FileError::new)
    }

    /// The samples that the matrix's own files call `listed`.
    pub fn samples(&self, listed: Samples, format: Format) -> Result<Samples, FileError> {
        let samples = self.own_samples()?;
        if samples.len() != listed.len() {
            return Err(FileError::new(ANOTHER));
        }
        // Names that were edited in the matrix's own files win.
        Ok(if format.labels(&samples) == *listed { samples } else { listed })
    }
}
