//! `argkin reml`: variance components, heritability and genetic correlation.

use std::io::Write;
use std::path::PathBuf;

use base::output::{Outputs, with_suffix, without_suffix};
use base::words::{count, quoted};
use base::{FileError, Progress};
use lmm_reml::{Estimate, Fit, Solver, liability_factor};

use super::traits::Trait;
use super::{ModelOptions, hsq};
use crate::text::write_text;
use crate::{Draft, Error, Summary, ranges};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// The results, as .json or as GCTA's .hsq; may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    pub output: Vec<PathBuf>,
    /// Fit two traits together, for their genetic correlation
    #[arg(long, conflicts_with_all = ["repeated", "record_weights", "prevalence"])]
    pub bivariate: bool,
    /// The share of cases in the population, for heritability on the liability scale
    #[arg(long, value_name = "SHARE", value_parser = ranges::share)]
    pub prevalence: Option<f64>,
    /// The component that the likelihood-ratio test drops, or 0 for no test [default: 1]
    #[arg(long, value_name = "N")]
    pub test: Option<usize>,
    /// The model.
    #[command(flatten)]
    pub model: ModelOptions,
}

/// The fit of one trait, or of a pair.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Analysis {
    /// The traits' names.
    pub names: Vec<String>,
    /// The estimates.
    #[serde(flatten)]
    pub fit: Fit,
    /// Given a prevalence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub liability: Option<Liability>,
}

/// A binary trait's heritability on the liability scale.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Liability {
    /// The share of cases in the population.
    pub prevalence: f64,
    /// Their share in the sample.
    pub cases: f64,
    /// What a share of the observed variance is multiplied by.
    pub factor: f64,
    /// The heritability.
    pub heritability: Estimate,
}

/// Fits the traits and writes the results.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Vec<Analysis>>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    for path in &options.output {
        if [".json", ".hsq"].iter().all(|extension| without_suffix(path, extension).is_none()) {
            return Err(Error::usage(format!("end the name {} in .json or .hsq", path.display())));
        }
        outputs.check(path)?;
    }
    if options.prevalence.is_some_and(|share| share <= 0.0 || share >= 1.0) {
        return Err(Error::usage("--prevalence must be above 0 and below 1"));
    }
    let study = options.model.open(&mut outputs, &mut summary, progress)?;
    let tested = options.test.unwrap_or(1).checked_sub(1);
    if tested >= Some(study.components.len()) {
        return Err(Error::usage(format!(
            "--test is past the model's {}",
            count(study.components.len(), "component")
        )));
    }
    let (model, traits) = (options.model.model(&study, tested), &options.model.traits);
    if options.prevalence.is_some()
        && let Some(other) = study.traits.iter().find(|each| each.cases.is_none())
    {
        let message = format!("the trait {} is not binary; drop --prevalence", quoted(&other.name));
        return Err(FileError::new(message).in_file(&traits.pheno).into());
    }
    let analyses = match (options.bivariate, &study.traits[..]) {
        (true, [first, second]) if first.name != second.name => {
            let fit = model.fit_pair([&first.records, &second.records], progress);
            let names = vec![first.name.clone(), second.name.clone()];
            vec![Analysis {
                fit: fit.map_err(|error| traits.blame(&names.join(" with "), error))?,
                names,
                liability: None,
            }]
        }
        (true, _) => return Err(Error::usage("--bivariate needs two traits, as in --trait 1,2")),
        (false, each) => {
            let records: Vec<_> = each.iter().map(|each| each.records.clone()).collect();
            let fits = model
                .fit_each(&records, progress)
                .map_err(|(at, error)| traits.blame(&each[at].name, error))?;
            each.iter()
                .zip(fits)
                .map(|(each, fit)| analysis(each, fit, options.prevalence))
                .collect()
        }
    };
    analyses.iter().for_each(|analysis| note(analysis, &mut summary));
    options.output.iter().try_for_each(|path| write(&analyses, path, &mut outputs))?;
    Ok(Draft { result: analyses, outputs, summary })
}

pub(super) fn analysis(of: &Trait, fit: Fit, prevalence: Option<f64>) -> Analysis {
    let liability = prevalence.zip(of.cases).map(|(prevalence, cases)| {
        let factor = liability_factor(prevalence, cases);
        Liability {
            prevalence,
            cases,
            factor,
            heritability: fit.traits[0].heritability.times(factor),
        }
    });
    Analysis { names: vec![of.name.clone()], fit, liability }
}

fn write(
    analyses: &[Analysis],
    path: &std::path::Path,
    outputs: &mut Outputs,
) -> Result<(), FileError> {
    #[derive(serde::Serialize)]
    struct Document<'a> {
        format: u32,
        fits: &'a [Analysis],
    }
    let Some(stem) = without_suffix(path, ".hsq") else {
        return write_text(outputs, path, |file| {
            serde_json::to_writer_pretty(&mut *file, &Document { format: 1, fits: analyses })?;
            writeln!(file)
        });
    };
    for analysis in analyses {
        let tag =
            analysis.names[0].replace(|c: char| !c.is_alphanumeric() && !".-".contains(c), "_");
        let path = if analyses.len() == 1 {
            path.to_owned()
        } else {
            with_suffix(&stem, &format!(".{tag}.hsq"))
        };
        write_text(outputs, &path, |file| hsq::write(analysis, file))?;
    }
    Ok(())
}

fn shown(estimate: Estimate) -> String {
    let noise = estimate
        .monte_carlo_error
        .map_or(String::new(), |error| format!(", Monte Carlo error {error:.4}"));
    format!("{:.4} (SE {:.4}{noise})", estimate.value, estimate.standard_error)
}

pub(super) fn note(Analysis { names, fit, liability }: &Analysis, summary: &mut Summary) {
    if fit.solver == Solver::MatrixFree {
        summary.note("Solved matrix-free; more --probes lower the Monte Carlo error");
    }
    let edge = |boundary| if boundary { ", on the boundary" } else { "" };
    for (name, partition) in names.iter().map(quoted).zip(&fit.traits) {
        let boundary = edge(partition.variances.iter().any(|each| each.boundary));
        summary
            .note(format!("Heritability of {name}: {}{boundary}", shown(partition.heritability)));
        for each in partition.variances.iter().filter(|_| partition.variances.len() > 2) {
            summary.note(format!(
                "  share of {} in {name}: {}{}",
                each.name,
                shown(each.share),
                edge(each.boundary)
            ));
        }
    }
    for each in &fit.correlations {
        summary.note(format!(
            "Correlation of {}: {}{}",
            each.name,
            shown(each.correlation),
            edge(each.boundary)
        ));
    }
    let name = quoted(names.join(" with "));
    if let Some(liability) = liability {
        summary
            .note(format!("  of {name} on the liability scale: {}", shown(liability.heritability)));
    }
    if let Some(test) = &fit.test {
        summary.note(format!(
            "Likelihood-ratio test of {} for {name}: p = {:.2}",
            test.component, test.p_value
        ));
    }
}
