//! Genetic maps as text, for one chromosome or many.
//!
//! | layout | columns |
//! | --- | --- |
//! | HapMap, Eagle | chromosome, position, rate, cM |
//! | Relate, IMPUTE | position, rate, cM |
//! | PLINK `.map` and `.bim` | chromosome, ID, cM, position |
//!
//! A header's names win over these orders. Rates are not read.

use std::path::Path;
use std::sync::Arc;

use base::memory::Gathered;
use base::table::{Row, Table};
use base::words::{examples, quoted};
use base::{FileError, InFile};

use crate::{GeneticMap, InvalidMap};

/// The number of rows by which a layout with no header is told.
const SAMPLE_ROWS: usize = 64;

/// The maps of one file.
/// ```
/// use arg_core::formats::maps::Maps;
///
/// let plink = "7 rs1 0.5 1000\n7 rs2 0.7 3000\n8 rs3 0 100\n8 rs4 1 200\n";
/// let maps = Maps::read(base::table::Table::new(plink.as_bytes())?)?;
/// assert_eq!(maps.of(Some("chr8"))?.centimorgans_at(150.0), 0.5);
/// # Ok::<(), base::FileError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Maps {
    /// A fault in one chromosome's rows does not spoil the others. With no chromosome column, the
    /// one name is empty.
    chromosomes: Vec<(String, Result<Arc<GeneticMap>, FileError>)>,
}

#[derive(Clone, Copy)]
struct Columns {
    chromosome: Option<usize>,
    position: usize,
    centimorgans: usize,
}

impl Maps {
    /// Reads the file at `path`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(Table::open(path)?).in_file(path)
    }

    /// Reads a table.
    pub fn read(mut table: Table) -> Result<Self, FileError> {
        table.skip_title();
        let (mut first, mut header, mut row) = (Vec::new(), None, Row::default());
        while first.len() < SAMPLE_ROWS && table.read(&mut row)? {
            match first.is_empty() && is_heading(&row) {
                true => header = Some(row.clone()),
                false => first.push(row.clone()),
            }
        }
        let Some(columns) = header.and_then(|header| by_name(&header, &first)).or(by_shape(&first))
        else {
            return Err(FileError::new(
                "this is not a genetic map; give the columns position, rate and cM, or those of a \
                 HapMap or PLINK map",
            ));
        };
        // For each chromosome, its points and their lines.
        let mut read = Vec::<(String, Vec<(f64, f64)>, Vec<u64>)>::new();
        let mut gathered = Gathered::default();
        let mut add = |row: &Row| {
            gathered.add(48)?;
            let name = columns.chromosome.map_or("", |column| bare(row.cell(column)));
            let known = read.iter().rposition(|(known, ..)| known.eq_ignore_ascii_case(name));
            let index = known.unwrap_or_else(|| {
                read.push((name.to_owned(), Vec::new(), Vec::new()));
                read.len() - 1
            });
            read[index].1.push((row.number(columns.position)?, row.number(columns.centimorgans)?));
            read[index].2.push(row.line());
            Ok::<_, FileError>(())
        };
        first.iter().try_for_each(&mut add)?;
        // Nobody types so many rows, and a map that was cut would give the rest no weight.
        if first.len() == SAMPLE_ROWS {
            table.require_ending();
        }
        while table.read(&mut row)? {
            add(&row)?;
        }
        let check = |(name, points, lines): (_, _, Vec<u64>)| {
            let located = |fault| match fault {
                InvalidMap::Position(at) | InvalidMap::Distance(at) => {
                    FileError::at_line(lines[at], fault)
                }
                InvalidMap::Flat => FileError::new(fault),
            };
            (name, GeneticMap::new(points).map(Arc::new).map_err(located))
        };
        Ok(Self { chromosomes: read.into_iter().map(check).collect() })
    }

    /// Whether the file has a column that says which chromosome each row is on.
    pub fn names_chromosomes(&self) -> bool {
        self.chromosomes.iter().any(|(name, _)| !name.is_empty())
    }

    /// The map of a chromosome, which need not be named if the file has only one.
    pub fn of(&self, chromosome: Option<&str>) -> Result<Arc<GeneticMap>, FileError> {
        let names = examples(self.chromosomes.iter().map(|(name, _)| name));
        match (chromosome.filter(|_| self.names_chromosomes()), &self.chromosomes[..]) {
            (None, [(_, only)]) => only.clone(),
            (None, _) => Err(FileError::new(format!(
                "the map has several chromosomes ({names}); say which one the genealogy is, as CHR=FILE"
            ))),
            (Some(wanted), all) => {
                match all.iter().find(|(name, _)| name.eq_ignore_ascii_case(bare(wanted))) {
                    Some((_, map)) => map.clone(),
                    None => Err(FileError::new(format!(
                        "no chromosome {}, only {names}",
                        quoted(wanted)
                    ))),
                }
            }
        }
    }
}

/// A chromosome's name without `chr`.
fn bare(name: &str) -> &str {
    match name.split_at_checked(3) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case("chr") && !rest.is_empty() => rest,
        _ => name,
    }
}

/// A title or a header has few cells that even start like numbers.
fn is_heading(row: &Row) -> bool {
    let numeric =
        |cell: &&str| cell.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit());
    row.cells().filter(numeric).count() < 2
}

fn by_name(header: &Row, rows: &[Row]) -> Option<Columns> {
    // R writes no header above its row names.
    let shift = rows.first()?.len().checked_sub(header.len()).filter(|&shift| shift <= 1)?;
    let names: Vec<_> = header.cells().map(str::to_lowercase).collect();
    let find = |any: &[&str], none: &[&str]| {
        let has = |name: &String, parts: &[&str]| parts.iter().any(|part| name.contains(part));
        names
            .iter()
            .position(|name| has(name, any) && !has(name, none))
            .map(|column| column + shift)
    };
    Some(Columns {
        chromosome: find(&["chr"], &["pos", "bp"]),
        position: find(&["pos", "bp"], &["cm", "gen"])?,
        centimorgans: find(&["cm", "map", "gen"], &["rate", "/", "per"])?,
    })
}

fn by_shape(rows: &[Row]) -> Option<Columns> {
    let whole = |column| rows.iter().all(|row| row.parse(column).is_some_and(|x| x.fract() == 0.0));
    let last = |column| rows.last().and_then(|row| row.parse(column));
    let (chromosome, position, centimorgans) = match rows.first()?.len() {
        3 => (None, 0, 2),
        // PLINK's IDs may be numbers too, but then its positions are far larger than cM can be.
        4 if whole(1) && !(whole(3) && last(3) > Some(1000.0)) => (Some(0), 1, 3),
        4 | 6 => (Some(0), 3, 2),
        _ => return None,
    };
    Some(Columns { chromosome, position, centimorgans })
}
