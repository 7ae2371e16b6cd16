//! Whether two chains have found the same distribution, and how much they know of it.

use std::fmt;

use arg_core::Tree;
use base::hash::random_word;
use base::words::number;
use rustc_hash::FxHashMap;

/// Clades that are rarer than this in both chains are not compared, as in MrBayes.
const RARE: f64 = 0.1;

/// How far the chains have come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Convergence {
    /// Each chain's iterations, the discarded ones included.
    pub iterations: usize,
    /// The least effective sample size of any traced quantity, over both chains.
    pub ess: f64,
    /// That quantity.
    pub slowest: &'static str,
    /// The average standard deviation, between the chains, of the clades' frequencies.
    pub split_deviation: f64,
    /// The greatest difference between the chains in a clade's frequency.
    pub split_difference: f64,
}

impl Convergence {
    /// The share of the work that is done, by the worst of the three measures. The limits on the splits
    /// are 0.02 and 0.15 at an `ess` of 200, and fall with its root, as their noise does.
    pub(crate) fn share(&self, ess: f64) -> f64 {
        let splits = [0.02 / self.split_deviation, 0.15 / self.split_difference];
        splits.into_iter().fold(self.ess, |least, ratio| least.min(200.0 * ratio * ratio)) / ess
    }
}

impl fmt::Display for Convergence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "after {} iterations the least effective sample size is {:.0} ({}), and split frequencies \
             deviate by {:.3} on average and differ by {:.2} at most",
            number(self.iterations),
            self.ess,
            self.slowest,
            self.split_deviation,
            self.split_difference
        )
    }
}

/// The effective sample size of chains of one length (Vehtari et al. 2021, with Geyer's initial monotone
/// sequence). Each is split in two, so that drift, like disagreement, lowers it. It is 0 for fewer
/// than eight draws, and never above their number.
/// ```
/// let climbing: Vec<_> = (0..1000).map(f64::from).collect();
/// assert!(tree_mcmc::effective_size(&[&climbing]) < 2.0);
/// ```
pub fn effective_size(chains: &[&[f64]]) -> f64 {
    let Some(n @ 4..) = chains.iter().map(|chain| chain.len() / 2).min() else { return 0.0 };
    let halves: Vec<_> = chains.iter().flat_map(|chain| [&chain[..n], &chain[n..2 * n]]).collect();
    let (m, mean) =
        (halves.len() as f64, |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64);
    let means: Vec<_> = halves.iter().map(|half| mean(half)).collect();
    let covariance = |lag: usize| {
        let of_half = |(half, mean): (&&[f64], &f64)| {
            half.iter().zip(&half[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>()
        };
        halves.iter().zip(&means).map(of_half).sum::<f64>() / (m * n as f64)
    };
    let (within, centre) = (covariance(0), mean(&means));
    let variance =
        within + means.iter().map(|mean| (mean - centre).powi(2)).sum::<f64>() / (m - 1.0);
    let correlation = |lag| 1.0 - (within - covariance(lag)) / variance;
    let (mut time, mut last) = (-1.0, f64::INFINITY);
    for pair in (0..n / 2)
        .map(|k| correlation(2 * k) + correlation(2 * k + 1))
        .take_while(|&pair| pair > 0.0)
    {
        last = last.min(pair);
        time += 2.0 * last;
    }
    m * n as f64 / time.max(1.0)
}

/// The mean deviation and the greatest difference of the clades' frequencies.
pub(crate) fn compare_splits(chains: [Vec<&Tree>; 2]) -> [f64; 2] {
    // A clade is known by the sum of its tips' random words.
    let (words, mut shares) = (
        Vec::from_iter((0..chains[0][0].tips()).map(random_word)),
        FxHashMap::<u64, [f64; 2]>::default(),
    );
    for (chain, trees) in chains.iter().enumerate() {
        for tree in trees {
            let mut clades = words.clone();
            clades.resize(tree.parents().len() + 1, 0);
            for (node, &parent) in tree.parents().iter().enumerate() {
                clades[parent as usize] = clades[parent as usize].wrapping_add(clades[node]);
                if node >= words.len() {
                    shares.entry(clades[node]).or_default()[chain] += 1.0 / trees.len() as f64;
                }
            }
        }
    }
    let differences: Vec<_> =
        shares.values().filter(|[a, b]| a.max(*b) >= RARE).map(|[a, b]| (a - b).abs()).collect();
    let mean =
        differences.iter().fold(0.0, |sum, each| sum + each) / differences.len().max(1) as f64;
    [mean / 2_f64.sqrt(), differences.into_iter().fold(0.0, f64::max)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_are_compared_by_their_frequencies() {
        let cherry = |parents: [u32; 4]| Tree::new(3, parents.into(), vec![1.0; 4]).unwrap();
        let [ab, ac, bc] = [[3, 3, 4, 4], [3, 4, 3, 4], [4, 3, 3, 4]].map(cherry);
        let chain = |[first, second, third]: [usize; 3]| {
            [vec![&ab; first], vec![&ac; second], vec![&bc; third]].concat()
        };
        // The first two clades differ by 0.25 and 0.3, and the third is rare.
        let [deviation, difference] = compare_splits([chain([15, 4, 1]), chain([5, 5, 0])]);
        assert!(
            (deviation - 0.275 / 2_f64.sqrt()).abs() < 1e-12 && (difference - 0.3).abs() < 1e-12
        );
    }

    #[test]
    fn the_worst_measure_decides() {
        let share = |ess, split_deviation, split_difference| {
            let found =
                Convergence { iterations: 0, ess, slowest: "", split_deviation, split_difference };
            found.share(200.0)
        };
        let shares = [share(100.0, 0.0, 0.0), share(900.0, 0.04, 0.1), share(900.0, 0.01, 0.3)];
        assert_eq!(shares, [0.5, 0.25, 0.25]);
    }
}
