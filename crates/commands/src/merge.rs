//! `argkin merge`: the weighted mean of stored matrices, the whole of a result that was made in
//! parts, or one matrix in another format.

use std::path::PathBuf;

use base::words::count;
use base::{FileError, InFile, Progress};
use grm_core::Kind;
use grm_core::formats::{PairsFile, PartSet, Stamp};

use crate::lmm::Scan;
use crate::lmm::scan::parts;
use crate::stored::Stored;
use crate::{Draft, Error, MatrixOutput, Overviews, SampleOptions};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(mut_arg("ploidy", |ploidy| ploidy.hide(true)))]
pub struct Options {
    /// Matrices, by main file or prefix, with samples matched by ID; or all that --part made
    #[arg(value_name = "K", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Where the matrix goes.
    #[command(flatten)]
    pub output: MatrixOutput,
    /// A weight for each matrix [default: its branch area or variant count]
    #[arg(long, value_name = "W1,W2,…", value_delimiter = ',')]
    pub weights: Vec<f64>,
    /// Which samples. Entries are kept as they are, not centred again.
    #[command(flatten)]
    pub samples: SampleOptions,
}

impl Options {
    /// Whether the inputs are parts of a table of `gwas` or `limu`, which [`join_tests`] takes.
    pub fn has_tests(&self) -> bool {
        self.inputs.iter().any(|path| parts::is_part(path))
    }

    fn check_only_joined(&self) -> Result<(), Error> {
        let Self { output, weights, samples, .. } = self;
        if weights.is_empty() && output.cutoff.is_none() && *samples == SampleOptions::default() {
            return Ok(());
        }
        Err(Error::usage("these parts are only joined; drop --weights, --cutoff, --ids and --keep"))
    }
}

/// Merges the inputs and writes the result.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Overviews>, Error> {
    let Options { inputs, output, weights, samples } = options;
    let mut lists = inputs.iter().filter_map(|path| PairsFile::named(path));
    let list = lists.find(|list| Stamp::beside(list.path()).is_some());
    if output.overview && (list.is_some() || options.has_tests()) {
        return Err(Error::usage("these parts make no matrix to draw; drop --plot"));
    } else if let Some(list) = list {
        return join_list(options, &list, progress);
    } else if options.has_tests() {
        let Draft { outputs, summary, .. } = join_tests(options, progress)?;
        return Ok(Draft { result: Overviews::new(), outputs, summary });
    }
    // Any format will do for KING, and the true kind is checked when it is known.
    output.check_format(Kind::King)?;
    let stored = Stored::find(inputs.iter().map(PathBuf::as_path), samples)?;
    let positive = weights.iter().all(|&weight| weight > 0.0 && weight.is_finite());
    if !(weights.is_empty() || weights.len() == stored.matrices() && positive) {
        return Err(Error::usage(
            "--weights needs a positive number for each input, where a matrix's parts count as one",
        ));
    }
    let mut draft = Draft::default();
    draft.outputs.protect(stored.paths());
    output.check(&mut draft.outputs)?;
    if !stored.stream(weights, output, &mut draft, progress)? {
        let (matrix, settings) = stored.merge(weights, &mut draft.summary, progress)?;
        output.write(&matrix, None, &settings, &mut draft, progress)?;
    }
    Ok(draft)
}

/// Joins the parts of a table of tests, and returns the p-values of all.
pub fn join_tests(options: &Options, progress: Progress) -> Result<Draft<Scan>, Error> {
    options.check_only_joined()?;
    crate::input::check_distinct(options.inputs.iter().cloned())?;
    parts::join(&options.inputs, &options.output.path, progress)
}

fn join_list(
    options: &Options,
    first: &PairsFile,
    progress: Progress,
) -> Result<Draft<Overviews>, Error> {
    options.check_only_joined()?;
    crate::input::check_distinct(options.inputs.iter().cloned())?;
    let alike =
        |path: &PathBuf| PairsFile::named(path).filter(|file| file.format() == first.format());
    let extension = first.format().extension();
    let file = alike(&options.output.path).ok_or_else(|| {
        Error::usage(format!(
            "these parts join to a list of their own format; end -o in {extension}"
        ))
    })?;
    let (mut draft, mut parts) = (Draft::<Overviews>::default(), Vec::new());
    for path in &options.inputs {
        let lack =
            || FileError::new(format!("this is no part of a {extension}, or its .json is missing"));
        let (part, stamp) = alike(path).zip(Stamp::beside(path)).ok_or_else(lack).in_file(path)?;
        draft.outputs.protect(part.paths());
        parts.push((path.clone(), stamp));
    }
    let set = only_set(parts)?;
    options.output.check(&mut draft.outputs)?;
    let samples = count(file.join(&set, &mut draft.outputs, progress)?.len(), "sample");
    draft.summary.note(format!("Joined {} of the pairs among {samples}", count(set.len(), "part")));
    Ok(draft)
}

/// The parts in order, of a result that cannot be added to another.
pub(crate) fn only_set(parts: Vec<(PathBuf, Stamp)>) -> Result<PartSet, Error> {
    match &mut Stamp::sort(parts)?[..] {
        [] => Err(Error::usage("give at least one part")),
        [only] => Ok(std::mem::take(only)),
        [first, second, ..] => {
            let message = format!(
                "this is a part of another result than {}, and only matrices are averaged; give \
                 all the inputs to one run",
                first[0].0.display()
            );
            Err(FileError::new(message).in_file(&second[0].0).into())
        }
    }
}
