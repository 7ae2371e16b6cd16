//! Noticing that a stretch of genome would count twice in a merge.

use std::path::{Path, PathBuf};

use base::FileError;
use grm_core::formats::Settings;

use crate::ranges;

/// What tells a stored matrix from the others.
pub(super) struct Marks {
    pub settings: Settings,
    pub weight: Option<f64>,
    /// Files of one name in two folders can have the same settings and number of variants.
    pub first_entry: Option<f32>,
}

/// The matrices so far.
#[derive(Default)]
pub(super) struct Seen(Vec<(PathBuf, Marks)>);

impl Seen {
    /// Fails if the matrix is a copy of an earlier one, or its region of a genealogy overlaps one's.
    pub fn add(&mut self, path: &Path, marks: Marks) -> Result<(), FileError> {
        let apart = |settings: &Settings| {
            let mut rest = settings.clone();
            let region = rest.remove("region");
            let region = region.and_then(|region| ranges::range(region.as_str()?).ok());
            (region.unwrap_or(0.0..f64::INFINITY), rest)
        };
        let (region, rest) = apart(&marks.settings);
        for (other, theirs) in self.0.iter().filter(|_| rest.contains_key("inputs")) {
            let ((their_region, their_rest), other) = (apart(&theirs.settings), other.display());
            let is_same = (marks.weight, marks.first_entry) == (theirs.weight, theirs.first_entry);
            let overlaps = region.start < their_region.end && their_region.start < region.end;
            let fault = match region == their_region {
                _ if rest != their_rest => continue,
                true if is_same => format!("this repeats {other}; give it once"),
                false if overlaps => format!(
                    "its region {} overlaps {}, which {other} has; give regions that do not, or \
                     weigh them with argkin merge --weights",
                    ranges::text(&region),
                    ranges::text(&their_region)
                ),
                _ => continue,
            };
            return Err(FileError::new(fault).in_file(path));
        }
        self.0.push((path.to_owned(), marks));
        Ok(())
    }
}
