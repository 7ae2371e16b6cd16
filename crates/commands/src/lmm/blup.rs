//! `argkin blup`: breeding values, their reliabilities, SNP effects and cross-validation.

use std::io::{self, Write};
use std::path::PathBuf;

use base::Progress;
use base::output::Outputs;
use base::words::count;
use lmm_reml::{CrossValidation, Fit, Prediction};
use samples::Samples;

use super::{Cell, ModelOptions, decimals, reml, snp_effects, traits};
use crate::text::{id_cells, write_text};
use crate::{Draft, Error, Summary, ranges};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// The table of breeding values, with a row for every sample
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Also write the effects of SOURCE's variants, for plink2 --score
    #[arg(long, value_name = "FILE")]
    pub snp_effects: Option<PathBuf>,
    /// Known variances: of each component, of any permanent environment, and of the residual [default: by REML]
    #[arg(long, value_name = "V1,…", value_delimiter = ',', value_parser = ranges::number, allow_hyphen_values = true)]
    pub variances: Vec<f64>,
    /// Also cross-validate, with the samples in this many folds
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(2..))]
    pub folds: Option<u32>,
    /// The model.
    #[command(flatten)]
    pub model: ModelOptions,
}

/// What [`run`] computed.
#[derive(Debug, Clone, PartialEq)]
pub struct Predicted {
    /// The samples of the predictions.
    pub samples: Samples,
    /// The number of records of each.
    pub records: Vec<usize>,
    /// The estimates of the variances, unless they were known.
    pub fit: Option<Fit>,
    /// The predictions.
    pub prediction: Prediction,
    /// If folds were asked for.
    pub cross_validation: Option<CrossValidation>,
}

/// Predicts, and writes the predictions.
pub fn run(options: &Options, progress: Progress) -> Result<Draft<Predicted>, Error> {
    let (mut summary, mut outputs) = (Summary::default(), Outputs::default());
    [&options.output]
        .into_iter()
        .chain(&options.snp_effects)
        .try_for_each(|path| outputs.check(path))?;
    if options.snp_effects.is_some() {
        snp_effects::check(&options.model)?;
    }
    let mut study = options.model.open(&mut outputs, &mut summary, progress)?;
    let of = traits::only(std::mem::take(&mut study.traits))?;
    let (model, blame) =
        (options.model.model(&study, None), |error| options.model.traits.blame(&of.name, error));

    let known = Some(&options.variances[..]).filter(|known| !known.is_empty());
    let effects = study.components.len() + usize::from(model.permanent) + 1;
    let is_sound = |known: &[f64]| {
        known.len() == effects
            && known.iter().all(|each| (0.0..f64::INFINITY).contains(each))
            && known[effects - 1] > 0.0
    };
    if !known.is_none_or(is_sound) {
        let numbers = count(effects, "number");
        return Err(Error::usage(format!(
            "--variances needs {numbers} of 0 or more; the last is the residual's, and above 0"
        )));
    }
    let fit =
        known.is_none().then(|| model.fit(&of.records, progress)).transpose().map_err(blame)?;
    let variances = fit.as_ref().map_or(options.variances.clone(), Fit::variances);
    if let Some(fit) = &fit {
        reml::note(&reml::analysis(&of, fit.clone(), None), &mut summary);
        let shown: Vec<_> =
            variances.iter().map(|&variance| (variance as f32).to_string()).collect();
        summary.note(format!("Predicted with --variances {}", shown.join(",")));
    }
    let prediction = model.predict(&of.records, &variances, progress).map_err(blame)?;
    if prediction.reliabilities.is_none() {
        summary
            .note("No reliabilities: they need --solver dense, and memory for all samples' matrix");
    }
    let validate = |folds| {
        model.cross_validate(
            &of.records,
            &prediction.fixed_effects,
            known,
            folds as usize,
            progress,
        )
    };
    let cross_validation = options.folds.map(validate).transpose().map_err(blame)?;
    if let Some(CrossValidation { correlation, slope, .. }) = cross_validation {
        summary.note(match correlation.is_finite() {
            true => format!("Cross-validation: correlation {correlation:.4} with the adjusted trait, slope {slope:.4}"),
            false => "Cross-validation: every fold predicts 0, so there is no correlation".to_owned(),
        });
    }
    if let Some(path) = &options.snp_effects {
        snp_effects::write(
            &options.model,
            &study,
            variances[0],
            &prediction.loadings,
            path,
            &mut outputs,
            progress,
        )?;
    }
    let mut records = vec![0; study.samples.len()];
    of.records.samples.iter().for_each(|&sample| records[sample] += 1);
    let unrecorded = records.iter().filter(|&&records| records == 0).count();
    summary.tally(unrecorded, "sample", "Predicted from their relatives alone");
    let result =
        Predicted { samples: study.samples.clone(), records, fit, prediction, cross_validation };
    let permanent = model.permanent.then(|| variances[effects - 2]);
    let decimals = decimals(&options.output);
    write_text(&mut outputs, &options.output, |file| write(&result, permanent, decimals, file))?;
    Ok(Draft { result, outputs, summary })
}

fn write(
    result: &Predicted,
    permanent: Option<f64>,
    decimals: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Predicted { prediction, cross_validation, .. } = result;
    let parts = if prediction.components.len() > 1 { &prediction.components[..] } else { &[] };
    write!(out, "FID\tIID\trecords\tbreeding_value\treliability")?;
    (1..=parts.len()).try_for_each(|at| write!(out, "\tcomponent_{at}"))?;
    let permanent_heading = permanent.map_or("", |_| "\tpermanent_environment");
    writeln!(
        out,
        "{permanent_heading}{}",
        cross_validation.as_ref().map_or("", |_| "\tfold\theld_out_value")
    )?;
    for (row, id) in result.samples.iter().enumerate() {
        write!(out, "{}\t{}", id_cells(id), result.records[row])?;
        let own = [
            Some(prediction.breeding_values[row]),
            prediction.reliabilities.as_ref().map(|all| all[row]),
        ];
        let others = parts
            .iter()
            .map(|part| part[row])
            .chain(permanent.map(|variance| variance * prediction.loadings[row]));
        own.into_iter()
            .chain(others.map(Some))
            .try_for_each(|value| write!(out, "\t{:.decimals$}", Cell(value)))?;
        match cross_validation.as_ref().map(|validation| validation.held_out[row]) {
            Some(Some((fold, value))) => {
                writeln!(out, "\t{}\t{:.decimals$}", fold + 1, Cell(Some(value)))?
            }
            Some(None) => writeln!(out, "\tNA\tNA")?,
            None => writeln!(out)?,
        }
    }
    Ok(())
}
