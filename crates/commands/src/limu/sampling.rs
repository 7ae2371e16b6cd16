//! The trees that `limu` samples itself, when it is given none.

use base::Progress;
use base::output::Outputs;
use genotypes::Alignment;
use tree_mcmc::Sites;

use super::Options;
use super::draws::Draws;
use crate::phylo::{self, Data};
use crate::positions::Positions;
use crate::variants::is_alignment;
use crate::{Error, Input, SampleOptions, Summary};

/// Enough for a consensus, a map, or a file to keep; the chains hold this many in any case.
const FEWEST_SAMPLED: usize = 1000;

impl Options {
    /// The positions for the variants, and for the sequences of the trees. If those are two
    /// alignments, they are for each that has as many columns.
    pub(super) fn share_positions<'a>(
        &self,
        given: Option<&'a Positions>,
    ) -> Result<[Option<&'a Positions>; 2], Error> {
        let (Some(positions), Some(other)) = (given, &self.alignment) else {
            return Ok([given; 2]);
        };
        let fits = |input: &Input| {
            let columns = is_alignment(input).then(|| Alignment::open(&input.path)).transpose()?;
            Ok::<_, Error>(columns.is_some_and(|all| positions.of_columns(all.sites()).is_ok()))
        };
        Ok(if !is_alignment(&self.input) {
            [None, given]
        } else if fits(other)? {
            [fits(&self.input)?.then_some(positions), given]
        } else {
            [given, None]
        })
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
