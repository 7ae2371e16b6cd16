//! Pedigrees: their kinship, random ones, and genotypes dropped through them.

mod descent;
mod gene_drop;
mod kinship;
mod mating;
mod sweep;

use std::sync::OnceLock;

use base::words::{examples, quoted};
use samples::{SampleId, Samples};

use descent::Descent;
pub use gene_drop::GeneDrop;
pub use genotypes::Sex;
pub use mating::{Generation, Mated};

/// Why members do not form a pedigree.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// Someone is their own ancestor.
    #[error(
        "{} is their own ancestor{}; correct one of these parents",
        quoted(&.ids[0]), through(&.ids[1..])
    )]
    Cycle {
        /// The row of the first of `ids`.
        row: usize,
        /// The members of the cycle, each a child of the next.
        ids: Vec<SampleId>,
    },
    /// Someone is both a father and a mother, and selfing was not allowed.
    #[error(
        "{} is both a father and a mother; correct that, or allow selfing if the species has \
         both sexes in one", quoted(.id)
    )]
    BothParents {
        /// The row of a child that they mother.
        row: usize,
        /// The parent.
        id: SampleId,
    },
    /// A parent's row does not exist.
    #[error("a parent of {} is in a row that does not exist", quoted(.0))]
    NoSuchRow(SampleId),
    /// Two members have one ID.
    #[error(transparent)]
    Samples(#[from] samples::Error),
}

fn through(ids: &[SampleId]) -> String {
    if ids.is_empty() { String::new() } else { format!(", through {}", examples(ids)) }
}

/// Whether one member may be both a father and a mother, as in many plants.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Selfing {
    /// It is taken for a mistake.
    #[default]
    Forbidden,
    /// It is allowed, even for one child.
    Allowed,
}

/// One row of a pedigree, apart from its ID.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Member {
    /// The rows of the father and the mother. An unknown parent is related to nobody else.
    pub parents: [Option<u32>; 2],
    /// The sex, if known. Kinship is autosomal, and does not depend on it.
    pub sex: Option<Sex>,
}

impl Member {
    /// A child of the members in these rows.
    pub fn child_of(father: u32, mother: u32) -> Self {
        Self { parents: [Some(father), Some(mother)], sex: None }
    }
}

/// Members and their parents, in any order. As a [`Relatedness`](grm_core::Relatedness) it is the
/// numerator relationship matrix: twice the kinship, and 1 + F on the diagonal.
/// ```
/// use base::Progress;
/// use sim_genealogy::pedigree::{Member, Pedigree, Selfing};
///
/// let (founder, child) = (Member::default(), Member::child_of);
/// let members = vec![founder, founder, child(0, 1), child(0, 1), child(2, 3)];
/// let ids = ["sire", "dam", "bull", "cow", "calf"];
/// let pedigree = Pedigree::new(ids, members, Selfing::Forbidden)?;
/// assert_eq!(pedigree.inbreeding(Progress::NONE)?, [0.0, 0.0, 0.0, 0.0, 0.25]);
/// assert_eq!(pedigree.pairs(0.75, Progress::NONE)?.pairs.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Pedigree {
    samples: Samples,
    members: Vec<Member>,
    descent: Descent,
    /// Worked out on first use, since writing a pedigree or dropping genes needs none of it.
    inbreeding: OnceLock<kinship::Inbreeding>,
}

impl Pedigree {
    /// Checks and orders the members.
    ///
    /// # Panics
    /// If there is not one ID for each member.
    pub fn new(
        ids: impl IntoIterator<Item: Into<SampleId>>,
        members: Vec<Member>,
        selfing: Selfing,
    ) -> Result<Self, Invalid> {
        let samples = Samples::new(ids)?;
        assert_eq!(samples.len(), members.len(), "each member needs one ID");
        let id = |row: u32| samples[row as usize].clone();
        let is_outside = |row: &u32| *row as usize >= members.len();
        if let Some(row) = members.iter().position(|m| m.parents.iter().flatten().any(is_outside)) {
            return Err(Invalid::NoSuchRow(samples[row].clone()));
        }
        let descent = Descent::new(&members).map_err(|rows| Invalid::Cycle {
            row: rows[0] as usize,
            ids: rows.into_iter().map(id).collect(),
        })?;
        if selfing == Selfing::Forbidden {
            let mut is_father = vec![false; members.len()];
            members.iter().filter_map(|m| m.parents[0]).for_each(|f| is_father[f as usize] = true);
            let mut mothers = (0..).zip(&members).filter_map(|(row, m)| Some((row, m.parents[1]?)));
            if let Some((row, both)) = mothers.find(|&(_, mother)| is_father[mother as usize]) {
                return Err(Invalid::BothParents { row, id: id(both) });
            }
        }
        Ok(Self { samples, members, descent, inbreeding: OnceLock::new() })
    }

    /// The IDs, in row order.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// The members, in row order.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The number of members with no known parent.
    pub fn founders(&self) -> usize {
        self.descent.generations.first().map_or(0, |ranks| ranks.len())
    }

    /// The number of members in the longest line of descent.
    pub fn generations(&self) -> usize {
        self.descent.generations.len()
    }
}
