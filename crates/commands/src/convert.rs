//! `argkin convert`: genotypes, filtered, as `.bed` or VCF.

use std::path::{Path, PathBuf};

use base::output::{Outputs, without_suffix};
use base::{FileError, Progress};

use crate::variants::note_pass;
use crate::{Error, Input, SampleOptions, Summary, VariantOptions, VariantWeights};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(mut_arg("alpha", |alpha| alpha.hide(true)))]
pub struct Options {
    /// Genotypes in any format, or ARGs with mutations; several make one set
    #[arg(value_name = "GENOTYPES", required = true)]
    pub inputs: Vec<Input>,
    /// The genotypes to write: .bed, .vcf or .vcf.gz
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// Which variants.
    #[command(flatten)]
    pub variants: VariantOptions,
    /// Which frequencies. α does not apply.
    #[command(flatten)]
    pub frequencies: VariantWeights,
}

/// Writes the chosen samples' calls at the chosen variants.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let Options { inputs, output, samples, variants, frequencies } = options;
    if frequencies.alpha.is_some() {
        return Err(Error::usage(
            "--alpha weighs a matrix, and does not change genotypes; drop it",
        ));
    }
    let (filter, mut summary, mut outputs) =
        (variants.filter(frequencies)?, Summary::default(), Outputs::default());
    let (genotypes, paths) = variants.open(inputs, samples, &mut summary)?;
    outputs.protect(paths);
    check_output(output, &mut outputs)?;
    let pass = genotypes.write(output, &filter, &mut outputs, progress);
    note_pass(&pass.map_err(|error| Error::from(error).in_inputs(inputs))?, &mut summary);
    summary.written = outputs.commit()?;
    Ok(summary)
}

/// Finds out, before the work, whether a file can be written, and with a `.bed` the other two.
pub(crate) fn check_output(path: &Path, outputs: &mut Outputs) -> Result<(), FileError> {
    outputs.check(path)?;
    let others = without_suffix(path, ".bed").map(|_| ["bim", "fam"]);
    others.iter().flatten().try_for_each(|end| outputs.check_companion(&path.with_extension(end)))
}
