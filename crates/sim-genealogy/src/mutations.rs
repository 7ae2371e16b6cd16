//! Neutral mutations on an ARG, under the infinite-sites model.

use arg_core::{Arg, Mutations, NULL, Sites, Tables};
use base::{Progress, memory};
use rand::RngExt;
use rand_distr::Exp1;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Error;
use crate::error::{not_negative, within};
use crate::random::{Generator, Job};

/// Sites are numbered with 31 bits.
const MOST_MUTATIONS: f64 = 2e9;
const MUTATION_BYTES: f64 = 120.0;
/// The draws of a whole base that a mutation gets before it takes a fractional position.
const WHOLE_TRIES: usize = 8;

/// Mutations that each make a new site with two alleles, both of them nucleotides.
///
/// A site takes a whole base of its own, as `.bed` and VCF files need. Only where the free bases
/// of its edge run out does it take a fractional position, so the count is always Poisson.
/// ```
/// use base::Progress;
/// use sim_genealogy::{Coalescent, InfiniteSites};
///
/// let arg = Coalescent::default().simulate(1, Progress::NONE)?.arg;
/// let arg = InfiniteSites::default().mutate(arg, 1, Progress::NONE)?;
/// assert!(arg.tables().sites.position.len() > 1000);
/// # Ok::<(), sim_genealogy::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct InfiniteSites {
    /// The mutations for each base and unit of the ARG's time. By default, 1e-8.
    pub rate: f64,
}

impl Default for InfiniteSites {
    fn default() -> Self {
        Self { rate: 1e-8 }
    }
}

struct Mutation {
    position: f64,
    time: f64,
    node: i32,
    alleles: [u8; 2],
}

impl InfiniteSites {
    /// The same ARG with new, dated mutations in place of any that it had.
    pub fn mutate(&self, arg: Arg, seed: u64, progress: Progress) -> Result<Arg, Error> {
        not_negative("the mutation rate", self.rate)?;
        let mut tables = arg.into_tables();
        if tables.time_units == "uncalibrated" {
            let fault = "the ARG's times are uncalibrated, so a mutation rate has no meaning; \
                         date it first, as tsdate does";
            return Err(Error::Model(fault.into()));
        }
        let mut drawn = self.draw(&tables, Job::Mutations.generator(seed, 0), progress)?;
        drawn.par_sort_unstable_by(|a, b| a.position.total_cmp(&b.position));
        let sites = Sites {
            position: drawn.iter().map(|m| m.position).collect(),
            ancestral_state: drawn.iter().map(|m| &m.alleles[..1]).collect(),
        };
        let mutations = Mutations {
            site: (0..drawn.len() as i32).collect(),
            node: drawn.iter().map(|m| m.node).collect(),
            parent: vec![NULL; drawn.len()],
            time: drawn.iter().map(|m| m.time).collect(),
            derived_state: drawn.iter().map(|m| &m.alleles[1..]).collect(),
        };
        tables.replace_mutations(sites, mutations);
        Ok(Arg::new(tables)?)
    }

    /// One Poisson process that runs through the areas of all the edges in turn.
    fn draw(
        &self,
        Tables { nodes, edges, .. }: &Tables,
        mut rng: Generator,
        progress: Progress,
    ) -> Result<Vec<Mutation>, Error> {
        let times =
            |edge: usize| [&edges.child, &edges.parent].map(|n| nodes.time[n[edge] as usize]);
        let mean = |edge: usize| {
            let [young, old] = times(edge);
            self.rate * (edges.right[edge] - edges.left[edge]) * (old - young)
        };
        let expected: f64 = (0..edges.left.len()).map(mean).sum();
        within("the expected number of mutations", expected, 0.0..=MOST_MUTATIONS)?;
        memory::require(MUTATION_BYTES * expected)?;
        let mut taken = FxHashSet::with_capacity_and_hasher(expected as usize, Default::default());
        let (mut drawn, mut ahead) = (Vec::new(), rng.sample::<f64, _>(Exp1));
        for edge in 0..edges.left.len() {
            ahead -= mean(edge);
            while ahead < 0.0 {
                if drawn.len().is_multiple_of(1 << 16) {
                    progress.report("mutating", drawn.len() as f64 / expected)?;
                }
                ahead += rng.sample::<f64, _>(Exp1);
                let position = place(edges.left[edge], edges.right[edge], &mut taken, &mut rng)?;
                let [young, old] = times(edge);
                let time = (young + rng.random::<f64>() * (old - young)).min(old.next_down());
                let from = rng.random_range(0..4);
                let alleles = [from, from + rng.random_range(1..4)].map(|i: usize| b"ACGT"[i % 4]);
                drawn.push(Mutation { position, time, node: edges.child[edge], alleles });
            }
        }
        Ok(drawn)
    }
}

/// A position in `left..right` that is not yet `taken`.
fn place(
    left: f64,
    right: f64,
    taken: &mut FxHashSet<u64>,
    rng: &mut Generator,
) -> Result<f64, Error> {
    let positions = (0..WHOLE_TRIES + 100).map(|attempt| {
        let position = left + rng.random::<f64>() * (right - left);
        if attempt < WHOLE_TRIES { position.floor() } else { position }
    });
    // Whole numbers differ only in their high bits, which this hash would not spread.
    let mut is_free = |at: &f64| taken.insert(at.to_bits().swap_bytes());
    positions.filter(|at| (left..right).contains(at)).find(&mut is_free).ok_or_else(|| {
        Error::Model(format!("no position is left in [{left}, {right}); lower the mutation rate"))
    })
}
