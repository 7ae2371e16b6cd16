//! Which columns of a pedigree table hold what.

use base::FileError;
use base::table::{Row, Separator};
use rustc_hash::FxHashSet;

use super::Name;
use crate::pedigree::Sex;

// Headers in lower case and without punctuation, the most telling first.
const IDS: &str = "iid id animal animalid individual individualid ind indid progeny offspring \
                   child sample sampleid person personid label line name";
const FATHERS: &str = "father fatherid sire sireid pat patid paternalid dad dadid parent1 fid";
const MOTHERS: &str = "mother motherid dam damid mat matid maternalid mom momid mum parent2 mid";
const FAMILIES: &str = "fid famid family familyid ped pedid pedigree";
const SEXES: &str = "sex gender";

/// How far down a header is looked for.
const HEAD: usize = 8;
const NAME_COLUMNS: &str = "start the table with a header that has id, father and mother";

/// Whether a cell stands for no parent.
pub fn is_unknown(cell: &str) -> bool {
    let marks = [
        "", "0", "NA", "<NA>", "N/A", "#N/A", "nan", "null", "none", "unknown", ".", "-", "*", "?",
        "-1", "-9",
    ];
    marks.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell says in so many words that there is no parent.
fn is_mark(cell: &str) -> bool {
    !cell.is_empty() && is_unknown(cell)
}

pub struct Layout {
    family: Option<usize>,
    id: usize,
    parents: [usize; 2],
    sex: Option<usize>,
    /// Between blanks no cell can be empty, so every row must have this many.
    width: Option<usize>,
}

impl Layout {
    /// The layout, and the rows of members. The first `titles` rows are not shaped like the rest.
    pub fn find(
        rows: &[Row],
        titles: usize,
        separator: Separator,
    ) -> Result<(Self, &[Row]), FileError> {
        let by_header = |header: usize| {
            let body = &rows[header + 1..];
            Some((Self::by_header(&rows[header], body)?, body))
        };
        let (mut layout, body) = match (0..rows.len().min(HEAD)).find_map(by_header) {
            Some(found) => found,
            None => {
                // Where unknown parents are left empty, a founder's row looks like a title.
                let is_marked = |row: &Row| row.cells().any(is_mark);
                let titled = separator == Separator::Blanks || rows.iter().any(is_marked);
                let body = &rows[if titled { titles } else { 0 }..];
                (Self::by_position(body)?, body)
            }
        };
        let Some(first) = body.first() else {
            return Err(FileError::new("no member is listed; write one on each line"));
        };
        let spells_unknown = |row| layout.parents(row).into_iter().any(is_mark);
        if let Some(stray) = body.iter().find(|row| row.len() == 1)
            && body.iter().any(spells_unknown)
        {
            let fault = "this row has one cell; remove it, or mark its parents as unknown";
            return Err(stray.error(fault));
        }
        let needed = layout.parents[0].max(layout.parents[1]) + 1;
        layout.width = (separator == Separator::Blanks).then_some(first.len().max(needed));
        Ok((layout, body))
    }

    fn by_header(header: &Row, body: &[Row]) -> Option<Self> {
        let plain = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let cells: Vec<_> = header.cells().map(plain).collect();
        // R writes no header above its row names.
        let shift = usize::from(body.iter().all(|row| row.len() == header.len() + 1));
        let column = |names: &str| {
            let found = names.split(' ').find_map(|name| cells.iter().position(|c| c == name));
            found.map(|column| column + shift)
        };
        let parents = [column(FATHERS)?, column(MOTHERS)?];
        Some(Self {
            family: column(FAMILIES).filter(|&family| family != parents[0]),
            id: column(IDS).or(parents[0].min(parents[1]).checked_sub(1))?,
            parents,
            sex: column(SEXES),
            width: None,
        })
    }

    fn by_position(body: &[Row]) -> Result<Self, FileError> {
        let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        if let [first, rest @ ..] = body
            && first.len() >= 3
            && first.cells().all(|cell| !has_digit(cell) && !is_unknown(cell))
            && !rest.is_empty()
            && rest.iter().all(|row| has_digit(row.cell(0)))
        {
            return Err(first.error(format!("these columns are not known; {NAME_COLUMNS}")));
        }
        let plink = match body.iter().map(Row::len).max() {
            Some(..3) => {
                let fault = "a pedigree needs three columns: ID, father and mother";
                return Err(FileError::new(fault));
            }
            None | Some(3) => false,
            Some(_) => is_plink(body),
        };
        let id = usize::from(plink);
        let (family, sex) = (plink.then_some(0), plink.then_some(4));
        Ok(Self { family, id, parents: [id + 1, id + 2], sex, width: None })
    }

    pub fn name<'a>(&self, row: &'a Row) -> Result<Name<'a>, FileError> {
        if let Some(width) = self.width.filter(|&width| width != row.len()) {
            return Err(row.error(format!(
                "found {} columns, not {width}; write 0 for an unknown parent, and use tabs if \
                 IDs have blanks",
                row.len()
            )));
        }
        let family = self.family.map(|column| row.cell(column)).filter(|&family| family != "0");
        match row.cell(self.id) {
            id if id != "0" && is_unknown(id) => {
                Err(row.error(format!("column {} has no ID; fill it in", self.id + 1)))
            }
            id => Ok((family.unwrap_or(""), id)),
        }
    }

    pub fn parents<'a>(&self, row: &'a Row) -> [&'a str; 2] {
        self.parents.map(|column| row.cell(column))
    }

    pub fn sex(&self, row: &Row) -> Option<Sex> {
        match row.cell(self.sex?).to_lowercase().as_str() {
            "1" | "m" | "male" => Some(Sex::Male),
            "2" | "f" | "female" => Some(Sex::Female),
            _ => None,
        }
    }
}

/// Whether a wide table starts with FID and IID, and not with ID and father.
fn is_plink(body: &[Row]) -> bool {
    let column = |column| body.iter().map(move |row| row.cell(column));
    // The members whose father has a row, if the IDs are in the column `id`.
    let with_father = |id| {
        let ids: FxHashSet<_> = column(id).filter(|cell| !is_unknown(cell)).collect();
        let is_child =
            |row: &&Row| row.cell(id) != row.cell(id + 1) && ids.contains(row.cell(id + 1));
        body.iter().filter(is_child).count()
    };
    // Families share a FID or copy the IID; an IID is never unknown, but a founder's father is.
    let firsts: FxHashSet<_> = column(0).collect();
    let could_be_ids = 2 * firsts.len() > body.len() && !firsts.contains("0");
    !(could_be_ids && (column(1).any(is_unknown) || with_father(0) > with_father(1)))
}
