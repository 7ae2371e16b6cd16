//! `argkin sim trait`: a phenotype from causal variants, from any relatedness, or from place alone.

use std::path::PathBuf;

use base::output::Outputs;
use base::words::{count, number};
use base::{InFile, Progress};
use sim_genealogy::{HeritableTrait, Phenotypes, SharpTrait, formats};

use super::Seed;
use crate::cohort::named;
use crate::input::Source;
use crate::source::check_covariance;
use crate::variants::tree_sequence;
use crate::{
    Error, Input, SampleOptions, SourceOptions, Summary, VariantOptions, VariantWeights, ranges,
};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// Genotypes, for causal variants; or genealogies, a matrix or a .fam pedigree, for a random effect
    #[arg(value_name = "SOURCE", required = true)]
    pub inputs: Vec<Input>,
    /// The table to write: FID, IID and trait
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The genetic share of the variance [default: 0.5]
    #[arg(long, visible_alias = "h2", value_name = "H2", value_parser = ranges::share)]
    pub heritability: Option<f64>,
    /// The number of causal variants; on an ARG, they are drawn from its mutations [default: all]
    #[arg(long, value_name = "N", value_parser = ranges::whole)]
    pub causal: Option<u64>,
    /// The variance of an effect at frequency p goes with (p(1-p))^A [default: -1]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub alpha: Option<f64>,
    /// Make the trait binary, with this share of cases; controls are 1 and cases 2
    #[arg(long, value_name = "SHARE", value_parser = ranges::share)]
    pub prevalence: Option<f64>,
    /// Also write the causal variants and their effects
    #[arg(long, value_name = "FILE")]
    pub effects: Option<PathBuf>,
    /// No gene matters: the trait is noise, raised in this population of an ARG, counted from 0
    #[arg(long, value_name = "POPULATION", conflicts_with_all = ["heritability", "causal", "alpha", "effects", "ids", "keep", "ploidy"])]
    pub sharp: Option<u16>,
    /// That rise, in standard deviations [default: 2]
    #[arg(long, value_name = "X", requires = "sharp", allow_negative_numbers = true)]
    pub shift: Option<f64>,
    /// Which samples.
    #[command(flatten)]
    pub samples: SampleOptions,
    /// The seed.
    #[command(flatten)]
    pub seed: Seed,
}

/// Simulates the trait and writes it.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let (Options { inputs, output, effects, .. }, mut summary, mut outputs) =
        (options, Summary::default(), Outputs::default());
    outputs.protect(inputs.iter().map(|input| &input.path).chain(options.samples.paths()));
    [output].into_iter().chain(effects).try_for_each(|path| outputs.check(path))?;
    let seed = options.seed.or_drawn(&mut summary);
    let phenotypes = simulate(options, seed, &mut outputs, &mut summary, progress)
        .map_err(|error| error.in_inputs(inputs))?;
    let cases = phenotypes.cases.as_ref().map(|cases| cases.iter().filter(|&&case| case).count());
    let cases = cases.map_or(String::new(), |cases| format!(", {} of them cases", number(cases)));
    summary
        .note(format!("Simulated a trait of {}{cases}", count(phenotypes.samples.len(), "sample")));
    summary.tally(phenotypes.effects.len(), "variant", "Causal");
    formats::phenotypes::write(&phenotypes, outputs.create(output)?).in_file(output)?;
    if let Some(path) = effects {
        formats::phenotypes::write_effects(&phenotypes.effects, outputs.create(path)?)
            .in_file(path)?;
    }
    summary.written = outputs.commit()?;
    Ok(summary)
}

fn simulate(
    options: &Options,
    seed: u64,
    outputs: &mut Outputs,
    summary: &mut Summary,
    progress: Progress,
) -> Result<Phenotypes, Error> {
    let (Options { inputs, samples, alpha, prevalence, .. }, default) =
        (options, HeritableTrait::default());
    let heritable = HeritableTrait {
        heritability: options.heritability.unwrap_or(default.heritability),
        causal_variants: options.causal.map(|variants| variants as usize),
        alpha: alpha.unwrap_or(default.alpha),
        prevalence: *prevalence,
    };
    let path = &inputs.first().ok_or_else(|| Error::usage("give a source"))?.path;
    let has_causes = options.causal.is_some() || options.effects.is_some();
    let kind = Source::of(path)?;
    match (kind, options.sharp) {
        (Source::Genealogy, Some(deme)) if inputs.len() == 1 => {
            let arg = tree_sequence(path)?;
            let sharp = SharpTrait {
                deme: deme.into(),
                shift: options.shift.unwrap_or(SharpTrait::default().shift),
                prevalence: *prevalence,
            };
            Ok(sharp.simulate(
                &named(arg.individuals())?.1,
                &sim_genealogy::demes_of(&arg),
                seed,
            )?)
        }
        (_, Some(_)) => Err(Error::usage("--sharp needs one tree sequence, with populations")),
        _ if kind == Source::Genotypes || (kind == Source::Genealogy && has_causes) => {
            let (genotypes, paths) = VariantOptions::default().open(inputs, samples, summary)?;
            outputs.protect(paths);
            outputs.check_again()?;
            Ok(heritable.on_genotypes(&genotypes, seed, progress)?)
        }
        _ if has_causes => Err(Error::usage("--causal and --effects need genotypes or an ARG")),
        _ => {
            let weights = VariantWeights { alpha: *alpha, ..VariantWeights::default() };
            let source = SourceOptions { samples: samples.clone(), weights, ..Default::default() };
            source.check_heeded(&[kind])?;
            let whole = source.open(inputs, &|_, _| false, outputs, summary, progress)?.remove(0);
            check_covariance(&*whole.relatedness)?;
            Ok(heritable.on_relatedness(&*whole.relatedness, seed, progress)?)
        }
    }
}
