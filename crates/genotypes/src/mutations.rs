//! The genotypes that the mutations of a genealogy give its samples.

use std::sync::Arc;

use arg_core::{Arg, Individuals};
use base::FileError;
use compact_str::{CompactString, ToCompactString};
use samples::Samples;

use crate::block::set;
use crate::source::counted;
use crate::{Block, Error, Genotypes, MISSING, Reader, Source, Variant};

const NONE: u32 = u32::MAX;

impl Genotypes {
    /// The sites of `arg`, as variants on `chromosome`, for haploid or diploid `individuals`
    /// named by `samples`.
    ///
    /// The reference is the ancestral allele, the ID the site's row, and the position rounded. As
    /// in tskit, a haplotype with no edge and no mutation at a site is missing there. A site
    /// takes time in proportion to its carriers.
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
        let mut derived = vec![None; self.owners.len()];
        Ok(counted(tables.sites.position.len(), move |site, block| {
            while tables.sites.position[site] >= end
                && let Some(diff) = diffs.next()
            {
                diff.removed.iter().map(edge).for_each(|(parent, child)| tree.cut(parent, child));
                diff.inserted.iter().map(edge).for_each(|(parent, child)| tree.join(parent, child));
                end = diff.interval.end;
            }
            self.push(site, &tree, &mut derived, block);
            Ok(())
        }))
    }
}

impl Mutations {
    /// `derived` is scratch that says, for each node below a mutation, whether it is not ancestral.
    fn push(&self, site: usize, tree: &Tree, derived: &mut [Option<bool>], block: &mut Block) {
        let (sites, mutations) = (&self.arg.tables().sites, &self.arg.tables().mutations);
        let before = |site| mutations.site.partition_point(|&other| (other as usize) < site);
        let ancestral = sites.ancestral_state.get(site);
        let (mut alleles, mut touched, mut stack) = (Vec::new(), Vec::new(), Vec::new());
        for mutation in before(site)..before(site + 1) {
            let allele = mutations.derived_state.get(mutation);
            if allele != ancestral && !alleles.contains(&allele) {
                alleles.push(allele);
            }
            stack.push(mutations.node[mutation] as u32);
            while let Some(node) = stack.pop() {
                if self.owners[node as usize] != NONE {
                    derived[node as usize] = Some(allele != ancestral);
                    touched.push(node);
                }
                stack.extend(tree.children(node));
            }
        }
        if tree.isolated > 0 {
            touched.extend(self.nodes.iter().flatten().filter(|&&node| tree.is_isolated(node)));
        }
        let text = |allele: &[u8]| match allele {
            [] => ".".into(),
            _ => CompactString::from_utf8_lossy(allele),
        };
        let variant = Variant {
            chromosome: self.chromosome.clone(),
            position: sites.position[site].round() as u64,
            id: site.to_compact_string(),
            reference: text(ancestral),
            alternate: text(&alleles.join(&b',')),
            haploid: self.haploid,
            failed: false,
        };
        let allele =
            |node: u32| derived[node as usize].or((!tree.is_isolated(node)).then_some(false));
        block.push_with(variant, |words| {
            for row in touched.iter().map(|&node| self.owners[node as usize] as usize) {
                let call = match self.nodes[row].map(allele) {
                    [Some(a), Some(b)] => u8::from(a) + u8::from(b),
                    _ => MISSING,
                };
                set(words, row, call);
            }
        });
        touched.into_iter().for_each(|node| derived[node as usize] = None);
    }
}

/// A local tree, with each node's children in a doubly linked list.
struct Tree<'a> {
    links: Vec<Links>,
    owners: &'a [u32],
    /// The individuals' nodes that have no edge.
    isolated: usize,
}

#[derive(Clone, Copy)]
struct Links {
    edges: u32,
    first_child: u32,
    previous: u32,
    next: u32,
}

impl<'a> Tree<'a> {
    fn new(owners: &'a [u32]) -> Self {
        let alone = Links { edges: 0, first_child: NONE, previous: NONE, next: NONE };
        let isolated = owners.iter().filter(|&&owner| owner != NONE).count();
        Self { links: vec![alone; owners.len()], owners, isolated }
    }

    fn is_isolated(&self, node: u32) -> bool {
        self.links[node as usize].edges == 0
    }

    fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        let some = |node: u32| (node != NONE).then_some(node);
        let first = some(self.links[node as usize].first_child);
        std::iter::successors(first, move |&child| some(self.links[child as usize].next))
    }

    fn join(&mut self, parent: u32, child: u32) {
        let next = std::mem::replace(&mut self.links[parent as usize].first_child, child);
        (self.links[child as usize].previous, self.links[child as usize].next) = (NONE, next);
        if next != NONE {
            self.links[next as usize].previous = child;
        }
        for node in [parent, child] {
            self.isolated -=
                usize::from(self.owners[node as usize] != NONE && self.is_isolated(node));
            self.links[node as usize].edges += 1;
        }
    }

    fn cut(&mut self, parent: u32, child: u32) {
        let Links { previous, next, .. } = self.links[child as usize];
        match previous {
            NONE => self.links[parent as usize].first_child = next,
            _ => self.links[previous as usize].next = next,
        }
        if next != NONE {
            self.links[next as usize].previous = previous;
        }
        for node in [parent, child] {
            self.links[node as usize].edges -= 1;
            self.isolated +=
                usize::from(self.owners[node as usize] != NONE && self.is_isolated(node));
        }
    }
}
