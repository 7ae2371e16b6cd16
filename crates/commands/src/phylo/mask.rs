//! Regions that trees must not use, such as those that Gubbins finds recombinant.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use base::table::{Row, Table};
use base::words::{count, examples, number, quoted};
use base::{FileError, InFile};
use samples::SampleId;

use super::sequences::Sequences;
use crate::Summary;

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
        let whole = |column| {
            row.parse(column)
                .filter(|value| *value >= 0.0 && value.fract() == 0.0)
                .map(|value| value as u64)
        };
        let (span, taxa) = match whole(1).zip(whole(2)) {
            Some((start, end)) => (start + 1..=end, None),
            None => {
                // Where blanks separate the cells, they split the attributes too.
                let attributes = row.cells().skip(8).collect::<Vec<_>>().join(" ");
                let names =
                    attributes.split_once("taxa=").and_then(|(_, rest)| rest.split(';').next());
                let ids = |names: &str| {
                    names.replace('"', " ").split_whitespace().map(SampleId::new).collect()
                };
                (whole(3)?..=whole(4)?, names.map(ids))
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
        let (mut regions, mut unread) = (Vec::new(), None);
        let rows = Table::open(path)?.rows().in_file(path)?;
        if rows.is_empty() {
            return Err(
                FileError::new("the file is empty; make it again, or drop --mask").in_file(path)
            );
        }
        for row in rows.iter().filter(|row| !row.cell(0).starts_with('#')) {
            match Region::of(row) {
                Some(region) => regions.push(region),
                // A title or a header, which has no two numbers.
                None if regions.is_empty()
                    && (0..row.len()).filter_map(|column| row.parse(column)).count() < 2 =>
                {
                    unread = Some(row)
                }
                None => return Err(no_region(row).in_file(path)),
            }
        }
        match unread.filter(|_| regions.is_empty()) {
            Some(row) => Err(no_region(row).in_file(path)),
            None => Ok(Self { path: path.to_owned(), regions }),
        }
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

fn no_region(row: &Row) -> FileError {
    row.error("this is no region; give GFF rows, or BED rows of contig, start and end")
}
