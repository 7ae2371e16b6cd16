//! Which of the trees' p-values is the variant's, where the user has not said.

use limu::Combination;
use samples::Samples;
use tree_mcmc::Sites;

use super::draws::Draws;
use crate::{Error, Summary};

/// With fewer variable sites than this for each sample, the mean p-value is too often small.
const SITES_FOR_MEAN: u64 = 2;
/// The share of their splits in which two trees differ, if they were sampled from that many sites.
const DISCORD_FOR_MEAN: f64 = 0.45;
/// Among fewer samples, the mean keeps its level even where the trees differ more.
const SAMPLES_FOR_DISCORD: usize = 100;

/// The mean, unless the trees are vague. Those that were not sampled here are judged by their discord.
pub fn choose(
    draws: &Draws,
    sampled_from: Option<&Sites>,
    analysed: &Samples,
    summary: &mut Summary,
) -> Result<Combination, Error> {
    let cause = match sampled_from {
        Some(sites) => (sites.variable() < SITES_FOR_MEAN * sites.samples().len() as u64)
            .then(|| "So few sites leave the trees vague".to_owned()),
        None if analysed.len() < SAMPLES_FOR_DISCORD => None,
        None => draws.discord(analysed)?.filter(|&share| share > DISCORD_FOR_MEAN).map(|share| {
            format!("The trees are vague, differing in {:.0}% of their splits", 100.0 * share)
        }),
    };
    let Some(cause) = cause else { return Ok(Combination::Mean) };
    summary.note(format!("{cause}, so p_value is the greatest over the trees, not the mean"));
    Ok(Combination::Max)
}
