//! Reading `--prefer` and `--must-keep`.

use std::path::Path;

use base::table::Table;
use base::words::{count, quoted};
use base::{FileError, InFile, text};
use samples::table::{JoinOptions, Joined, Numbers, SampleTable};
use samples::{IdList, Samples};

use super::Options;
use crate::Summary;

const WEIGHT_HEADERS: &[&str] =
    &["weight", "weights", "priority", "score", "call_rate", "callrate"];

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
    summary.note_unmatched(&unknown, path);
    Ok(rows)
}

/// Each sample's weight: 1 for those of a plain list, and 0 for anyone who is not listed.
fn weights(path: &Path, samples: &Samples, summary: &mut Summary) -> Result<Vec<f64>, FileError> {
    // A pipe can be read only once.
    let mut bytes = (!base::held::is_file(path)).then(Vec::new);
    if let Some(bytes) = &mut bytes {
        text::read_to_end(text::open(path)?, bytes)?;
    }
    let table = || bytes.as_deref().map_or_else(|| Table::open(path), Table::new);
    let mut weights = vec![0.0; samples.len()];
    let list = IdList::read(table()?);
    let joined = SampleTable::read(table()?)?.named(path).join(samples, &JoinOptions::default());
    let column = match joined {
        Ok(joined) => {
            // The second word of a name with a blank looks like a column, which has no numbers.
            let is_names = |&column: &usize| {
                let listed = || list.as_ref().ok()?.rows_of(samples).ok();
                joined.numbers(column).is_ok_and(|read| read.values.iter().all(Option::is_none))
                    && listed().is_some_and(|(rows, _)| rows.len() > joined.matched())
            };
            weight_column(&joined).filter(|column| !is_names(column)).map(|column| (joined, column))
        }
        Err(_)
            if let Ok(list) = &list
                && is_only_ids(list, table()?, samples)? =>
        {
            None
        }
        Err(error) => return Err(error),
    };
    let Some((joined, column)) = column else {
        let rows = rows_of(&list?, samples, path, summary)?;
        summary.note(format!(
            "Preferred {}, as {} lists",
            count(rows.len(), "sample"),
            path.display()
        ));
        rows.into_iter().for_each(|row| weights[row] = 1.0);
        return Ok(weights);
    };
    let Numbers { values, notes, .. } = joined.numbers(column)?;
    for (&row, weight) in joined.samples().iter().zip(&values) {
        weights[row] = weight.unwrap_or(0.0);
        if weights[row] < 0.0 {
            let id = quoted(&samples[row]);
            return Err(FileError::new(format!("the weight of {id} is negative; the least is 0")));
        }
    }
    summary.note(format!("Read weights: {}", joined.summary()));
    notes.into_iter().for_each(|note| summary.note(note));
    let unweighted = samples.len() - values.iter().flatten().count();
    summary.tally(unweighted, "sample", "Given the weight 0, for having none");
    Ok(weights)
}

/// The column that is named as weights, or the only one. A `.fam` or `.psam` is a plain list.
fn weight_column(joined: &Joined) -> Option<usize> {
    let named = WEIGHT_HEADERS.iter().find_map(|name| joined.column(name).ok());
    named.or(matches!(joined.names()[..], [only] if !only.eq_ignore_ascii_case("sex")).then_some(0))
}

/// Whether a file that is no table of weights is a plain list, and not a table with a fault.
fn is_only_ids(list: &IdList, table: Table, samples: &Samples) -> Result<bool, FileError> {
    let Some((row, id)) = table.rows()?.pop().zip(list.ids.last()) else { return Ok(false) };
    let ends_in_id = row.cells().last().is_some_and(|cell| id.iid.ends_with(cell));
    Ok(ends_in_id && (row.parse(1).is_none() || list.rows_of(samples).is_ok()))
}
