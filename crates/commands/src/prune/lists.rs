//! Opening lists of pairs, and joining them to the list of everyone.

use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix, without_suffix};
use base::table::{Row, Table};
use base::words::{count, examples};
use base::{FileError, InFile, Progress};
use grm_core::Pairs;
use grm_core::formats::{Format, MatrixFile, PairsFile};
use natora::formats::{Layout, PairReader, PairTable, Tally};
use samples::{SampleId, Samples};

use super::relatives::{Relatives, kept};
use super::{Method, Options, Spelling};
use crate::cohort::Cohort;
use crate::input::{Source, check_distinct};
use crate::{Error, Input, Summary};

const KING_WITHIN: [&str; 2] = [".kin", ".kin.gz"];
const KING_BETWEEN: [&str; 2] = [".kin0", ".kin0.gz"];

/// The inputs' files, if they are lists of pairs.
pub fn find(inputs: &[Input]) -> Result<Option<Vec<PathBuf>>, Error> {
    let lists: Vec<_> = inputs.iter().filter_map(|input| list_at(&input.path)).collect();
    if !lists.is_empty() && lists.len() < inputs.len() {
        inputs.iter().try_for_each(|input| match list_at(&input.path) {
            None => Source::of(&input.path).map(drop),
            Some(_) => Ok(()),
        })?;
        return Err(Error::usage("give only lists of pairs, or only files of one other kind"));
    }
    Ok(Some(lists).filter(|lists| !lists.is_empty()))
}

/// A list is any pipe, any file that is no other kind of input, or KING's output by its prefix.
pub fn list_at(path: &Path) -> Option<PathBuf> {
    if base::held::holds(path) {
        return Source::of(path).is_err().then(|| path.to_owned());
    }
    let is_table = || MatrixFile::find(path).is_ok_and(|file| file.format() == Format::Tsv);
    match (path.exists() && !path.is_dir(), Source::of(path)) {
        (true, Ok(Source::Matrix)) => (is_table() && !is_square(path)).then(|| path.to_owned()),
        (true, Ok(_)) => (!path.is_file()).then(|| path.to_owned()),
        (true, Err(_)) => Some(path.to_owned()),
        (false, Ok(_)) => None,
        (false, Err(_)) => with_ending(path, KING_BETWEEN).or(with_ending(path, KING_WITHIN)),
    }
}

fn with_ending(prefix: &Path, endings: [&str; 2]) -> Option<PathBuf> {
    endings.map(|ending| with_suffix(prefix, ending)).into_iter().find(|path| path.is_file())
}

/// Whether the first two rows of a table are named as its first two columns.
fn is_square(path: &Path) -> bool {
    let Ok(mut table) = Table::open(path) else { return false };
    table.skip_title();
    let [header, first, second] = [(); 3].map(|()| {
        let mut row = Row::default();
        if table.read(&mut row) == Ok(true) { row } else { Row::default() }
    });
    let corner = (header.len() + 1).saturating_sub(first.len());
    !second.is_empty()
        && [first.cell(0), second.cell(0)] == [corner, corner + 1].map(|c| header.cell(c))
}

pub fn table(path: &Path) -> Result<PairTable<'static>, FileError> {
    let mut table = Table::open(path)?;
    let has_sidecar = with_suffix(path, ".json").is_file();
    if has_sidecar {
        table.require_ending();
    }
    // An empty list says that nobody is related, unless its format starts with a header.
    let ends_in = |ending| without_suffix(path, ending).is_some();
    let is_headed =
        [".kin0", ".genome", ".gz"].into_iter().any(ends_in) || has_sidecar && ends_in(".tsv");
    if is_headed && path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Err(FileError::new("the file is empty; copy or make it again").in_file(path));
    }
    PairTable::new(table).in_file(path)
}

/// KING splits its pairs between two files. Pruning by only one would leave relatives together.
fn add_other_halves(
    lists: &mut Vec<(PathBuf, PairTable)>,
    summary: &mut Summary,
) -> Result<(), FileError> {
    let halves = [
        (Layout::KingWithin, KING_WITHIN, Layout::KingBetween, KING_BETWEEN),
        (Layout::KingBetween, KING_BETWEEN, Layout::KingWithin, KING_WITHIN),
    ];
    for (layout, endings, other, other_endings) in halves {
        let given = |layout| lists.iter().find(|(_, list)| list.layout() == layout);
        let (Some((path, _)), None) = (given(layout), given(other)) else { continue };
        let prefix = endings.iter().find_map(|ending| without_suffix(path, ending));
        match prefix.and_then(|prefix| with_ending(&prefix, other_endings)) {
            Some(half) if lists.iter().all(|(path, _)| *path != half) => {
                lists.push((half.clone(), table(&half)?));
            }
            None if layout == Layout::KingWithin => summary.note(format!(
                "Warning: {} has only the pairs within families; give KING's .kin0 as well",
                path.display()
            )),
            _ => {}
        }
    }
    Ok(())
}

pub fn open(
    options: &Options,
    paths: Vec<PathBuf>,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Relatives, Error> {
    check_distinct(paths.iter().cloned())?;
    let opened = paths.into_iter().map(|path| table(&path).map(|table| (path, table)));
    let mut lists = opened.collect::<Result<Vec<_>, _>>()?;
    add_other_halves(&mut lists, summary)?;
    outputs.protect(lists.iter().map(|(path, _)| path));
    let form = |list: &PairTable| (list.scale(), list.has_fids());
    let ((scale, has_fids), name) = (form(&lists[0].1), lists[0].1.value_name().map(str::to_owned));
    if let Some((path, _)) = lists.iter().find(|(_, list)| form(list) != (scale, has_fids)) {
        let message = "this list has other columns than the first; give lists of one program";
        return Err(FileError::new(message).in_file(path).into());
    }
    let own = PairsFile::named(&lists[0].0).filter(|_| lists.len() == 1);
    outputs.protect(own.iter().flat_map(PairsFile::paths));
    let roster = own.map(|file| file.roster()).transpose()?.flatten();
    let mut limits = match &roster {
        Some((kind, ..)) => options.limits_of(*kind)?,
        None => options.limits(scale)?,
    };
    let (cohort, mut reader) =
        (Cohort::open(&options.source.samples)?, PairReader::new(limits.floor));
    for (path, list) in lists {
        let tally =
            reader.read(list, progress).map_err(|error| Error::from(error).in_file(&path))?;
        note_tally(&path, &tally, summary);
    }
    let first_seen =
        if options.method == Method::Heuristic { reader.first_seen() } else { Vec::new() };
    let mut pairs = reader.finish()?;
    if let Some((_, samples, spelled)) = &roster {
        let rows = spelled.locate(&pairs.samples).ok().filter(|rows| !rows.contains(&None));
        let stale = "the .json file beside this list describes another; delete it";
        pairs = pairs.moved(samples.clone(), &rows.ok_or_else(|| FileError::new(stale))?);
    }
    let pairs = match (cohort.ids(), &options.source.samples.ids) {
        (Some(everyone), Some(path)) => among(pairs, &everyone, &cohort, path, summary)?,
        _ => kept(pairs, &cohort, summary)?,
    };
    if let natora::Method::Heuristic { order, .. } = &mut limits.method {
        order.extend(
            pairs.samples.locate(&first_seen).map_err(FileError::new)?.into_iter().flatten(),
        );
    }
    Ok(Relatives {
        measure: name
            .or(roster.as_ref().map(|(kind, ..)| kind.name().into()))
            .unwrap_or("value".into()),
        is_everyone: roster.is_some() || cohort.ids().is_some(),
        spelling: Spelling::new(&pairs.samples, has_fids),
        pairs,
        limits,
    })
}

fn note_tally(path: &Path, tally: &Tally, summary: &mut Summary) {
    let path = path.display();
    summary.note(format!("Read {path}: {}", count(tally.rows, "pair")));
    if !tally.skipped_lines.is_empty() {
        let lines: Vec<_> = tally.skipped_lines.iter().map(u64::to_string).collect();
        summary.note(format!("Took for a title or header of {path}: line {}", lines.join(", ")));
    }
    let skipped = [
        (tally.missing, "having nan or NA as the value"),
        (tally.self_pairs, "pairing a sample with itself"),
        (tally.withdrawn, "having a negative ID, which has withdrawn"),
    ];
    for (pairs, reason) in skipped {
        summary.tally(pairs, "pair", &format!("Skipped in {path} for {reason}"));
    }
}

/// The pairs among `everyone`. Someone in a pair whom that list lacks may be one of its people
/// misspelt, who would then be kept beside a relative; so only `--keep` may leave them out.
fn among(
    pairs: Pairs,
    everyone: &Samples,
    cohort: &Cohort,
    path: &Path,
    summary: &mut Summary,
) -> Result<Pairs, Error> {
    let mut rows = everyone.locate(&pairs.samples).map_err(FileError::new).in_file(path)?;
    let mut ids = everyone.to_vec();
    for (row, id) in rows.iter_mut().zip(pairs.samples.iter()) {
        match *row {
            Some(row) if ids[row].fid.is_none() && ids[row].iid == id.iid => ids[row] = id.clone(),
            Some(_) => {}
            None => {
                *row = Some(ids.len());
                ids.push(id.clone());
            }
        }
    }
    let all = Samples::new(ids).map_err(FileError::new).in_file(path)?;
    let chosen = cohort.kept(&all, summary)?.unwrap_or_else(|| (0..all.len()).collect());
    let strangers: Vec<&SampleId> =
        chosen.iter().filter(|&&row| row >= everyone.len()).map(|&row| &all[row]).collect();
    if !strangers.is_empty() {
        let message = format!(
            "this lacks {} of the pairs ({}); list everyone, or give it to --keep as well to leave \
             the others out",
            count(strangers.len(), "sample"),
            examples(strangers)
        );
        return Err(FileError::new(message).in_file(path).into());
    }
    let is_all = chosen.len() == all.len();
    let pairs = pairs.moved(all, &rows);
    Ok(if is_all { pairs } else { pairs.select(&chosen) })
}
