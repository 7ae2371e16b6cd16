//! Weighted clades, and the product with their Gram matrix S = Σ w x xᵀ.

use arg_core::CladeGraph;

pub const NONE: u32 = u32::MAX;

/// The leaves, then clades that are each the disjoint union of two earlier ones.
#[derive(Debug, Clone, PartialEq)]
pub struct Dag {
    pub children: Vec<[u32; 2]>,
    /// For each leaf and clade.
    pub weights: Vec<f64>,
}

impl Dag {
    /// The clades of a graph, each weighted by its area in an epoch times `scale` of its size.
    pub fn new(graph: &CladeGraph, epoch: usize, scale: impl Fn(usize) -> f64) -> Self {
        let weight = |(area, &size): (f64, &u32)| area * scale(size as usize);
        let weights = graph.areas(epoch).zip(graph.sizes()).map(weight).collect();
        Self { children: graph.children().to_vec(), weights }
    }

    pub fn leaves(&self) -> usize {
        self.weights.len() - self.children.len()
    }

    /// Gives each clade the sum of its leaves' values. `values` has a place for every clade.
    #[inline(always)]
    pub fn sum_up<T: Copy>(&self, values: &mut [T], add: impl Fn(T, T) -> T) {
        for (clade, &[a, b]) in (self.leaves()..).zip(&self.children) {
            values[clade] = add(values[a as usize], values[b as usize]);
        }
    }

    /// Gives each clade the sum of the values of all clades above it, and its own. Only the first
    /// clades take part if `values` is short.
    #[inline(always)]
    pub fn sum_down<T: Copy>(&self, values: &mut [T], add: impl Fn(T, T) -> T) {
        let inner = self.leaves()..values.len();
        for (clade, children) in inner.clone().zip(&self.children[..inner.len()]).rev() {
            for &child in children {
                values[child as usize] = add(values[child as usize], values[clade]);
            }
        }
    }

    /// Replaces the leaves' `values` by S times them. The rest of `values` is scratch.
    #[inline(always)]
    pub fn multiply<const W: usize>(&self, values: &mut [[f64; W]]) {
        let values = &mut values[..self.weights.len()];
        self.sum_up(values, add);
        for (value, weight) in values.iter_mut().zip(&self.weights) {
            value.iter_mut().for_each(|lane| *lane *= weight);
        }
        self.sum_down(values, add);
    }

    /// The same clades over fewer leaves: `leaf_of` gives each old leaf's new number, or [`NONE`].
    /// Only the clades that are `needed` are kept, with their `weight`; they must include all their
    /// descendants.
    pub fn restricted(
        &self,
        leaf_of: &[u32],
        needed: impl ExactSizeIterator<Item = bool>,
        weight: impl Fn(usize) -> f64,
    ) -> Self {
        let leaves = leaf_of.iter().filter(|&&leaf| leaf != NONE).count();
        let mut small = Self { children: Vec::new(), weights: vec![0.0; leaves] };
        let mut number = vec![NONE; needed.len()];
        for (clade, _) in needed.enumerate().filter(|&(_, needed)| needed) {
            let parts = match clade.checked_sub(leaf_of.len()) {
                Some(inner) => self.children[inner].map(|child| number[child as usize]),
                None => [leaf_of[clade], NONE],
            };
            number[clade] = parts[0].min(parts[1]);
            if !parts.contains(&NONE) {
                number[clade] = small.weights.len() as u32;
                small.children.push(parts);
                small.weights.push(0.0);
            }
            if let Some(total) = small.weights.get_mut(number[clade] as usize) {
                *total += weight(clade);
            }
        }
        small
    }

    /// For each clade, whether `weight` gives any to it or to one above it.
    pub fn needed(&self, weight: impl Fn(usize) -> f64) -> Vec<bool> {
        let mut needed: Vec<_> =
            (0..self.weights.len()).map(|clade| weight(clade) != 0.0).collect();
        self.sum_down(&mut needed, |a, b| a | b);
        needed
    }

    /// Only the clades that are [`needed`](Self::needed).
    pub fn pruned(&self, weight: impl Fn(usize) -> f64) -> Self {
        let all: Vec<_> = (0..self.leaves() as u32).collect();
        self.restricted(&all, self.needed(&weight).into_iter(), weight)
    }
}

/// Adds lane by lane.
#[inline(always)]
pub fn add<const W: usize>(mut a: [f64; W], b: [f64; W]) -> [f64; W] {
    for lane in 0..W {
        a[lane] += b[lane];
    }
    a
}
