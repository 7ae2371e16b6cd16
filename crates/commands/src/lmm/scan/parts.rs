//! Tables of some of the variants, and joining them.

use std::f64::consts::LN_10;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix};
use base::words::{count, number, quoted};
use base::{FileError, InFile, Progress};
use grm_core::Shard;
use grm_core::formats::{Origin, Stamp};
use lmm_reml::PValue;
use lmm_reml::association::Untestable;
use samples::Samples;

use super::Scan;
use super::findings::Findings;
use crate::text::write_text;
use crate::{Draft, Error, Summary};

/// The JSON file beside a part of a table.
#[derive(serde::Serialize, serde::Deserialize)]
struct Sidecar {
    format_version: u64,
    r#trait: String,
    /// The distinct tests that no earlier part has.
    tests: usize,
    part: Stamp,
}

impl Sidecar {
    fn beside(path: &Path) -> Option<Self> {
        let file = File::open(with_suffix(path, ".json")).ok()?;
        serde_json::from_reader(BufReader::new(file)).ok()
    }
}

/// The variants that one run tests.
pub(crate) struct TablePart {
    shard: Shard,
    /// Those that pass the filters.
    pub all: usize,
    origin: Origin,
}

impl TablePart {
    /// `outputs` must know all the inputs by now, and `options` spell out all but the part.
    pub fn new(
        shard: Shard,
        all: usize,
        analysed: &Samples,
        options: &impl std::fmt::Debug,
        outputs: &Outputs,
    ) -> Result<Self, FileError> {
        let origin = Origin::of_files(outputs.protected())?;
        Ok(Self { shard, all, origin: origin.with(analysed, &format!("{options:?}"))? })
    }

    pub fn variants(&self) -> Range<usize> {
        self.shard.items(self.all)
    }

    /// Writes the JSON file of the table at `path`, which has `bytes`.
    pub(super) fn write(
        &self,
        (path, bytes): (&Path, u64),
        name: &str,
        tests: usize,
        outputs: &mut Outputs,
        summary: &mut Summary,
    ) -> Result<(), FileError> {
        let (shard, range) = (self.shard, self.variants());
        summary.note(format!(
            "Part {shard} has {} of {}; argkin merge gives the threshold and inflation of all",
            number(range.len()),
            count(self.all, "variant")
        ));
        let part = Stamp { shard, range, origin: self.origin.clone(), bytes };
        let sidecar = Sidecar { format_version: 1, r#trait: name.to_owned(), tests, part };
        write_text(outputs, &with_suffix(path, ".json"), |file| {
            serde_json::to_writer_pretty(&mut *file, &sidecar)?;
            writeln!(file)
        })
    }
}

/// Whether this is a part of a table of tests.
pub(crate) fn is_part(path: &Path) -> bool {
    Sidecar::beside(path).is_some()
}

/// Writes the table that a single run would have, and says of it what that run would.
pub(crate) fn join(
    paths: &[PathBuf],
    output: &Path,
    progress: Progress,
) -> Result<Draft<Scan>, Error> {
    let (mut outputs, mut summary) = (Outputs::default(), Summary::default());
    let (mut parts, mut name, mut tests) = (Vec::new(), String::new(), 0);
    for path in paths {
        let lack =
            || FileError::new("this is no part of a table of tests, or its .json is missing");
        let sidecar = Sidecar::beside(path).ok_or_else(lack).in_file(path)?;
        outputs.protect([path.clone(), with_suffix(path, ".json")]);
        (name, tests) = (sidecar.r#trait, sidecar.tests.saturating_add(tests));
        parts.push((path.clone(), sidecar.part));
    }
    let set = crate::merge::only_set(parts)?;
    outputs.check(output)?;
    let (mut joined, mut findings) = (BufWriter::new(outputs.create(output)?), Findings::default());
    for (index, (path, _)) in set.iter().enumerate() {
        progress.report("joining", index as f64 / set.len() as f64)?;
        for (line, at) in BufReader::new(File::open(path).in_file(path)?).lines().zip(1..) {
            let line = line.in_file(path)?;
            if at > 1 && add_row(&line, &mut findings).is_none() {
                let fault = FileError::at_line(at, "this is no row of tests; make the part again");
                return Err(fault.in_file(path).into());
            }
            if at > 1 || index == 0 {
                writeln!(joined, "{line}").in_file(output)?;
            }
        }
    }
    joined.flush().in_file(output)?;
    summary.note(format!("Joined {} of the tests of {}", count(set.len(), "part"), quoted(&name)));
    let result = findings.finish(name, tests, &mut summary);
    Ok(Draft { result, outputs, summary })
}

fn add_row(line: &str, findings: &mut Findings) -> Option<()> {
    let cells: Vec<_> = line.split('\t').collect();
    let [id, chromosome, position, _, _, _, _, _, p_value, _, .., reason] = cells[..] else {
        return None;
    };
    let reasons = [Untestable::Constant, Untestable::Collinear];
    let outcome = match reasons.into_iter().find(|each| each.name() == reason) {
        Some(reason) => Err(reason),
        // The number as a whole may be too small for a float.
        None => {
            let (digits, exponent) = p_value.split_once('e')?;
            let [digits, exponent] = [digits, exponent].map(str::parse::<f64>);
            let ln = digits.ok()?.ln() + LN_10 * exponent.ok()?;
            Ok(PValue::from_ln(Some(ln).filter(|ln| ln.is_finite())?))
        }
    };
    let chromosome = if chromosome == "." { "" } else { chromosome };
    findings.add(id, (chromosome, position.parse().ok()?), outcome);
    Some(())
}
