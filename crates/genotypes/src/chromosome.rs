//! Which chromosomes a name stands for.

use crate::Error;

/// A choice of chromosomes. Names match in any letter case, with or without `chr`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Chromosomes {
    /// Every one.
    All,
    /// All but X, Y, Z, W, the pseudo-autosomal regions and the mitochondrion.
    Autosomes,
    /// X alone, on which males count as haploid.
    X,
    /// Those named.
    Named(Vec<String>),
}

/// What PLINK numbers after the autosomes, in its order.
const AFTER_AUTOSOMES: [&str; 4] = ["X", "Y", "XY", "MT"];
const HUMAN_AUTOSOMES: u64 = 22;

impl Chromosomes {
    /// Whether the chromosome `name` is chosen, in a species with this many autosomes.
    /// ```
    /// use genotypes::Chromosomes::{Autosomes, X};
    ///
    /// assert!(Autosomes.contains("scaffold_7", None)?);
    /// assert!(Autosomes.contains("chr23", Some(29))? && X.contains("23", Some(22))?);
    /// assert!(Autosomes.contains("23", None).is_err());
    /// # Ok::<(), genotypes::Error>(())
    /// ```
    pub fn contains(&self, name: &str, autosomes: Option<u32>) -> Result<bool, Error> {
        let name = canonical(name, autosomes);
        match (self, name.parse(), autosomes) {
            (Self::All, ..) => Ok(true),
            (Self::Named(names), ..) => Ok(names.iter().any(|n| canonical(n, autosomes) == name)),
            (_, Ok(code), None) if code > HUMAN_AUTOSOMES => Err(Error::UnknownSpecies(code)),
            (_, Ok(code), Some(autosomes)) if code > u64::from(autosomes) => {
                Err(Error::NoSuchChromosome { code, autosomes })
            }
            (Self::X, ..) => Ok(name == "X"),
            (Self::Autosomes, ..) => {
                Ok(!AFTER_AUTOSOMES.iter().chain(&["Z", "W"]).any(|other| *other == name))
            }
        }
    }
}

fn canonical(name: &str, autosomes: Option<u32>) -> String {
    let upper = name.to_ascii_uppercase();
    let bare = upper.strip_prefix("CHR").unwrap_or(&upper);
    match (bare, bare.parse::<u64>()) {
        (_, Ok(code)) => {
            let past = autosomes.and_then(|autosomes| code.checked_sub(u64::from(autosomes) + 1));
            let named = past.and_then(|past| AFTER_AUTOSOMES.get(usize::try_from(past).ok()?));
            named.map_or_else(|| code.to_string(), |&name| name.to_owned())
        }
        ("M", _) => "MT".to_owned(),
        ("PAR1" | "PAR2", _) => "XY".to_owned(),
        _ => bare.to_owned(),
    }
}
