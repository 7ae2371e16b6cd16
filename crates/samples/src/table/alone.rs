//! A table with no study to join, whose own rows must say which columns are the IDs.

use base::FileError;
use base::table::Row;
use rustc_hash::FxHashSet;

use super::cells::Cells;
use super::layout::IdColumns;
use super::{JoinOptions, Joined, SampleTable, header};
use crate::index::Index;
use crate::{SampleId, Samples};

impl SampleTable {
    /// The samples that the table names, and its records joined to them.
    /// ```
    /// let text = base::table::Table::new("F1 ann 165\nF1 bo 181\nF1 bo 182\n".as_bytes())?;
    /// let (samples, table) = samples::SampleTable::read(text)?.join_own()?;
    /// assert_eq!((samples.len(), table.samples(), table.names()), (2, &[0, 1, 1][..], vec!["1"]));
    /// # Ok::<(), base::FileError>(())
    /// ```
    pub fn join_own(self) -> Result<(Samples, Joined), FileError> {
        let mut ids = match &self.cells {
            Cells::Text { rows, titles, .. } => own_ids(rows, *titles),
            Cells::Memory { ids, .. } => ids.clone(),
        };
        let mut seen = FxHashSet::default();
        ids.retain(|id| !id.iid.is_empty() && seen.insert(id.clone()));
        let samples = Samples::new(ids).map_err(FileError::new)?;
        let joined = self.join(&samples, &JoinOptions { repeated: true, missing: None })?;
        Ok((samples, joined))
    }
}

fn own_ids(rows: &[Row], titles: usize) -> Vec<SampleId> {
    let (header, first_row) = header::find(rows, titles, &Index::new(&[]));
    let (header, body) = (header.map(|at| &rows[at]), &rows[first_row..]);
    // R writes no header above its row names.
    let shift = usize::from(header.is_some_and(|h| body.iter().all(|row| row.len() > h.len())));
    let named = header.and_then(IdColumns::named).map(|ids| ids.shifted(shift));
    let has_families = || {
        let distinct = |column| body.iter().map(|row| row.cell(column)).collect::<FxHashSet<_>>();
        let [first, second] = [0, 1].map(|column| distinct(column).len());
        let is_name = |row: &Row| row.cell(0) == row.cell(1) || row.parse(1).is_none();
        let are_names = first < second && body.iter().all(|row| row.whole(1).is_some())
            || first <= second && body.iter().all(is_name);
        header.is_none() && are_names && body.iter().all(|row| row.len() > 2)
    };
    let ids = named.unwrap_or_else(|| match has_families() {
        true => IdColumns::pair(0),
        false => IdColumns::single(0),
    });
    body.iter().map(|row| ids.name(row)).map(|(fid, iid)| SampleId::with_family(fid, iid)).collect()
}
