//! What a command tells its user when it is done.

use std::fmt;
use std::path::{Path, PathBuf};

use base::words::{count, examples};
use grm_core::Matrix;
use samples::SampleId;

/// What was read, what was left out and why, and what was written.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Summary {
    /// Sentences about the inputs and the result, in order.
    pub notes: Vec<String>,
    /// The files that were written.
    pub written: Vec<PathBuf>,
}

impl Summary {
    /// Adds a sentence, unless an earlier input gave the same one.
    pub(crate) fn note(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if !self.notes.contains(&sentence) {
            self.notes.push(sentence);
        }
    }

    /// Says what became of `n` things, if there are any.
    pub(crate) fn tally(&mut self, n: usize, noun: &str, fate: &str) {
        if n > 0 {
            self.note(format!("{fate}: {}", count(n, noun)));
        }
    }

    /// Says which IDs of the list at `path` are no sample's, if any.
    pub(crate) fn note_unmatched(&mut self, unknown: &[SampleId], path: &Path) {
        if !unknown.is_empty() {
            let (how_many, some) = (count(unknown.len(), "ID"), examples(unknown));
            self.note(format!("No sample matches {how_many} of {}: {some}", path.display()));
        }
    }

    /// Says what was computed, for the whole or for a tagged part.
    pub(crate) fn note_matrix(&mut self, matrix: &Matrix, tag: Option<&str>) {
        let (kind, samples) = (matrix.kind.name(), count(matrix.samples().len(), "sample"));
        let part = tag.map_or(String::new(), |tag| format!(" for {tag}"));
        let weight = matrix
            .weight
            .map_or(String::new(), |weight| format!(", with weight {}", weight as f32));
        self.note(format!("Computed the {kind} of {samples}{part}{weight}"));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MOST_SHOWN: usize = 8;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        let shown: Vec<_> =
            self.written.iter().take(MOST_SHOWN).map(|path| path.to_string_lossy()).collect();
        match self.written.len() - shown.len() {
            _ if shown.is_empty() => Ok(()),
            0 => writeln!(f, "Wrote {}", shown.join(", ")),
            more => writeln!(f, "Wrote {} and {more} more", shown.join(", ")),
        }
    }
}

/// A stretch of genome in the unit that suits it.
pub(crate) fn bases(length: f64) -> String {
    match length {
        1e6.. => format!("{:.2} Mb", length / 1e6),
        1e3.. => format!("{:.1} kb", length / 1e3),
        _ => format!("{} bp", length as f32),
    }
}

/// The entries of a JSON object that have a value.
pub(crate) fn settings(object: serde_json::Value) -> grm_core::formats::Settings {
    let entries = object.as_object().into_iter().flatten();
    entries
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
