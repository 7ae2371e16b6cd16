//! Pedigree tables: PLINK's `.fam` and `.psam`, and any table of ID, father and mother.

mod layout;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use base::table::{Row, Table};
use base::words::quoted;
use base::{FileError, InFile};
use rustc_hash::FxHashMap;
use samples::SampleId;

use crate::pedigree::{Invalid, Member, Pedigree, Selfing, Sex};
use layout::{Layout, is_unknown};

/// A pedigree as it was found in a file.
#[derive(Debug, Clone)]
pub struct Loaded {
    /// The members: those with rows in the file's order, and then the added parents.
    pub pedigree: Pedigree,
    /// The parents who had no row, and were added as founders.
    pub added_parents: usize,
    /// The rows that repeated an earlier one, and were left out.
    pub repeats: usize,
}

/// Reads the pedigree at `path`.
pub fn open(path: &Path, selfing: Selfing) -> Result<Loaded, FileError> {
    read(Table::open(path)?, selfing).in_file(path)
}

/// Reads a pedigree in any row order. An unknown parent is `0`, `NA`, `.` or empty.
///
/// With a header, the columns are found by name. Without one they are FID, IID, father, mother
/// and sex as in PLINK, or else ID, father and mother.
/// ```
/// use sim_genealogy::formats::pedigree;
///
/// let table = base::table::Table::new("animal,sire,dam\ncalf,bull,cow\ncow,NA,NA\n".as_bytes())?;
/// let loaded = pedigree::read(table, Default::default())?;
/// assert_eq!((loaded.pedigree.members().len(), loaded.added_parents), (3, 1));
/// # Ok::<(), base::FileError>(())
/// ```
pub fn read(mut table: Table, selfing: Selfing) -> Result<Loaded, FileError> {
    let (separator, mut rows) = (table.separator(), table.skip_title());
    let titles = rows.len();
    rows.extend(table.rows()?);
    let (layout, body) = Layout::find(&rows, titles, separator)?;
    let (mut roll, mut listed) = (Roll::default(), Vec::<&Row>::new());
    for row in body {
        let name = layout.name(row)?;
        match listed.get(roll.number(name) as usize) {
            None => listed.push(row),
            Some(first) if layout.parents(first) == layout.parents(row) => {}
            Some(first) => {
                return Err(row.error(format!(
                    "{} has other parents on line {}; keep one of the two rows, or give each \
                     member their own ID",
                    quoted(name.1),
                    first.line()
                )));
            }
        }
    }
    let mut members = roll.link(&listed, &layout)?;
    roll.check_spelling(&listed, &members)?;
    members.resize(roll.names.len(), Member::default());
    let (added_parents, repeats) = (members.len() - listed.len(), body.len() - listed.len());
    let ids = roll.names.iter().map(|&(family, name)| SampleId::with_family(family, name));
    match Pedigree::new(ids, members, selfing) {
        Ok(pedigree) => Ok(Loaded { pedigree, added_parents, repeats }),
        Err(fault @ (Invalid::Cycle { row, .. } | Invalid::BothParents { row, .. })) => {
            Err(listed[row].error(fault))
        }
        Err(fault) => Err(FileError::new(fault)),
    }
}

/// A family, which is empty if there is none, and a name within it.
type Name<'a> = (&'a str, &'a str);

/// Everyone who has been named so far, numbered in that order.
#[derive(Default)]
struct Roll<'a> {
    names: Vec<Name<'a>>,
    numbers: FxHashMap<Name<'a>, u32>,
}

impl<'a> Roll<'a> {
    fn number(&mut self, name: Name<'a>) -> u32 {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }

    /// Finds the parents of those who have a row, and adds the parents who have none.
    fn link(&mut self, listed: &[&'a Row], layout: &Layout) -> Result<Vec<Member>, FileError> {
        // Parents are in the child's family, unless the names alone tell all members apart.
        let by_name: FxHashMap<_, _> = self.names.iter().map(|name| name.1).zip(0..).collect();
        let (distinct, zero) = (by_name.len() == listed.len(), by_name.get("0"));
        if let Some(row) = zero.map(|&number| listed[number as usize])
            && layout.parents(row).contains(&"0")
        {
            let fault = "0 is both an ID and the mark of an unknown parent; remove this row, or \
                         write NA for unknown parents";
            return Err(row.error(fault));
        }
        let member = |row: &&'a Row| {
            // Many programs copy the IID where they have no FID.
            let (family, own) = layout.name(row)?;
            let family = if family == own && distinct { "" } else { family };
            let parents = layout.parents(row).map(|parent| match by_name.get(parent) {
                Some(&number) if distinct => Some(number),
                None if is_unknown(parent) => None,
                _ => Some(self.number((family, parent))),
            });
            Ok(Member { parents, sex: layout.sex(row) })
        };
        listed.iter().map(member).collect()
    }

    /// A parent who is a member but for [spelling](samples::likeness) would be added as a stranger.
    fn check_spelling(&self, listed: &[&Row], members: &[Member]) -> Result<(), FileError> {
        let folded = |&(family, name): &Name<'a>| (family, samples::likeness(name));
        let (own, added) = self.names.split_at(listed.len());
        let added: FxHashMap<_, _> = added.iter().map(folded).zip(listed.len() as u32..).collect();
        let twin = own.iter().find_map(|name| Some((name.1, *added.get(&folded(name))?)));
        let Some((member, parent)) = twin else { return Ok(()) };
        let child = members.iter().position(|child| child.parents.contains(&Some(parent)));
        Err(listed[child.unwrap_or(0)].error(format!(
            "the parent {} has no row, but {} has; spell them alike, or give the parent a row",
            quoted(self.names[parent as usize].1),
            quoted(member)
        )))
    }
}

/// Writes PLINK's `.fam` columns: FID, IID, father, mother, sex and a missing phenotype.
pub fn write(pedigree: &Pedigree, writer: impl Write) -> io::Result<()> {
    let (ids, mut writer) = (pedigree.samples(), BufWriter::new(writer));
    // Where a member is called 0, that cannot stand for nobody.
    let nobody = if ids.iter().any(|id| id.iid == "0") { "NA" } else { "0" };
    for (id, member) in ids.iter().zip(pedigree.members()) {
        let [father, mother] =
            member.parents.map(|p| p.map_or(nobody, |row| &ids[row as usize].iid));
        let sex = member.sex.map_or(0, |sex| if sex == Sex::Male { 1 } else { 2 });
        writeln!(writer, "{}\t{}\t{father}\t{mother}\t{sex}\t-9", id.fid_or_zero(), id.iid)?;
    }
    writer.flush()
}
