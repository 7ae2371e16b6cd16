//! Which haplotypes make up each row of a matrix, and what the rows are called.

use std::collections::{BTreeMap, HashSet};

use base::words::count;

use crate::{Arg, NULL, Ragged};

/// The keys of JSON metadata that hold a sample's name, the most telling first.
const NAME_KEYS: [&str; 9] = [
    "name",
    "sample_id",
    "variant_data_sample_id",
    "sgkit_sample_id",
    "individual_id",
    "sample_name",
    "sample",
    "iid",
    "id",
];

/// A number of haplotypes that cannot be shared out evenly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{} cannot be split into individuals of {ploidy}", count(*.haplotypes, "haplotype"))]
pub struct UnevenPloidy {
    /// The number of haplotypes.
    pub haplotypes: usize,
    /// The number asked for in each individual.
    pub ploidy: usize,
}

/// Haplotypes grouped into individuals, of any ploidy. Haplotypes are counted from 0.
/// ```
/// let diploids = arg_core::Individuals::haploid(6).with_ploidy(2)?;
/// assert_eq!(diploids.select(&[2, 0]).haplotypes(), [vec![4, 5], vec![0, 1]]);
/// # Ok::<(), arg_core::UnevenPloidy>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Individuals {
    haplotypes: Vec<Vec<u32>>,
    names: Option<Vec<String>>,
}

impl Individuals {
    /// Unnamed individuals with these haplotypes.
    pub fn new(haplotypes: Vec<Vec<u32>>) -> Self {
        Self { haplotypes, names: None }
    }

    /// One unnamed individual for each haplotype.
    pub fn haploid(haplotypes: usize) -> Self {
        Self::new((0..haplotypes as u32).map(|haplotype| vec![haplotype]).collect())
    }

    /// The same individuals with a name each, or with none.
    ///
    /// # Panics
    /// If there are more or fewer names than individuals.
    pub fn named(self, names: Option<Vec<String>>) -> Self {
        assert!(
            names.as_ref().is_none_or(|names| names.len() == self.len()),
            "each needs one name"
        );
        Self { names, ..self }
    }

    /// The haplotypes of each individual.
    pub fn haplotypes(&self) -> &[Vec<u32>] {
        &self.haplotypes
    }

    /// The number of haplotypes in all.
    pub fn haplotype_count(&self) -> usize {
        self.haplotypes.iter().map(Vec::len).sum()
    }

    /// The number of individuals.
    pub fn len(&self) -> usize {
        self.haplotypes.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.haplotypes.is_empty()
    }

    /// Their names, if the file gives them.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }

    /// The individuals in `rows`, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            haplotypes: rows.iter().map(|&row| self.haplotypes[row].clone()).collect(),
            names: self.names().map(|names| rows.iter().map(|&row| names[row].clone()).collect()),
        }
    }

    /// The same haplotypes in increasing order, `ploidy` to an individual.
    ///
    /// An individual that stays whole keeps its name, and its single haplotypes are `name_1`,
    /// `name_2`, …. Any other grouping has no names.
    pub fn with_ploidy(&self, ploidy: usize) -> Result<Self, UnevenPloidy> {
        let owned = |(owner, haplotypes): (usize, &Vec<u32>)| {
            (1..).zip(haplotypes.clone()).map(move |(copy, haplotype)| (haplotype, owner, copy))
        };
        let mut all: Vec<(u32, usize, usize)> =
            self.haplotypes.iter().enumerate().flat_map(owned).collect();
        all.sort_unstable();
        if ploidy == 0 || !all.len().is_multiple_of(ploidy) {
            return Err(UnevenPloidy { haplotypes: all.len(), ploidy });
        }
        let name = |group: &[(u32, usize, usize)]| {
            let (_, owner, copy) = group[0];
            let name = &self.names()?[owner];
            if self.haplotypes[owner].len() == ploidy && group.iter().all(|other| other.1 == owner)
            {
                Some(name.clone())
            } else {
                (ploidy == 1).then(|| format!("{name}_{copy}"))
            }
        };
        Ok(Self {
            haplotypes: all
                .chunks(ploidy)
                .map(|group| group.iter().map(|h| h.0).collect())
                .collect(),
            names: all.chunks(ploidy).map(name).collect(),
        })
    }
}

impl Arg {
    /// The individuals that have sample nodes, in the table's order, and then each sample node
    /// that is in none. Names come from the JSON metadata of the individuals or the nodes.
    pub fn individuals(&self) -> Individuals {
        let tables = self.tables();
        let (mut members, mut alone) = (BTreeMap::<i32, Vec<u32>>::new(), Vec::new());
        for (haplotype, &node) in (0..).zip(self.sample_nodes()) {
            match tables.nodes.individual[node as usize] {
                NULL => alone.push((NULL, vec![haplotype])),
                individual => members.entry(individual).or_default().push(haplotype),
            }
        }
        let (rows, haplotypes): (Vec<_>, Vec<_>) = members.into_iter().chain(alone).unzip();
        let nodes: Vec<_> =
            haplotypes.iter().map(|own| self.sample_nodes()[own[0] as usize] as i32).collect();
        let names = [("individuals/metadata", rows), ("nodes/metadata", nodes)]
            .into_iter()
            .find_map(|(column, rows)| names_in(&tables.extras.ragged(column)?, &rows));
        Individuals::new(haplotypes).named(names)
    }

    /// The name of each haplotype's population, or its number if it has no name.
    ///
    /// # Panics
    /// If there is no such haplotype.
    pub fn populations(&self, haplotypes: impl Iterator<Item = u32>) -> Vec<Option<String>> {
        let (tables, metadata) =
            (self.tables(), self.tables().extras.ragged("populations/metadata"));
        let name = |population: i32| {
            let named =
                metadata.as_ref().and_then(|metadata| names_in(metadata, &[population])?.pop());
            named.unwrap_or(population.to_string())
        };
        let mut names = BTreeMap::new();
        let of = |haplotype: u32| {
            let population =
                tables.nodes.population[self.sample_nodes()[haplotype as usize] as usize];
            (population != NULL)
                .then(|| names.entry(population).or_insert_with(|| name(population)).clone())
        };
        haplotypes.map(of).collect()
    }
}

/// The values of the first key that tells all `rows` apart.
fn names_in(metadata: &Ragged, rows: &[i32]) -> Option<Vec<String>> {
    let parse = |&row: &i32| {
        let row = usize::try_from(row).ok().filter(|&row| row < metadata.len())?;
        serde_json::from_slice::<serde_json::Map<_, _>>(metadata.get(row)).ok()
    };
    let objects: Vec<_> = rows.iter().map(parse).collect::<Option<_>>()?;
    NAME_KEYS.into_iter().find_map(|key| {
        // Numbers are left alone: they are row numbers more often than names.
        let name = |object: &serde_json::Map<String, serde_json::Value>| {
            let (_, value) = object.iter().find(|(found, _)| found.eq_ignore_ascii_case(key))?;
            Some(value.as_str()?.trim().to_owned()).filter(|name| !name.is_empty())
        };
        let names: Vec<_> = objects.iter().map(name).collect::<Option<_>>()?;
        (names.iter().collect::<HashSet<_>>().len() == names.len()).then_some(names)
    })
}
