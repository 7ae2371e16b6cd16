//! What is known of a variant besides its calls.

use std::fmt;

use compact_str::{CompactString, format_compact};

/// The place, name and alleles of a variant.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Variant {
    /// The chromosome, as its file spells it.
    pub chromosome: CompactString,
    /// The position, as its file counts it; 0 if it has none.
    pub position: u64,
    /// The name; `.` if it has none.
    pub id: CompactString,
    /// The allele that calls do not count: REF, or column 6 of a `.bim`.
    pub reference: CompactString,
    /// The alleles that calls count, with commas between them: ALT, or column 5 of a `.bim`.
    pub alternate: CompactString,
    /// Whether every call is of one allele, and so stored as 0 or 2.
    pub haploid: bool,
    /// Whether the file's FILTER column names a failed test.
    pub failed: bool,
}

impl Variant {
    /// A diploid variant whose alleles are called `0` and `1`.
    pub fn new(chromosome: &str, position: u64, id: &str) -> Self {
        let (chromosome, id) = (chromosome.into(), id.into());
        let (reference, alternate) = ("0".into(), "1".into());
        Self { chromosome, position, id, reference, alternate, haploid: false, failed: false }
    }

    /// The name that lists know it by: its ID, or else `chromosome:position`.
    pub fn name(&self) -> CompactString {
        match self.id.as_str() {
            "." | "" => format_compact!("{}:{}", self.chromosome, self.position),
            _ => self.id.clone(),
        }
    }

    /// Whether its calls pool several alternate alleles.
    pub fn is_multiallelic(&self) -> bool {
        self.alternate.as_bytes().contains(&b',')
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name())
    }
}

/// The calls and alleles of one variant, counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Counts {
    /// The samples whose call is 0, 1, 2 and [`MISSING`](crate::MISSING).
    pub calls: [u32; 4],
    /// The called alleles: one for each haploid sample and two for each diploid.
    pub alleles: u32,
    /// Those of them that are not the reference.
    pub alternate: u32,
}

impl Counts {
    /// The counts of `calls`, of which `haploid` are the homozygous-looking calls of haploids.
    pub(crate) fn new(calls: [u32; 4], haploid: [u32; 4]) -> Self {
        let alleles = 2 * (calls[0] + calls[1] + calls[2]) - haploid[0] - haploid[2];
        Self { calls, alleles, alternate: calls[1] + 2 * calls[2] - haploid[2] }
    }

    /// The share of alleles that are not the reference; 0 if nobody is called.
    pub fn frequency(&self) -> f64 {
        f64::from(self.alternate) / f64::from(self.alleles.max(1))
    }

    /// The copies of the rarer allele.
    pub fn minor_count(&self) -> u32 {
        self.alternate.min(self.alleles - self.alternate)
    }

    /// The minor allele frequency; 0 if nobody is called.
    pub fn maf(&self) -> f64 {
        f64::from(self.minor_count()) / f64::from(self.alleles.max(1))
    }

    /// The samples with no call.
    pub fn missing(&self) -> u32 {
        self.calls[3]
    }

    /// The share of samples with no call.
    pub fn missing_rate(&self) -> f64 {
        f64::from(self.missing()) / f64::from(self.calls.iter().sum::<u32>().max(1))
    }
}
