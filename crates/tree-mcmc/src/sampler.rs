//! Running two chains until they agree.

use arg_core::{Phylogenies, Tree};
use base::{Progress, memory};
use rand::SeedableRng;

use crate::chain::{Chain, WARM_UP};
use crate::convergence::compare_splits;
use crate::error::{Error, invalid};
use crate::{
    Convergence, Generator, Model, Posterior, Prior, Sites, Substitutions, Trace, effective_size,
};

/// The settings of a run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sampler {
    /// By default, GTR+G.
    pub model: Model,
    /// The prior on trees.
    pub prior: Prior,
    /// The number of trees to return. By default, 2,000.
    pub draws: usize,
    /// The effective sample size that every traced quantity must reach. By default, 200.
    pub ess: usize,
    /// The iterations after which chains that disagree are an error. One iteration tries to move every
    /// node several times. By default, 20,000.
    pub max_iterations: usize,
}

impl Default for Sampler {
    fn default() -> Self {
        let model = Model { substitutions: Substitutions::Gtr, gamma: true, invariant: false };
        Self { model, prior: Prior::default(), draws: 2000, ess: 200, max_iterations: 20_000 }
    }
}

struct Draw {
    iteration: usize,
    tree: Tree,
    row: Vec<(&'static str, f64)>,
}

impl Sampler {
    /// Runs two chains, side by side if the pool has two threads. A seed gives one result on any number.
    pub fn sample(&self, sites: &Sites, seed: u64, progress: Progress) -> Result<Posterior, Error> {
        match sites.states {
            states if states != self.model.states() => {
                let (data, fit) = if states == 2 {
                    ("0 and 1", "binary")
                } else {
                    ("DNA", "JC69, F81, HKY or GTR")
                };
                invalid(format!("the model {} is not for {data}; use {fit}", self.model))
            }
            _ if self.model.invariant && sites.only_snps => invalid(
                "SNPs alone say nothing of invariant sites; drop +I, or give the counts of constant sites",
            ),
            _ if self.draws == 0 || self.ess < 10 => {
                invalid("ask for a draw or more, and an effective sample size of 10 or more")
            }
            2 => self.run::<2>(sites, seed, progress),
            _ => self.run::<4>(sites, seed, progress),
        }
    }

    fn run<const S: usize>(
        &self,
        sites: &Sites,
        seed: u64,
        progress: Progress,
    ) -> Result<Posterior, Error> {
        // Each chain keeps at least this many draws, and fewer than twice as many.
        let kept = self.draws.div_ceil(2).max(self.ess.saturating_mul(5) / 2);
        memory::require(6.0 * kept as f64 * (24.0 * sites.tips.len() as f64 + 500.0))?;
        let least = (kept + WARM_UP).max(kept * 4 / 3 + 1);
        if self.max_iterations < least {
            return invalid(format!(
                "these draws and this effective sample size take {least} iterations or more; raise the limit"
            ));
        }
        let start = |stream| {
            let mut rng = Generator::seed_from_u64(seed);
            rng.set_stream(stream);
            Chain::<S>::new(self, sites, rng).map(|chain| (chain, Vec::<Draw>::new()))
        };
        let (first, second) = rayon::join(|| start(0), || start(1));
        let (mut chains, mut stride, mut goal, mut expected) =
            ([first?, second?], 1, least, least as f64);
        loop {
            // The first quarter is burn-in.
            let first = WARM_UP.max(goal / 4);
            while goal - first >= 2 * kept * stride {
                stride *= 2;
            }
            let is_kept = |iteration: usize| iteration > first && iteration.is_multiple_of(stride);
            let advance = |(chain, draws): &mut (Chain<S>, Vec<Draw>)| {
                draws.retain(|draw| is_kept(draw.iteration));
                while chain.iterations < goal {
                    progress.report("sampling", chain.iterations as f64 / expected)?;
                    chain.iterate()?;
                    if is_kept(chain.iterations) {
                        draws.push(Draw {
                            iteration: chain.iterations,
                            tree: chain.tree.to_tree(),
                            row: chain.row(),
                        });
                    }
                }
                Ok::<_, Error>(())
            };
            let [one, other] = &mut chains;
            let (one, other) = rayon::join(|| advance(one), || advance(other));
            one.and(other)?;
            let convergence = diagnose(goal, [&chains[0].1, &chains[1].1]);
            match convergence.share(self.ess as f64) {
                1.0.. => {
                    return Ok(self.gather(sites, chains.map(|(_, draws)| draws), convergence));
                }
                _ if goal == self.max_iterations => return Err(Error::NotConverged(convergence)),
                share => {
                    expected = (goal as f64 / share.min(0.8)).min(self.max_iterations as f64);
                    goal = (goal + goal / 4).min(self.max_iterations);
                }
            }
        }
    }

    fn gather(
        &self,
        sites: &Sites,
        [mut all, second]: [Vec<Draw>; 2],
        convergence: Convergence,
    ) -> Posterior {
        all.extend(second);
        let (len, wanted) = (all.len(), self.draws);
        let evenly = all
            .into_iter()
            .enumerate()
            .filter(|(index, _)| (index + 1) * wanted / len > index * wanted / len);
        let chosen: Vec<_> = evenly.map(|(_, draw)| draw).collect();
        let trace = Trace {
            columns: (0..chosen[0].row.len())
                .map(|k| (chosen[0].row[k].0, column(&chosen, k)))
                .collect(),
        };
        let names = sites.samples().iter().map(|id| id.iid.clone()).collect();
        let trees = Phylogenies::new(names, chosen.into_iter().map(|draw| draw.tree).collect());
        Posterior { trees: trees.expect("each tree has a tip for each sample"), trace, convergence }
    }
}

fn column(draws: &[Draw], index: usize) -> Vec<f64> {
    draws.iter().map(|draw| draw.row[index].1).collect()
}

fn diagnose(iterations: usize, chains: [&[Draw]; 2]) -> Convergence {
    // Ranks, because a heavy tail would leave the variances to a few draws.
    let size = |index| {
        let values = chains.map(|draws| column(draws, index)).concat();
        let mut sorted = values.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let ranks: Vec<_> = values
            .iter()
            .map(|value| sorted.partition_point(|other| other < value) as f64)
            .collect();
        effective_size(&<[_; 2]>::from(ranks.split_at(chains[0].len())))
    };
    let sizes = chains[0][0].row.iter().enumerate().map(|(index, &(name, _))| (size(index), name));
    let (ess, slowest) =
        sizes.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the likelihood is traced");
    let [split_deviation, split_difference] =
        compare_splits(chains.map(|draws| draws.iter().map(|draw| &draw.tree).collect()));
    Convergence { iterations, ess, slowest, split_deviation, split_difference }
}
