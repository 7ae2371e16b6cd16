//! Alignments in files: FASTA, and the choice between it and NEXUS.

use std::io::{BufWriter, Read, Write};
use std::path::Path;

use base::memory::{self, Gathered};
use base::text::{self, Lines};
use base::{FileError, InFile};
use samples::Samples;

use super::{labels, nexus};
use crate::Alignment;

impl Alignment {
    /// Reads a FASTA or NEXUS file, gzipped or not.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(base::text::open(path)?).in_file(path)
    }

    /// Reads FASTA or NEXUS, which the first line tells apart. A FASTA name ends at its first blank.
    /// ```
    /// let alignment = genotypes::Alignment::read(">a first\nAC\nGT\n>b\nAC-T\n".as_bytes())?;
    /// assert_eq!((alignment.samples()[0].iid.as_str(), alignment.sites()), ("a", 4));
    /// # Ok::<(), base::FileError>(())
    /// ```
    pub fn read(reader: impl Read + Send) -> Result<Self, FileError> {
        let (mut lines, mut line) = (Lines::new(reader)?, Vec::new());
        lines.read_nonblank(&mut line)?;
        let (names, sequences) = match line.trim_ascii() {
            [b'>', ..] => read_fasta(lines, line)?,
            first if first.get(..6).is_some_and(|mark| mark.eq_ignore_ascii_case(b"#NEXUS")) => {
                nexus::read(lines, &first[6..])?
            }
            _ => {
                let message = "an alignment starts with >name (FASTA) or #NEXUS; convert the file";
                return Err(FileError::at_line(lines.number().max(1), message));
            }
        };
        Self::new(Samples::new(names).map_err(FileError::new)?, sequences).map_err(FileError::new)
    }

    /// Writes FASTA, with each sequence on one line.
    pub fn write_fasta(&self, writer: impl Write) -> Result<(), FileError> {
        let mut writer = BufWriter::new(writer);
        for (name, sequence) in labels(self.samples())?.iter().zip(self.sequences()) {
            writeln!(writer, ">{name}")?;
            writer.write_all(sequence)?;
            writeln!(writer)?;
        }
        Ok(writer.flush()?)
    }
}

/// The memory that a sequence takes besides its name and its states.
pub const NAME_BYTES: usize = 256;

/// Names and their sequences.
pub type Named = (Vec<String>, Vec<Vec<u8>>);

fn read_fasta(mut lines: Lines, mut line: Vec<u8>) -> Result<Named, FileError> {
    let (mut names, mut sequences) = Named::default();
    let mut gathered = Gathered::default();
    loop {
        match (line.trim_ascii(), sequences.last_mut()) {
            ([b'>', title @ ..], last) => {
                let name = text::utf8(title, lines.number())?.split_whitespace().next();
                let unnamed = || FileError::at_line(lines.number(), "this sequence needs a name");
                names.push(name.ok_or_else(unnamed)?.to_owned());
                let sites = last.map_or(0, |last| last.len());
                gathered.add(NAME_BYTES + title.len() + sites)?;
                let mut sequence = Vec::new();
                memory::reserve(&mut sequence, sites)?;
                sequences.push(sequence);
            }
            ([b';', ..], _) | (_, None) => {}
            (letters, Some(sequence)) => {
                memory::reserve(sequence, letters.len())?;
                sequence.extend(letters.iter().filter(|byte| !byte.is_ascii_whitespace()));
            }
        }
        if !lines.read_nonblank(&mut line)? {
            return Ok((names, sequences));
        }
    }
}
