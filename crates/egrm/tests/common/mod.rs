//! Random ARGs, and a twin of the fast code that works tree by tree from the definitions.
#![allow(dead_code, reason = "each test file uses a part")]

use std::ops::Range;

use arg_core::{Arg, Genome, Individuals, NODE_IS_SAMPLE, NULL, Tables};
use base::Progress;
use egrm::{Dense, Error, Options, Part, Statistic};
use grm_core::{Matrix, Triangle};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use samples::Samples;
use sim_genealogy::{Coalescent, Demography, Recombination, Sampling};

/// The shapes that a coalescent never has: an ARG in which each breakpoint gives a few nodes any older parent, or none unless `rooted`.
/// So it has polytomies, unary chains, dead branches, ancient and internal samples at scattered
/// node numbers, and unsquashed edges; and unless `rooted`, several roots and empty trees.
pub fn awkward_arg(seed: u64, nodes: usize, trees: usize, rooted: bool) -> Arg {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut tables = Tables { sequence_length: 10.0 * trees as f64, ..Tables::default() };
    for node in 0..nodes {
        let time = if node % 2 == 1 { 0.0 } else { f64::from(rng.random_range(1..40)) };
        let is_sample =
            node == 1 || node == 3 || rng.random_bool(if time == 0.0 { 0.9 } else { 0.15 });
        tables.nodes.push(if is_sample { NODE_IS_SAMPLE } else { 0 }, time, NULL, NULL);
    }
    tables.nodes.push(0, 50.0, NULL, NULL);
    let times = tables.nodes.time.clone();
    // Each node's parent, and since where.
    let mut edges: Vec<Option<(usize, f64)>> = vec![None; nodes];
    let mut was_empty = true;
    for tree in 0..=trees {
        let position = 10.0 * tree as f64;
        let empty = tree == trees || !rooted && tree > 0 && rng.random_bool(0.1);
        let moved = if empty || was_empty {
            (0..nodes).collect()
        } else {
            vec![rng.random_range(0..nodes), rng.random_range(0..nodes)]
        };
        for child in moved {
            if let Some((parent, since)) =
                edges[child].take().filter(|&(_, since)| since < position)
            {
                tables.edges.push(since, position, parent as i32, child as i32);
            }
            // Near parents make deep trees.
            let reach = times[child] + f64::from(rng.random_range(1..25));
            let older: Vec<_> = (0..nodes)
                .filter(|&node| times[child] < times[node] && times[node] <= reach)
                .collect();
            let parent =
                if older.is_empty() { nodes } else { older[rng.random_range(0..older.len())] };
            edges[child] =
                (!empty && (rooted || rng.random_bool(0.9))).then_some((parent, position));
        }
        was_empty = empty;
    }
    Arg::new(tables).unwrap()
}

/// Diploids under the coalescent with recombination, in a population of 1,000.
pub fn coalescent_arg(seed: u64, diploids: usize, length: u64, recombination_rate: f64) -> Arg {
    let model = Coalescent {
        demography: Demography::constant(1000.0),
        samples: Sampling::Evenly(diploids),
        length,
        recombination: Recombination::Rate(recombination_rate),
        ..Coalescent::default()
    };
    model.simulate(seed, Progress::NONE).unwrap().arg
}

/// Shuffled individuals of up to `ploidy` haplotypes, which leave some haplotypes out.
pub fn random_individuals(seed: u64, arg: &Arg, ploidy: usize) -> Individuals {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut haplotypes: Vec<_> = (0..arg.sample_nodes().len() as u32).collect();
    rand::seq::SliceRandom::shuffle(&mut haplotypes[..], &mut rng);
    let mut rows = vec![vec![haplotypes.pop().unwrap()]];
    haplotypes.truncate(rng.random_range(haplotypes.len().div_ceil(2)..=haplotypes.len()));
    while !haplotypes.is_empty() {
        rows.push(
            haplotypes.split_off(haplotypes.len().saturating_sub(rng.random_range(1..=ploidy))),
        );
    }
    Individuals::new(rows)
}

pub fn compute(
    arg: &Arg,
    individuals: &Individuals,
    genome: &Genome,
    statistic: Statistic,
    options: &Options,
) -> Result<Vec<Matrix>, Error> {
    let mut dense = Dense::new(Samples::unnamed(individuals.len()), statistic, options)?;
    dense.add(Part { genealogy: arg, individuals, genome }, Progress::NONE)?;
    dense.finish()
}

/// The largest difference, as a share of the largest entry or of 1.
pub fn error(found: &Triangle, expected: &Triangle) -> f64 {
    assert_eq!(found.n(), expected.n());
    assert!(found.values().iter().all(|value| value.is_finite()));
    let pairs = found.values().iter().zip(expected.values());
    let largest = expected.values().iter().fold(1.0, |most, value| value.abs().max(most));
    pairs.fold(0.0, |most, (a, b)| (a - b).abs().max(most)) / largest
}

/// Each local tree that has edges, as its stretch and every node's parent.
pub fn trees(arg: &Arg) -> Vec<(Range<f64>, Vec<Option<usize>>)> {
    let Tables { edges, nodes, .. } = arg.tables();
    let mut breaks = [&edges.left[..], &edges.right[..]].concat();
    breaks.sort_by(f64::total_cmp);
    breaks.dedup();
    let tree = |&[left, right]: &[f64; 2]| {
        let mut parents = vec![None; nodes.time.len()];
        for edge in (0..edges.left.len())
            .filter(|&edge| edges.left[edge] <= left && left < edges.right[edge])
        {
            parents[edges.child[edge] as usize] = Some(edges.parent[edge] as usize);
        }
        parents.iter().any(Option::is_some).then_some((left..right, parents))
    };
    breaks.array_windows().filter_map(tree).collect()
}

/// A haplotype's node and its ancestors.
pub fn lineage(arg: &Arg, parents: &[Option<usize>], haplotype: u32) -> Vec<usize> {
    std::iter::successors(Some(arg.sample_nodes()[haplotype as usize] as usize), |&node| {
        parents[node]
    })
    .collect()
}

/// A branch of one local tree that separates the haplotypes.
pub struct Branch {
    pub stretch: Range<f64>,
    pub times: Range<f64>,
    /// For each individual, its haplotypes below the branch.
    pub genotypes: Vec<f64>,
    pub carriers: usize,
}

pub fn branches(arg: &Arg, individuals: &Individuals) -> Vec<Branch> {
    let (times, mut branches) = (&arg.tables().nodes.time, Vec::new());
    for (stretch, parents) in trees(arg) {
        let mut below = vec![vec![0.0; individuals.len()]; parents.len()];
        for (row, haplotypes) in individuals.haplotypes().iter().enumerate() {
            haplotypes
                .iter()
                .flat_map(|&haplotype| lineage(arg, &parents, haplotype))
                .for_each(|node| below[node][row] += 1.0);
        }
        for (node, genotypes) in below.into_iter().enumerate() {
            let carriers = genotypes.iter().sum::<f64>() as usize;
            if let Some(parent) =
                parents[node].filter(|_| 0 < carriers && carriers < individuals.haplotype_count())
            {
                branches.push(Branch {
                    stretch: stretch.clone(),
                    times: times[node]..times[parent],
                    genotypes,
                    carriers,
                });
            }
        }
    }
    branches
}

impl Branch {
    pub fn area(&self) -> f64 {
        (self.stretch.end - self.stretch.start) * (self.times.end - self.times.start)
    }

    /// The standardised genotypes of a mutation on the branch.
    pub fn standardised(&self, individuals: &Individuals, alpha: f64) -> Vec<f64> {
        let p = self.carriers as f64 / individuals.haplotype_count() as f64;
        let ploidies = individuals.haplotypes().iter().map(|own| own.len() as f64);
        self.genotypes
            .iter()
            .zip(ploidies)
            .map(|(g, m)| (g - m * p) / m.sqrt() * (p * (1.0 - p)).powf(alpha / 2.0))
            .collect()
    }
}

/// The weighted mean of `(z_i z_j)^power` over vectors z, unless no weight is positive.
pub fn mean_product(weighted: &[(f64, Vec<f64>)], power: i32) -> Option<Triangle> {
    let total: f64 = weighted.iter().map(|(weight, _)| weight).sum();
    let entry = |i: usize, j: usize| {
        weighted.iter().map(|(w, z)| w * (z[i] * z[j]).powi(power)).sum::<f64>() / total
    };
    (total > 0.0).then(|| Triangle::from_fn(weighted[0].1.len(), entry).unwrap())
}
