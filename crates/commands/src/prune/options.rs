//! The options of `prune`, and the cutoffs that follow from them.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use base::output::{with_suffix, without_suffix};
use grm_core::Kind;
use natora::Scale;

use crate::input::one_of;
use crate::{Error, Input, SourceOptions, ranges};

const METHODS: &[(&str, Method)] = &[
    ("maximum", Method::Maximum),
    ("heuristic", Method::Heuristic),
    ("all-relatives", Method::AllRelatives),
];
const SCALES: &[(&str, Scale)] = &[
    ("kinship", Scale::Kinship),
    ("relationship", Scale::Relationship),
    ("pi_hat", Scale::Relationship),
];
/// NAToRA's least value for breaking ties.
const LEAST_TIE: f64 = 0.01105;
/// On the scale of kinship, each factor of 2 is one degree.
const NEARBY: [f64; 3] = [0.5, 2.0, 4.0];
const SCAN_FROM: f64 = 0.25;

/// How to choose whom to keep; see [`natora::Method`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Method {
    /// The most people.
    #[default]
    Maximum,
    /// NAToRA's heuristic.
    Heuristic,
    /// Only those with no relative.
    AllRelatives,
}

impl Method {
    pub(super) fn name(self) -> &'static str {
        METHODS.iter().find(|&&(_, method)| method == self).map_or("", |(name, _)| name)
    }
}

/// The options of [`run`](super::run).
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[group(id = "pruning")]
#[command(group = clap::ArgGroup::new("limit").required(true).args(["cutoff", "degree"]))]
#[command(mut_arg("method", |method| method.long("measure").value_name("MEASURE").help(
    "What to compute from genotypes, or from an ARG's mutations [default: king]"
)))]
#[command(mut_arg("epochs", |epochs| epochs.hide(true)))]
#[command(mut_arg("ids", |ids| ids.help(
    "For a list of pairs, everyone, including those in no pair; else the samples' names, in order"
)))]
pub struct Options {
    /// Lists of pairs (three columns, .kin, .kin0, .genome, REAP, rel.dat), or genotypes, ARGs, a pedigree or matrices
    #[arg(value_name = "PAIRS|SOURCE", required = true)]
    pub inputs: Vec<Input>,
    /// Write PREFIX.keep, PREFIX.remove, PREFIX.families.tsv and PREFIX.json
    #[arg(short, long, value_name = "PREFIX")]
    pub output: PathBuf,
    /// A pair is related at this value or above, on the input's own scale
    #[arg(long, value_name = "X", value_parser = finite, allow_negative_numbers = true)]
    pub cutoff: Option<f64>,
    /// Relatives of this degree or closer are related: 0 (duplicates) to 4
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u8).range(..=i64::from(Scale::LAST_DEGREE)))]
    pub degree: Option<u8>,
    /// For --degree, what a list with no header holds; relationship and pi_hat are twice the kinship
    #[arg(long, value_parser = one_of(SCALES), ignore_case = true)]
    pub scale: Option<Scale>,
    /// Keep the most people; follow NAToRA's heuristic; or remove everyone who has a relative
    #[arg(id = "selection", long = "method", value_name = "METHOD", default_value = "maximum")]
    #[arg(value_parser = one_of(METHODS), ignore_case = true)]
    pub method: Method,
    /// For the heuristic, the values from A to B inclusive that decide between two relatives [default: NAToRA's]
    #[arg(long, value_name = "A:B", value_parser = ranges::range, allow_hyphen_values = true)]
    pub tie_range: Option<Range<f64>>,
    /// Without a proof, search on for up to this long; the result may then differ between runs
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Keep the most of these samples, or the most weight given rows of ID and weight; then the most people
    #[arg(long, value_name = "FILE")]
    pub prefer: Option<PathBuf>,
    /// Keep these samples, whatever it costs
    #[arg(long, value_name = "FILE")]
    pub must_keep: Option<PathBuf>,
    /// Also place everyone in as few unrelated sets as possible, in PREFIX.sets.tsv
    #[arg(long)]
    pub sets: bool,
    /// Also find the loss at 50 cutoffs, in PREFIX.scan.tsv
    #[arg(long)]
    pub scan: bool,
    /// The first and last of those [default: a quarter of the cutoff, and the largest value]
    #[arg(long, value_name = "A:B", value_parser = finite_range, allow_hyphen_values = true, requires = "scan")]
    pub scan_range: Option<Range<f64>>,
    /// For genotypes, also compare allele frequencies and the PCA before and after, in PREFIX.maf.tsv and PREFIX.pca.tsv
    #[arg(long)]
    pub checks: bool,
    /// Also write the network as .graphml or .gml; may be repeated
    #[arg(long, value_name = "FILE")]
    pub export: Vec<PathBuf>,
    /// More cutoffs to solve, for a front end to show. An empty list asks for half, twice and four
    /// times the chosen one.
    #[arg(skip)]
    pub other_cutoffs: Option<Vec<f64>>,
    /// What to make of an input that is no list of pairs.
    #[command(flatten)]
    pub source: SourceOptions,
}

fn finite(text: &str) -> Result<f64, String> {
    Some(ranges::number(text)?)
        .filter(|x| x.is_finite())
        .ok_or_else(|| "give a finite number".into())
}

fn finite_range(text: &str) -> Result<Range<f64>, String> {
    let is_finite = |range: &Range<f64>| (range.end - range.start).is_finite();
    Some(ranges::range(text)?).filter(is_finite).ok_or_else(|| "give both ends of the range".into())
}

fn seconds(text: &str) -> Result<Duration, String> {
    Duration::try_from_secs_f64(ranges::number(text)?).map_err(|_| "give 0 or more seconds".into())
}

/// The options' values on the scale of an input.
pub(super) struct Limits {
    pub cutoff: f64,
    pub method: natora::Method,
    pub others: Vec<f64>,
    pub scan_from: Option<f64>,
    /// No pair below this is needed.
    pub floor: f64,
}

impl Options {
    /// The output with this ending.
    pub fn path(&self, ending: &str) -> PathBuf {
        with_suffix(&self.output, ending)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let has_priorities = self.prefer.is_some() || self.must_keep.is_some();
        let is_graph = |path: &PathBuf| {
            [".graphml", ".gml"].iter().any(|ending| without_suffix(path, ending).is_some())
        };
        let fault =
            if self.method != Method::Maximum && (has_priorities || self.time_limit.is_some()) {
                "--prefer, --must-keep and --time-limit need the default method; drop --method"
            } else if self.method != Method::Heuristic && self.tie_range.is_some() {
                "--tie-range needs --method heuristic"
            } else if !self.export.iter().all(is_graph) {
                "end the name after --export in .graphml or .gml"
            } else if self.output.to_string_lossy().ends_with(std::path::is_separator) {
                "-o takes the start of the files' names, such as results/unrelated"
            } else if !self.source.genealogy.epochs.is_empty() {
                "prune takes one matrix; give --time in place of --epochs"
            } else if self.scan_range.as_ref().is_some_and(Range::is_empty) {
                "the range of the scan must rise"
            } else {
                return Ok(());
            };
        Err(Error::usage(fault))
    }

    /// The limits for a kind of matrix.
    pub(super) fn limits_of(&self, kind: Kind) -> Result<Limits, Error> {
        match kind {
            Kind::VarGrm | Kind::Tmrca => Err(Error::usage(format!(
                "a larger {} does not mean a closer relative; give kinships, a GRM or an eGRM",
                kind.name()
            ))),
            Kind::Grm | Kind::Egrm if self.degree.is_some() => Err(Error::usage(format!(
                "the {} takes only --cutoff, because shared ancestry inflates it; for --degree, give \
                 the genotypes or the ARG, from which KING's kinship is computed",
                kind.name()
            ))),
            _ => self.limits(Scale::of(kind)),
        }
    }

    /// The limits for values whose scale may be `known`.
    pub(super) fn limits(&self, known: Option<Scale>) -> Result<Limits, Error> {
        if known.zip(self.scale).is_some_and(|(known, given)| known != given) {
            return Err(Error::usage(
                "the input names its scale, and --scale names another; drop it",
            ));
        }
        let (cutoff, ties) = match (self.cutoff, self.degree, known.or(self.scale)) {
            (Some(cutoff), None, _) => (cutoff, LEAST_TIE..f64::INFINITY),
            (None, Some(degree), Some(scale)) => {
                let (cutoff, least) = (scale.cutoff(degree).zip(scale.cutoff(Scale::LAST_DEGREE)))
                    .ok_or_else(|| Error::usage("--degree goes from 0 to 4"))?;
                (cutoff, least..if cutoff > least { cutoff } else { scale.express(0.5) })
            }
            (None, Some(_), None) => {
                return Err(Error::usage(
                    "the input does not say what its values are; give --cutoff, or with --degree \
                     give --scale kinship or --scale relationship (twice the kinship, as PI_HAT is). \
                     A GRM takes only --cutoff, because shared ancestry inflates it",
                ));
            }
            _ => return Err(Error::usage("give either --cutoff or --degree")),
        };
        let ties = self.tie_range.clone().unwrap_or(ties);
        let (method, least_tie) = match self.method {
            Method::Maximum => (natora::Method::Maximum, None),
            Method::AllRelatives => (natora::Method::AllRelatives, None),
            Method::Heuristic => (
                natora::Method::Heuristic { ties: ties.start..=ties.end, order: Vec::new() },
                Some(ties.start),
            ),
        };
        let mut others = match self.other_cutoffs.as_deref() {
            Some([]) => NEARBY.map(|factor| factor * cutoff).to_vec(),
            given => given.unwrap_or_default().to_vec(),
        };
        others.retain(|&other| other != cutoff);
        others.sort_by(f64::total_cmp);
        others.dedup();
        let first =
            self.scan_range.as_ref().map_or(cutoff.min(SCAN_FROM * cutoff), |range| range.start);
        let scan_from = self.scan.then_some(first);
        let floor =
            others.iter().chain(&least_tie).chain(&scan_from).fold(cutoff, |a, &b| a.min(b));
        Ok(Limits { cutoff, method, others, scan_from, floor })
    }
}
