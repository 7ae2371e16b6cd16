//! Reading `--prefer` and `--must-keep`.

use std::path::Path;

use base::table::{Row, Table};
use base::words::{count, examples, quoted};
use base::{FileError, InFile};
use samples::{IdList, SampleId, Samples};

use super::Options;
use crate::Summary;

const WEIGHT_HEADERS: &[&str] = &["weight", "weights", "priority", "score", "call_rate", "callrate"];

pub fn open(
    options: &Options,
    samples: &Samples,
    summary: &mut Summary,
) -> Result<natora::Options, FileError> {
    let mut solving = natora::Options::default();
    if let Some(path) = &options.must_keep {
        solving.must_keep = rows_of(&IdList::open(path)?, samples, path, summary).in_file(path)?;
        let (how_many, path) = (count(solving.must_keep.len(), "sample"), path.display());
        summary.note(format!("Must keep {how_many}, as {path} lists"));
    }
    if let Some(path) = &options.prefer {
        solving.weights = Some(weights(path, samples, summary).in_file(path)?);
    }
    Ok(solving)
}

fn rows_of(
    list: &IdList,
    samples: &Samples,
    path: &Path,
    summary: &mut Summary,
) -> Result<Vec<usize>, FileError> {
    let (rows, unknown) = list.rows_of(samples).map_err(FileError::new)?;
    if !unknown.is_empty() {
        let (how_many, some) = (count(unknown.len(), "ID"), examples(&unknown));
        summary.note(format!("No sample matches {how_many} of {}: {some}", path.display()));
    }
    Ok(rows)
}

/// Each sample's weight: 1 for those of a plain list, and 0 for anyone who is not listed.
fn weights(path: &Path, samples: &Samples, summary: &mut Summary) -> Result<Vec<f64>, FileError> {
    let bytes = std::fs::read(path)?;
    let (list, mut table) = (IdList::read(Table::new(&bytes[..])?)?, Table::new(&bytes[..])?);
    table.skip_title();
    let (rows, mut weights) = (table.rows()?, vec![None; samples.len()]);
    let Some(Weighted { ids, rows, column }) = Weighted::find(&list, &rows, samples) else {
        let rows = rows_of(&list, samples, path, summary)?;
        summary.note(format!("Preferred {}, as {} lists", count(rows.len(), "sample"), path.display()));
        rows.into_iter().for_each(|row| weights[row] = Some(1.0));
        return Ok(weights.into_iter().map(Option::unwrap_or_default).collect());
    };
    let list = IdList { ids, ..IdList::default() };
    let weighed = rows_of(&list, samples, path, summary)?.len();
    let found = samples.locate(&list.ids).map_err(FileError::new)?;
    for ((row, id), found) in rows.iter().zip(&list.ids).zip(found) {
        let weight = row.number(column)?;
        if weight < 0.0 {
            return Err(row.error(format!("the weight {weight} is negative; the least is 0")));
        }
        if found.and_then(|found| weights[found].replace(weight)).is_some_and(|old| old != weight) {
            return Err(row.error(format!("{} has another weight above; keep one", quoted(id))));
        }
    }
    let (how_many, path) = (count(weighed, "sample"), path.display());
    summary.note(format!("Took the weights of {how_many} from column {} of {path}", column + 1));
    summary.tally(samples.len() - weighed, "sample", "Given the weight 0, for having none");
    Ok(weights.into_iter().map(Option::unwrap_or_default).collect())
}

/// A table with a column of weights.
struct Weighted<'a> {
    ids: Vec<SampleId>,
    rows: &'a [Row],
    column: usize,
}

impl<'a> Weighted<'a> {
    /// `list` is the same `rows`, read as a plain list.
    fn find(list: &IdList, rows: &'a [Row], samples: &Samples) -> Option<Self> {
        let (above, body) = rows.split_at(rows.len() - list.ids.len());
        let last = body.iter().map(Row::len).max()?.checked_sub(1)?;
        let numbers = body.iter().filter(|row| row.parse(last).is_some()).count();
        let may_be_last = (1..=2).contains(&last) && 2 * numbers >= body.len();
        if let Some(header) = above.last() {
            let is_id = |(row, id): (&Row, &SampleId)| [id.fid_or_zero(), &id.iid].contains(&row.cell(last));
            let is_other = header.find(&["sex", "missing"]).is_some() || body.iter().zip(&list.ids).all(is_id);
            // R writes no header above its row numbers.
            let named = header.find(WEIGHT_HEADERS).map(|c| c + (last + 1).saturating_sub(header.len()));
            let column = named.or((may_be_last && !is_other).then_some(last))?;
            return Some(Self { ids: list.ids.clone(), rows: body, column });
        }
        if !may_be_last {
            return None;
        }
        let id = |row: &Row| match last {
            1 => SampleId::new(row.cell(0)),
            _ => SampleId::with_family(row.cell(0), row.cell(1)),
        };
        let known = |ids: &[SampleId]| {
            let list = IdList { ids: ids.to_vec(), ..IdList::default() };
            list.rows_of(samples).map_or(0, |(rows, _)| rows.len())
        };
        let has_header = body[0].parse(last).is_none() && known(&[id(&body[0])]) == 0;
        let rows = &body[usize::from(has_header)..];
        let ids: Vec<_> = rows.iter().map(id).collect();
        // Two columns may also be FID and a numeric IID. The reading that names more samples wins.
        let as_list = if last == 1 { known(&list.ids) } else { 0 };
        (as_list == 0 || known(&ids) > as_list).then_some(Self { ids, rows, column: last })
    }
}
