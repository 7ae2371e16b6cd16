//! A sample of trees for a genome that does not recombine.

use std::ops::Range;

use base::FileError;

use crate::clades::Builder;
use crate::{Genealogy, Graphs, Individuals, InvalidTree, Outline, Request, Tree};

/// Trees over the same named tips, such as a posterior sample or bootstraps. They count alike,
/// whatever their lengths.
#[derive(Debug, Clone, PartialEq)]
pub struct Phylogenies {
    names: Vec<String>,
    trees: Vec<Tree>,
}

impl Phylogenies {
    /// The `trees`, each of which has a tip for each name.
    pub fn new(names: Vec<String>, trees: Vec<Tree>) -> Result<Self, InvalidTree> {
        let fits = trees.iter().all(|tree| tree.tips() == names.len());
        fits.then_some(Self { names, trees }).ok_or(InvalidTree::Sizes)
    }

    /// The name of each tip.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The trees.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// Keeps only the trees in `range`, counted from 0.
    pub fn select(&mut self, range: Range<usize>) {
        self.trees.truncate(range.end);
        self.trees.drain(..range.start.min(self.trees.len()));
    }
}

impl Genealogy for Phylogenies {
    fn outline(&self) -> Outline {
        Outline { haplotypes: self.names.len(), trees: self.trees.len(), ..Outline::default() }
    }

    fn individuals(&self) -> Individuals {
        Individuals::haploid(self.names.len()).named(Some(self.names.clone()))
    }

    fn clades<'a>(&'a self, request: &'a Request) -> Graphs<'a> {
        let (mut builder, mut trees) = (Builder::new(request), self.trees.iter());
        Box::new(std::iter::from_fn(move || {
            trees.as_slice().first()?;
            while !builder.is_full()
                && let Some(tree) = trees.next()
            {
                let times = tree.ultrametric_times();
                if times.is_none() && request.is_windowed() {
                    trees = [].iter();
                    return Some(Err(FileError::new(
                        "a time window needs ultrametric trees, and here the tips are at different \
                         distances from the root; use clock trees, or all of time",
                    )));
                }
                builder.add_phylogeny(tree, times.as_deref());
            }
            Some(Ok(builder.finish(1.0 - trees.len() as f64 / self.trees.len() as f64)))
        }))
    }
}
