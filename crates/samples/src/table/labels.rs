//! A column as text that groups the samples.

use base::FileError;
use base::table::is_missing;

use super::Joined;
use super::cells::look_alikes;

/// Headers of the column that is taken when none is asked for, the most telling first.
const LABEL_HEADERS: &[&str] = &["label", "population", "pop", "group"];

impl Joined {
    /// The label of each *sample*, if it has one. Labels are text: `01` is not `1`.
    ///
    /// With no `column`, that is the one called `label`, `population`, `pop` or `group`, or else the
    /// first. Between blanks, the last column takes the rest of the line, as does the first
    /// where there is neither a header nor a `column`.
    /// ```
    /// use samples::table::{JoinOptions, SampleTable};
    ///
    /// let table = SampleTable::read(base::table::Table::new("cy Han Chinese\nann 07\n".as_bytes())?)?;
    /// let table = table.join(&samples::Samples::new(["ann", "bo", "cy"])?, &JoinOptions::default())?;
    /// assert_eq!(table.labels(None)?, [Some("07".into()), None, Some("Han Chinese".into())]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn labels(&self, column: Option<usize>) -> Result<Vec<Option<String>>, FileError> {
        self.check_single("keep one label for each sample")?;
        let named = || LABEL_HEADERS.iter().find_map(|name| self.find(name).ok().flatten());
        let chosen = column.or_else(named).unwrap_or(0);
        let place = self.get(chosen)?.place;
        let is_last = place + 1 == self.layout.width || !self.layout.has_header && column.is_none();
        let to_the_end = self.cells.by_blanks() && is_last;
        if !to_the_end {
            self.aligned(chosen)?;
        }
        let mut labels = vec![None; self.cohort.len()];
        for (&sample, &row) in self.samples().iter().zip(&self.rows) {
            let label = match self.cells.row(row) {
                Some(row) if to_the_end => row.cells().skip(place).collect::<Vec<_>>().join(" "),
                _ => self.cells.text(row, place).into_owned(),
            };
            labels[sample] =
                Some(label).filter(|l| !is_missing(l) && self.missing.as_ref() != Some(l));
        }
        match look_alikes(labels.iter().flatten()) {
            Some(both) => {
                Err(self
                    .error(format!("the labels include {both}; spell them alike, or rename one")))
            }
            None => Ok(labels),
        }
    }
}
