//! The relatedness that `--grm` gives, whole or by chromosome.

use base::output::Outputs;
use base::{FileError, InFile, Progress};
use grm_core::Relatedness;
use samples::Samples;

use super::kinship::{Kinship, cut};
use crate::input::{Source, check_distinct};
use crate::{Error, Input, SourceOptions, Summary};

/// The files of `--grm`, of which the first chromosome's are open.
pub struct Given<'a> {
    inputs: &'a [Input],
    options: &'a SourceOptions,
    /// Each once; one empty name if the files have none.
    chromosomes: Vec<&'a str>,
    first: Box<dyn Relatedness + Send>,
}

fn chromosome(input: &Input) -> &str {
    input.chromosome.as_deref().unwrap_or_default()
}

fn open_part(
    inputs: &[Input],
    name: &str,
    options: &SourceOptions,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Box<dyn Relatedness + Send>, Error> {
    let mut own: Vec<_> =
        inputs.iter().filter(|input| chromosome(input) == name).cloned().collect();
    // Only an ARG takes its chromosome's name from the command line.
    for input in &mut own {
        if Source::of(&input.path)? != Source::Genealogy {
            input.chromosome = None;
        }
    }
    let prefers_dense = |_, samples| samples <= lmm_reml::Solver::MOST_DENSE;
    Ok(options.open(&own, &prefers_dense, outputs, summary, progress)?.remove(0).relatedness)
}

impl<'a> Given<'a> {
    pub fn open(
        inputs: &'a [Input],
        options: &'a SourceOptions,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Option<Self>, Error> {
        let mut chromosomes = Vec::new();
        for name in inputs.iter().map(chromosome) {
            chromosomes.extend((!chromosomes.contains(&name)).then_some(name));
        }
        let Some(name) = chromosomes.first() else { return Ok(None) };
        if chromosomes.len() > 1 && chromosomes.contains(&"") {
            return Err(Error::usage("write every part of --grm as CHR=FILE, or none"));
        }
        let paths = inputs.iter().map(|input| input.path.clone());
        check_distinct(paths.filter(|path| base::held::is_file(path)))?;
        let first = open_part(inputs, name, options, outputs, summary, progress)?;
        Ok(Some(Self { inputs, options, chromosomes, first }))
    }

    pub fn samples(&self) -> &Samples {
        self.first.samples()
    }

    pub fn sum(
        self,
        analysed: &'a Samples,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Kinship<'a>, Error> {
        let Self { inputs, options, chromosomes, first } = self;
        let remake = move |name: &str, progress: Progress| {
            let part = open_part(
                inputs,
                name,
                options,
                &mut Outputs::default(),
                &mut Summary::default(),
                progress,
            )?;
            cut(&*part, analysed, progress)
        };
        let (mut kinship, mut first) =
            (Kinship::new(analysed, options, Box::new(remake))?, Some(first));
        for &name in &chromosomes {
            let part = first
                .take()
                .map_or_else(|| open_part(inputs, name, options, outputs, summary, progress), Ok)?;
            let path =
                &inputs.iter().find(|input| chromosome(input) == name).unwrap_or(&inputs[0]).path;
            let weight = if chromosomes.len() == 1 {
                Some(1.0)
            } else {
                part.weight().filter(|_| part.kind().is_mean())
            };
            let lack = || {
                FileError::new(
                    "this matrix does not record its weight; give it one with argkin merge --weights",
                )
            };
            let matrix = cut(&*part, analysed, progress).map_err(|error| error.in_file(path))?;
            kinship.add(name.to_owned(), weight.ok_or_else(lack).in_file(path)?, matrix);
        }
        Ok(kinship.finished())
    }
}
