//! Sequences that evolve down one tree, with repeated changes at a site.

use arg_core::{Arg, Tree};
use base::{Progress, memory};
use genotypes::Alignment;
use rand::RngExt;
use samples::Samples;

use crate::Error;
use crate::error::{not_negative, within};
use crate::random::{Generator, Job, each_success};

/// The states of a site. All are equally common, and all changes equally likely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SubstitutionModel {
    /// The four bases (Jukes and Cantor 1969).
    #[default]
    JukesCantor,
    /// 0 and 1.
    Binary,
}

/// The settings of a simulated alignment. Its constant sites are kept.
/// ```
/// let tree = arg_core::Tree::new(3, vec![3, 3, 4, 4], vec![0.1, 0.1, 0.3, 0.2])?;
/// let (evolution, tips) = (sim_genealogy::Evolution::default(), samples::Samples::unnamed(3));
/// assert_eq!(evolution.simulate(&tree, tips, 1, base::Progress::NONE)?.sites(), 1000);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Evolution {
    /// The states.
    pub model: SubstitutionModel,
    /// The length of the sequences, at most 4 billion. By default, 1,000.
    pub sites: usize,
    /// The substitutions for each site and unit of branch length. By default, 1.
    pub rate: f64,
}

impl Default for Evolution {
    fn default() -> Self {
        Self { model: SubstitutionModel::default(), sites: 1000, rate: 1.0 }
    }
}

impl Evolution {
    /// The sequences at the tips of `tree`, which `tips` name.
    pub fn simulate(
        &self,
        tree: &Tree,
        tips: Samples,
        seed: u64,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        within("the number of sites", self.sites as f64, 1.0..=4e9)?;
        not_negative("the substitution rate", self.rate)?;
        memory::require((tree.tips() + 2) as f64 * self.sites as f64)?;
        let states: &[u8] = match self.model {
            SubstitutionModel::JukesCantor => b"ACGT",
            SubstitutionModel::Binary => b"01",
        };
        let (root, saturated) = (tree.parents().len(), 1.0 - 1.0 / states.len() as f64);
        let (mut rng, mut sequences) = (Job::Alignment.generator(seed, 0), vec![vec![]; root + 1]);
        sequences[root] =
            (0..self.sites).map(|_| states[rng.random_range(0..states.len())]).collect();
        let mut waiting = vec![0; root + 1];
        tree.parents().iter().for_each(|&parent| waiting[parent as usize] += 1);
        for node in (0..root).rev() {
            progress.report("evolving", 1.0 - node as f64 / root as f64)?;
            // The last child takes its parent's sequence, so no more exist than there are tips.
            let parent = tree.parents()[node] as usize;
            waiting[parent] -= 1;
            sequences[node] = match waiting[parent] {
                0 => std::mem::take(&mut sequences[parent]),
                _ => sequences[parent].clone(),
            };
            let chance = -saturated * (-self.rate * tree.lengths()[node] / saturated).exp_m1();
            substitute(&mut sequences[node], states, chance, &mut rng);
        }
        sequences.truncate(tree.tips());
        Ok(Alignment::new(tips, sequences)?)
    }
}

/// With this `chance`, changes each site that has one of `states` to another of them.
pub(crate) fn substitute(sequence: &mut [u8], states: &[u8], chance: f64, rng: &mut Generator) {
    each_success(sequence.len(), chance, rng, |site, rng| {
        if let Some(old) = states.iter().position(|&state| state == sequence[site]) {
            sequence[site] = states[(old + rng.random_range(1..states.len())) % states.len()];
        }
    });
}

/// The tree of an ARG at `position`, with a tip for each haplotype and lengths in the ARG's time.
pub fn local_tree(arg: &Arg, position: f64) -> Result<Tree, Error> {
    let (nodes, edges) = (&arg.tables().nodes, &arg.tables().edges);
    let mut above = vec![None; nodes.time.len()];
    for edge in
        (0..edges.left.len()).filter(|&e| (edges.left[e]..edges.right[e]).contains(&position))
    {
        above[edges.child[edge] as usize] = Some(edges.parent[edge] as usize);
    }
    // Each sample hangs from its node by a branch of no length if it is also an ancestor.
    let (tips, mut is_inner) = (arg.sample_nodes().len(), vec![false; above.len()]);
    for &sample in arg.sample_nodes() {
        let mut next = above[sample as usize];
        while let Some(node) = next.filter(|&node| !is_inner[node]) {
            (is_inner[node], next) = (true, above[node]);
        }
    }
    let mut inner: Vec<_> = (0..above.len()).filter(|&node| is_inner[node]).collect();
    inner.sort_by(|&a, &b| nodes.time[a].total_cmp(&nodes.time[b]));
    let mut numbers = vec![0; above.len()];
    (tips as u32..).zip(&inner).for_each(|(number, &node)| numbers[node] = number);
    let to_tips = arg.sample_nodes().iter().map(|&sample| sample as usize);
    let to_tips = to_tips.map(|node| (node, if is_inner[node] { Some(node) } else { above[node] }));
    let to_inner = inner[..inner.len().saturating_sub(1)].iter().map(|&node| (node, above[node]));
    let branch = |(node, parent): (usize, Option<usize>)| {
        parent.map(|parent| (numbers[parent], nodes.time[parent] - nodes.time[node]))
    };
    let branches: Option<(Vec<_>, Vec<_>)> = to_tips.chain(to_inner).map(branch).collect();
    branches.and_then(|(parents, lengths)| Tree::new(tips, parents, lengths).ok()).ok_or_else(
        || {
            Error::Model(format!(
                "the samples have no common ancestor at position {position}; choose another"
            ))
        },
    )
}
