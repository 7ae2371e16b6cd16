//! How often each variant arose on a tree, by Fitch's parsimony, for 64 variants in a word.

use egrm::Forest;
use genotypes::{Block, MISSING};
use rayon::prelude::*;

/// For each 64 variants and each sample, the variants at which it may lack the allele and may have it.
pub struct States(Vec<Vec<[u64; 2]>>);

impl States {
    pub fn new(variants: &Block) -> Self {
        let group = |first: usize| {
            let mut states = vec![[u64::MAX, 0]; variants.samples()];
            for (at, bit) in (first..variants.len()).zip((0..64).map(|bit| 1_u64 << bit)) {
                variants.calls(at).for_each_other(0, |sample, call| {
                    states[sample][0] ^= if call == MISSING { 0 } else { bit };
                    states[sample][1] |= bit;
                });
            }
            states
        };
        Self((0..variants.len()).into_par_iter().step_by(64).map(group).collect())
    }

    /// Adds to each variant's count the fewest gains and losses that explain it.
    pub fn add_changes(&self, forest: &Forest, counts: &mut [u32]) {
        let mut is_root = vec![true; forest.weights.len()];
        forest.children.as_flattened().iter().for_each(|&child| is_root[child as usize] = false);
        let roots: Vec<_> = (0..is_root.len()).filter(|&clade| is_root[clade]).collect();
        self.0.par_iter().zip(counts.par_chunks_mut(64)).for_each_init(
            Vec::new,
            |states, (tips, counts)| {
                let mut join = |a: [u64; 2], b: [u64; 2]| {
                    let shared = [a[0] & b[0], a[1] & b[1]];
                    let changed = !(shared[0] | shared[1]);
                    let mut left = changed;
                    while left != 0 {
                        counts[left.trailing_zeros() as usize] += 1;
                        left &= left - 1;
                    }
                    shared.map(|state| state | changed)
                };
                states.clone_from(tips);
                for &[a, b] in &forest.children {
                    states.push(join(states[a as usize], states[b as usize]));
                }
                roots.iter().map(|&root| states[root]).reduce(join);
            },
        );
    }
}
