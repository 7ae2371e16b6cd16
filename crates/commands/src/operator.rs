//! Any source as an operator to multiply vectors by, for a front end with solvers of its own.

use base::Progress;
use base::output::Outputs;
use grm_core::Relatedness;

use crate::{Error, Input, SourceOptions, Summary};

/// The options of [`open`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Genealogies, genotypes, a pedigree or stored matrices; several make one matrix
    #[arg(value_name = "SOURCE", required = true)]
    pub inputs: Vec<Input>,
    /// How the inputs become a matrix.
    #[command(flatten)]
    pub source: SourceOptions,
}

/// Opens the inputs, with no N×N array unless that is the smaller form.
pub fn open(
    Options { inputs, source }: &Options,
    progress: Progress,
) -> Result<(Box<dyn Relatedness + Send>, Summary), Error> {
    if !source.genealogy.epochs.is_empty() {
        return Err(Error::usage("an operator is one matrix; use --time in place of --epochs"));
    }
    source.check_heeded(&[source.kind_of(inputs)?])?;
    let (mut outputs, mut summary) = (Outputs::default(), Summary::default());
    let mut slices = source.open(inputs, &|_, _| false, &mut outputs, &mut summary, progress)?;
    Ok((slices.remove(0).relatedness, summary))
}
