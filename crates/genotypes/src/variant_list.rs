//! Lists of variants by name.

use std::sync::Arc;

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use crate::Variant;

/// A set of variant IDs. A variant with no ID is listed as `chromosome:position`.
/// ```
/// use genotypes::{Variant, VariantList};
///
/// let list: VariantList = ["rs1", "7:500"].into_iter().collect();
/// assert!(list.contains(&Variant::new("7", 500, ".")));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct VariantList(Arc<FxHashSet<CompactString>>);

impl VariantList {
    /// Whether the list names `variant`.
    pub fn contains(&self, variant: &Variant) -> bool {
        self.0.contains(&variant.name())
    }

    /// The number of distinct IDs.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: AsRef<str>> FromIterator<T> for VariantList {
    fn from_iter<I: IntoIterator<Item = T>>(ids: I) -> Self {
        Self(Arc::new(ids.into_iter().map(|id| id.as_ref().into()).collect()))
    }
}

#[cfg(feature = "files")]
mod files {
    use std::path::Path;

    use base::table::Table;
    use base::{FileError, InFile};

    use super::VariantList;

    impl VariantList {
        /// The headers of a column of variant IDs, the most telling first.
        pub const HEADERS: &[&str] =
            &["snp", "predictor", "rsid", "variant_id", "variant", "marker", "id"];

        /// Reads the list at `path`.
        pub fn open(path: &Path) -> Result<Self, FileError> {
            Self::read(Table::open(path)?).in_file(path)
        }

        /// Reads the column under one of the [headers](Self::HEADERS), or else every cell, as
        /// PLINK does: a title or another column names no variant, and so does no harm.
        pub fn read(table: Table) -> Result<Self, FileError> {
            let rows = table.rows()?;
            let header = |(at, row): (usize, &base::table::Row)| {
                let fits = rows.last().is_some_and(|last| last.len() == row.len());
                Some((at, row.find(Self::HEADERS).filter(|_| fits)?))
            };
            let list: Self = match rows.iter().take(8).enumerate().rev().find_map(header) {
                Some((at, column)) => rows[at + 1..].iter().map(|row| row.cell(column)).collect(),
                None => rows.iter().flat_map(|row| row.cells()).collect(),
            };
            if list.is_empty() {
                return Err(FileError::new("no variant is listed; write one ID on each line"));
            }
            Ok(list)
        }
    }
}
