//! `argkin compare`: how alike the matrices of two sources are.

use std::borrow::Cow;
use std::fmt;

use base::Progress;
use base::output::Outputs;
use base::words::{count, number};
use grm_core::Matrix;
use popstruct::Comparison;

use crate::input::Source;
use crate::source::Slice;
use crate::{Error, Input, SourceOptions, Summary};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, clap::Args)]
pub struct Options {
    /// A genealogy, genotypes, a pedigree or a stored matrix
    #[arg(value_name = "SOURCE")]
    pub first: Input,
    /// Another; the slope is of its entries on the first's
    #[arg(value_name = "OTHER")]
    pub second: Input,
    /// How each becomes a matrix.
    #[command(flatten)]
    pub source: SourceOptions,
}

/// A comparison for each epoch, or the only one. It prints as a table.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Report(pub Vec<(Option<String>, Comparison)>);

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "epoch\tsamples\tpearson\tspearman\tslope\tintercept")?;
        self.0.iter().try_for_each(|(tag, found)| {
            let Comparison { samples, pearson, spearman, slope, intercept } = *found;
            let numbers = [pearson, spearman, slope, intercept].map(|x| (x as f32).to_string());
            writeln!(f, "{}\t{samples}\t{}", tag.as_deref().unwrap_or("all"), numbers.join("\t"))
        })
    }
}

/// Compares the entries off the diagonal, for the samples that both sources have.
pub fn run(options: &Options, progress: Progress) -> Result<(Report, Summary), Error> {
    let Options { first, second, source } = options;
    let [first, second] = [first, second].map(std::slice::from_ref);
    source.check_heeded(&[source.kind_of(first)?, source.kind_of(second)?])?;
    // An ARG that stands for its mutations still has no names of its own.
    let kinds = [Source::of(&options.first.path)?, Source::of(&options.second.path)?];
    let (source, mut summary) = (source.shared(), Summary::default());
    let mut open = |inputs, kind| {
        source.for_kind(kind, &kinds).open(
            inputs,
            &|_, _| true,
            &mut Outputs::default(),
            &mut summary,
            progress,
        )
    };
    let (first, second) = (open(first, kinds[0])?, open(second, kinds[1])?);
    let mut report = Report::default();
    for (a, b) in
        first.iter().cycle().zip(second.iter().cycle()).take(first.len().max(second.len()))
    {
        let found = popstruct::compare(&*dense(a, progress)?, &*dense(b, progress)?)?;
        let [ours, theirs] = [a, b].map(|slice| number(slice.relatedness.samples().len()));
        let shared = count(found.samples, "sample");
        summary.note(format!("Compared {shared}, of the first's {ours} and the second's {theirs}"));
        report.0.push((a.tag.clone().or(b.tag.clone()), found));
    }
    Ok((report, summary))
}

fn dense<'a>(slice: &'a Slice, progress: Progress) -> Result<Cow<'a, Matrix>, Error> {
    Ok(match slice.relatedness.stored() {
        Some(matrix) => Cow::Borrowed(matrix),
        None => Cow::Owned(slice.relatedness.dense(progress)?),
    })
}
