//! What each of many cutoffs costs.

use base::Progress;
use rayon::prelude::*;

use crate::{Error, Method, Network, Options, Selection, prune};

/// All the cutoffs together get this many times the work of one.
const EFFORT: f64 = 2.0;

/// The result of pruning at one cutoff.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Loss {
    /// The cutoff.
    pub cutoff: f64,
    /// The related pairs.
    pub pairs: usize,
    /// The people who are kept.
    pub kept: usize,
    /// The people who are removed.
    pub removed: usize,
    /// As [`Selection::upper_bound`].
    pub upper_bound: usize,
    /// As [`Selection::optimal`].
    pub optimal: bool,
}

/// Prunes the pairs of `network` at each cutoff, from the lowest up, with no time limit. Cutoffs at
/// which two who must be kept are related are left out.
pub fn scan(
    network: &Network,
    cutoffs: &[f64],
    options: &Options,
    progress: Progress,
) -> Result<Vec<Loss>, Error> {
    let mut cutoffs = cutoffs.to_vec();
    cutoffs.sort_by(f64::total_cmp);
    let effort = options.effort * (EFFORT / cutoffs.len() as f64).min(1.0);
    let options = Options { effort, time_limit: None, ..options.clone() };
    let merit = |selection: &Selection| {
        (options.weights.as_ref().map(|weights| selection.weight(weights)), selection.count())
    };
    let (mut losses, mut previous) = (Vec::new(), None::<Selection>);
    let batches = cutoffs.chunks(rayon::current_num_threads());
    for (batch, cutoffs) in batches.clone().enumerate() {
        let solve = |&cutoff: &f64| {
            let network = network.at(cutoff)?;
            let selection = prune(&network, &options, progress.part(batch, batches.len()))?;
            Ok((network, selection))
        };
        for outcome in cutoffs.par_iter().map(solve).collect::<Vec<_>>() {
            let (network, mut selection) = match outcome {
                Err(Error::MustKeepRelatives { .. }) => continue,
                other => other?,
            };
            // Those who are unrelated at one cutoff are so at a higher one.
            if let Some(lower) = previous.filter(|_| options.method == Method::Maximum)
                && !selection.optimal
                && merit(&lower) > merit(&selection)
            {
                selection.kept = lower.kept;
            }
            let (kept, Selection { upper_bound, optimal, .. }) = (selection.count(), &selection);
            losses.push(Loss {
                cutoff: network.cutoff(),
                pairs: network.pair_count(),
                kept,
                removed: selection.kept.len() - kept,
                upper_bound: *upper_bound,
                optimal: *optimal,
            });
            previous = Some(selection);
        }
    }
    Ok(losses)
}
