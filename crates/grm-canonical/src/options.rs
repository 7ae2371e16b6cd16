//! Which matrix to compute.

use genotypes::{Chromosomes, Filter, Genotypes, Sex};

use crate::{Error, Frequencies, Weights, ldak};

/// A definition of relatedness.
///
/// With c a call less its mean (0 if missing), h = 2p(1-p) and w a variant's weight, the GRMs
/// divide S = Σ w h^α c c′ by something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Method {
    /// Each entry by the number of variants that both samples have, as GCTA and PLINK do.
    #[default]
    Gcta,
    /// By Σh, with α = 0.
    VanRaden1,
    /// By the number of variants.
    VanRaden2,
    /// By its mean diagonal, with weights that even out linkage disequilibrium.
    Ldak,
    /// As GCTA, for the dominance deviations.
    Dominance,
    /// Not a GRM, but KING-robust kinship.
    King,
}

/// How a male's single X compares with a female's two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Dosage {
    /// The sexes have the same variance, as in GCTA's X-chromosome GRM.
    #[default]
    EqualVariance,
    /// It acts as two copies.
    FullCompensation,
    /// It acts as one.
    NoCompensation,
}

/// Which matrix to compute. The default is GCTA's.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Options {
    /// The definition.
    pub method: Method,
    /// Whether to divide each entry by its own count of variants, or to impute missing calls by
    /// their mean. By default only GCTA's and the dominance matrix are divided so.
    pub pairwise: Option<bool>,
    /// The power of heterozygosity that scales each variant: by default -1, or 0 for VanRaden 1.
    pub alpha: Option<f64>,
    /// The variants' weights. With [`Method::Ldak`], they replace those that it would compute.
    pub weights: Option<Weights>,
    /// Allele frequencies to use in place of the samples' own.
    pub frequencies: Option<Frequencies>,
    /// How [`Method::Ldak`] computes its weights.
    pub ldak: ldak::Settings,
    /// How males are scaled when the filter chooses [`Chromosomes::X`].
    pub dosage: Dosage,
}

impl Options {
    /// The α that applies.
    pub fn alpha(&self) -> f64 {
        self.alpha.unwrap_or(if self.method == Method::VanRaden1 { 0.0 } else { -1.0 })
    }

    /// Whether each entry is divided by its own count of variants.
    pub fn is_pairwise(&self) -> bool {
        self.pairwise.unwrap_or(matches!(self.method, Method::Gcta | Method::Dominance))
    }

    /// About the most bytes that [`grm_rows`](crate::grm_rows) needs for `samples`: those that do
    /// not depend on the rows, and those for each entry of each matrix that is open.
    pub fn working_bytes(&self, samples: usize) -> (f64, f64) {
        // A block of calls, at two bits each, is held in up to five forms.
        let blocks = 5.0 * (crate::sum::BLOCK / 4 * samples) as f64;
        match self.method {
            Method::King => (blocks + crate::king::counting_bytes(samples), 16.0),
            _ => (blocks, if self.is_pairwise() { 16.0 } else { 8.0 }),
        }
    }

    /// Fails if the options contradict each other or the filter. Computing checks this too.
    pub fn check(&self, filter: &Filter) -> Result<(), Error> {
        let scaled = self.alpha.is_some() || self.weights.is_some() || self.frequencies.is_some();
        let fault = match self.method {
            _ if !(-4.0..=4.0).contains(&self.alpha()) => "--alpha must be from -4 to 4",
            Method::King if scaled => "KING takes no --alpha, weights or frequencies; drop them",
            Method::Ldak if self.is_pairwise() => {
                "LDAK's matrix has no pairwise form; drop --pairwise"
            }
            Method::Ldak | Method::Dominance | Method::King if on_x(filter) => {
                "the X chromosome has only the gcta, vanraden1 and vanraden2 matrices"
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(fault.to_owned()))
    }

    /// What each sample's row and column are multiplied by.
    pub(crate) fn sample_scales(&self, genotypes: &Genotypes, filter: &Filter) -> Vec<f64> {
        let male = match self.dosage {
            _ if !on_x(filter) || filter.haploid => 1.0,
            Dosage::EqualVariance => std::f64::consts::FRAC_1_SQRT_2,
            Dosage::FullCompensation => 1.0,
            Dosage::NoCompensation => 0.5,
        };
        genotypes
            .sexes()
            .iter()
            .map(|&sex| if sex == Some(Sex::Male) { male } else { 1.0 })
            .collect()
    }
}

fn on_x(filter: &Filter) -> bool {
    filter.chromosomes == Some(Chromosomes::X)
}

/// The filter, with the autosomes if it chooses no chromosomes.
pub(crate) fn with_autosomes(filter: &Filter) -> Filter {
    let chromosomes = filter.chromosomes.clone().or(Some(Chromosomes::Autosomes));
    Filter { chromosomes, ..filter.clone() }
}
