//! Site repeats (Kobert, Stamatakis and Flouri 2017): the patterns that look alike below a node are one class there.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::Sites;
use crate::clock::ClockTree;
use crate::sites::Run;

/// The classes of every node of one tree, numbered together.
#[derive(Debug, Default)]
pub struct Repeats {
    /// The inner nodes, each after those below it.
    pub order: Vec<usize>,
    /// Each node's. The root has one for each pattern, in the patterns' order.
    pub classes: Vec<Range<usize>>,
    /// For each class of an inner node, its classes at the two children; of a tip, its mask twice.
    pub parts: Vec<[u32; 2]>,
}

impl Repeats {
    /// Takes time in proportion to the runs, which are far fewer than nodes × patterns.
    pub fn find(&mut self, sites: &Sites, tree: &ClockTree) {
        self.order = tree.postorder();
        self.classes.resize(tree.ages.len(), 0..0);
        self.parts.clear();
        let mut runs = vec![Cow::<[Run]>::default(); tree.ages.len()];
        for (node, tip) in sites.tips.iter().enumerate() {
            self.classes[node] = self.parts.len()..self.parts.len() + tip.masks.len();
            self.parts.extend(tip.masks.iter().map(|&mask| [u32::from(mask); 2]));
            runs[node] = Cow::Borrowed(&tip.runs);
        }
        let mut table = Vec::new();
        for &node in &self.order {
            let (children, start) = (tree.children[node], self.parts.len());
            let below = children.map(|child| take(&mut runs[child]));
            let [left, right] = children.map(|child| self.classes[child].clone());
            let mut number = |slot: &mut u32, [a, b]: [u32; 2]| {
                if *slot == 0 {
                    self.parts.push([left.start as u32 + a, right.start as u32 + b]);
                    *slot = (self.parts.len() - start) as u32;
                }
                *slot - 1
            };
            let (pairs, most) = (left.len() * right.len(), below[0].len() + below[1].len());
            runs[node] = Cow::Owned(if pairs <= 32 * most {
                table.clear();
                table.resize(pairs, 0);
                merge(&below, |[a, b]| {
                    number(&mut table[a as usize * right.len() + b as usize], [a, b])
                })
            } else {
                let mut seen = FxHashMap::with_capacity_and_hasher(
                    left.len() + right.len(),
                    Default::default(),
                );
                merge(&below, |[a, b]| {
                    number(seen.entry(u64::from(a) << 32 | u64::from(b)).or_default(), [a, b])
                })
            });
            self.classes[node] = start..self.parts.len();
        }
    }
}

fn merge([left, right]: &[Cow<[Run]>; 2], mut class: impl FnMut([u32; 2]) -> u32) -> Vec<Run> {
    let (mut merged, mut i, mut j) = (Vec::with_capacity(left.len() + right.len()), 0, 0);
    while let (Some(a), Some(b)) = (left.get(i), right.get(j)) {
        merged.push(Run { end: a.end.min(b.end), class: class([a.class, b.class]) });
        i += usize::from(a.end <= b.end);
        j += usize::from(b.end <= a.end);
    }
    merged
}
