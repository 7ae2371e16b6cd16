//! Regions that trees must not use, such as those that Gubbins finds recombinant.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use base::memory::Gathered;
use base::table::{Row, Table};
use base::words::{count, examples, number, quoted};
use base::{FileError, InFile};
use samples::SampleId;

use super::sequences::Sequences;
use crate::Summary;

/// The attribute in which Gubbins lists the samples that a region is recombinant in.
const TAXA: &str = "taxa=";
const GFF_COLUMNS: usize = 9;

pub struct Mask {
    path: PathBuf,
    regions: Vec<Region>,
}

struct Region {
    line: u64,
    contig: String,
    /// Counted from 1.
    span: RangeInclusive<u64>,
    /// The samples in which it is hidden, if not all.
    taxa: Option<Vec<SampleId>>,
}

impl Region {
    /// A GFF's or a BED file's row, if it is one.
    fn of(row: &Row) -> Option<Self> {
        let (span, taxa) = match row.whole(1).zip(row.whole(2)) {
            Some((start, end)) => (start + 1..=end, None),
            None => {
                // Where blanks separate the cells, they split the attributes too.
                let attributes = row.cells().skip(GFF_COLUMNS - 1).collect::<Vec<_>>().join(" ");
                let key = attributes.to_ascii_lowercase().find(TAXA);
                let names = key.and_then(|at| attributes[at + TAXA.len()..].split(';').next());
                let ids = |names: &str| {
                    names.replace('"', " ").split_whitespace().map(SampleId::new).collect()
                };
                (row.whole(3)?..=row.whole(4)?, names.map(ids))
            }
        };
        (*span.start() > 0 && !span.is_empty()).then(|| Self {
            line: row.line(),
            contig: row.cell(0).to_owned(),
            span,
            taxa,
        })
    }
}

impl Mask {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Ok(Self { path: path.to_owned(), regions: read(Table::open(path)?).in_file(path)? })
    }

    /// Makes the states in each region unknown.
    pub fn apply(&self, sequences: &mut Sequences, summary: &mut Summary) -> Result<(), FileError> {
        let Sequences { samples, rows, places, .. } = sequences;
        let sites = rows.first().map_or(0, Vec::len);
        let mut contigs = HashMap::<&str, Vec<(u64, usize)>>::new();
        for (column, (contig, position)) in places.iter().flatten().enumerate() {
            contigs.entry(contig.as_deref().unwrap_or("")).or_default().push((*position, column));
        }
        contigs.values_mut().for_each(|columns| columns.sort_unstable());
        let fault = |region: &Region, message: String| {
            Err(FileError::at_line(region.line, message).in_file(&self.path))
        };
        // Gubbins calls every sequence SEQUENCE, so with one contig on each side the names need not match.
        let has_one_contig = contigs.len() <= 1
            && self.regions.iter().all(|region| region.contig == self.regions[0].contig);
        let taxa: Vec<_> =
            self.regions.iter().flat_map(|region| region.taxa.iter().flatten().cloned()).collect();
        let found = samples.locate(&taxa).map_err(FileError::new).in_file(&self.path)?;
        if !taxa.is_empty() && found.iter().all(Option::is_none) {
            let (theirs, ours) = (examples(&taxa), examples(samples.iter()));
            return Err(FileError::new(format!(
                "none of the taxa ({theirs}) is a sample ({ours}); use the same names"
            ))
            .in_file(&self.path));
        }
        let (mut found, mut hidden, mut is_touched) = (found.into_iter(), 0, vec![false; sites]);
        for region in &self.regions {
            let (start, end) = (*region.span.start(), *region.span.end());
            let own =
                contigs.get(&*region.contig).or(contigs.values().next().filter(|_| has_one_contig));
            let columns: Vec<_> = match own {
                Some(own) => {
                    let inside = own[own.partition_point(|place| place.0 < start)..]
                        .iter()
                        .take_while(|place| place.0 <= end);
                    inside.map(|place| place.1).collect()
                }
                None if places.is_none() && has_one_contig && end <= sites as u64 => {
                    (start as usize - 1..end as usize).collect()
                }
                None if places.is_none() => {
                    return fault(
                        region,
                        format!(
                            "the region is not among the alignment's {}; give their coordinates with --positions",
                            count(sites, "column")
                        ),
                    );
                }
                None if self.regions.iter().any(|other| contigs.contains_key(&*other.contig)) => {
                    Vec::new()
                }
                None => {
                    let mut known: Vec<_> = contigs.keys().collect();
                    known.sort_unstable();
                    return fault(
                        region,
                        format!(
                            "{} is none of the input's contigs ({}); use the same names",
                            quoted(&region.contig),
                            examples(known)
                        ),
                    );
                }
            };
            let carriers: Vec<_> = match &region.taxa {
                Some(taxa) => found.by_ref().take(taxa.len()).flatten().collect(),
                None => (0..rows.len()).collect(),
            };
            for (&row, &column) in
                carriers.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
            {
                hidden += usize::from(std::mem::replace(&mut rows[row][column], b'?') != b'?');
                is_touched[column] = true;
            }
        }
        let touched = is_touched.iter().filter(|&&is_touched| is_touched).count();
        summary.note(format!(
            "Masked {} for the trees: {} calls at {}",
            count(self.regions.len(), "region"),
            number(hidden),
            count(touched, "site")
        ));
        Ok(())
    }
}

fn read(mut table: Table) -> Result<Vec<Region>, FileError> {
    let (mut regions, mut headings, mut row) = (Vec::<Region>::new(), Vec::new(), Row::default());
    let numbers = |row: &Row| (0..row.len()).filter_map(|column| row.parse(column)).count();
    let (mut gathered, mut is_empty) = (Gathered::default(), true);
    while table.read(&mut row)? {
        is_empty = false;
        gathered.add(row.cells().map(|cell| 64 + 8 * cell.len()).sum())?;
        // Cut among its taxa, a GFF's row would still be read.
        if row.len() >= GFF_COLUMNS || row.cell(0).starts_with("##") {
            table.require_ending();
        }
        match Region::of(&row) {
            _ if row.cell(0).starts_with('#') => {}
            Some(region) => regions.push(region),
            // A title or a header, which has no two numbers.
            None if regions.is_empty() && numbers(&row) < 2 => headings.push(row.clone()),
            None => return Err(no_region(&row)),
        }
    }
    let is_faulty = |row: &&Row| {
        regions.is_empty()
            || numbers(row) > 0 && regions.iter().any(|region| region.contig == row.cell(0))
    };
    match headings.iter().rfind(is_faulty) {
        Some(row) => Err(no_region(row)),
        None if is_empty => Err(FileError::new("the file is empty; make it again, or drop --mask")),
        None => Ok(regions),
    }
}

fn no_region(row: &Row) -> FileError {
    row.error("this is no region; give GFF rows, or BED rows of contig, start and end, with no thousands separators")
}
