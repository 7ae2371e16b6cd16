//! Which columns of a table hold the IDs and which the values, judged by the samples they name.

use base::FileError;
use base::table::Row;
use rustc_hash::{FxHashMap, FxHashSet};

use super::header;
use crate::list::{FID_HEADERS, IID_HEADERS, is_oxford};
use crate::{SampleId, Samples};

/// The IIDs of the samples, to try a column against.
pub(super) struct Known<'a> {
    samples: &'a Samples,
    iids: FxHashSet<&'a str>,
    with_blanks: bool,
}

impl<'a> Known<'a> {
    fn new(samples: &'a Samples) -> Self {
        let iids = samples.iter().map(|id| id.iid.as_str()).collect();
        Self { samples, iids, with_blanks: samples.iter().any(|id| id.iid.contains(' ')) }
    }

    pub fn has(&self, iid: &str) -> bool {
        self.iids.contains(iid)
    }

    /// Whether the row's IID, or its FID and IID as two words of one name, is a sample's.
    fn names(&self, row: &Row, ids: IdColumns) -> bool {
        let (fid, iid) = ids.cells(row);
        self.has(iid) || self.with_blanks && self.has(&format!("{fid} {iid}"))
    }

    /// The number of distinct IIDs, or names of two words, that these columns share with the samples.
    fn shared(&self, body: &[Row], ids: IdColumns) -> usize {
        let named = body.iter().filter(|row| self.names(row, ids)).map(|row| ids.cells(row));
        let distinct = named.map(|(fid, iid)| (if self.has(iid) { "" } else { fid }, iid));
        distinct.collect::<FxHashSet<_>>().len()
    }

    /// The number of samples whose FID and IID both stand in these columns.
    fn shared_in_full(&self, body: &[Row], ids: IdColumns) -> usize {
        let in_family = self.samples.iter().filter_map(|id| Some((id.fid.as_deref()?, &*id.iid)));
        let mut unseen: FxHashSet<_> = in_family.collect();
        body.iter().filter(|row| unseen.remove(&ids.cells(row))).count()
    }
}

#[derive(Debug, Clone, Copy)]
struct IdColumns {
    fid: Option<usize>,
    iid: usize,
}

impl IdColumns {
    fn single(iid: usize) -> Self {
        Self { fid: None, iid }
    }

    fn pair(fid: usize) -> Self {
        Self { fid: Some(fid), iid: fid + 1 }
    }

    fn cells(self, row: &Row) -> (&str, &str) {
        (self.fid.map_or("", |fid| row.cell(fid)), row.cell(self.iid))
    }
}

/// A column of values.
#[derive(Debug, Clone)]
pub(super) struct Column {
    pub name: String,
    /// Its place among all the table's columns, from 0.
    pub place: usize,
}

/// Where things stand in a table.
#[derive(Debug, Clone)]
pub(super) struct Layout {
    pub first_row: usize,
    pub has_header: bool,
    /// The number of cells in a full row.
    pub width: usize,
    pub columns: Vec<Column>,
}

/// The layout of a file's rows, and the ID of each row of data.
pub(super) fn judge(
    rows: &[Row],
    titles: usize,
    samples: &Samples,
) -> Result<(Layout, Vec<SampleId>), FileError> {
    let known = Known::new(samples);
    let (header, first_row) = header::find(rows, titles, &known);
    let (header, body) = (header.map(|at| &rows[at]), &rows[first_row..]);
    let usual = usual_width(body);
    // R writes no header above its row names.
    let short = header.is_some_and(|header| header.len() + 1 == usual)
        && !header.is_some_and(|header| header.cells_written() == usual);
    let (shift, ids) = match header.and_then(|header| by_name(header, short, body, &known)) {
        Some(found) => found,
        None => {
            let row_names = short || header.is_some_and(|header| header.cell(0).is_empty());
            (usize::from(short), by_content(row_names, usual, body, &known)?)
        }
    };
    let name =
        |place: usize| Some(header?.cell(place.checked_sub(shift)?)).filter(|n| !n.is_empty());
    let width = header.map_or(usual, |header| header.len() + shift);
    let places = (0..width).filter(|&place| {
        place != ids.iid && Some(place) != ids.fid && (place > ids.iid || name(place).is_some())
    });
    let column = |(place, number): (usize, usize)| Column {
        name: name(place).map_or_else(|| number.to_string(), str::to_owned),
        place,
    };
    let columns = places.zip(1..).map(column).collect();
    let oxford = header.is_some_and(is_oxford);
    let id = |row| match ids.cells(row) {
        // Relate marks a haploid sample by NA in place of the second ID.
        (name, "NA") if oxford => SampleId::new(name),
        (fid, iid) => SampleId::with_family(fid, iid),
    };
    let layout = Layout { first_row, has_header: header.is_some(), width, columns };
    Ok((layout, body.iter().map(id).collect()))
}

/// The commonest number of cells in a row, without those that only pad every row.
fn usual_width(body: &[Row]) -> usize {
    let mut rows = FxHashMap::<usize, usize>::default();
    for row in body {
        *rows.entry(row.cells_written()).or_default() += 1;
    }
    let commonest = rows.into_iter().max_by_key(|&(width, rows)| (rows, width));
    commonest.map_or(0, |(width, _)| width).min(body.iter().map(Row::len).max().unwrap_or(0))
}

/// The ID columns that the header names, and how far it is shifted against the rows.
fn by_name(header: &Row, short: bool, body: &[Row], known: &Known) -> Option<(usize, IdColumns)> {
    if is_oxford(header) {
        return Some((0, IdColumns::pair(0)));
    }
    let iid = header.find(IID_HEADERS)?;
    // After the ID, a column called "family" is a label or a covariate.
    let fid = header.find(&["fid"]).or(header.find(FID_HEADERS).filter(|&fid| fid < iid));
    let shifted = |by: usize| (by, IdColumns { fid: fid.map(|fid| fid + by), iid: iid + by });
    let mut readings = (0..=usize::from(short)).rev().map(shifted);
    let fitting = readings.find(|&(_, ids)| body.iter().any(|row| known.names(row, ids)));
    // A "name" that fits nobody may be just another column, but an IID is an IID.
    fitting.or_else(|| header.find(&["iid"]).map(|_| shifted(usize::from(short))))
}

/// The leading columns that name the most samples.
fn by_content(
    row_names: bool,
    width: usize,
    body: &[Row],
    known: &Known,
) -> Result<IdColumns, FileError> {
    let scored = |ids| (ids, known.shared(body, ids));
    let start = usize::from(row_names);
    let mut best = scored(IdColumns::single(start));
    // A pair of IDs must leave a column for the values.
    if width > start + 2 || best.1 == 0 && width > start + 1 && !row_names {
        let pair = scored(IdColumns::pair(start));
        let twice = body.iter().all(|row| row.cell(start) == row.cell(start + 1));
        let words = body.iter().all(|row| row.parse(start + 1).is_none());
        best = match (best.1, pair.1) {
            // Nobody matches, and the error should show what looks like the IDs.
            (0, 0) if words && width > start + 2 => pair,
            _ if twice || pair.1 > 0 && known.shared_in_full(body, pair.0) >= best.1 => pair,
            _ => clearly_better(best, pair)?,
        };
    }
    if row_names {
        best = clearly_better(scored(IdColumns::single(0)), best)?;
    }
    Ok(best.0)
}

type Scored = (IdColumns, usize);

fn clearly_better(first: Scored, second: Scored) -> Result<Scored, FileError> {
    if 2 * first.1.min(second.1) > first.1.max(second.1) {
        return Err(FileError::new(format!(
            "columns {} and {} both hold IDs of the samples; add a header that calls the right \
             one IID",
            first.0.iid + 1,
            second.0.iid + 1
        )));
    }
    Ok(if second.1 > first.1 { second } else { first })
}
