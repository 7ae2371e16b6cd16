//! The coordinates of an alignment's columns.

use std::path::{Path, PathBuf};

use base::memory::Gathered;
use base::table::{Row, Table};
use base::words::{count, quoted};
use base::{FileError, InFile};
use genotypes::formats::Format;
use genotypes::{Genotypes, Summary, Variant};

const POSITION: &[&str] = &["position", "pos", "bp", "base_pair_location"];
const CHROMOSOME: &[&str] = &["chromosome", "chrom", "chr", "contig"];

/// A chromosome, if the file names one, and a position.
pub type Place = (Option<String>, u64);

/// The place of each column.
pub struct Positions {
    path: PathBuf,
    columns: Vec<Place>,
}

impl Positions {
    /// Reads the columns that a header names, as a VCF's does; or else lines of a position, which
    /// may follow a chromosome or the column's own number.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (mut table, mut row, mut rows) = (Table::open(path)?, Row::default(), Vec::new());
        let (mut header, mut gathered) = (None, Gathered::default());
        while table.read(&mut row).in_file(path)? {
            if let Some(place) = row.find(POSITION).filter(|_| rows.is_empty()) {
                header = Some((row.find(CHROMOSOME), place));
                continue;
            }
            let (first, place) =
                header.unwrap_or(if row.len() > 1 { (Some(0), 1) } else { (None, 0) });
            gathered.add(64 + row.cell(0).len()).in_file(path)?;
            match row.whole(place) {
                _ if row.cell(0).starts_with('#') => {}
                Some(position) => rows.push((first.map(|at| row.cell(at).to_owned()), position)),
                // A title or another header. A row that is lost here is missed when the rows are counted.
                None if rows.is_empty() && header.is_none() => {}
                None => {
                    let message = format!(
                        "{} is not a position; give a whole number",
                        quoted(row.cell(place))
                    );
                    return Err(row.error(message).in_file(path));
                }
            }
        }
        if rows.iter().any(|(first, _)| first.is_some() != rows[0].0.is_some()) {
            let message = "some rows have one cell and some more; write positions with no thousands separators";
            return Err(FileError::new(message).in_file(path));
        }
        if header.is_none()
            && rows
                .iter()
                .zip(1_u64..)
                .all(|((first, _), column)| *first == Some(column.to_string()))
        {
            rows.iter_mut().for_each(|(first, _)| *first = None);
        }
        Ok(Self { path: path.to_owned(), columns: rows })
    }

    /// Fails unless the genotypes are an alignment with these columns.
    pub fn check(&self, genotypes: &Genotypes, pass: &Summary) -> Result<(), FileError> {
        let format = genotypes.paths().first().and_then(|path| Format::of(path));
        if format != Some(Format::Alignment) {
            return Err(
                FileError::new("--positions is for an alignment; drop it").in_file(&self.path)
            );
        }
        self.of_columns(pass.read + pass.constant_sites).map(drop)
    }

    /// The places, if there is one for each of this many columns.
    pub fn of_columns(&self, columns: usize) -> Result<&[Place], FileError> {
        if columns == self.columns.len() {
            return Ok(&self.columns);
        }
        let (given, wanted) = (count(self.columns.len(), "position"), count(columns, "column"));
        let message =
            format!("{given} do not fit the alignment's {wanted}; give one for each, in order");
        Err(FileError::new(message).in_file(&self.path))
    }

    /// An alignment's variant at its coordinate.
    pub fn place(&self, variant: &Variant) -> Variant {
        let (chromosome, position) = &self.columns[variant.position as usize - 1];
        let chromosome = chromosome.as_deref().unwrap_or(&variant.chromosome).into();
        Variant { chromosome, position: *position, ..variant.clone() }
    }
}
