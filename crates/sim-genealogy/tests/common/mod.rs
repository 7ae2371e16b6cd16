//! Statistics of ARGs, worked out tree by tree from their definitions, and tests of means.
#![allow(dead_code, reason = "each test file uses its own part")]

use arg_core::Arg;
use base::Progress;
use rayon::prelude::*;
use sim_genealogy::demography::{Deme, Epoch, Migration};
use sim_genealogy::{Coalescent, Demography, Recombination, SampleSet, Sampling};

pub const QUIET: Progress = Progress::NONE;

/// The mean of some draws, and its standard error.
pub fn mean(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let values: Vec<_> = values.into_iter().collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / count / (count - 1.0)).sqrt())
}

/// Asserts that the mean of `values` is within four standard errors of `expected`.
#[track_caller]
pub fn assert_mean(what: &str, values: impl IntoIterator<Item = f64>, expected: f64) {
    let (mean, error) = mean(values);
    let near = (mean - expected).abs() <= 4.0 * error + 1e-12;
    assert!(near, "{what}: {mean} ± {error}, and not {expected}");
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, impl ToString>, part: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(part), "{message}");
}

pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// `summary` of the ARG of each of the first `count` seeds.
pub fn replicates<T: Send>(
    settings: &Coalescent,
    count: u64,
    summary: impl Fn(Arg, u64) -> T + Sync,
) -> Vec<T> {
    let one = |seed| summary(settings.simulate(seed, QUIET).unwrap().arg, seed);
    (0..count).into_par_iter().map(one).collect()
}

/// One tree of haploids.
pub fn single_tree(demography: Demography, samples: Sampling) -> Coalescent {
    let recombination = Recombination::Rate(0.0);
    Coalescent { demography, samples, ploidy: 1, length: 1, recombination, ..Coalescent::default() }
}

pub fn sets<const N: usize>(sets: [(&str, usize, f64); N]) -> Sampling {
    let set = |(deme, individuals, time): (&str, _, _)| SampleSet {
        deme: deme.into(),
        individuals,
        time: Some(time),
    };
    Sampling::Sets(sets.map(set).into())
}

/// Demes named 0, 1, … that have always existed, with migration along `routes`: source and dest.
pub fn islands(count: usize, size: f64, routes: &[(usize, usize)], rate: f64) -> Demography {
    let deme = |number: usize| Deme::new(number.to_string(), [Epoch::constant(size, 0.0)]);
    let migration = |&(source, dest)| Migration {
        source,
        dest,
        rate,
        start_time: f64::INFINITY,
        end_time: 0.0,
    };
    Demography {
        demes: (0..count).map(deme).collect(),
        migrations: routes.iter().map(migration).collect(),
        pulses: Vec::new(),
    }
}

/// The time of the root at a position.
pub fn height(arg: &Arg, position: f64) -> f64 {
    let (nodes, edges) = (&arg.tables().nodes, &arg.tables().edges);
    let covers = |&edge: &usize| (edges.left[edge]..edges.right[edge]).contains(&position);
    let parents = (0..edges.left.len()).filter(covers).map(|edge| edges.parent[edge]);
    parents.map(|parent| nodes.time[parent as usize]).fold(0.0, f64::max)
}

/// Calls `visit` with the bases, the node, the length and the samples, as bits, of each branch of
/// each tree. There are at most 128 samples.
pub fn each_branch(arg: &Arg, mut visit: impl FnMut(std::ops::Range<f64>, usize, f64, u128)) {
    let (nodes, edges) = (&arg.tables().nodes, &arg.tables().edges);
    let (mut tree, mut below) = (Vec::new(), vec![0; nodes.time.len()]);
    for diff in arg.edge_diffs() {
        tree.retain(|edge| !diff.removed.contains(edge));
        tree.extend(diff.inserted);
        // The edges are in the order of their parents' times.
        tree.sort_unstable();
        below.fill(0);
        arg.sample_nodes().iter().for_each(|&node| below[node as usize] = 1 << node);
        for &edge in &tree {
            let [parent, child] = [&edges.parent, &edges.child].map(|n| n[edge as usize] as usize);
            below[parent] |= below[child];
            visit(
                diff.interval.clone(),
                child,
                nodes.time[parent] - nodes.time[child],
                below[child],
            );
        }
    }
}
