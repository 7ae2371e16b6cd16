//! The options that choose a part of genealogies.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arg_core::GeneticMap;
use arg_core::formats::maps::Maps;
use arg_core::formats::newick::TreeFile;
use base::words::{count, number};
use base::{FileError, InFile};

use crate::{Error, Input, Summary, ranges};

const DEFAULT_BURNIN: f64 = 0.25;

/// Which part of a genealogy to use.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Genealogies")]
pub struct ArgOptions {
    /// Only branches from time A up to B, in the file's units
    #[arg(long, value_name = "A:B", value_parser = ranges::range, allow_hyphen_values = true)]
    pub time: Option<Range<f64>>,
    /// One result for the epoch from each time to the next, such as 0,100,inf
    #[arg(long, value_name = "T0,T1,…", value_delimiter = ',', value_parser = ranges::number)]
    #[arg(conflicts_with = "time", allow_hyphen_values = true)]
    pub epochs: Vec<f64>,
    /// Only positions from A up to B
    #[arg(long, value_name = "A:B", value_parser = ranges::range)]
    pub region: Option<Range<f64>>,
    /// Weigh by genetic length: one map for each input, or one of all chromosomes
    #[arg(long, value_name = "FILE")]
    pub map: Vec<PathBuf>,
    /// Count long stretches with no sites too, and Relate's stretch before its first SNP
    #[arg(long)]
    pub keep_gaps: bool,
    /// Leave out each input's first tree, as the eGRM paper did
    #[arg(long)]
    pub skip_first_tree: bool,
    /// The share of each file's phylogenies to discard from its start [default: 0.25]
    #[arg(long, value_name = "SHARE")]
    pub burnin: Option<f64>,
    /// Only each file's phylogenies from A up to B, counted from 0
    #[arg(long, value_name = "A:B", value_parser = ranges::indexes, conflicts_with = "burnin")]
    pub select: Option<Range<usize>>,
}

impl ArgOptions {
    /// What sets each epoch's files apart, if there are epochs.
    pub(crate) fn epoch_tags(&self) -> Vec<Option<String>> {
        match &self.epochs[..] {
            [] => vec![None],
            times => {
                times.array_windows().map(|[start, end]| Some(format!("{start}-{end}"))).collect()
            }
        }
    }

    /// Leaves the phylogenies that `--burnin` or `--select` choose.
    pub(super) fn choose_trees(
        &self,
        file: &mut TreeFile,
        path: &Path,
        summary: &mut Summary,
    ) -> Result<(), Error> {
        let (all, burnin) = (file.phylogenies.trees().len(), self.burnin.unwrap_or(DEFAULT_BURNIN));
        if !(0.0..1.0).contains(&burnin) {
            return Err(Error::usage(
                "--burnin is a share, from 0 up to 1; --select takes tree numbers",
            ));
        }
        // The small term keeps 0.29 of 100 trees from being 28.
        let chosen = self.select.clone().unwrap_or((burnin * all as f64 + 1e-9) as usize..all);
        file.phylogenies.select(chosen.clone());
        let (used, path) = (file.phylogenies.trees().len(), path.display());
        if used == 0 {
            return Err(FileError::new(format!(
                "none of its {} is chosen; check --select and --burnin",
                count(all, "tree")
            ))
            .into());
        }
        if used < all {
            let why = if self.select.is_some() { "not selected" } else { "burn-in; see --burnin" };
            summary.note(format!("Left out {} of the trees of {path} ({why})", number(all - used)));
        }
        if file.unfinished {
            summary.note(format!("Left out the unfinished last tree of {path}"));
        }
        Ok(())
    }

    /// Each input's map. A chromosome is never guessed from a file's name or place.
    pub(super) fn maps(&self, inputs: &[Input]) -> Result<Vec<Option<Arc<GeneticMap>>>, Error> {
        let paths = &self.map;
        let files = paths.iter().map(|path| Maps::open(path)).collect::<Result<Vec<_>, _>>()?;
        let by_name = matches!(&files[..], [only] if only.names_chromosomes())
            && inputs.iter().all(|input| input.chromosome.is_some());
        if !(files.is_empty() || files.len() == inputs.len() || by_name) {
            return Err(Error::usage(
                "give --map once for each input, in the same order; or give one map with a chromosome \
                 column and write the inputs as CHR=FILE",
            ));
        }
        let of = |(index, input): (usize, &Input)| {
            let index = if by_name { 0 } else { index };
            files
                .get(index)
                .map(|maps| maps.of(input.chromosome.as_deref()).in_file(&paths[index]))
                .transpose()
        };
        Ok(inputs.iter().enumerate().map(of).collect::<Result<_, _>>()?)
    }
}
