//! Noticing that a piece of the data would count twice in a merge.

use std::ops::Range;
use std::path::{Path, PathBuf};

use base::FileError;
use grm_core::formats::Settings;
use serde_json::Value;

use crate::ranges;

/// The settings that take a range of what the inputs hold, each with the whole.
const RANGES: [(&str, Range<f64>); 3] = [
    ("region", 0.0..f64::INFINITY),
    ("time", f64::NEG_INFINITY..f64::INFINITY),
    ("maf", 0.0..f64::INFINITY),
];
/// The other settings that may differ between pieces of the same inputs.
const NAMES: [&str; 3] = ["inputs", "input_bytes", "part"];

/// What tells a stored matrix from the others.
pub(super) struct Marks {
    pub settings: Settings,
    pub weight: Option<f64>,
    /// Files of one name in two folders can have the same settings and number of variants.
    pub first_entry: Option<f32>,
}

impl Marks {
    fn text(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str()
    }

    fn paths(&self) -> Option<impl Iterator<Item = &Path>> {
        Some(
            self.settings
                .get("inputs")?
                .as_array()?
                .iter()
                .filter_map(Value::as_str)
                .map(Path::new),
        )
    }

    /// A path depends on the folder that argkin ran in, so the files' sizes decide where both have them.
    fn has_inputs_of(&self, other: &Self) -> bool {
        let Some((ours, theirs)) = self.paths().zip(other.paths()) else { return false };
        match [self, other].map(|marks| marks.settings.get("input_bytes")) {
            [Some(a), Some(b)] => {
                a == b && ours.map(Path::file_name).eq(theirs.map(Path::file_name))
            }
            _ => ours.eq(theirs),
        }
    }

    fn other_settings(&self) -> Settings {
        let mut rest = self.settings.clone();
        rest.retain(|key, _| !NAMES.contains(&&**key) && RANGES.iter().all(|(own, _)| own != key));
        rest
    }

    /// If the two have some of their inputs in common, the first setting in which they differ, if any.
    fn overlap(&self, other: &Self) -> Option<Option<&'static str>> {
        let meets = |(key, whole): (&str, Range<f64>)| {
            let [a, b] = [self, other].map(|marks| {
                marks.text(key).and_then(|text| ranges::range(text).ok()).unwrap_or(whole.clone())
            });
            a.start < b.end && b.start < a.end
        };
        let mut keys = RANGES.map(|(key, _)| key).into_iter().chain(["part"]);
        let overlaps = self.has_inputs_of(other)
            && self.other_settings() == other.other_settings()
            && RANGES.into_iter().all(meets)
            && self.text("part").zip(other.text("part")).is_none_or(|(a, b)| a == b);
        overlaps.then(|| keys.find(|key| self.text(key) != other.text(key)))
    }
}

/// The matrices so far.
#[derive(Default)]
pub(super) struct Seen(Vec<(PathBuf, Marks)>);

impl Seen {
    /// Fails if the matrix is a copy of an earlier one, or both have some piece of the same inputs.
    pub fn add(&mut self, path: &Path, marks: Marks) -> Result<(), FileError> {
        for (other, theirs) in &self.0 {
            let is_same = (marks.weight, marks.first_entry) == (theirs.weight, theirs.first_entry);
            let fault = match marks.overlap(theirs) {
                Some(None) if is_same => format!("this repeats {}; give it once", other.display()),
                Some(Some(key)) => {
                    let [own, their] =
                        [&marks, theirs].map(|marks| marks.text(key).unwrap_or("all"));
                    format!(
                        "its {key} ({own}) overlaps that of {} ({their}); give pieces that do not, or \
                         weigh them with argkin merge --weights",
                        other.display()
                    )
                }
                _ => continue,
            };
            return Err(FileError::new(fault).in_file(path));
        }
        self.0.push((path.to_owned(), marks));
        Ok(())
    }
}
