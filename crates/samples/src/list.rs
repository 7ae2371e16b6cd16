//! Lists of samples in text files: plain lists, PLINK's and GCTA's ID files, Relate's sample files.

use std::path::Path;

use base::table::{Row, Separator, Table};
use base::{FileError, InFile};

use crate::index::{self, Index};
use crate::{Error, SampleId, Samples};

/// Headers of the IID and FID columns, the most telling first.
pub(crate) const IID_HEADERS: &[&str] = &[
    "iid",
    "sample_id",
    "sample id",
    "sampleid",
    "sample.id",
    "sample_name",
    "sample",
    "samples",
    "individual_id",
    "individual",
    "id",
    "ids",
    "name",
    "names",
];
pub(crate) const FID_HEADERS: &[&str] = &["fid", "family_id", "family"];

/// The IDs of a text file, in its order.
///
/// With a header, the columns are found by name (`FID` and `IID`, `ID_1` and `ID_2`, `sample`,
/// `id`, `name`). Without one, a single column holds IIDs, and more start with FID and IID.
/// ```
/// use base::table::Table;
/// use samples::{IdList, SampleId};
///
/// let list = IdList::read(Table::new("#FID\tIID\tSEX\nF1\tann\t2\n".as_bytes())?)?;
/// assert_eq!(list.ids, [SampleId::with_family("F1", "ann")]);
/// # Ok::<(), base::FileError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct IdList {
    /// The IDs, repeats included.
    pub ids: Vec<SampleId>,
    /// The lines that were taken for a title or header.
    pub skipped: Vec<String>,
}

impl IdList {
    /// The headers of a column of IIDs, in lower case, the most telling first.
    pub const HEADERS: &[&str] = IID_HEADERS;

    /// Reads the list at `path`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(Table::open(path)?).in_file(path)
    }

    /// Reads a list from a table.
    pub fn read(mut table: Table) -> Result<Self, FileError> {
        let by_blanks = table.separator() == Separator::Blanks;
        let titles = table.skip_title();
        let rows = table.rows()?;
        let header = find_header(&rows);
        let (above, body) = rows.split_at(header.map_or(0, |row| row + 1));
        let ids: Vec<_> = match header {
            Some(header) => by_header(&rows[header], body, by_blanks)?,
            // Rows with unequal numbers of words are names with blanks in them.
            None if by_blanks && body.array_windows().any(|[a, b]| a.len() != b.len()) => {
                body.iter().map(|row| SampleId::new(whole(row))).collect()
            }
            None => body.iter().map(by_position).collect(),
        };
        if ids.is_empty() {
            return Err(FileError::new("no sample is listed; write one ID on each line"));
        }
        Ok(Self { ids, skipped: titles.iter().chain(above).map(whole).collect() })
    }

    /// The rows of `samples` that the list names, in the order of `samples`, and the listed IDs
    /// that match no sample. Fails if nobody matches.
    pub fn rows_of(&self, samples: &Samples) -> Result<(Vec<usize>, Vec<SampleId>), Error> {
        let index = Index::new(samples);
        let found = index.locate(self.ids.iter().map(index::name))?;
        // A first name with a blank in it looks like a title, and a sample may be called "id".
        let mistaken = index.rows(self.skipped.iter().map(|name| ("", name.as_str())))?;
        let mut rows: Vec<_> = found.iter().chain(&mistaken).flatten().copied().collect();
        rows.sort_unstable();
        rows.dedup();
        if rows.is_empty() {
            let listed = self.ids.iter().take(4).cloned().collect();
            return Err(Error::NoneInCommon { listed, known: samples.clone() });
        }
        let unknown = self.ids.iter().zip(found).filter(|(_, row)| row.is_none());
        Ok((rows, unknown.map(|(id, _)| id.clone()).collect()))
    }
}

fn whole(row: &Row) -> String {
    row.cells().collect::<Vec<_>>().join(" ")
}

/// Whether this is the header of an Oxford `.sample` file, as Relate takes.
pub(crate) fn is_oxford(row: &Row) -> bool {
    row.cell(0).eq_ignore_ascii_case("id_1") && row.cell(1).eq_ignore_ascii_case("id_2")
}

/// The row that names an ID column: the first, or the second below a title of the same shape.
fn find_header(rows: &[Row]) -> Option<usize> {
    let is_header = |row: &Row| {
        // In "sample A", "sample B", … the word is part of each name.
        let only_here = |column| {
            let same = rows.iter().filter(|other| other.cell(column) == row.cell(column));
            same.count() == 1
        };
        is_oxford(row) || row.find(IID_HEADERS).is_some_and(only_here)
    };
    rows.iter().take(2).rposition(is_header)
}

fn by_position(row: &Row) -> SampleId {
    match row.len() {
        1 => SampleId::new(row.cell(0)),
        _ => SampleId::with_family(row.cell(0), row.cell(1)),
    }
}

fn by_header(header: &Row, mut body: &[Row], by_blanks: bool) -> Result<Vec<SampleId>, FileError> {
    // An Oxford .sample file gives the columns' types on its second line.
    let oxford = is_oxford(header);
    if oxford && body.first().is_some_and(|row| row.cell(0) == "0" && row.cell(1) == "0") {
        body = &body[1..];
    }
    // R writes no header above its row numbers.
    let numbered = |row: &Row| row.len() == header.len() + 1 && row.parse(0).is_some();
    let shift = usize::from(body.iter().all(numbered));
    let column = |names| header.find(names).map(|column| column + shift);
    let (fid, iid) = match column(IID_HEADERS) {
        Some(iid) if !oxford => (column(FID_HEADERS), iid),
        _ => (Some(0), 1),
    };
    let id = |row: &Row| match (fid.map(|fid| row.cell(fid)), row.cell(iid)) {
        _ if by_blanks && header.len() + shift == 1 => Ok(SampleId::new(whole(row))),
        (_, "") => Err(row.error(format!("column {} has no ID; fill it in", iid + 1))),
        // Relate marks a haploid sample by NA in place of the second ID.
        (Some(name), "NA") if oxford => Ok(SampleId::new(name)),
        (fid, iid) => Ok(SampleId::with_family(fid.unwrap_or(""), iid)),
    };
    body.iter().map(id).collect()
}
