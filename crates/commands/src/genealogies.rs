//! Opening genealogies as the parts of one matrix.

mod options;

use std::path::{Path, PathBuf};

use arg_core::formats::{Content, Format, GenealogyFile};
use arg_core::{Genome, Outline};
use base::words::count;
use base::{FileError, InFile, Progress};
use egrm::Part;
use grm_core::formats::Settings;
use samples::Samples;

use crate::cohort::{Cohort, differs_from_first};
use crate::summary::bases;
use crate::{Error, Input, SampleOptions, Summary, VariantWeights, ranges};
pub use options::ArgOptions;

/// The genealogies of a command, with all the options that bear on them.
pub(crate) struct Genealogies<'a> {
    pub inputs: &'a [Input],
    pub options: &'a ArgOptions,
    pub samples: &'a SampleOptions,
    pub weights: &'a VariantWeights,
}

impl Genealogies<'_> {
    /// Every file that will be read.
    pub fn paths(&self) -> Vec<PathBuf> {
        let genealogies = self.inputs.iter().flat_map(|input| GenealogyFile::paths(&input.path));
        genealogies.chain(self.samples.paths().chain(&self.options.map).cloned()).collect()
    }

    /// Fails, before any work, if an input is missing or is given twice.
    pub fn check_distinct(&self) -> Result<(), FileError> {
        crate::input::check_distinct(self.inputs.iter().map(main_file))
    }

    pub fn egrm_options(&self) -> egrm::Options {
        let (default, VariantWeights { alpha, maf, mac }) =
            (egrm::Options::default(), self.weights.clone());
        egrm::Options {
            alpha: alpha.unwrap_or(default.alpha),
            epochs: match &self.options.time {
                Some(time) => vec![time.start, time.end],
                None if self.options.epochs.is_empty() => default.epochs,
                None => self.options.epochs.clone(),
            },
            minor_frequency: maf.unwrap_or(default.minor_frequency),
            minor_count: mac.unwrap_or(default.minor_count),
        }
    }

    /// How an epoch's matrix was computed.
    pub fn settings(&self, epoch: usize) -> Settings {
        let (options, egrm) = (self.options, self.egrm_options());
        let time = egrm.epochs[epoch]..egrm.epochs[epoch + 1];
        let paths = |paths: Vec<&PathBuf>| {
            paths.iter().map(|path| path.to_string_lossy().into_owned()).collect::<Vec<_>>()
        };
        crate::summary::settings(serde_json::json!({
            "inputs": paths(self.inputs.iter().map(|input| &input.path).collect()),
            "input_bytes": self.inputs.iter().map(file_bytes).collect::<Option<Vec<_>>>(),
            "alpha": egrm.alpha,
            "maf": self.weights.maf.as_ref().map(ranges::text),
            "mac": self.weights.mac.as_ref().map(ranges::text),
            "ploidy": self.samples.ploidy,
            "time": (time.start.is_finite() || time.end.is_finite()).then(|| ranges::text(&time)),
            "region": options.region.as_ref().map(ranges::text),
            "map": (!options.map.is_empty()).then(|| paths(options.map.iter().collect())),
            "keep_gaps": options.keep_gaps,
            "skip_first_tree": options.skip_first_tree,
            "burnin": options.burnin,
            "select": options.select.as_ref().map(|trees| format!("{}:{}", trees.start, trees.end)),
        }))
    }

    /// Opens the inputs one at a time, and `add`s each to what `start` makes of the first's samples.
    pub fn fold<T>(
        &self,
        summary: &mut Summary,
        progress: Progress,
        start: impl Fn(Samples) -> Result<T, egrm::Error>,
        add: impl Fn(&mut T, Part, Progress) -> Result<(), egrm::Error>,
    ) -> Result<T, Error> {
        self.check_distinct()?;
        let (maps, cohort) = (self.options.maps(self.inputs)?, Cohort::open(self.samples)?);
        let mut sum: Option<(T, Samples)> = None;
        for (index, (Input { path, .. }, map)) in self.inputs.iter().zip(maps).enumerate() {
            let ArgOptions { region, keep_gaps, skip_first_tree, .. } = self.options.clone();
            let genome = Genome { region, map, keep_gaps, skip_first_tree };
            let file = self.open(path, &genome, summary)?;
            let genealogy = file.genealogy();
            let rows = cohort.rows(genealogy.individuals(), summary);
            let (individuals, samples) = rows.in_file(path)?;
            let in_file = |error| Error::from(error).in_file(path);
            let (total, first) = match &mut sum {
                Some(sum) => sum,
                None => sum.insert((start(samples.clone()).map_err(in_file)?, samples.clone())),
            };
            let individuals = individuals
                .select(&first.rows_in(&samples).map_err(differs_from_first).in_file(path)?);
            if self.samples.ploidy.is_none() && may_be_diploid(&file, &individuals) {
                summary.note(
                    "Each row is a haplotype; --ploidy 2 makes individuals of adjacent pairs",
                );
            }
            let part = Part { genealogy, individuals: &individuals, genome: &genome };
            add(total, part, progress.part(index, self.inputs.len())).map_err(in_file)?;
        }
        sum.map(|(total, _)| total).ok_or_else(|| Error::usage("give at least one genealogy"))
    }

    pub fn open(
        &self,
        path: &Path,
        genome: &Genome,
        summary: &mut Summary,
    ) -> Result<GenealogyFile, Error> {
        let mut file = GenealogyFile::open(path)?;
        let outline = file.genealogy().outline();
        let (haplotypes, trees) =
            (count(outline.haplotypes, "haplotype"), count(outline.trees, "tree"));
        let over = outline
            .extent
            .as_ref()
            .map_or(String::new(), |all| format!(" over {}", bases(all.end - all.start)));
        summary.note(format!(
            "Read {} ({}): {haplotypes}, {trees}{over}",
            path.display(),
            file.format.name()
        ));
        match &mut file.content {
            Content::Trees(trees) => {
                if self.samples.ids.is_some()
                    || self.samples.ploidy.is_some_and(|ploidy| ploidy > 1)
                {
                    return Err(Error::usage(
                        "a phylogeny's tips have names and no order, so --ids and --ploidy do not apply",
                    ));
                }
                self.options
                    .choose_trees(trees, path, summary)
                    .map_err(|error| error.in_file(path))?
            }
            _ if self.options.burnin.is_some() || self.options.select.is_some() => {
                return Err(Error::usage(
                    "--burnin and --select are for phylogenies; use --region on an ARG",
                ));
            }
            _ => note_left_out(&outline, genome, path, summary),
        }
        Ok(file)
    }
}

fn main_file(input: &Input) -> PathBuf {
    GenealogyFile::paths(&input.path).swap_remove(0)
}

fn file_bytes(input: &Input) -> Option<u64> {
    Some(main_file(input).metadata().ok().filter(|file| file.is_file())?.len())
}

/// About the memory that a genealogy takes while it is open.
pub(crate) fn open_bytes(input: &Input) -> f64 {
    let factor = match Format::of(&input.path) {
        Some(Format::Relate) => 0.0,
        Some(Format::Tszip) => 12.0,
        Some(Format::Argn) => 6.0,
        _ => 2.5,
    };
    factor * file_bytes(input).unwrap_or(0) as f64
}

/// Relate's files, and the `.trees` made from them, do not say which haplotypes go together.
pub(crate) fn may_be_diploid(file: &GenealogyFile, rows: &arg_core::Individuals) -> bool {
    !matches!(file.content, Content::Trees(_))
        && rows.len() == rows.haplotype_count()
        && file.genealogy().individuals().haplotype_count().is_multiple_of(2)
}

fn note_left_out(outline: &Outline, genome: &Genome, path: &Path, summary: &mut Summary) {
    let (gaps, path) = (genome.gaps(outline), path.display());
    if !gaps.is_empty() {
        let (total, gaps) =
            (bases(gaps.iter().map(|gap| gap.end - gap.start).sum()), count(gaps.len(), "gap"));
        summary.note(format!(
            "Left out {total} of {path} in {gaps} with no sites; --keep-gaps keeps them"
        ));
    }
    if genome.skip_first_tree {
        summary.note(format!(
            "Left out the first tree of {path}, which ends at {}",
            outline.first_tree_end
        ));
    }
    if let (Some(map), Some(extent)) = (&genome.map, &outline.extent) {
        let region = genome.region.as_ref().unwrap_or(extent);
        let (start, end) = (extent.start.max(region.start), extent.end.min(region.end));
        let (first, last) = (map.points()[0].0, map.points()[map.points().len() - 1].0);
        let outside = (end - start) - (end.min(last) - start.max(first)).max(0.0);
        if outside > 0.0 {
            summary
                .note(format!("Left out {} of {path} beyond the ends of the map", bases(outside)));
        }
    }
}
