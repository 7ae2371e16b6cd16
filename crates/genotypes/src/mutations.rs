//! The genotypes that the mutations of a genealogy give its samples.

mod tree;

use std::ops::Range;
use std::sync::Arc;

use arg_core::{Arg, Individuals};
use base::FileError;
use base::simd::{transpose, vectorised};
use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashMap;
use samples::Samples;

use crate::block::set;
use crate::{Block, Error, Genotypes, MISSING, Reader, Source, Variant};
use tree::{BATCH, Mask, Tree, xor};

const NONE: u32 = u32::MAX;

impl Genotypes {
    /// The sites of `arg`, as variants on `chromosome`, for haploid or diploid `individuals`
    /// named by `samples`.
    ///
    /// The reference is the ancestral allele, the ID the site's row, and the position rounded. As
    /// in tskit, a haplotype with no edge and no mutation at a site is missing there. Sites are
    /// decoded 256 at a time, in one pass over the tree.
    pub fn from_arg(
        arg: impl Into<Arc<Arg>>,
        individuals: &Individuals,
        samples: Samples,
        chromosome: &str,
    ) -> Result<Self, Error> {
        let arg: Arc<Arg> = arg.into();
        let invalid = |message: &str| Err(Error::Invalid(message.to_owned()));
        if samples.len() != individuals.len() {
            return invalid("each individual needs one ID");
        }
        let mut owners = vec![NONE; arg.tables().nodes.time.len()];
        let mut nodes = Vec::new();
        for (row, haplotypes) in (0..).zip(individuals.haplotypes()) {
            let ([first] | [first, _]) = haplotypes[..] else {
                return invalid("genotypes are haploid or diploid; use a ploidy of 1 or 2");
            };
            let node = |haplotype: u32| arg.sample_nodes().get(haplotype as usize).copied();
            let own = [first, haplotypes[haplotypes.len() - 1]].map(node);
            match own {
                [Some(a), Some(b)] if owners[a as usize] == NONE && owners[b as usize] == NONE => {
                    (owners[a as usize], owners[b as usize]) = (row, row);
                    nodes.push([a, b]);
                }
                _ => {
                    return invalid(
                        "a haplotype is not in the genealogy, or is in two individuals",
                    );
                }
            }
        }
        let haploid = nodes.iter().all(|[a, b]| a == b);
        let chromosome = chromosome.into();
        Ok(Self::new(Mutations { arg, samples, chromosome, haploid, nodes, owners }))
    }
}

struct Mutations {
    arg: Arc<Arg>,
    samples: Samples,
    chromosome: CompactString,
    haploid: bool,
    /// The two nodes of each individual; a haploid's is there twice.
    nodes: Vec<[u32; 2]>,
    /// The individual of each node.
    owners: Vec<u32>,
}

impl Source for Mutations {
    fn samples(&self) -> &Samples {
        &self.samples
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>, FileError> {
        let tables = self.arg.tables();
        let (mut diffs, mut end) = (self.arg.edge_diffs(), 0.0);
        let mut tree = Tree::new(&self.owners);
        let edge = |&edge: &u32| {
            (tables.edges.parent[edge as usize] as u32, tables.edges.child[edge as usize] as u32)
        };
        let (sites, mut done) = (tables.sites.position.len(), 0);
        let (mut variants, mut words) = (Vec::new(), Vec::new());
        Ok(Box::new(move |block: &mut Block| {
            let (batch, stride) = (done..sites.min(done + BATCH), block.stride());
            done = batch.end;
            words.clear();
            words.resize(batch.len() * stride, 0);
            for (site, words) in batch.zip(words.chunks_mut(stride.max(1))) {
                while tables.sites.position[site] >= end
                    && let Some(diff) = diffs.next()
                {
                    diff.removed
                        .iter()
                        .map(edge)
                        .for_each(|(parent, child)| tree.cut(parent, child));
                    diff.inserted
                        .iter()
                        .map(edge)
                        .for_each(|(parent, child)| tree.join(parent, child));
                    end = diff.interval.end;
                }
                self.mutate(site, &mut tree, words);
                variants.push(self.variant(site));
            }
            vectorised(
                #[inline(always)]
                || self.add_calls(&mut tree, &mut words),
            );
            tree.clear();
            for (variant, words) in variants.drain(..).zip(words.chunks(stride.max(1))) {
                block.push_with(variant, |place| place.copy_from_slice(words));
            }
            Ok(done as f64 / sites.max(1) as f64)
        }))
    }
}

impl Mutations {
    fn at(&self, site: usize) -> Range<usize> {
        let sites = &self.arg.tables().mutations.site;
        let start = sites.partition_point(|&other| (other as usize) < site);
        start..start + sites[start..].iter().take_while(|&&other| other as usize == site).count()
    }

    /// Puts a site's mutations on the tree, and its missing calls in `words`.
    fn mutate(&self, site: usize, tree: &mut Tree, words: &mut [u64]) {
        let (sites, mutations) = (&self.arg.tables().sites, &self.arg.tables().mutations);
        let is_derived = |mutation: Option<usize>| {
            mutation.is_some_and(|at| {
                mutations.derived_state.get(at) != sites.ancestral_state.get(site)
            })
        };
        let mut bit = Mask::default();
        bit[site % BATCH / 64] = 1 << (site % 64);
        // Of the mutations on a path, the last in the table decides.
        let last: FxHashMap<_, _> =
            self.at(site).map(|at| (mutations.node[at] as u32, at)).collect();
        for (&node, &own) in &last {
            let others = tree.ancestors(node).take_while(|_| last.len() > 1);
            let above = others.filter_map(|node| last.get(&node).copied()).max();
            if is_derived(above) != is_derived(above.max(Some(own))) {
                tree.flip(node, bit);
            }
        }
        for &node in tree.isolated.iter().filter(|node| !last.contains_key(node)) {
            set(words, self.owners[node as usize] as usize, MISSING);
        }
    }

    fn variant(&self, site: usize) -> Variant {
        let (sites, mutations) = (&self.arg.tables().sites, &self.arg.tables().mutations);
        let (ancestral, mut alleles) = (sites.ancestral_state.get(site), Vec::new());
        for allele in self.at(site).map(|mutation| mutations.derived_state.get(mutation)) {
            if allele != ancestral && !alleles.contains(&allele) {
                alleles.push(allele);
            }
        }
        let text = |allele: &[u8]| match allele {
            [] => ".".into(),
            _ => CompactString::from_utf8_lossy(allele),
        };
        Variant {
            chromosome: self.chromosome.clone(),
            position: sites.position[site].round() as u64,
            id: site.to_compact_string(),
            reference: text(ancestral),
            alternate: text(&alleles.join(&b',')),
            haploid: self.haploid,
            failed: false,
        }
    }

    /// Sets the calls of a batch of sites, whose words follow each other. Missing calls stay so.
    #[inline(always)]
    fn add_calls(&self, tree: &mut Tree, words: &mut [u64]) {
        let stride = self.nodes.len().div_ceil(32);
        for (word, individuals) in self.nodes.chunks(32).enumerate() {
            let mut bits = [Mask::default(); 64];
            for (call, &[a, b]) in bits.as_chunks_mut().0.iter_mut().zip(individuals) {
                let (a, b) = (tree.haplotype(a), tree.haplotype(b));
                *call = [xor(a, b), std::array::from_fn(|at| a[at] & b[at])];
            }
            transpose(&mut bits, 1);
            for (site, words) in words.chunks_exact_mut(stride).enumerate() {
                words[word] |= bits[site % 64][site / 64];
            }
        }
    }
}
