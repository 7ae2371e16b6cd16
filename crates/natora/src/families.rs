//! Families: the connected components of a network.

use std::cmp::Reverse;

use crate::Network;
use crate::heuristic::centralities;

/// People who are joined by chains of related pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Family {
    /// The number of members; 1 for someone with no relative.
    pub size: usize,
    /// The row of the most central member: the one with the most relatives, then with the largest
    /// sum of values, then with the first ID.
    pub representative: usize,
}

/// Everyone's family.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Families {
    /// The families, the largest first, and then by their first ID.
    pub families: Vec<Family>,
    /// For each sample, its family's place in that list.
    pub of: Vec<usize>,
}

impl Families {
    /// The families of two or more.
    pub fn with_relatives(&self) -> &[Family] {
        &self.families[..self.families.partition_point(|family| family.size > 1)]
    }

    /// The name of a sample's family: `F1`, `F2`, …, which no program takes for a quantity.
    ///
    /// # Panics
    /// If the row is past the samples.
    pub fn name(&self, row: usize) -> impl std::fmt::Display {
        std::fmt::from_fn(move |f| write!(f, "F{}", self.of[row] + 1))
    }

    /// Whether a sample is the representative of its family.
    ///
    /// # Panics
    /// If the row is past the samples.
    pub fn represents(&self, row: usize) -> bool {
        self.families[self.of[row]].representative == row
    }
}

impl Network {
    /// The families at this cutoff.
    pub fn families(&self) -> Families {
        let (components, sizes) = self.graph.components();
        let centralities = centralities(components.len(), self.edges());
        let mut centres = Vec::with_capacity(sizes.len());
        for (v, &component) in components.iter().enumerate() {
            match centres.get_mut(component) {
                None => centres.push(v),
                Some(centre) if centralities[v] > centralities[*centre] => *centre = v,
                Some(_) => {}
            }
        }
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|&component| Reverse(sizes[component]));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &component)| places[component] = place);
        let family = |c: usize| Family { size: sizes[c], representative: self.row(centres[c]) };
        Families {
            families: order.into_iter().map(family).collect(),
            of: self.by_row(&components).into_iter().map(|component| places[component]).collect(),
        }
    }
}
