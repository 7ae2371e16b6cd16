//! The trees that `limu` samples itself, when it is given none.

use base::Progress;
use base::output::Outputs;
use limu::Combination;
use tree_mcmc::Sites;

use super::Options;
use super::draws::Draws;
use crate::phylo::{self, Data};
use crate::positions::Positions;
use crate::{Error, Input, SampleOptions, Summary};

/// Enough for a consensus, a map, or a file to keep; the chains hold this many in any case.
const FEWEST_SAMPLED: usize = 1000;
/// With fewer variable sites than this for each sample, the mean p-value is too often small.
const SITES_FOR_MEAN: u64 = 2;

impl Options {
    pub(super) fn combination(
        &self,
        sampled_from: Option<&Sites>,
        summary: &mut Summary,
    ) -> Combination {
        let are_few =
            |sites: &Sites| sites.variable() < SITES_FOR_MEAN * sites.samples().len() as u64;
        if self.combine.is_none() && sampled_from.is_some_and(are_few) {
            summary.note("So few sites leave the trees vague, so p_value is the greatest over the trees, not the mean");
            return Combination::Max;
        }
        self.combine.unwrap_or_default()
    }

    pub(super) fn sequences(&self) -> &Input {
        self.alignment.as_ref().unwrap_or(&self.input)
    }

    pub(super) fn open_sites(
        &self,
        positions: Option<&Positions>,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Sites, Error> {
        // Another file's sequences have their own names, as the tips of given trees do.
        let own = SampleOptions { keep: self.samples.keep.clone(), ..SampleOptions::default() };
        let samples = if self.alignment.is_some() { &own } else { &self.samples };
        let data = Data { input: self.sequences(), samples, variants: &self.variants, positions };
        let sites = self.chains.open(&data, outputs, summary, progress)?;
        self.save_trees.iter().try_for_each(|path| phylo::check(path, outputs))?;
        Ok(sites)
    }

    pub(super) fn sample(
        &self,
        sites: &Sites,
        most: usize,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Draws, Error> {
        let path = &self.sequences().path;
        let posterior = self
            .chains
            .sample(sites, most.max(FEWEST_SAMPLED), summary, progress)
            .map_err(|error| error.in_file(path))?;
        self.save_trees.iter().try_for_each(|path| phylo::write(&posterior, path, outputs))?;
        Ok(Draws::sampled(path, posterior.trees)?)
    }
}
