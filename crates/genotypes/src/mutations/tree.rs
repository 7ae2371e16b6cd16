//! A local tree that hands many sites' mutations down to its samples at once.
//!
//! A haplotype is the exclusive or of the masks on its path to the root. A branch that moves takes
//! on the masks of the path that it leaves and of the one that it joins, so no haplotype changes.

use std::collections::BTreeSet;

use super::NONE;

/// A bit for each site of a batch.
pub type Mask = [u64; BATCH / 64];
pub const BATCH: usize = 256;

/// The place of the mask that is all zeros.
const BLANK: u32 = 0;

pub struct Tree<'a> {
    nodes: Vec<Node>,
    owners: &'a [u32],
    /// The individuals' nodes that have no edge.
    pub isolated: BTreeSet<u32>,
    masks: Vec<Mask>,
    /// The nodes whose `mask` or `is_whole` is set.
    touched: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    edges: u32,
    mask: u32,
    /// Whether its mask includes all those above it.
    is_whole: bool,
}

pub fn xor(a: Mask, b: Mask) -> Mask {
    std::array::from_fn(|word| a[word] ^ b[word])
}

impl<'a> Tree<'a> {
    pub fn new(owners: &'a [u32]) -> Self {
        let alone = Node { parent: NONE, edges: 0, mask: BLANK, is_whole: false };
        let owned = (0..).zip(owners).filter(|&(_, &owner)| owner != NONE);
        Self {
            nodes: vec![alone; owners.len()],
            owners,
            isolated: owned.map(|(node, _)| node).collect(),
            masks: vec![Mask::default()],
            touched: Vec::new(),
        }
    }

    /// The nodes above `node`, from its parent up.
    pub fn ancestors(&self, node: u32) -> impl Iterator<Item = u32> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].parent).filter(|&up| up != NONE);
        std::iter::successors(parent(&node), parent)
    }

    fn mask(&self, node: u32) -> Mask {
        self.masks[self.nodes[node as usize].mask as usize]
    }

    /// Changes the allele of everyone below `node` at the `sites`.
    pub fn flip(&mut self, node: u32, sites: Mask) {
        let place = &mut self.nodes[node as usize].mask;
        if *place != BLANK {
            self.masks[*place as usize] = xor(self.masks[*place as usize], sites);
        } else if sites != Mask::default() {
            *place = self.masks.len() as u32;
            self.masks.push(sites);
            self.touched.push(node);
        }
    }

    fn inherit(&mut self, child: u32) {
        if !self.touched.is_empty() {
            let above = self.ancestors(child).map(|node| self.mask(node));
            self.flip(child, above.fold(Mask::default(), xor));
        }
    }

    pub fn join(&mut self, parent: u32, child: u32) {
        self.nodes[child as usize].parent = parent;
        self.inherit(child);
        for node in [parent, child] {
            self.nodes[node as usize].edges += 1;
            if self.owners[node as usize] != NONE {
                self.isolated.remove(&node);
            }
        }
    }

    pub fn cut(&mut self, parent: u32, child: u32) {
        self.inherit(child);
        self.nodes[child as usize].parent = NONE;
        for node in [parent, child] {
            self.nodes[node as usize].edges -= 1;
            if self.owners[node as usize] != NONE && self.nodes[node as usize].edges == 0 {
                self.isolated.insert(node);
            }
        }
    }

    /// The sites at which `node` is not ancestral. The tree must not change until it is
    /// [cleared](Self::clear); until then, each path is climbed once.
    #[inline]
    pub fn haplotype(&mut self, node: u32) -> Mask {
        let (first, mut at) = (self.touched.len(), node);
        while at != NONE && !self.nodes[at as usize].is_whole {
            self.touched.push(at);
            at = self.nodes[at as usize].parent;
        }
        let mut above = self.nodes.get(at as usize).map_or(BLANK, |whole| whole.mask);
        for &below in self.touched[first..].iter().rev() {
            let Node { mask, is_whole, .. } = &mut self.nodes[below as usize];
            if *mask != BLANK {
                self.masks[*mask as usize] =
                    xor(self.masks[*mask as usize], self.masks[above as usize]);
                above = *mask;
            }
            (*mask, *is_whole) = (above, true);
        }
        self.masks[above as usize]
    }

    /// Forgets the batch's sites.
    pub fn clear(&mut self) {
        for node in self.touched.drain(..) {
            let node = &mut self.nodes[node as usize];
            (node.mask, node.is_whole) = (BLANK, false);
        }
        self.masks.truncate(1);
    }
}
