//! The random effects of `reml` and `blup`, opened over the samples that all of them have.

use base::output::Outputs;
use base::words::count;
use base::{InFile, Progress};
use grm_core::{Relatedness, Subset};
use lmm_reml::{Model, Solver};
use samples::Samples;

use super::traits::Trait;
use super::{TraitOptions, rows_of, shared_rows};
use crate::input::{Source, one_of};
use crate::source::check_covariance;
use crate::{Error, Input, SourceOptions, Summary};

const SOLVERS: &[(&str, Solver)] = &[("dense", Solver::Dense), ("matrix-free", Solver::MatrixFree)];

/// The model of `reml` and `blup`.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelOptions {
    /// Genealogies, genotypes, a .fam pedigree or stored matrices: the parts of one matrix
    #[arg(value_name = "SOURCE", required = true, help_heading = "Arguments")]
    pub inputs: Vec<Input>,
    /// A further matrix, with its own variance; may be repeated
    #[arg(long, value_name = "SOURCE")]
    pub component: Vec<Input>,
    /// A sample may have several records, which share a permanent-environment effect
    #[arg(long)]
    pub repeated: bool,
    /// A column of the table of traits; a record of weight w has 1/w of the residual variance
    #[arg(long, value_name = "NAME|NUMBER")]
    pub record_weights: Option<String>,
    /// How to solve [default: dense up to 10,000 records (20,000 for genotypes or a stored matrix), if they fit]
    #[arg(long, value_parser = one_of(SOLVERS), ignore_case = true)]
    pub solver: Option<Solver>,
    /// The random vectors of a matrix-free fit; four times as many halve its error [default: 30]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    pub probes: Option<u16>,
    /// The seed of those vectors, and of folds [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Which traits.
    #[command(flatten)]
    pub traits: TraitOptions,
    /// How the sources are read.
    #[command(flatten)]
    pub source: SourceOptions,
}

type Matrix = Box<dyn Relatedness + Send>;

/// The opened inputs of a model.
pub(crate) struct Study {
    pub samples: Samples,
    pub components: Vec<(String, Matrix)>,
    pub traits: Vec<Trait>,
}

impl ModelOptions {
    fn groups(&self) -> impl Iterator<Item = &[Input]> {
        [&self.inputs[..]].into_iter().chain(self.component.chunks(1))
    }

    /// How the files of one component are read.
    pub(crate) fn source_for(&self, inputs: &[Input]) -> Result<SourceOptions, Error> {
        let files = self.groups().flatten().map(|input| Source::of(&input.path));
        let own = Source::of(&inputs.first().ok_or_else(|| Error::usage("give a source"))?.path)?;
        Ok(self.source.for_kind(own, &files.collect::<Result<Vec<_>, _>>()?))
    }

    pub(crate) fn open(
        &self,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Study, Error> {
        let kinds = self.groups().map(|inputs| self.source.kind_of(inputs));
        self.source.check_heeded(&kinds.collect::<Result<Vec<_>, _>>()?)?;
        let tables = self.traits.open(outputs)?;
        // A product with genotypes takes longer than one with their matrix.
        let prefers_dense = |kind, samples| {
            let most = Solver::MOST_DENSE * if kind == Source::Genotypes { 2 } else { 1 };
            self.solver != Some(Solver::MatrixFree) && samples <= most
        };
        let (mut opened, all) = (Vec::new(), Self { source: self.source.shared(), ..self.clone() });
        for inputs in self.groups() {
            for slice in
                all.source_for(inputs)?.open(inputs, &prefers_dense, outputs, summary, progress)?
            {
                check_covariance(&*slice.relatedness).in_file(&inputs[0].path)?;
                opened.push((self.name(inputs, slice.tag), &inputs[0].path, slice.relatedness));
            }
        }
        let mut samples = opened[0].2.samples().clone();
        for (_, path, matrix) in &opened[1..] {
            samples = samples.select(&shared_rows(&samples, matrix.samples()).in_file(path)?);
        }
        if opened.iter().any(|(_, _, matrix)| matrix.samples().len() > samples.len()) {
            summary
                .note(format!("The components have {} in common", count(samples.len(), "sample")));
        }
        let align = |(name, path, matrix): (String, _, Matrix)| {
            let rows = rows_of(&samples, matrix.samples()).in_file(path)?;
            let aligned: Matrix = match matrix.stored() {
                _ if rows.iter().copied().eq(0..matrix.samples().len()) => matrix,
                Some(stored) => Box::new(stored.select(&rows)?),
                None => Box::new(Subset::new(matrix, rows)),
            };
            Ok((name, aligned))
        };
        let components = opened.into_iter().map(align).collect::<Result<_, Error>>()?;
        let traits =
            tables.join(&samples, self.repeated, self.record_weights.as_deref(), summary)?;
        Ok(Study { samples, components, traits })
    }

    fn name(&self, inputs: &[Input], epoch: Option<String>) -> String {
        let file = match inputs.len() - 1 {
            0 => inputs[0].path.display().to_string(),
            more => format!("{} and {more} more", inputs[0].path.display()),
        };
        match epoch {
            None => file,
            Some(epoch) if self.component.is_empty() => format!("epoch {epoch}"),
            Some(epoch) => format!("{file}, epoch {epoch}"),
        }
    }

    pub(crate) fn model<'a>(&self, study: &'a Study, tested: Option<usize>) -> Model<'a> {
        let default =
            Model::new(study.components.iter().map(|(name, matrix)| (name, &**matrix as _)));
        Model {
            permanent: self.repeated,
            tested,
            solver: self.solver,
            probes: self.probes.map_or(default.probes, usize::from),
            seed: self.seed.unwrap_or(default.seed),
            ..default
        }
    }
}
