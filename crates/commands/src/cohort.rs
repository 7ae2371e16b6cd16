//! Naming the samples of an input, and choosing among them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use arg_core::Individuals;
use base::words::{count, examples, number};
use base::{FileError, InFile};
use samples::{IdList, Samples};

use crate::Summary;

/// The samples' names, and which to use.
#[derive(Debug, Clone, PartialEq, Eq, Default, clap::Args)]
#[command(next_help_heading = "Samples")]
pub struct SampleOptions {
    /// The samples' names, in the input's order: a list, .fam, .sample or .poplabels file
    #[arg(long, value_name = "FILE")]
    pub ids: Option<PathBuf>,
    /// Use only these samples; frequencies are counted among them
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,
    /// For an ARG, make a sample of every N adjacent haplotypes [default: its own individuals]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub ploidy: Option<u8>,
    #[doc(hidden)]
    #[arg(skip)]
    pub replaced: Option<Replaced>,
}

/// The names that a run's first input had before `--ids` replaced them.
type Replaced = Arc<OnceLock<Samples>>;

impl SampleOptions {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.ids.iter().chain(&self.keep)
    }

    /// A copy whose own copies all take the same input for the first.
    pub(crate) fn shared(&self) -> Self {
        Self { replaced: Some(Replaced::default()), ..self.clone() }
    }
}

/// The lists of [`SampleOptions`], read once for all inputs.
pub(crate) struct Cohort<'a> {
    ids: Option<(&'a Path, Samples)>,
    keep: Option<(&'a Path, IdList)>,
    ploidy: Option<usize>,
    replaced: Replaced,
}

impl<'a> Cohort<'a> {
    pub fn open(options: &'a SampleOptions) -> Result<Self, FileError> {
        let list = |path: &'a Option<PathBuf>| {
            path.as_deref().map(|path| Ok::<_, FileError>((path, IdList::open(path)?)))
        };
        let distinct = |(path, list): (_, IdList)| {
            Samples::new(list.ids).map(|ids| (path, ids)).map_err(FileError::new).in_file(path)
        };
        let ids = list(&options.ids).transpose()?.map(distinct).transpose()?;
        let (keep, ploidy) = (list(&options.keep).transpose()?, options.ploidy.map(usize::from));
        Ok(Self { ids, keep, ploidy, replaced: options.replaced.clone().unwrap_or_default() })
    }

    /// The given names, if there are any, in place of an input's `own`. They go by position in the
    /// first input, which later ones join by their own names.
    pub fn rename(&self, own: &Samples) -> Result<Samples, FileError> {
        match &self.ids {
            None => Ok(own.clone()),
            Some((path, ids)) if ids.len() != own.len() => {
                Err(miscount(path, ids, &count(own.len(), "sample")))
            }
            Some((_, ids)) => {
                Ok(ids.select(&own.rows_in(&self.old_names(own, ids)).map_err(differs_from_first)?))
            }
        }
    }

    /// The names that `ids` stand for, in an input that has the names `own`.
    fn old_names(&self, own: &Samples, ids: &Samples) -> Samples {
        let first = self.replaced.get_or_init(|| own.clone());
        let fitting = [first, ids].into_iter().find(|names| own.rows_in(names).is_ok());
        fitting.unwrap_or(if *own == Samples::unnamed(own.len()) { own } else { first }).clone()
    }

    /// The given names.
    pub fn ids(&self) -> Option<Samples> {
        self.ids.as_ref().map(|(_, ids)| ids.clone())
    }

    /// The rows to keep, if not all.
    pub fn kept(
        &self,
        samples: &Samples,
        summary: &mut Summary,
    ) -> Result<Option<Vec<usize>>, FileError> {
        let Some((path, list)) = &self.keep else { return Ok(None) };
        let (rows, unknown) = list.rows_of(samples).map_err(FileError::new).in_file(path)?;
        let (kept, all) = (number(rows.len()), count(samples.len(), "sample"));
        summary.note(format!("Kept {kept} of {all}, as {} lists", path.display()));
        summary.note_unmatched(&unknown, path);
        Ok(Some(rows))
    }

    /// The kept rows of a genealogy whose file has the individuals `own`, and their names.
    pub fn rows(
        &self,
        own: Individuals,
        summary: &mut Summary,
    ) -> Result<(Individuals, Samples), FileError> {
        let (individuals, samples) = match self.ids.clone() {
            Some((path, ids)) => self.name(own, path, ids)?,
            None => named(regroup(&own, self.ploidy)?)?,
        };
        Ok(match self.kept(&samples, summary)? {
            Some(rows) => (individuals.select(&rows), samples.select(&rows)),
            None => (individuals, samples),
        })
    }

    /// `ids` name the rows, or else the file's individuals, or else adjacent pairs of haplotypes.
    fn name(
        &self,
        own: Individuals,
        path: &Path,
        ids: Samples,
    ) -> Result<(Individuals, Samples), FileError> {
        let ploidy = self.ploidy;
        let (rows, haplotypes) = (regroup(&own, ploidy)?, own.haplotype_count());
        let people = match ids.len() {
            names if names == rows.len() => return Ok((self.in_first_order(rows, &ids)?, ids)),
            names if names == own.len() => Some(own),
            names if 2 * names == haplotypes && own.len() == haplotypes => own.with_ploidy(2).ok(),
            _ => None,
        };
        match (people, ploidy) {
            (Some(people), None) => Ok((self.in_first_order(people, &ids)?, ids)),
            (Some(people), Some(1)) => {
                let names = ids.iter().map(|id| id.iid.clone()).collect();
                named(regroup(&self.in_first_order(people, &ids)?.named(Some(names)), ploidy)?)
            }
            _ => Err(miscount(
                path,
                &ids,
                &format!("{} with {}", count(rows.len(), "row"), count(haplotypes, "haplotype")),
            )),
        }
    }

    /// Given names go by position in the first file. Later files that have names join it by those.
    fn in_first_order(&self, own: Individuals, ids: &Samples) -> Result<Individuals, FileError> {
        if own.names().is_none() {
            return Ok(own);
        }
        let (own, names) = named(own)?;
        Ok(own.select(&self.old_names(&names, ids).rows_in(&names).map_err(differs_from_first)?))
    }
}

pub(crate) fn differs_from_first(error: samples::Error) -> FileError {
    FileError::new(format!("compared with the first input, {error}; list those to use with --keep"))
}

fn regroup(own: &Individuals, ploidy: Option<usize>) -> Result<Individuals, FileError> {
    let regrouped = ploidy.map_or(Ok(own.clone()), |ploidy| own.with_ploidy(ploidy));
    regrouped.map_err(|error| FileError::new(format!("{error}; check --ploidy")))
}

pub(crate) fn named(individuals: Individuals) -> Result<(Individuals, Samples), FileError> {
    let samples = match individuals.names() {
        Some(names) => Samples::new(names.iter().map(String::as_str)).map_err(FileError::new)?,
        None => Samples::unnamed(individuals.len()),
    };
    Ok((individuals, samples))
}

fn miscount(path: &Path, ids: &Samples, wanted: &str) -> FileError {
    let (names, some) = (count(ids.len(), "name"), examples(ids.iter()));
    FileError::new(format!(
        "{names} ({some}) do not fit the input's {wanted}; give one name for each, in order"
    ))
    .in_file(path)
}
