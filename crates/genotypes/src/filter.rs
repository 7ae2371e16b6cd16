//! Which variants to use, and the count of what was used and left out.

use std::collections::BTreeMap;
use std::ops::Range;

use base::words::{count, number};

use crate::ld::Pruning;
use crate::{Chromosomes, Counts, Variant, VariantList};

/// Which variants to use. The default keeps them all. Ranges are half-open.
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    /// The chromosomes. With no choice, a stream has all of them and a matrix the autosomes.
    pub chromosomes: Option<Chromosomes>,
    /// The species' number of autosomes, which says what a numeric code above 22 means.
    pub autosomes: Option<u32>,
    /// Keep only these.
    pub extract: Option<VariantList>,
    /// Leave these out.
    pub exclude: Option<VariantList>,
    /// Leave out variants that fail their file's FILTER column.
    pub passed_only: bool,
    /// Leave out variants with several alternate alleles.
    pub biallelic_only: bool,
    /// The greatest share of samples with no call.
    pub max_missing: f64,
    /// The minor allele frequency.
    pub maf: Range<f64>,
    /// The frequency of the alternate allele, which in a genealogy is the derived one.
    pub frequency: Range<f64>,
    /// The copies of the minor allele.
    pub minor_count: Range<u32>,
    /// Of the variants that all other filters keep, leave out those in LD with an earlier one.
    pub pruning: Option<Pruning>,
    /// The samples are haploid though written as diploid; a heterozygous call is then missing.
    pub haploid: bool,
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            chromosomes: None,
            autosomes: None,
            extract: None,
            exclude: None,
            passed_only: false,
            biallelic_only: false,
            max_missing: 1.0,
            maf: 0.0..f64::INFINITY,
            frequency: 0.0..f64::INFINITY,
            minor_count: 0..u32::MAX,
            pruning: None,
            haploid: false,
        }
    }
}

impl Filter {
    /// The first reason to leave a variant out that needs no other variant.
    pub(crate) fn refuses(&self, variant: &Variant, counts: &Counts) -> Option<Reason> {
        let listed = |list: &Option<VariantList>| list.as_ref().map(|list| list.contains(variant));
        let tests = [
            (listed(&self.extract) == Some(false), Reason::NotListed),
            (listed(&self.exclude) == Some(true), Reason::Excluded),
            (self.passed_only && variant.failed, Reason::Failed),
            (self.biallelic_only && variant.is_multiallelic(), Reason::Multiallelic),
            (counts.missing_rate() > self.max_missing, Reason::MissingRate),
            (!self.maf.contains(&counts.maf()), Reason::Maf),
            (!self.frequency.contains(&counts.frequency()), Reason::Frequency),
            (!self.minor_count.contains(&counts.minor_count()), Reason::MinorCount),
        ];
        tests.into_iter().find_map(|(fails, reason)| fails.then_some(reason))
    }
}

/// Why a variant was left out. The filters apply in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`describe` says what each is")]
pub enum Reason {
    NotAutosomal,
    Chromosome,
    NotListed,
    Excluded,
    Failed,
    Multiallelic,
    MissingRate,
    Maf,
    Frequency,
    MinorCount,
    Linked,
}

impl Reason {
    /// Words that follow a number of variants.
    pub fn describe(self) -> &'static str {
        match self {
            Self::NotAutosomal => "not on an autosome",
            Self::Chromosome => "not on the chosen chromosomes",
            Self::NotListed => "not in the list of variants to keep",
            Self::Excluded => "in the list of variants to exclude",
            Self::Failed => "with a FILTER other than PASS",
            Self::Multiallelic => "with more than two alleles",
            Self::MissingRate => "over the limit on the missing rate",
            Self::Maf => "outside the range of minor allele frequency (--maf)",
            Self::Frequency => "outside the range of allele frequency",
            Self::MinorCount => "outside the range of minor allele count",
            Self::Linked => "pruned for LD",
        }
    }
}

/// What a pass over genotypes read, used and left out.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Summary {
    /// The samples.
    pub samples: usize,
    /// The variants that were read.
    pub read: usize,
    /// Those that the filters kept, which the counts below are of.
    pub used: usize,
    /// The others, each under the first filter that took it.
    pub left_out: BTreeMap<Reason, usize>,
    /// The sites of an alignment that do not vary, and are not counted as read.
    pub constant_sites: usize,
    /// Variants with several alternate alleles, which were pooled.
    pub multiallelic: usize,
    /// Variants that show one allele or none.
    pub monomorphic: usize,
    /// Variants whose calls are all haploid.
    pub haploid: usize,
    /// Calls that are missing.
    pub missing_calls: u64,
    /// Those of them that the file gives as heterozygous, in a sample that is haploid.
    pub heterozygous_haploid_calls: u64,
}

impl Summary {
    pub(crate) fn add(&mut self, variant: &Variant, counts: &Counts) {
        self.used += 1;
        self.multiallelic += usize::from(variant.is_multiallelic());
        self.monomorphic += usize::from(counts.minor_count() == 0);
        self.haploid += usize::from(variant.haploid);
        self.missing_calls += u64::from(counts.missing());
    }

    pub(crate) fn why_empty(&self) -> String {
        if self.read == 0 {
            return match self.constant_sites {
                0 => "the input holds none".to_owned(),
                sites => format!("the sequences agree at {}", count(sites, "site")),
            };
        }
        let describe = |(reason, &n): (&Reason, _)| format!("{} {}", number(n), reason.describe());
        let reasons: Vec<_> = self.left_out.iter().map(describe).collect();
        let read = count(self.read, "variant");
        format!("of {read}, the filters took {}; loosen them", reasons.join(", and "))
    }
}
