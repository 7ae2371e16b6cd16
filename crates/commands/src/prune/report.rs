//! The result in words, and as JSON.

use base::words::{count, number};
use natora::Families;
use serde_json::{Value, json};

use super::{Method, Options, Pruning, Solution};
use crate::Summary;
use crate::summary::settings;

const FORMAT_VERSION: u64 = 1;

pub fn json(
    options: &Options,
    pruning: &Pruning,
    families: &Families,
    solving: &natora::Options,
) -> Value {
    let (Solution { network, selection }, checks) = (&pruning.chosen, pruning.checks.as_ref());
    let wilcoxon = checks.map(|checks| checks.spectra.wilcoxon());
    Value::Object(settings(json!({
        "format_version": FORMAT_VERSION,
        "method": options.method.name(),
        "measure": pruning.measure,
        "cutoff": network.cutoff(),
        "degree": options.degree,
        "samples": network.samples().len(),
        "everyone_listed": pruning.is_everyone,
        "pairs": network.pair_count(),
        "families": families.with_relatives().len(),
        "largest_family": families.families.first().map(|family| family.size),
        "kept": selection.count(),
        "removed": network.samples().len() - selection.count(),
        "upper_bound": selection.upper_bound,
        "optimal": selection.optimal,
        "weight_kept": solving.weights.as_ref().map(|weights| selection.weight(weights)),
        "sets": pruning.sets.as_ref().map(|sets| sets.count),
        "sets_lower_bound": pruning.sets.as_ref().map(|sets| sets.lower_bound),
        "wilcoxon_statistic": wilcoxon.map(|test| test.statistic),
        "wilcoxon_log10_p": wilcoxon.map(|test| test.log10_p),
        "hull_area_kept": checks.map(super::Checks::area_kept),
    })))
}

pub fn note(
    options: &Options,
    pruning: &Pruning,
    families: &Families,
    solving: &natora::Options,
    summary: &mut Summary,
) {
    let Solution { network, selection } = &pruning.chosen;
    let (pairs, measure) =
        (count(network.pair_count(), "related pair"), pruning.measure.escape_debug());
    let grouped = match families.with_relatives() {
        [] => String::new(),
        [only] => format!(", in one family of {}", number(only.size)),
        all @ [largest, ..] => {
            format!(", in {} families of up to {}", number(all.len()), number(largest.size))
        }
    };
    summary.note(format!("Found {pairs} at {measure} ≥ {}{grouped}", network.cutoff()));
    let (n, kept, bound) =
        (network.samples().len(), selection.count(), number(selection.upper_bound));
    let has_priorities = options.prefer.is_some() || options.must_keep.is_some();
    let verdict = match (selection.optimal, options.method) {
        (true, _) if has_priorities => "which is proven to be the best for these priorities".into(),
        (true, _) => "which is proven to be the most possible".into(),
        (false, Method::Maximum) => {
            format!("with no proof: at most {bound} are possible, and --time-limit searches longer")
        }
        (false, _) => {
            format!("where up to {bound} may be possible; the default method keeps the most")
        }
    };
    summary.note(format!("Kept {} of {}, {verdict}", number(kept), count(n, "sample")));
    if let Some(weights) = &solving.weights {
        let (kept, all) = (selection.weight(weights), weights.iter().sum::<f64>());
        summary.note(match weights.iter().all(|&weight| weight == 0.0 || weight == 1.0) {
            true => {
                format!("Kept {} of the {} preferred", number(kept as usize), number(all as usize))
            }
            false => format!("Kept a weight of {} out of {}", kept as f32, all as f32),
        });
    }
    if let Some(sets) = &pruning.sets {
        let verdict = match sets.lower_bound {
            least if least == sets.count => "the fewest possible".into(),
            least => format!("where at least {} are needed", number(least)),
        };
        summary
            .note(format!("Placed everyone in {}, {verdict}", count(sets.count, "unrelated set")));
    }
    if let Some(checks) = &pruning.checks {
        let [before, after] = checks.spectra.classes()[0];
        summary.note(format!(
            "Pruning made {} monomorphic; Wilcoxon's test of the minor allele frequencies gives p = {}",
            count(after.saturating_sub(before) as usize, "variant"),
            p_value(checks.spectra.wilcoxon().log10_p)
        ));
        let share = 100.0 * checks.area_kept();
        summary
            .note(format!("Those kept span {share:.1}% of everyone's convex hull on PC1 and PC2"));
    }
    if !pruning.is_everyone {
        let [keep, remove] = [".keep", ".remove"].map(|ending| options.path(ending));
        summary.note(format!(
            "Warning: {} lacks anyone who is in no listed pair; use {}, or list everyone with --ids",
            keep.display(),
            remove.display()
        ));
    }
}

fn p_value(log10: f64) -> String {
    match log10 {
        -3.0.. => format!("{:.3}", 10f64.powf(log10)),
        _ => format!("{:.1}e{}", 10f64.powf(log10 - log10.floor()), log10.floor()),
    }
}
