//! Weights and allele frequencies that the caller gives, by variant name.

use std::sync::Arc;

use base::words::quoted;
use compact_str::CompactString;
use genotypes::Variant;
use rustc_hash::FxHashMap;

use crate::Error;

/// A weight for each variant that is listed; all others have none.
#[derive(Debug, Clone, PartialEq)]
pub struct Weights(Arc<FxHashMap<CompactString, f64>>);

/// For each variant that is listed, one of its alleles and that allele's frequency.
#[derive(Debug, Clone, PartialEq)]
pub struct Frequencies(Arc<FxHashMap<CompactString, (CompactString, f64)>>);

impl Weights {
    /// The weights of distinct [names](Variant::name).
    pub fn new<'a>(weights: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Self, Error> {
        let mut all = FxHashMap::default();
        for (name, weight) in weights {
            add_weight(&mut all, name, weight).map_err(Error::Invalid)?;
        }
        Ok(Self(Arc::new(all)))
    }

    pub(crate) fn of(&self, variant: &Variant) -> f64 {
        self.0.get(&variant.name()).copied().unwrap_or(0.0)
    }
}

impl Frequencies {
    /// The frequencies of distinct [names](Variant::name), each with its allele.
    pub fn new<'a>(
        listed: impl IntoIterator<Item = (&'a str, &'a str, f64)>,
    ) -> Result<Self, Error> {
        let mut all = FxHashMap::default();
        for (name, allele, frequency) in listed {
            add_frequency(&mut all, name, allele, frequency).map_err(Error::Invalid)?;
        }
        Ok(Self(Arc::new(all)))
    }

    /// The frequency of the allele that the calls count.
    pub(crate) fn of(&self, variant: &Variant) -> Result<Option<f64>, Error> {
        match self.0.get(&variant.name()) {
            None => Ok(None),
            Some((allele, p)) if allele.eq_ignore_ascii_case(&variant.alternate) => Ok(Some(*p)),
            Some((allele, p)) if allele.eq_ignore_ascii_case(&variant.reference) => {
                Ok(Some(1.0 - p))
            }
            Some((allele, _)) => Err(Error::Invalid(format!(
                "the frequency of {} is for the allele {}, but it has {} and {}; check the strand, \
                 or exclude the variant",
                quoted(variant),
                quoted(allele),
                quoted(&variant.reference),
                quoted(&variant.alternate),
            ))),
        }
    }
}

fn add_weight(
    all: &mut FxHashMap<CompactString, f64>,
    name: &str,
    weight: f64,
) -> Result<(), String> {
    if !(weight >= 0.0 && weight.is_finite()) {
        return Err(format!("the weight of {} is {weight}; it must be 0 or more", quoted(name)));
    }
    add(all, name, weight)
}

fn add_frequency(
    all: &mut FxHashMap<CompactString, (CompactString, f64)>,
    name: &str,
    allele: &str,
    frequency: f64,
) -> Result<(), String> {
    if !(0.0..=1.0).contains(&frequency) {
        return Err(format!(
            "the frequency of {} is {frequency}; it must be from 0 to 1",
            quoted(name)
        ));
    }
    add(all, name, (allele.into(), frequency))
}

fn add<T: PartialEq>(
    all: &mut FxHashMap<CompactString, T>,
    name: &str,
    value: T,
) -> Result<(), String> {
    match all.insert(name.into(), value) {
        Some(other) if other != all[name] => {
            Err(format!("{} has two values; keep one", quoted(name)))
        }
        _ => Ok(()),
    }
}

#[cfg(feature = "files")]
mod files {
    use std::path::Path;

    use base::table::{Row, Table, is_missing};
    use base::{FileError, InFile};
    use genotypes::VariantList;

    use super::*;

    const FREQUENCY_HEADERS: &[&str] = &["alt_freqs", "maf", "freq", "frequency", "frq", "af"];

    impl Weights {
        /// Reads the file at `path`.
        pub fn open(path: &Path) -> Result<Self, FileError> {
            Self::read(Table::open(path)?).in_file(path)
        }

        /// Reads rows of a name and a weight, as in LDAK's `weights.short` and `weights.all`.
        pub fn read(table: Table) -> Result<Self, FileError> {
            let mut all = FxHashMap::default();
            let columns = [VariantList::HEADERS, &["weight", "weights", "w"]];
            for_each_row(
                table,
                columns,
                "a variant's name and its weight",
                |row, [name, weight]| {
                    add_weight(&mut all, row.cell(name), row.number(weight)?)
                        .map_err(|e| row.error(e))
                },
            )?;
            Ok(Self(Arc::new(all)))
        }
    }

    impl Frequencies {
        /// Reads the file at `path`.
        pub fn open(path: &Path) -> Result<Self, FileError> {
            Self::read(Table::open(path)?).in_file(path)
        }

        /// Reads rows of a name, an allele and its frequency, as GCTA has them; or PLINK's
        /// `.afreq` or `.frq`. A frequency of `NA` is as good as none.
        pub fn read(table: Table) -> Result<Self, FileError> {
            let mut all = FxHashMap::default();
            let columns = [VariantList::HEADERS, &["alt", "a1", "allele"], FREQUENCY_HEADERS];
            let needed = "a variant's name, an allele and its frequency";
            for_each_row(table, columns, needed, |row, [name, allele, column]| {
                let (allele, cell) = (row.cell(allele), row.cell(column));
                let frequency = match allele.contains(',') {
                    _ if row.cells_written() > column && is_missing(cell) => return Ok(()),
                    // Alternate alleles are pooled.
                    true => match cell.split(',').map(str::parse::<f64>).sum::<Result<f64, _>>() {
                        Ok(sum) => sum.min(1.0),
                        Err(_) => row.number(column)?,
                    },
                    false => row.number(column)?,
                };
                add_frequency(&mut all, row.cell(name), allele, frequency).map_err(|e| row.error(e))
            })?;
            Ok(Self(Arc::new(all)))
        }
    }

    /// Whether a row above all data is a title or header, and not data with a mistyped number.
    fn is_heading(row: &Row, columns: usize) -> bool {
        let mistyped = row.len() == columns && row.cell(columns - 1).contains(char::is_numeric);
        let is_number = |column| row.parse(column).or(row.cell(column).parse().ok()).is_some();
        let has_number = (0..row.len()).any(is_number);
        let has_missing = row.cells().any(|cell| !cell.is_empty() && is_missing(cell));
        !(mistyped || has_number || has_missing)
    }

    /// Shows `visit` each row with the columns that have these headers, or else the only ones.
    fn for_each_row<const N: usize>(
        mut table: Table,
        headers: [&[&str]; N],
        needed: &str,
        mut visit: impl FnMut(&Row, [usize; N]) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        table.skip_title();
        let (mut row, mut columns, mut rows) = (Row::default(), None, 0);
        while table.read(&mut row)? {
            if rows == 0 && columns.is_none() && is_heading(&row, N) {
                let found: Option<Vec<_>> = headers.iter().map(|names| row.find(names)).collect();
                columns = found.and_then(|found| found.try_into().ok());
                continue;
            }
            if columns.is_none() && row.len() != N {
                return Err(
                    row.error(format!("each row needs {needed}, or a header that names them"))
                );
            }
            visit(&row, columns.unwrap_or(std::array::from_fn(|column| column)))?;
            rows += 1;
        }
        if rows == 0 { Err(FileError::new(format!("no row has {needed}"))) } else { Ok(()) }
    }
}
