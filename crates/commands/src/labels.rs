//! The groups that samples are said to belong to.

use std::collections::BTreeSet;
use std::path::Path;

use arg_core::Arg;
use arg_core::formats::{Content, Format, GenealogyFile};
use base::words::{count, examples, number};
use base::{FileError, InFile};
use samples::Samples;
use samples::table::{JoinOptions, SampleTable, Values};

use crate::cohort::Cohort;
use crate::{SampleOptions, Summary};

/// A label, or none, for each sample.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    /// The distinct labels: numbers by size, and then words.
    pub names: Vec<String>,
    /// Each sample's place in `names`.
    pub of: Vec<Option<u32>>,
}

impl Labels {
    /// Reads a column of a table, or the populations of a tree sequence.
    pub(crate) fn open(
        path: &Path,
        column: Option<&str>,
        samples: &Samples,
        options: &SampleOptions,
        summary: &mut Summary,
    ) -> Result<Self, FileError> {
        let table = match Format::of(path).map(|_| GenealogyFile::open(path)).transpose()? {
            None => SampleTable::open(path)?,
            Some(GenealogyFile { content: Content::Arg(arg), .. }) => {
                populations(&arg, options).in_file(path)?.named(path)
            }
            Some(_) => {
                let message = "only a tree sequence has populations; give a table of ID and label";
                return Err(FileError::new(message).in_file(path));
            }
        };
        let table = table.join(samples, &JoinOptions::default())?;
        let labels = Self::new(table.labels(column.map(|name| table.column(name)).transpose()?)?);
        let unlabelled = labels.of.iter().filter(|label| label.is_none()).count();
        if unlabelled == samples.len() {
            let message =
                format!("none of the samples ({}) has a label here", examples(samples.iter()));
            return Err(FileError::new(message).in_file(path));
        }
        summary.note(format!("{}, with {}", table.summary(), count(labels.names.len(), "label")));
        if unlabelled > 0 {
            summary.note(format!(
                "Unlabelled, so grey in plots and left out of the separation index: {}",
                number(unlabelled)
            ));
        }
        Ok(labels)
    }

    pub(crate) fn new(texts: Vec<Option<String>>) -> Self {
        fn key(text: &str) -> (i64, &str) {
            (text.parse().unwrap_or(i64::MAX), text)
        }
        let distinct: BTreeSet<_> = texts.iter().flatten().map(|text| key(text)).collect();
        let keys = Vec::from_iter(distinct);
        let place = |text: &String| keys.partition_point(|&other| other < key(text)) as u32;
        Self {
            of: texts.iter().map(|text| text.as_ref().map(place)).collect(),
            names: keys.iter().map(|&(_, name)| name.to_owned()).collect(),
        }
    }
}

/// The population of each row that the options make of an ARG, by name if it has one.
fn populations(arg: &Arg, options: &SampleOptions) -> Result<SampleTable, FileError> {
    let (individuals, samples) =
        Cohort::open(options)?.rows(arg.individuals(), &mut Summary::default())?;
    let firsts = individuals.haplotypes().iter().map(|haplotypes| haplotypes[0]);
    let column = arg.populations(firsts).into_iter().map(Option::unwrap_or_default).collect();
    SampleTable::from_columns(samples.to_vec(), vec![("population".into(), Values::Text(column))])
}
