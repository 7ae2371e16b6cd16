//! The cells of a table, whether read from text or given in memory.

use std::borrow::Cow;

use base::table::Row;

use crate::SampleId;

/// A column in memory.
#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// Numbers, with NaN for a missing one.
    Numbers(Vec<f64>),
    /// Text, read as the cells of a file are.
    Text(Vec<String>),
}

impl Values {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(texts) => texts.len(),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Cells {
    /// Every row of a file. The first `titles` do not have the shape of the rest.
    Text {
        rows: Vec<Row>,
        titles: usize,
        by_blanks: bool,
    },
    Memory {
        ids: Vec<SampleId>,
        columns: Vec<(String, Values)>,
    },
}

impl Cells {
    pub fn len(&self) -> usize {
        match self {
            Self::Text { rows, .. } => rows.len(),
            Self::Memory { ids, .. } => ids.len(),
        }
    }

    /// The row as it was read, if it is from a file.
    pub fn row(&self, row: usize) -> Option<&Row> {
        match self {
            Self::Text { rows, .. } => rows.get(row),
            Self::Memory { .. } => None,
        }
    }

    pub fn by_blanks(&self) -> bool {
        matches!(self, Self::Text { by_blanks: true, .. })
    }

    pub fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self {
            Self::Text { rows, .. } => rows[row].cell(column).into(),
            Self::Memory { columns, .. } => match &columns[column].1 {
                Values::Numbers(numbers) => numbers[row].to_string().into(),
                Values::Text(texts) => texts[row].trim().into(),
            },
        }
    }

    /// The cell's value, if it is a finite number.
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        let number = match self {
            Self::Text { rows, .. } => rows[row].parse(column),
            Self::Memory { columns, .. } => match &columns[column].1 {
                Values::Numbers(numbers) => Some(numbers[row]),
                Values::Text(texts) => texts[row].trim().parse().ok(),
            },
        };
        number.filter(|number| number.is_finite())
    }
}

/// Says which two of some values differ only in letter case or a final point, as typing slips do.
pub(super) fn look_alikes<'a>(mut values: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut seen = rustc_hash::FxHashMap::default();
    values.find_map(|value| {
        let first = *seen.entry(crate::spelling::folded(value)).or_insert(value);
        (first != value).then(|| {
            format!("both {} and {}", base::words::quoted(first), base::words::quoted(value))
        })
    })
}
