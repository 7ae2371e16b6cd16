//! The number that each call of a variant stands for.

use base::Progress;
use base::words::quoted;
use genotypes::{Block, Counts, Filter, Genotypes, STAGE, Variant};

use crate::kernel::Poll;
use crate::options::with_autosomes;
use crate::{Error, Method, Options, Report, ldak};

/// One variant of a GRM, which adds `values[a] * values[b]` for samples with calls a and b.
#[derive(Debug, Clone, Copy)]
pub struct Coding {
    /// Its place in its block.
    pub variant: usize,
    pub values: [f64; 4],
    /// What it adds to the divisor of the matrix.
    pub share: f64,
}

impl Coding {
    /// Whether any sample has a value other than 0, given the number with each call.
    pub fn varies(&self, calls: [u32; 4]) -> bool {
        calls.into_iter().zip(self.values).any(|(count, value)| count > 0 && value != 0.0)
    }
}

/// Makes a pass over the genotypes, and shows `visit` each block with the codings of the
/// variants that count: those that have a weight and any call.
pub fn for_each_block(
    genotypes: &Genotypes,
    filter: &Filter,
    options: &Options,
    len: usize,
    mut progress: Progress,
    mut visit: impl FnMut(&Block, Vec<Coding>, Poll) -> Result<(), Error>,
) -> Result<Report, Error> {
    let (filter, mut report) = (with_autosomes(filter), Report::default());
    options.check(&filter)?;
    if options.method == Method::Ldak && options.weights.is_none() {
        report.ld_weights =
            Some(ldak::weights(genotypes, &filter, options.ldak, progress.part(0, 2))?);
        progress = progress.part(1, 2);
    }
    let mut computed = report.ld_weights.iter().flat_map(|all| &all.0).map(|each| each.weight);
    let mut stream = genotypes.stream(&filter, progress)?;
    while let Some((block, done)) = stream.next_with_share(len)? {
        let mut codings = Vec::with_capacity(block.len());
        for (index, (variant, counts)) in block.variants().iter().zip(block.counts()).enumerate() {
            let weight = match &options.weights {
                Some(weights) => weights.of(variant),
                None => computed.next().unwrap_or(1.0),
            };
            if weight == 0.0 {
                report.weightless += 1;
                continue;
            }
            if counts.alleles == 0 {
                report.uncalled += 1;
                continue;
            }
            let supplied = options.frequencies.as_ref().map(|all| all.of(variant)).transpose()?;
            report.own_frequency += usize::from(supplied == Some(None));
            let frequency = supplied.flatten().unwrap_or_else(|| counts.frequency());
            codings.push(code(index, variant, counts, frequency, weight, options)?);
        }
        report.counted += codings.len();
        visit(block, codings, &|| progress.report(STAGE, done))?;
    }
    if report.counted > 0 && report.own_frequency == report.counted {
        let message = "the list of frequencies names none of the variants; check their IDs";
        return Err(Error::Invalid(message.to_owned()));
    }
    if options.weights.is_some() && report.weightless == stream.summary().used {
        let message = "the list of weights gives none of the variants any; check their IDs";
        return Err(Error::Invalid(message.to_owned()));
    }
    report.genotypes = stream.summary().clone();
    Ok(report)
}

fn code(
    index: usize,
    variant: &Variant,
    counts: &Counts,
    p: f64,
    weight: f64,
    options: &Options,
) -> Result<Coding, Error> {
    let h = 2.0 * p * (1.0 - p);
    // The centred values of the calls 0, 1 and 2, and their variance under Hardy-Weinberg.
    let (centred, variance) = match (options.method, variant.haploid) {
        (Method::Dominance, true) => {
            let name = quoted(variant);
            return Err(Error::Invalid(format!("{name} is haploid, and dominance needs diploids")));
        }
        (Method::Dominance, _) => ([0.0, 2.0 * p, 4.0 * p - 2.0].map(|x| x - 2.0 * p * p), h * h),
        (_, true) => ([0.0, 0.5, 1.0].map(|x| x - p), h / 2.0),
        (_, false) => ([0.0, 1.0, 2.0].map(|x| x - 2.0 * p), h),
    };
    let alpha = options.alpha();
    let power = if alpha == -1.0 { variance.recip() } else { variance.powf(alpha) };
    let factor = if variance > 0.0 { weight * power } else { 0.0 };
    let [a, b, c] = centred.map(|value| value * factor.sqrt());
    let values = [a, b, c, 0.0];
    if !values.iter().all(|value| value.abs() < 1e15) {
        let name = quoted(variant);
        return Err(Error::Invalid(format!("the weight or frequency of {name} is too extreme")));
    }
    let share = match options.method {
        Method::Ldak => {
            let sum = |term: &dyn Fn(usize) -> f64| -> f64 {
                (0..4).map(|call| f64::from(counts.calls[call]) * term(call)).sum()
            };
            sum(&|call| values[call] * values[call]) / sum(&|_| 1.0)
        }
        // GCTA and PLINK count a variant that does not vary, though it adds nothing.
        _ if alpha == -1.0 => weight,
        _ => factor * variance,
    };
    Ok(Coding { variant: index, values, share })
}
