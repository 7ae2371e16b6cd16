//! `argkin merge`: the weighted mean of stored matrices, or one matrix in another format.

use std::path::PathBuf;

use base::Progress;
use grm_core::Kind;

use crate::stored::Stored;
use crate::{Draft, Error, MatrixOutput, Overviews, SampleOptions};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(mut_arg("ploidy", |ploidy| ploidy.hide(true)))]
pub struct Options {
    /// Matrices, by main file or prefix; samples are matched by ID
    #[arg(value_name = "K", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Where the matrix goes.
    #[command(flatten)]
    pub output: MatrixOutput,
    /// A weight for each input [default: its branch area or variant count]
    #[arg(long, value_name = "W1,W2,…", value_delimiter = ',')]
    pub weights: Vec<f64>,
    /// Which samples. Entries are kept as they are, not centred again.
    #[command(flatten)]
    pub samples: SampleOptions,
}

/// Merges the matrices and writes the result.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Overviews>, Error> {
    let Options { inputs, output, weights, samples } = options;
    let positive = weights.iter().all(|&weight| weight > 0.0 && weight.is_finite());
    if !(weights.is_empty() || weights.len() == inputs.len() && positive) {
        return Err(Error::usage("--weights needs a positive number for each input"));
    }
    // Any format will do for KING, and the true kind is checked when it is known.
    output.check_format(Kind::King)?;
    let stored = Stored::find(inputs.iter().map(PathBuf::as_path), samples)?;
    let mut draft = Draft::default();
    draft.outputs.protect(stored.paths());
    draft.outputs.check(&output.path)?;
    let (matrix, settings) = stored.merge(weights, &mut draft.summary, progress)?;
    output.write(&matrix, None, &settings, &mut draft, progress)?;
    Ok(draft)
}
