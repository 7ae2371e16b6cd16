//! The options that say which matrix genotypes stand for.

use std::path::PathBuf;

use base::words::count;
use grm_canonical::{Dosage, Frequencies, Method, Report, Weights, ldak};

use crate::input::one_of;
use crate::variants::note_pass;
use crate::{Error, Summary, VariantWeights, ranges};

const METHODS: &[(&str, Method)] = &[
    ("gcta", Method::Gcta),
    ("vanraden1", Method::VanRaden1),
    ("vanraden2", Method::VanRaden2),
    ("ldak", Method::Ldak),
    ("dominance", Method::Dominance),
    ("king", Method::King),
];
const DOSAGES: &[(&str, Dosage)] = &[
    ("equal", Dosage::EqualVariance),
    ("full", Dosage::FullCompensation),
    ("none", Dosage::NoCompensation),
];

/// Which matrix to make of genotypes.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Matrix of genotypes")]
pub struct GrmDefinition {
    /// The definition of relatedness [default: gcta]
    #[arg(long, value_parser = one_of(METHODS), ignore_case = true)]
    pub method: Option<Method>,
    /// A weight for each variant: rows of ID and weight, or LDAK's weights.all
    #[arg(long, value_name = "FILE")]
    pub snp_weights: Option<PathBuf>,
    /// Allele frequencies to use: rows of ID, allele and frequency, or PLINK's .afreq or .frq
    #[arg(long, value_name = "FILE")]
    pub frequencies: Option<PathBuf>,
    /// For --chr X, the dosage compensation: the sexes have equal variance, or it is full or none
    #[arg(long, default_value = "equal", value_parser = one_of(DOSAGES), ignore_case = true)]
    pub x_dosage: Dosage,
    /// For ldak, the distance in bases within which variants are linked [default: 100000]
    #[arg(long, value_name = "BASES", value_parser = ranges::whole, conflicts_with = "snp_weights")]
    pub ldak_window: Option<u64>,
    /// For ldak, do not thin out near-duplicates first
    #[arg(long, conflicts_with = "snp_weights")]
    pub no_thin: bool,
}

impl GrmDefinition {
    pub(crate) fn method(&self) -> Method {
        self.method.unwrap_or_default()
    }

    pub(crate) fn method_name(&self) -> Option<&'static str> {
        METHODS.iter().find(|(_, method)| *method == self.method()).map(|&(name, _)| name)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.snp_weights.iter().chain(&self.frequencies)
    }

    pub(crate) fn open(
        &self,
        weights: &VariantWeights,
        pairwise: Option<bool>,
    ) -> Result<grm_canonical::Options, Error> {
        if self.method() != Method::Ldak && (self.ldak_window.is_some() || self.no_thin) {
            return Err(Error::usage("--ldak-window and --no-thin need --method ldak"));
        }
        let window = self.ldak_window.unwrap_or(ldak::Settings::default().window);
        Ok(grm_canonical::Options {
            method: self.method(),
            pairwise,
            alpha: weights.alpha,
            weights: self.snp_weights.as_deref().map(Weights::open).transpose()?,
            frequencies: self.frequencies.as_deref().map(Frequencies::open).transpose()?,
            ldak: ldak::Settings { window, thin: !self.no_thin },
            dosage: self.x_dosage,
        })
    }
}

pub(crate) fn note_report(report: &Report, summary: &mut Summary) {
    note_pass(&report.genotypes, summary);
    summary.tally(report.weightless, "variant", "Left out for having no weight");
    summary.tally(report.uncalled, "variant", "Left out for having no call");
    summary.tally(report.unbinned, "variant", "Left out for being in no bin");
    if report.own_frequency > 0 {
        let variants = count(report.own_frequency, "variant");
        summary.note(format!(
            "The samples' own frequency stood in for {variants} that --frequencies lacks"
        ));
    }
}
