//! The effects of variants, from the breeding values that they make up.
//!
//! With K = Σ f c c′ / D over centred variants c, the breeding values θKa are Σ c (θ f c′a / D).

use std::io::{BufWriter, Write};
use std::path::Path;

use base::output::Outputs;
use base::{InFile, Progress};
use genotypes::{Chromosomes, MISSING};
use grm_canonical::{Method, ldak};

use super::effects::Study;
use super::{Cell, ModelOptions, on_autosomes, rows_of};
use crate::input::Source;
use crate::{Error, Summary};

const BLOCK: usize = 1024;

/// Fails, before any work, unless the first component is a sum over variants' centred dosages.
pub fn check(options: &ModelOptions) -> Result<(), Error> {
    let source = &options.source;
    let on_x = source.variants.filter(&source.weights)?.chromosomes == Some(Chromosomes::X);
    let fault = if source.kind_of(&options.inputs)? != Source::Genotypes {
        "needs genotypes as SOURCE, or an ARG with --method"
    } else if on_x || source.definition.method() == Method::Dominance {
        "is for additive effects on the autosomes"
    } else if source.definition.paths().next().is_some() {
        "takes no --snp-weights or --frequencies"
    } else {
        return Ok(());
    };
    Err(Error::usage(format!("--snp-effects {fault}")))
}

/// `variance` is the first component's, and `loadings` are the prediction's.
pub fn write(
    options: &ModelOptions,
    study: &Study,
    variance: f64,
    loadings: &[f64],
    path: &Path,
    outputs: &mut Outputs,
    progress: Progress,
) -> Result<(), Error> {
    let source = options.source_for(&options.inputs)?;
    let definition = source.definition.open(&source.weights, Some(false))?;
    let filter = on_autosomes(source.variants.filter(&source.weights)?);
    let (genotypes, _) =
        source.variants.open(&options.inputs, &source.samples, &mut Summary::default())?;
    let factor = variance / study.components[0].1.weight().unwrap_or(f64::NAN);
    let mut scaled = vec![0.0; genotypes.samples().len()];
    for (row, loading) in rows_of(&study.samples, genotypes.samples())?.into_iter().zip(loadings) {
        scaled[row] = factor * loading;
    }
    let total: f64 = scaled.iter().sum();
    let mut weights = match definition.method {
        Method::Ldak => ldak::weights(&genotypes, &filter, definition.ldak, progress)?.0,
        _ => Vec::new(),
    }
    .into_iter();

    let (mut file, mut stream) =
        (BufWriter::new(outputs.create(path)?), genotypes.stream(&filter, progress)?);
    writeln!(file, "id\teffect_allele\tbeta\tother_allele\teffect_allele_frequency")
        .in_file(path)?;
    let decimals = super::decimals(path);
    while let Some(block) = stream.next(BLOCK)? {
        for (at, (variant, counts)) in block.variants().iter().zip(block.counts()).enumerate() {
            let (weight, p) = (weights.next().map_or(1.0, |each| each.weight), counts.frequency());
            let mut sums = [0.0; 4];
            block
                .calls(at)
                .for_each_other(0, |sample, call| sums[usize::from(call)] += scaled[sample]);
            // A haploid call is stored as a homozygous one.
            let ploidy = if variant.haploid { 1.0 } else { 2.0 };
            let product =
                ploidy * (0.5 * sums[1] + sums[2] - p * (total - sums[usize::from(MISSING)]));
            let spread = ploidy * p * (1.0 - p);
            let beta =
                if spread > 0.0 { weight * spread.powf(definition.alpha()) * product } else { 0.0 };
            let (effect, other) = (&variant.alternate, &variant.reference);
            let [beta, p] = [beta, p].map(|value| Cell(Some(value)));
            writeln!(file, "{variant}\t{effect}\t{beta:.decimals$}\t{other}\t{p:.decimals$}")
                .in_file(path)?;
        }
    }
    Ok(file.flush().in_file(path)?)
}
