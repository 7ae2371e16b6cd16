//! A chain's first tree: UPGMA of the distances at a random three quarters of the sites.

use base::memory::{self, OutOfMemory};
use base::simd::vectorised;
use rand::RngExt;

use crate::clock::ClockTree;
use crate::{Generator, Sites};

/// About the most variable sites that the distances are taken from.
const MOST_SITES: f64 = 50_000.0;

/// Among SNPs alone, the first tree has this many changes for each site.
const LENGTH_OF_SNP_TREE: f64 = 0.1;

/// For 64 sites of one sequence: whether the state is known, and its two bits.
type Planes = [u64; 3];

pub fn tree(sites: &Sites, rng: &mut Generator) -> Result<ClockTree, OutOfMemory> {
    let (n, share) = (sites.tips.len(), (MOST_SITES / sites.variable() as f64).min(0.75));
    let (planes, chosen) = planes(sites, share, rng);
    let (all, saturated) = (sites.count() as f64 * share + 1.0, 1.0 - 1.0 / sites.states as f64);
    let mut distances = memory::zeroed::<f32>(n * (n - 1) / 2)?;
    let pairs = (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j)));
    for (distance, (i, j)) in distances.iter_mut().zip(pairs) {
        let [known, differing] = compare(&planes[i], &planes[j]).map(f64::from);
        // A part of one change breaks ties, and gives identical sequences branches of their own.
        let differing =
            differing * (chosen as f64 + 1.0) / (known + 1.0) + rng.random_range(0.1..1.0);
        let seen = (differing / all).min(0.95 * saturated);
        *distance =
            if sites.only_snps { seen } else { -saturated * (-seen / saturated).ln_1p() } as f32;
    }
    let mut tree = ClockTree { children: vec![[0, 0]; n], ages: vec![0.0; n], root: 2 * n - 2 };
    for step in kodama::linkage(&mut distances, n, kodama::Method::Average).steps() {
        let (children, last) = ([step.cluster1, step.cluster2], tree.ages[tree.ages.len() - 1]);
        tree.ages.push((f64::from(step.dissimilarity) / 2.0).max(last * (1.0 + 0.01 / n as f64)));
        tree.children.push(children);
    }
    if sites.only_snps {
        let factor = LENGTH_OF_SNP_TREE / tree.length();
        tree.ages.iter_mut().for_each(|age| *age *= factor);
    }
    Ok(tree)
}

/// Each sequence at this `share` of the variable sites, and their number.
fn planes(sites: &Sites, share: f64, rng: &mut Generator) -> (Vec<Vec<Planes>>, usize) {
    let mut chosen = Vec::new();
    for (pattern, &weight) in
        (0..).zip(&sites.weights).filter(|&(pattern, _)| sites.shared[pattern as usize] == 0)
    {
        let copies = weight as f64 * share + rng.random::<f64>();
        chosen.extend(std::iter::repeat_n::<u32>(pattern, copies as usize));
    }
    let of_tip = |tip: &crate::sites::Tip| {
        let (mut planes, mut run) = (vec![Planes::default(); chosen.len().div_ceil(64)], 0);
        for (site, &pattern) in chosen.iter().enumerate() {
            while tip.runs[run].end <= pattern {
                run += 1;
            }
            let mask = tip.masks[tip.runs[run].class as usize];
            let bits = [mask.is_power_of_two(), mask & 0b1010 != 0, mask & 0b1100 != 0];
            planes[site / 64]
                .iter_mut()
                .zip(bits)
                .for_each(|(plane, bit)| *plane |= u64::from(bit) << (site % 64));
        }
        planes
    };
    (sites.tips.iter().map(of_tip).collect(), chosen.len())
}

/// The sites that both know, and those of them that differ.
fn compare(a: &[Planes], b: &[Planes]) -> [u32; 2] {
    vectorised(
        #[inline(always)]
        || {
            let mut counts = [0; 2];
            for (a, b) in a.iter().zip(b) {
                let known = a[0] & b[0];
                counts[0] += known.count_ones();
                counts[1] += (known & ((a[1] ^ b[1]) | (a[2] ^ b[2]))).count_ones();
            }
            counts
        },
    )
}
