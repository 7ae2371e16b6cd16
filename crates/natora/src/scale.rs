//! Degrees of relationship as cutoffs.

use grm_core::Kind;

/// The least kinship of each degree, 2^-(degree + 1.5), in the digits that KING and NAToRA use.
const LEAST_KINSHIP: [f64; 5] = [0.3535, 0.1768, 0.0884, 0.0442, 0.0221];

/// A scale on which a value tells the degree of a relationship.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// A parent and child have ¼, as in KING and REAP.
    Kinship,
    /// Twice the kinship, as PLINK's PI_HAT and a pedigree's relationship matrix are.
    Relationship,
}

impl Scale {
    /// The most distant degree that has a cutoff. Degree 0 is duplicates and identical twins.
    pub const LAST_DEGREE: u8 = LEAST_KINSHIP.len() as u8 - 1;

    /// The scale of a kind of matrix. A GRM or eGRM has none, since shared ancestry inflates it.
    pub fn of(kind: Kind) -> Option<Self> {
        match kind {
            Kind::King | Kind::Kinship => Some(Self::Kinship),
            Kind::Pedigree => Some(Self::Relationship),
            _ => None,
        }
    }

    /// The cutoff at which relatives of this degree and closer are related.
    /// ```
    /// assert_eq!(natora::Scale::Kinship.cutoff(2), Some(0.0884));
    /// assert_eq!(natora::Scale::Relationship.cutoff(2), Some(0.1768));
    /// ```
    pub fn cutoff(self, degree: u8) -> Option<f64> {
        LEAST_KINSHIP.get(usize::from(degree)).map(|&kinship| self.express(kinship))
    }

    /// A kinship on this scale.
    pub fn express(self, kinship: f64) -> f64 {
        match self {
            Self::Kinship => kinship,
            Self::Relationship => 2.0 * kinship,
        }
    }
}
