//! Finding the columns of a list of pairs.

use base::FileError;
use base::table::{Row, Table};

use crate::Scale;

/// The header is looked for in this many rows.
const HEAD: usize = 12;

const IIDS: [&[&str]; 2] = [
    &["iid1", "id1", "iid_1", "id_1", "indv1", "sample1", "sample_1"],
    &["iid2", "id2", "iid_2", "id_2", "indv2", "sample2", "sample_2"],
];
/// KING's `.kin` has one FID for both.
const FIDS: [&[&str]; 2] = [&["fid1", "fid_1", "fid"], &["fid2", "fid_2", "fid"]];
const VALUES: [(&[&str], Option<Scale>); 3] = [
    (&["kinship", "kincoef", "kin"], Some(Scale::Kinship)),
    (&["pi_hat", "pihat"], Some(Scale::Relationship)),
    (&["value"], None),
];
const UK_BIOBANK: [&str; 5] = ["id1", "id2", "hethet", "ibs0", "kinship"];

/// What a list's header says of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// KING's `.kin`, which has only the pairs within families.
    KingWithin,
    /// KING's `.kin0`, which has only the pairs between families.
    KingBetween,
    /// UK Biobank's `rel.dat`, in which a negative ID has withdrawn.
    UkBiobank,
    /// Any other list.
    Other,
}

/// A list of pairs whose columns are known, and whose rows are still to be [read](super::PairReader).
///
/// With a header, the columns are found by name: KING's, PLINK's, REAP's and UK Biobank's. Any other
/// list has three columns, ID, ID and value, with or without a header.
pub struct PairTable<'a> {
    pub(super) table: Table<'a>,
    pub(super) columns: Columns,
    /// The rows that were taken for a title or an unknown header.
    pub(super) preamble: Vec<Row>,
    /// The first pairs, which were read to find the columns.
    pub(super) ahead: Vec<Row>,
}

pub(super) struct Columns {
    pub fids: Option<[usize; 2]>,
    pub iids: [usize; 2],
    pub value: usize,
    pub width: usize,
    /// The header of the values.
    pub name: Option<String>,
    pub scale: Option<Scale>,
    pub layout: Layout,
}

impl<'a> PairTable<'a> {
    /// Reads as far as the first pairs.
    pub fn new(mut table: Table<'a>) -> Result<Self, FileError> {
        let mut head = table.skip_title();
        let (titles, mut row) = (head.len(), Row::default());
        while head.len() < titles + HEAD && table.read(&mut row)? {
            head.push(std::mem::take(&mut row));
        }
        let named = |at: usize| Some((at, Columns::named(&head[at], head.get(at + 1))?));
        if let Some((header, columns)) = (0..head.len()).find_map(named) {
            let ahead = head.split_off(header + 1);
            head.pop();
            return Ok(Self { table, columns, preamble: head, ahead });
        }
        // With no pair in sight, a row that is no known header is read as one, to name its fault.
        let after_header = usize::from(head.get(titles).and_then(value_column).is_some());
        let first = head[titles..].iter().position(looks_like_pair).unwrap_or(after_header);
        let ahead = head.split_off(titles + first);
        if let Some(row) = ahead.first().filter(|row| row.len() > 3) {
            return Err(row.error(format!(
                "a list of pairs has three columns (ID, ID, value), and this has {}; cut it down, or \
                 add a header that names ID1, ID2 and KINSHIP, PI_HAT or VALUE",
                row.len()
            )));
        }
        let columns = Columns::bare(head.last().filter(|row| row.len() == 3));
        Ok(Self { table, columns, preamble: head, ahead })
    }

    /// The scale of the values, if their header names it.
    pub fn scale(&self) -> Option<Scale> {
        self.columns.scale
    }

    /// The header of the values.
    pub fn value_name(&self) -> Option<&str> {
        self.columns.name.as_deref()
    }

    /// Whether the samples have FIDs.
    pub fn has_fids(&self) -> bool {
        self.columns.fids.is_some()
    }

    /// Which program's list this is, where that matters.
    pub fn layout(&self) -> Layout {
        self.columns.layout
    }
}

/// What programs write for a pair that they cannot estimate.
pub(super) fn is_missing(cell: &str) -> bool {
    ["nan", "-nan", "na", "-inf"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn looks_like_pair(row: &Row) -> bool {
    let last = row.cell(row.len().max(3) - 1);
    is_missing(last) || last.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c))
}

fn value_column(header: &Row) -> Option<(usize, Option<Scale>)> {
    VALUES.iter().find_map(|&(names, scale)| Some((header.find(names)?, scale)))
}

impl Columns {
    fn bare(header: Option<&Row>) -> Self {
        let scale = header.and_then(value_column).filter(|&(column, _)| column == 2);
        Self {
            fids: None,
            iids: [0, 1],
            value: 2,
            width: 3,
            name: header.map(|header| header.cell(2).to_owned()),
            scale: scale.and_then(|(_, scale)| scale),
            layout: Layout::Other,
        }
    }

    fn named(header: &Row, next: Option<&Row>) -> Option<Self> {
        let both = |[a, b]: [&[&str]; 2]| Some([header.find(a)?, header.find(b)?]);
        let (iids, fids) = (both(IIDS)?, both(FIDS));
        let mut others = (0..header.len()).filter(|column| {
            !header.cell(*column).is_empty()
                && !iids.iter().chain(fids.iter().flatten()).any(|id| id == column)
        });
        // Samples may be called ID1 and ID2, and then a value stands beside them.
        let only = others.next().filter(|_| others.next().is_none() && !looks_like_pair(header));
        let (value, scale) = value_column(header).or(only.map(|column| (column, None)))?;
        let has = |name| header.find(&[name]).is_some();
        let layout = match fids {
            None if header.len() == UK_BIOBANK.len() && UK_BIOBANK.into_iter().all(has) => {
                Layout::UkBiobank
            }
            Some([a, b]) if a == b => Layout::KingWithin,
            Some(_) if has("id1") && has("n_snp") => Layout::KingBetween,
            _ => Layout::Other,
        };
        // R writes no header above its row numbers.
        let numbered = |row: &Row| row.len() == header.len() + 1 && row.parse(0).is_some();
        let shift = usize::from(next.is_some_and(numbered));
        let shifted = |columns: [usize; 2]| columns.map(|column| column + shift);
        Some(Self {
            fids: fids.map(shifted),
            iids: shifted(iids),
            value: value + shift,
            width: header.len() + shift,
            name: Some(header.cell(value).to_owned()),
            scale,
            layout,
        })
    }
}
