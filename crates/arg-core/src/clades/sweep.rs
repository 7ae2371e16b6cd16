//! The clade graphs of a tree sequence, from its edges as they come and go.

use super::Builder;
use super::forest::Forest;
use crate::{Arg, Genealogy, Graphs, Individuals, Outline, Request, Tables};

impl Genealogy for Arg {
    fn outline(&self) -> Outline {
        let tables = self.tables();
        let first_tree = self.edge_diffs().find(|tree| tree.interval.end > self.start);
        Outline {
            haplotypes: self.sample_nodes().len(),
            trees: self.tree_count(),
            sites: tables.sites.position.len(),
            time_units: tables.time_units.clone(),
            extent: Some(self.start..tables.sequence_length),
            first_tree_end: first_tree.map_or(self.start, |tree| tree.interval.end),
            gaps: self.gaps(),
        }
    }

    fn individuals(&self) -> Individuals {
        Arg::individuals(self)
    }

    fn clades<'a>(&'a self, request: &'a Request) -> Graphs<'a> {
        let Tables { nodes, edges, sequence_length, .. } = self.tables();
        let measure = request.genome.measure(&self.outline());
        let (start, end) =
            (measure.region.start.max(self.start), measure.region.end.min(*sequence_length));
        let node_of = |&haplotype: &u32| self.sample_nodes()[haplotype as usize];
        let leaf_nodes: Vec<_> = request.haplotypes.iter().map(node_of).collect();
        let mut forest = Forest::new(Builder::new(request), &nodes.time, &leaf_nodes);
        let mut trees =
            self.edge_diffs().take_while(move |tree| tree.interval.start < end).peekable();
        let ends = |&edge: &u32| {
            (edges.parent[edge as usize] as usize, edges.child[edge as usize] as usize)
        };
        Box::new(std::iter::from_fn(move || {
            trees.peek()?;
            while !forest.builder.is_full()
                && let Some(tree) = trees.next()
            {
                tree.removed
                    .iter()
                    .map(ends)
                    .for_each(|(parent, child)| forest.remove_edge(parent, child));
                tree.inserted
                    .iter()
                    .map(ends)
                    .for_each(|(parent, child)| forest.insert_edge(parent, child));
                let span = measure.span(&tree.interval);
                if span > 0.0 && tree.edges > 0 {
                    forest.advance(span);
                }
            }
            let done =
                trees.peek().map_or(1.0, |tree| (tree.interval.start - start) / (end - start));
            Some(Ok(forest.finish(done)))
        }))
    }
}
