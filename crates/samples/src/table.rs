//! Tables about samples: traits, covariates, weights and labels.
//!
//! A [`SampleTable`] is joined to the samples of a study. That gives its *records*, the rows that
//! name one of those samples, in the samples' order. Columns are then read by record.
//!
//! ```
//! use base::table::Table;
//! use samples::table::{Covariates, JoinOptions, SampleTable};
//! use samples::Samples;
//!
//! let cohort = Samples::new(["ann", "bo", "cy", "di", "ed"])?;
//! let text = "id,height,site\ned,181,N\nbo,NA,S\nann,165,N\ncy,172,S\nzed,190,W\ndi,158,S\n";
//! let table = SampleTable::read(Table::new(text.as_bytes())?)?;
//! let table = table.join(&cohort, &JoinOptions::default())?;
//! let height = table.phenotype(table.column("Height")?)?;
//! let covariates = Covariates::read(&table, &[(&table, table.columns(&["site"])?)], &[])?;
//!
//! let usable = |&record: &usize| height.values[record].is_some() && covariates.is_complete(record);
//! let analysed: Vec<_> = (0..table.samples().len()).filter(usable).collect();
//! assert_eq!(height.select(&analysed)?, [165.0, 172.0, 158.0, 181.0]);
//! assert_eq!(table.samples()[analysed[1]], 2); // cy's row in the cohort
//! let design = covariates.design(&analysed)?;
//! assert_eq!(design.names, ["intercept", "site=S"]);
//! assert_eq!(design.column(1), [0.0, 1.0, 1.0, 0.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alone;
mod cells;
mod covariates;
mod design;
mod header;
mod joined;
mod labels;
mod layout;
mod numbers;
mod phenotype;
mod scan;

use std::path::{Path, PathBuf};

use base::table::{Separator, Table};
use base::words::{count, quoted};
use base::{FileError, InFile};

pub use cells::Values;
pub use covariates::Covariates;
pub use design::Design;
pub use joined::{JoinOptions, Joined};
pub use numbers::Numbers;
pub use phenotype::{Binary, Phenotype};

use crate::SampleId;
use cells::Cells;

/// A table with a row for each sample or record, not yet [joined](Self::join) to any samples.
///
/// Which row is the header and which columns hold the IDs is settled by the join, since only the
/// samples can tell `FID IID trait` from `IID trait trait` where IDs are numbers.
#[derive(Debug, Clone)]
pub struct SampleTable {
    path: Option<PathBuf>,
    cells: Cells,
}

impl SampleTable {
    /// Reads the table at `path`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self::read(Table::open(path)?).in_file(path)?.named(path))
    }

    /// Reads a table from a stream.
    pub fn read(mut table: Table) -> Result<Self, FileError> {
        let by_blanks = table.separator() == Separator::Blanks;
        let mut rows = table.skip_title();
        let titles = rows.len();
        rows.append(&mut table.rows()?);
        if rows.is_empty() {
            return Err(FileError::new("the table is empty; write an ID and values on each line"));
        }
        Ok(Self { path: None, cells: Cells::Text { rows, titles, by_blanks } })
    }

    /// A table of named columns, each with a value for each of `ids`.
    /// ```
    /// use samples::table::{JoinOptions, SampleTable, Values};
    ///
    /// let columns = vec![("kg".to_owned(), Values::Numbers(vec![70.0, f64::NAN]))];
    /// let table = SampleTable::from_columns(vec!["bo".into(), "ann".into()], columns)?;
    /// let table = table.join(&samples::Samples::new(["ann", "bo"])?, &JoinOptions::default())?;
    /// assert_eq!(table.numbers(0)?.values, [None, Some(70.0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_columns(
        ids: Vec<SampleId>,
        columns: Vec<(String, Values)>,
    ) -> Result<Self, FileError> {
        if let Some((name, values)) = columns.iter().find(|(_, values)| values.len() != ids.len()) {
            return Err(FileError::new(format!(
                "the column {} has {} for {}; give one for each",
                quoted(name),
                count(values.len(), "value"),
                count(ids.len(), "ID")
            )));
        }
        Ok(Self { path: None, cells: Cells::Memory { ids, columns } })
    }

    /// Gives the table the name that messages call it by. Tables of one name are the same table.
    pub fn named(self, name: impl Into<PathBuf>) -> Self {
        Self { path: Some(name.into()), ..self }
    }
}
