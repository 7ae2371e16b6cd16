//! The columns of a tree sequence, named and typed as in tskit.

use std::collections::BTreeMap;

use crate::column::{Column, Element, Ragged};

/// The row number that stands for none.
pub const NULL: i32 = -1;

/// The bit of a node's flags that marks a sample.
pub const NODE_IS_SAMPLE: u32 = 1;

/// The time of a mutation that has none. tskit tells this NaN from all others.
pub const UNKNOWN_TIME: f64 = f64::from_bits(0x7ff8_7473_6b69_7421);

/// A tree sequence that has not been checked yet; [`Arg::new`](crate::Arg::new) does that.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Tables {
    /// The end of the genome, which starts at 0.
    pub sequence_length: f64,
    /// The unit of the nodes' times, such as `generations`. Empty if unknown.
    pub time_units: String,
    /// The genomes.
    pub nodes: Nodes,
    /// What each genome inherits from which other.
    pub edges: Edges,
    /// The number of individuals.
    pub individuals: usize,
    /// The number of populations.
    pub populations: usize,
    /// The positions that have mutations.
    pub sites: Sites,
    /// The mutations.
    pub mutations: Mutations,
    /// A file's other columns.
    pub extras: Extras,
}

/// One row for each genome, sampled or ancestral.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Nodes {
    /// [`NODE_IS_SAMPLE`] and other programs' bits.
    pub flags: Vec<u32>,
    /// How long ago it lived.
    pub time: Vec<f64>,
    /// Its population, or [`NULL`].
    pub population: Vec<i32>,
    /// Its individual, or [`NULL`].
    pub individual: Vec<i32>,
}

impl Nodes {
    /// Adds a node and returns its number.
    pub fn push(&mut self, flags: u32, time: f64, population: i32, individual: i32) -> i32 {
        self.flags.push(flags);
        self.time.push(time);
        self.population.push(population);
        self.individual.push(individual);
        self.time.len() as i32 - 1
    }
}

/// One row for each stretch `[left, right)` that a child inherits from a parent, in any order.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Edges {
    /// The start of the stretch.
    pub left: Vec<f64>,
    /// Its end.
    pub right: Vec<f64>,
    /// The older node.
    pub parent: Vec<i32>,
    /// The younger node.
    pub child: Vec<i32>,
}

impl Edges {
    /// Adds an edge.
    pub fn push(&mut self, left: f64, right: f64, parent: i32, child: i32) {
        self.left.push(left);
        self.right.push(right);
        self.parent.push(parent);
        self.child.push(child);
    }
}

/// One row for each position that has mutations, from left to right.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sites {
    /// Where it is.
    pub position: Vec<f64>,
    /// The allele at the roots.
    pub ancestral_state: Ragged,
}

/// One row for each mutation, by site, and within a site with parents before their children.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Mutations {
    /// Its site.
    pub site: Vec<i32>,
    /// The first node that carries it.
    pub node: Vec<i32>,
    /// The nearest mutation above it at the same site, or [`NULL`].
    pub parent: Vec<i32>,
    /// When it arose, or [`UNKNOWN_TIME`].
    pub time: Vec<f64>,
    /// The new allele.
    pub derived_state: Ragged,
}

/// The columns that argkin does not compute with (metadata, locations, migrations, provenance),
/// kept so that a file is written as it was read.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Extras(pub(crate) BTreeMap<String, Column>);

impl Extras {
    /// The ragged column `name`, if it is whole and has any bytes.
    pub(crate) fn ragged(&self, name: &str) -> Option<Ragged> {
        let bytes = self.0.get(name).filter(|bytes| bytes.len() > 0)?;
        let offsets = u64::from_column(self.0.get(&format!("{name}_offset"))?.clone());
        Ragged::from_offsets(u8::from_column(bytes.clone()), &offsets)
    }

    pub(crate) fn set_ragged(&mut self, name: &str, rows: &Ragged) {
        let names = [name.to_owned(), format!("{name}_offset")];
        self.0.extend(names.into_iter().zip(rows.to_columns()));
    }

    fn clear(&mut self, table: &str) {
        self.0.retain(|name, _| name.split_once('/').is_none_or(|(owner, _)| owner != table));
    }

    /// Replaces a table by rows whose JSON metadata holds a name, and returns their number.
    fn name_rows(&mut self, table: &str, names: impl IntoIterator<Item: AsRef<str>>) -> usize {
        let json = |name: &str| serde_json::json!({ "name": name }).to_string();
        let rows: Ragged = names.into_iter().map(|name| json(name.as_ref())).collect();
        self.clear(table);
        self.set_ragged(&format!("{table}/metadata"), &rows);
        let schema = Column::U8(br#"{"codec":"json"}"#.to_vec());
        self.0.insert(format!("{table}/metadata_schema"), schema);
        rows.len()
    }
}

impl Tables {
    /// Replaces the individuals by one for each name.
    pub fn name_individuals(&mut self, names: impl IntoIterator<Item: AsRef<str>>) {
        self.individuals = self.extras.name_rows("individuals", names);
    }

    /// Replaces the populations by one for each name.
    pub fn name_populations(&mut self, names: impl IntoIterator<Item: AsRef<str>>) {
        self.populations = self.extras.name_rows("populations", names);
    }

    /// Replaces the sites and mutations, and drops the metadata of the old ones.
    pub fn replace_mutations(&mut self, sites: Sites, mutations: Mutations) {
        (self.sites, self.mutations) = (sites, mutations);
        self.extras.clear("sites");
        self.extras.clear("mutations");
    }
}
