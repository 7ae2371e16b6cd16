//! Which columns of a table hold the IDs and which the values, judged by the samples they name.

use base::FileError;
use base::table::Row;
use rustc_hash::{FxHashMap, FxHashSet};

use super::header;
use crate::index::{Index, Name};
use crate::list::{FID_HEADERS, IID_HEADERS, is_oxford};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct IdColumns {
    fid: Option<usize>,
    iid: usize,
    /// Relate marks a haploid sample by NA in place of the second ID.
    oxford: bool,
}

impl IdColumns {
    pub fn single(iid: usize) -> Self {
        Self { iid, ..Self::default() }
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { fid: self.fid.map(|fid| fid + by), iid: self.iid + by, ..self }
    }

    /// The columns that a header names, if it does.
    pub fn named(header: &Row) -> Option<Self> {
        if is_oxford(header) {
            return Some(Self { oxford: true, ..Self::pair(0) });
        }
        let iid = header.find(IID_HEADERS)?;
        // After the ID, a column called "family" is a label or a covariate.
        let fid = header.find(&["fid"]).or(header.find(FID_HEADERS).filter(|&fid| fid < iid));
        Some(Self { fid, ..Self::single(iid) })
    }

    pub fn pair(fid: usize) -> Self {
        Self { fid: Some(fid), ..Self::single(fid + 1) }
    }

    pub fn name(self, row: &Row) -> Name<'_> {
        match (self.fid.map_or("", |fid| row.cell(fid)), row.cell(self.iid)) {
            (name, "NA") if self.oxford => ("", name),
            ("0", iid) => ("", iid),
            name => name,
        }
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

/// The layout of a file's rows, and where their IDs are.
pub(super) fn judge(
    rows: &[Row],
    titles: usize,
    samples: &Index,
) -> Result<(Layout, IdColumns), FileError> {
    let (header, first_row) = header::find(rows, titles, samples);
    let (header, body) = (header.map(|at| &rows[at]), Body { rows: &rows[first_row..], samples });
    let usual = body.usual_width();
    // R writes no header above its row names.
    let short = header.is_some_and(|h| h.len() + 1 == usual && h.cells_written() < usual);
    let (shift, ids) = match header.and_then(|header| body.by_name(header, short)) {
        Some(found) => found,
        None => (usize::from(short), body.by_content(header, short, usual)?),
    };
    let name =
        |place: usize| Some(header?.cell(place.checked_sub(shift)?)).filter(|n| !n.is_empty());
    let width = header.map_or(usual, |header| header.len() + shift);
    // Numbers start after the IDs. An unnamed column before them holds row names.
    let before = (0..ids.iid).filter(|&place| name(place).is_some());
    let places = (ids.iid + 1..width).chain(before).filter(|&place| Some(place) != ids.fid);
    let column = |(place, number): (usize, usize)| Column {
        name: name(place).map_or_else(|| number.to_string(), str::to_owned),
        place,
    };
    let columns = places.zip(1..).map(column).collect();
    Ok((Layout { first_row, has_header: header.is_some(), width, columns }, ids))
}

/// The rows of data, and the samples that they should name.
struct Body<'a> {
    rows: &'a [Row],
    samples: &'a Index<'a>,
}

impl Body<'_> {
    /// The commonest number of cells in a row, without those that only pad every row.
    fn usual_width(&self) -> usize {
        let mut rows = FxHashMap::<usize, usize>::default();
        for row in self.rows {
            *rows.entry(row.cells_written()).or_default() += 1;
        }
        let commonest = rows.into_iter().max_by_key(|&(width, rows)| (rows, width));
        let filled = self.rows.iter().map(Row::len).max().unwrap_or(0);
        commonest.map_or(0, |(width, _)| width).min(filled)
    }

    fn names_any(&self, ids: IdColumns) -> bool {
        self.rows.iter().any(|row| self.samples.any_family(ids.name(row)).is_some())
    }

    /// The number of distinct IIDs that these columns share with the samples.
    fn shared(&self, ids: IdColumns) -> usize {
        distinct(self.rows.iter().filter_map(|row| self.samples.any_family(ids.name(row))))
    }

    /// The number of samples whose FID and IID both stand in these columns.
    fn shared_in_full(&self, ids: IdColumns) -> usize {
        let in_family =
            self.rows.iter().map(|row| ids.name(row)).filter(|(fid, _)| !fid.is_empty());
        distinct(in_family.filter_map(|name| self.samples.exact(name)))
    }

    /// The ID columns that the header names, and how far it is shifted against the rows.
    fn by_name(&self, header: &Row, short: bool) -> Option<(usize, IdColumns)> {
        let ids = IdColumns::named(header)?;
        if ids.oxford {
            return Some((0, ids));
        }
        let shifted = |by| (by, ids.shifted(by));
        let fitting =
            (0..=usize::from(short)).rev().map(shifted).find(|&(_, ids)| self.names_any(ids));
        // A "name" that fits nobody may be just another column, but an IID is an IID.
        fitting.or_else(|| header.find(&["iid"]).map(|_| shifted(usize::from(short))))
    }

    /// The columns that name the most samples.
    fn by_content(
        &self,
        header: Option<&Row>,
        short: bool,
        width: usize,
    ) -> Result<IdColumns, FileError> {
        let start = usize::from(short || header.is_some_and(|header| header.cell(0).is_empty()));
        let (mut best, pair) = (IdColumns::single(start), IdColumns::pair(start));
        // A pair of IDs must leave a column for the values.
        let may_pair = width > start + 2;
        if may_pair && self.names_any(pair) {
            let twice = self.rows.iter().all(|row| row.cell(start) == row.cell(start + 1));
            let alone = if twice { 0 } else { self.shared(best) };
            let is_pair = alone == 0 || self.shared_in_full(pair) >= alone;
            best = if is_pair { pair } else { self.clearly_better(best, pair)? };
        }
        if start == 1 {
            best = self.clearly_better(IdColumns::single(0), best)?;
        }
        if self.names_any(best) {
            return Ok(best);
        }
        // Further to the right only text is trusted, since small numbers fit numeric IDs by chance.
        let is_text = |&column: &usize| self.rows.iter().all(|row| row.parse(column).is_none());
        let mut texts = (start + 1..width).filter(is_text).map(IdColumns::single);
        Ok(match texts.find(|&ids| self.names_any(ids)) {
            Some(ids) => ids,
            // Nobody matches, and the error should show what looks like the IDs.
            None if may_pair && header.is_none() && is_text(&1) => pair,
            None => best,
        })
    }

    fn clearly_better(&self, first: IdColumns, second: IdColumns) -> Result<IdColumns, FileError> {
        let (by_first, by_second) = match self.shared(first) {
            0 => (0, usize::from(self.names_any(second))),
            by_first => (by_first, self.shared(second)),
        };
        if 2 * by_first.min(by_second) > by_first.max(by_second) {
            return Err(FileError::new(format!(
                "columns {} and {} both hold IDs of the samples; add a header that calls the \
                 right one IID",
                first.iid + 1,
                second.iid + 1
            )));
        }
        Ok(if by_second > by_first { second } else { first })
    }
}

fn distinct(rows: impl Iterator<Item = usize>) -> usize {
    rows.collect::<FxHashSet<_>>().len()
}
