//! What a part records of the run that made it, and the check that a set of parts is whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};

use base::output::with_suffix;
use base::words::number;
use base::{FileError, InFile};
use flate2::CrcWriter;
use samples::Samples;
use serde::{Deserialize, Serialize};

use crate::Shard;

/// Checksums of what went into a result. All its parts have the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    inputs: String,
    samples: String,
    options: String,
}

fn checksum(mut bytes: impl io::Read) -> io::Result<String> {
    let mut sum = CrcWriter::new(io::sink());
    io::copy(&mut bytes, &mut sum)?;
    Ok(format!("{:08x}", sum.crc().sum()))
}

impl Origin {
    /// Reads the files, whose names and order do not matter. Pipes are passed over.
    pub fn of_files(paths: &[PathBuf]) -> Result<Self, FileError> {
        let files: BTreeSet<_> = paths.iter().filter(|path| path.is_file()).collect();
        let sum = |path| checksum(BufReader::with_capacity(1 << 18, File::open(path)?));
        let sums = files.into_iter().map(|path| sum(path).in_file(path));
        let all: String = sums.collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect();
        let [samples, options] = Default::default();
        Ok(Self { inputs: checksum(all.as_bytes())?, samples, options })
    }

    /// The same files, used for `samples` in the way that `options` spell out.
    pub fn with(&self, samples: &Samples, options: &str) -> Result<Self, FileError> {
        let names: String = samples.iter().map(|id| format!("{id}\n")).collect();
        let (samples, options) = (checksum(names.as_bytes())?, checksum(options.as_bytes())?);
        Ok(Self { inputs: self.inputs.clone(), samples, options })
    }
}

/// The key `part` of the JSON file beside a part.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Which part.
    pub shard: Shard,
    /// Its rows, or its variants, counted from 0.
    pub range: Range<usize>,
    /// What it was made from.
    pub origin: Origin,
    /// The size of its main file.
    pub bytes: u64,
}

/// All the parts of one result, in order, each with its main file.
pub type PartSet = Vec<(PathBuf, Stamp)>;

impl Stamp {
    /// The stamp of the part whose main file this is, if it is a part.
    pub fn beside(path: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct Stamped {
            part: Stamp,
        }
        let file = BufReader::new(File::open(with_suffix(path, ".json")).ok()?);
        serde_json::from_reader(file).ok().map(|Stamped { part }| part)
    }

    /// Sorts parts into the results that they make up. Fails if a part is missing, repeated, of
    /// another size than it was written with, or made in another way than its fellows.
    pub fn sort(parts: Vec<(PathBuf, Self)>) -> Result<Vec<PartSet>, FileError> {
        let mut sets: Vec<PartSet> = Vec::new();
        for (path, stamp) in parts {
            stamp.check_size(&path).in_file(&path)?;
            let Some(set) = sets.iter_mut().find(|set| set[0].1.origin == stamp.origin) else {
                sets.push(vec![(path, stamp)]);
                continue;
            };
            let shard = stamp.shard;
            let clashes = |other: Shard| other == shard || other.count() != shard.count();
            if let Some((other, theirs)) = set.iter().find(|(_, other)| clashes(other.shard)) {
                let (other, theirs) = (other.display(), theirs.shard);
                let message = match theirs == shard {
                    true => format!("this repeats part {shard}, which {other} holds; give it once"),
                    false => format!(
                        "this is part {shard}, and {other} is part {theirs}; make all with one \
                         number of parts"
                    ),
                };
                return Err(FileError::new(message).in_file(path));
            }
            set.push((path, stamp));
        }
        sets.iter_mut().for_each(|set| set.sort_by_key(|(_, stamp)| stamp.shard.index()));
        sets.iter().try_for_each(|set| check_whole(set, &sets))?;
        Ok(sets)
    }

    fn check_size(&self, path: &Path) -> Result<(), FileError> {
        let found = path.metadata()?.len();
        if found == self.bytes {
            return Ok(());
        }
        let [found, written] = [found, self.bytes].map(|bytes| number(bytes as usize));
        Err(FileError::new(format!(
            "this has {found} bytes, and part {} was written with {written}; make it again",
            self.shard
        )))
    }

    /// The error of a part that is opened as if it were the whole.
    pub(super) fn alone(&self) -> FileError {
        FileError::new(format!(
            "this is only part {}; give all the parts to argkin merge",
            self.shard
        ))
    }
}

fn check_whole(set: &PartSet, all: &[PartSet]) -> Result<(), FileError> {
    let ((path, first), mut end) = (&set[0], 0);
    let (count, is_given) = (first.shard.count(), |set: &PartSet, index| {
        set.iter().any(|(_, stamp)| stamp.shard.index() == index)
    });
    let Some(missing) = (1..=count).find(|&index| !is_given(set, index)) else {
        for (path, Stamp { range, .. }) in set {
            if std::mem::replace(&mut end, range.end) != range.start || range.end < range.start {
                let message = "this part does not start where the last ends; make all parts with \
                               one version of argkin";
                return Err(FileError::new(message).in_file(path));
            }
        }
        return Ok(());
    };
    // The part that was meant is likely to stand in another set that has gaps.
    let strays = all.iter().filter(|other| {
        other[0].1.shard.count() == count && other.len() + set.len() <= count as usize
    });
    let stray = strays.flatten().find(|(_, stamp)| stamp.shard.index() == missing);
    let Some((stray, Stamp { origin, .. })) = stray else {
        let more = match count as usize - set.len() - 1 {
            0 => String::new(),
            more => format!(", with {} more", number(more)),
        };
        let message = format!(
            "its fellow part {missing}/{count} is missing{more}; give all parts, each with its whole .json"
        );
        return Err(FileError::new(message).in_file(path));
    };
    let differs = match origin {
        _ if origin.samples != first.origin.samples => "samples",
        _ if origin.inputs != first.origin.inputs => "input files",
        _ => "options",
    };
    let message = format!(
        "this part {missing}/{count} was made with other {differs} than {}, whose own is missing; \
         make all parts with one command",
        path.display()
    );
    Err(FileError::new(message).in_file(stray))
}
