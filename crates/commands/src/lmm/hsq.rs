//! GCTA's `.hsq` file. Its rows are as GCTA writes them, and ours come after its `n`.

use std::io::{self, Write};

use lmm_reml::{Estimate, PValue, Partition, Variance};

use super::reml::Analysis;

/// The labels of the random effects: `G` or `G1`, `G2`, …, then any `pe`, and `e`.
fn labels(partition: &Partition) -> (Vec<String>, usize) {
    let others: &[_] = if partition.repeatability.is_some() { &["pe", "e"] } else { &["e"] };
    let genetic = partition.variances.len() - others.len();
    let numbered =
        (1..=genetic).map(|at| if genetic == 1 { "G".to_owned() } else { format!("G{at}") });
    (numbered.chain(others.iter().map(|&label| label.to_owned())).collect(), genetic)
}

/// Six decimals, as GCTA has, unless they would hide the number.
fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-3 { format!("{value:.5e}") } else { format!("{value:.6}") }
}

fn row(out: &mut dyn Write, label: &str, estimate: Estimate) -> io::Result<()> {
    writeln!(out, "{label}\t{}\t{}", number(estimate.value), number(estimate.standard_error))
}

pub fn write(analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    let Analysis { fit, liability, .. } = analysis;
    let (labels, genetic) = labels(&fit.traits[0]);
    let suffixes: &[_] = if fit.traits.len() == 1 { &[""] } else { &["_tr1", "_tr2"] };
    let traits = || fit.traits.iter().zip(suffixes);
    // The rows of the shares, and of their sum.
    let shares = |out: &mut dyn Write,
                  tail: &str,
                  share: &dyn Fn(&Variance) -> Estimate,
                  sum: &dyn Fn(&Partition) -> Estimate| {
        for (at, label) in labels[..genetic].iter().enumerate() {
            traits().try_for_each(|(each, suffix)| {
                row(out, &format!("V({label})/Vp{tail}{suffix}"), share(&each.variances[at]))
            })?;
        }
        let mut sums = traits().filter(|_| genetic > 1);
        sums.try_for_each(|(each, suffix)| {
            row(out, &format!("\nSum of V(G)/Vp{tail}{suffix}"), sum(each))
        })
    };

    writeln!(out, "Source\tVariance\tSE")?;
    for (at, label) in labels.iter().enumerate() {
        traits().try_for_each(|(each, suffix)| {
            row(out, &format!("V({label}){suffix}"), each.variances[at].variance)
        })?;
        fit.correlations
            .get(at)
            .map_or(Ok(()), |each| row(out, &format!("C({label})_tr12"), each.covariance))?;
    }
    traits().try_for_each(|(each, suffix)| row(out, &format!("Vp{suffix}"), each.total))?;
    shares(out, "", &|each| each.unscaled_share, &|each| each.unscaled_heritability)?;
    for (label, each) in labels[..genetic].iter().zip(&fit.correlations) {
        row(out, &format!("r{label}"), each.correlation)?;
    }
    if let Some(liability) = liability {
        let (cases, prevalence, factor) = (liability.cases, liability.prevalence, liability.factor);
        writeln!(
            out,
            "The estimate of variance explained on the observed scale is transformed to that on the underlying scale:"
        )?;
        writeln!(
            out,
            "(Proportion of cases in the sample = {cases:.6}; User-specified disease prevalence = {prevalence:.6})"
        )?;
        shares(out, "_L", &|each| each.unscaled_share.times(factor), &|each| {
            each.unscaled_heritability.times(factor)
        })?;
    }
    write_test(analysis, out)?;
    writeln!(out, "n\t{}", fit.traits.iter().map(|each| each.records).sum::<usize>())?;

    for (each, suffix) in traits() {
        row(out, &format!("h2{suffix}"), each.heritability)?;
        for (label, variance) in
            labels[..genetic].iter().zip(&each.variances).filter(|_| genetic > 1)
        {
            row(out, &format!("h2({label}){suffix}"), variance.share)?;
        }
        each.repeatability
            .map_or(Ok(()), |repeatability| row(out, "repeatability", repeatability))?;
        if let Some(error) = each.heritability.monte_carlo_error {
            writeln!(out, "h2_Monte_Carlo_error{suffix}\t{}", number(error))?;
        }
        for (label, _) in
            labels.iter().zip(&each.variances).filter(|(_, variance)| variance.boundary)
        {
            writeln!(out, "boundary\tV({label}){suffix}")?;
        }
    }
    for (label, _) in labels.iter().zip(&fit.correlations).filter(|(_, each)| each.boundary) {
        writeln!(out, "boundary\tr{label}")?;
    }
    liability.map_or(Ok(()), |liability| row(out, "h2_L", liability.heritability))?;
    writeln!(out, "\nFix_eff\tSE")?;
    let mut effects = fit.traits.iter().flat_map(|each| &each.fixed_effects);
    effects.try_for_each(|effect| {
        writeln!(out, "{}\t{}", number(effect.value), number(effect.standard_error))
    })
}

fn write_test(Analysis { fit, .. }: &Analysis, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "logL\t{:.3}", fit.log_likelihood)?;
    let Some(test) = &fit.test else { return Ok(()) };
    // GCTA halves the p-value of a correlation too, and says so.
    let (p_value, [null, tails]) = match fit.traits.len() {
        1 => (test.p_value, [""; 2]),
        _ => (
            PValue::from_ln(test.p_value.ln() - std::f64::consts::LN_2),
            [" (when rG fixed at 0.000)", " (one-tailed test)"],
        ),
    };
    writeln!(out, "logL0\t{:.3}{null}\nLRT\t{:.3}", test.null_log_likelihood, test.statistic)?;
    writeln!(out, "df\t1\nPval\t{p_value:.4}{tails}")
}
