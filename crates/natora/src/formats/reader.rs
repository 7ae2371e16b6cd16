//! Reading lists of pairs as they stream.

use base::table::Row;
use base::words::{count, quoted};
use base::{FileError, Progress, memory};
use compact_str::CompactString;
use grm_core::{Kind, Pair, Pairs};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use samples::{SampleId, Samples};

use super::layout::{Columns, Layout, PairTable, is_missing};
use crate::Error;

/// The rows between two reports of progress.
const REPORT_EVERY: usize = 1 << 16;
/// Stands between FID and IID in a sample's key; no cell can hold it.
const JOINT: char = '\n';

/// What a list held.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Tally {
    /// All its pairs, including those that are counted below.
    pub rows: usize,
    /// Those whose value is `nan`, `NA` or `-inf`.
    pub missing: usize,
    /// Those of a sample with itself.
    pub self_pairs: usize,
    /// Those with someone who has withdrawn from UK Biobank.
    pub withdrawn: usize,
    /// The lines that were taken for a title, or for a header with unknown names.
    pub skipped_lines: Vec<u64>,
}

/// Gathers the pairs of one or more lists. It holds every ID, but only the pairs that reach a floor.
/// ```
/// use base::{Progress, table::Table};
/// use natora::formats::{PairReader, PairTable};
///
/// let text = "#IID1 IID2 NSNP KINSHIP\nbo ann 900 0.25\ncy ann 900 0.01\n";
/// let table = PairTable::new(Table::new(text.as_bytes())?)?;
/// let mut reader = PairReader::new(table.scale().unwrap().cutoff(2).unwrap());
/// reader.read(table, Progress::NONE)?;
/// let pairs = reader.finish()?;
/// assert_eq!((pairs.samples.len(), pairs.pairs.len()), (3, 1));
/// # Ok::<(), natora::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PairReader {
    floor: f64,
    numbers: FxHashMap<CompactString, u32>,
    pairs: Vec<Pair>,
    key: String,
}

impl PairReader {
    /// A reader that drops the pairs below `floor`.
    pub fn new(floor: f64) -> Self {
        Self { floor, numbers: FxHashMap::default(), pairs: Vec::new(), key: String::new() }
    }

    /// Adds the pairs of a list.
    pub fn read(&mut self, list: PairTable, progress: Progress) -> Result<Tally, Error> {
        let PairTable { mut table, columns, preamble, ahead } = list;
        let (mut tally, mut row) = (Tally::default(), Row::default());
        // Lists with further columns are programs', and one with no pair may be a header that was cut.
        if columns.width > 3 || ahead.is_empty() {
            table.require_ending();
        }
        ahead.iter().try_for_each(|row| self.add(row, &columns, &mut tally))?;
        while table.read(&mut row)? {
            self.add(&row, &columns, &mut tally)?;
            if tally.rows % REPORT_EVERY == 0 {
                progress.report("reading pairs", 0.0)?;
            }
        }
        for row in &preamble {
            // What names a sample or ends in a fraction is no title, but a pair with a fault.
            let names_one = row.cells().take(2).any(|cell| self.numbers.contains_key(cell));
            let has_value = row.parse(row.len() - 1).is_some_and(|value| value.abs() < 1.0);
            if row.len() > 1 && (names_one || has_value) {
                self.add(row, &Columns { name: None, ..columns }, &mut tally)?;
            } else {
                tally.skipped_lines.push(row.line());
            }
        }
        Ok(tally)
    }

    fn add(&mut self, row: &Row, columns: &Columns, tally: &mut Tally) -> Result<(), FileError> {
        if row.len() > columns.width || row.cells_written() < columns.width {
            return Err(row.error(format!(
                "this row has {}, where {} are expected; complete it, or quote IDs that have \
                 blanks in them",
                count(row.len(), "column"),
                columns.width
            )));
        }
        let value = match row.parse(columns.value) {
            Some(value) => value,
            None if is_missing(row.cell(columns.value)) => f64::NAN,
            // Lists that were joined end to end repeat their header.
            None if columns.name.as_deref() == Some(row.cell(columns.value)) => return Ok(()),
            None => row.number(columns.value).map_err(|error| FileError {
                message: format!("{}; correct it, or write nan if it is unknown", error.message),
                ..error
            })?,
        };
        tally.rows += 1;
        match (self.sample(row, columns, 0)?, self.sample(row, columns, 1)?) {
            (None, _) | (_, None) => tally.withdrawn += 1,
            (a, b) if a == b => tally.self_pairs += 1,
            _ if value.is_nan() => tally.missing += 1,
            (Some(i), Some(j)) if value >= self.floor => {
                memory::reserve(&mut self.pairs, 1)?;
                self.pairs.push(Pair { i, j, value });
            }
            _ => {}
        }
        Ok(())
    }

    /// The number of the row's first or second sample, unless it has withdrawn.
    fn sample(
        &mut self,
        row: &Row,
        columns: &Columns,
        side: usize,
    ) -> Result<Option<u32>, FileError> {
        let iid = row.cell(columns.iids[side]);
        if iid.is_empty() {
            return Err(
                row.error(format!("column {} has no ID; fill it in", columns.iids[side] + 1))
            );
        }
        if columns.layout == Layout::UkBiobank && iid.starts_with('-') {
            return Ok(None);
        }
        let key = match columns.fids.map(|fids| row.cell(fids[side])) {
            None | Some("" | "0") => iid,
            Some(fid) => {
                self.key.clear();
                self.key.push_str(fid);
                self.key.push(JOINT);
                self.key.push_str(iid);
                &self.key
            }
        };
        if let Some(&number) = self.numbers.get(key) {
            return Ok(Some(number));
        }
        let number = u32::try_from(self.numbers.len())
            .map_err(|_| row.error(format!("{} is past the 4 billionth sample", quoted(iid))))?;
        self.numbers.insert(key.into(), number);
        Ok(Some(number))
    }

    /// Everyone who was named so far, in the order in which the lists first name them.
    pub fn first_seen(&self) -> Vec<SampleId> {
        let mut keys: Vec<_> = self.numbers.iter().collect();
        keys.sort_unstable_by_key(|&(_, number)| number);
        keys.into_iter().map(|(key, _)| id(key)).collect()
    }

    /// Everyone who was named, in the order of their IDs, and the pairs in the order of the lists.
    pub fn finish(self) -> Result<Pairs, Error> {
        let keys = self.numbers.into_iter().map(|(key, number)| (prefix(&key), key, number));
        let (mut keys, mut pairs) = (Vec::from_iter(keys), self.pairs);
        keys.par_sort_unstable();
        let mut rows = vec![0; keys.len()];
        keys.iter().zip(0..).for_each(|(&(.., number), row)| rows[number as usize] = row);
        for pair in &mut pairs {
            let (a, b) = (rows[pair.i as usize], rows[pair.j as usize]);
            (pair.i, pair.j) = (a.max(b), a.min(b));
        }
        let ids = keys.iter().map(|(_, key, _)| id(key));
        Ok(Pairs {
            samples: Samples::new(ids).map_err(FileError::new)?,
            kind: Kind::Unknown,
            pairs,
        })
    }
}

/// The start of a key as a number, which sorts as the text does and is much quicker to compare.
fn prefix(key: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| key.as_bytes().get(at).copied().unwrap_or(0)))
}

fn id(key: &str) -> SampleId {
    key.split_once(JOINT).map_or_else(|| key.into(), |(fid, iid)| SampleId::with_family(fid, iid))
}
