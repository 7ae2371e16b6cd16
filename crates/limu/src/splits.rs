//! Trees by their splits: the consensus of a sample, and how far its trees are apart.

use arg_core::Tree;
use base::hash::random_word;
use base::memory::OutOfMemory;
use grm_core::Triangle;
use rustc_hash::FxHashMap;

use crate::Error;

/// A branch of an unrooted tree, by its side that lacks the first sample.
#[derive(Debug, Clone, Copy, Default)]
struct Split {
    /// The sum of a random word for each sample on that side.
    key: u64,
    size: usize,
    length: f64,
    /// The place of the next larger side, if there is one.
    above: Option<usize>,
}

/// The splits of one tree, each before the one above it. Where the root lies does not matter.
#[derive(Debug, Clone)]
pub struct Splits {
    splits: Vec<Split>,
    /// The keys of those with length, rising.
    keys: Vec<u64>,
    samples: usize,
}

impl Splits {
    /// The splits of a tree that is cut down to three or more distinct `tips`.
    pub fn new(tree: &Tree, tips: &[usize]) -> Result<Self, Error> {
        let mut sides = vec![(0_u64, 0); tree.parents().len() + 1];
        let claim = |(sample, &tip): (usize, &usize)| {
            tip < tree.tips() && std::mem::replace(&mut sides[tip], (random_word(sample), 1)).1 == 0
        };
        if tips.len() < 3 || !tips.iter().enumerate().all(claim) {
            return Err(Error::Invalid("give three or more distinct tips of the tree"));
        }
        // Hanging the tree from the first sample turns the branches on the way to the root around.
        let up = |&node: &usize| tree.parents().get(node).map(|&parent| parent as usize);
        let path: Vec<_> = std::iter::successors(Some(tips[0]), up).collect();
        let others = (0..tree.parents().len()).filter(|node| path.binary_search(node).is_err());
        let turned = path
            .array_windows()
            .rev()
            .map(|&[child, parent]| (parent, child, tree.lengths()[child]));
        let branches = others
            .map(|node| (node, tree.parents()[node] as usize, tree.lengths()[node]))
            .chain(turned);

        // Each node's splits from below. One alone goes on through it.
        let (mut splits, mut below) = (Vec::<Split>::new(), vec![Vec::<usize>::new(); sides.len()]);
        for (node, parent, length) in branches {
            let (key, size) = sides[node];
            let own = match std::mem::take(&mut below[node])[..] {
                _ if size == 0 => continue,
                [only] => only,
                ref parts => {
                    let next = splits.len();
                    parts.iter().for_each(|&part| splits[part].above = Some(next));
                    splits.push(Split { key, size, ..Split::default() });
                    next
                }
            };
            splits[own].length += length;
            below[parent].push(own);
            sides[parent] = (sides[parent].0.wrapping_add(key), sides[parent].1 + size);
        }
        let mut keys: Vec<_> =
            splits.iter().filter(|split| split.length > 0.0).map(|split| split.key).collect();
        keys.sort_unstable();
        Ok(Self { splits, keys, samples: tips.len() })
    }

    /// Robinson and Foulds's distance: the splits with length that only one of the trees has.
    pub fn distance(&self, other: &Self) -> usize {
        let shared = self.keys.iter().filter(|key| other.keys.binary_search(key).is_ok()).count();
        self.keys.len() + other.keys.len() - 2 * shared
    }

    /// The tree of the splits that more than half of `trees` have, each with its mean length where it
    /// occurs. Its tips are the samples, in order.
    pub fn consensus(trees: &[Self]) -> Result<Tree, Error> {
        let unlike = Error::Invalid("a consensus needs trees of the same samples");
        let n = trees
            .first()
            .map(|first| first.samples)
            .filter(|&n| trees.iter().all(|tree| tree.samples == n));
        let n = n.ok_or(unlike.clone())?;
        let mut tallies = FxHashMap::<u64, (usize, f64)>::default();
        for split in trees.iter().flat_map(|tree| &tree.splits) {
            let (count, lengths) = tallies.entry(split.key).or_default();
            (*count, *lengths) = (*count + 1, *lengths + split.length);
        }
        // Each kept split's node. The one of all but the first sample is that sample's own branch.
        let mut nodes: FxHashMap<u64, usize> =
            (1..n).map(|sample| (random_word(sample), sample)).collect();
        // For each node, the size and node of the least side around it, and its length.
        let mut branches = vec![(usize::MAX, None, 0.0); n];
        for tree in trees {
            // Two splits of the majority are together in some tree, so each finds its parent there.
            let mut nearest = vec![None; tree.splits.len()];
            for (at, split) in tree.splits.iter().enumerate().rev() {
                let (count, lengths) = tallies[&split.key];
                nearest[at] = split.above.and_then(|above| nearest[above]);
                if split.size == n - 1 {
                    branches[0].2 = lengths / count as f64;
                } else if 2 * count > trees.len() {
                    let node = *nodes.entry(split.key).or_insert_with(|| {
                        branches.push((usize::MAX, None, 0.0));
                        branches.len() - 1
                    });
                    branches[node].2 = lengths / count as f64;
                    if let Some((size, parent)) =
                        nearest[at].filter(|&(size, _)| size < branches[node].0)
                    {
                        (branches[node].0, branches[node].1) = (size, Some(parent));
                    }
                    nearest[at] = Some((split.size, node));
                }
            }
        }
        let parents =
            branches.iter().map(|branch| branch.1.unwrap_or(branches.len()) as u32).collect();
        Tree::new(n, parents, branches.iter().map(|branch| branch.2).collect()).map_err(|_| unlike)
    }
}

/// The length of the path between each two tips.
pub fn path_lengths(tree: &Tree) -> Result<Triangle, OutOfMemory> {
    let mut lengths = Triangle::zeros(tree.tips())?;
    // The tips below each node, with their distances from it.
    let mut below: Vec<_> = (0..=tree.parents().len())
        .map(|node| Vec::from_iter((node < tree.tips()).then_some((node, 0.0))))
        .collect();
    for (node, (&parent, length)) in tree.parents().iter().zip(tree.lengths()).enumerate() {
        let mut own = std::mem::take(&mut below[node]);
        for (i, far) in &mut own {
            *far += length;
            below[parent as usize]
                .iter()
                .for_each(|&(j, other)| lengths.row_mut(j.max(*i))[j.min(*i)] = *far + other);
        }
        below[parent as usize].append(&mut own);
    }
    Ok(lengths)
}
