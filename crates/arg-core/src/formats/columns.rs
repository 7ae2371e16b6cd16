//! tskit's columns by name, as `.trees` and `.tsz` files hold them, to and from an [`Arg`].

use std::collections::BTreeMap;

use base::FileError;

use crate::column::{Column, Element};
use crate::{Arg, Edges, Extras, Mutations, Nodes, Ragged, Sites, Tables, UNKNOWN_TIME};

const INDEX: [&str; 2] = ["indexes/edge_insertion_order", "indexes/edge_removal_order"];

impl Extras {
    fn optional<T: Element>(&mut self, name: &str) -> Option<Vec<T>> {
        self.0.remove(name).map(T::from_column)
    }

    pub(super) fn take<T: Element>(&mut self, name: &str) -> Result<Vec<T>, FileError> {
        self.optional(name).ok_or_else(|| damaged(name, "is missing"))
    }

    fn take_ragged(&mut self, name: &str) -> Result<Ragged, FileError> {
        let (bytes, offsets) = (self.take(name)?, self.take(&format!("{name}_offset"))?);
        Ragged::from_offsets(bytes, &offsets)
            .ok_or_else(|| damaged(name, "does not fit its offsets"))
    }

    /// The number of rows of a table, by the offsets of its metadata.
    fn rows(&self, table: &str) -> usize {
        self.0
            .get(&format!("{table}/metadata_offset"))
            .map_or(0, |ends| ends.len().saturating_sub(1))
    }
}

pub(super) fn damaged(array: &str, fault: &str) -> FileError {
    let array = array.escape_debug();
    FileError::new(format!(
        "the array {array} {fault}; the file is corrupt, so copy or make it again"
    ))
}

/// Takes out the columns that argkin computes with. Old files lack the optional ones.
pub fn to_arg(mut columns: Extras) -> Result<Arg, FileError> {
    let c = &mut columns;
    let index = INDEX.map(|name| c.optional(name).unwrap_or_default());
    let site: Vec<i32> = c.take("mutations/site")?;
    let time_units = c.optional("time_units").filter(|units: &Vec<u8>| units != b"unknown");
    let tables = Tables {
        sequence_length: c.take("sequence_length")?.first().copied().unwrap_or(f64::NAN),
        time_units: String::from_utf8_lossy(&time_units.unwrap_or_default()).into(),
        nodes: Nodes {
            flags: c.take("nodes/flags")?,
            time: c.take("nodes/time")?,
            population: c.take("nodes/population")?,
            individual: c.take("nodes/individual")?,
        },
        edges: Edges {
            left: c.take("edges/left")?,
            right: c.take("edges/right")?,
            parent: c.take("edges/parent")?,
            child: c.take("edges/child")?,
        },
        individuals: c.rows("individuals"),
        populations: c.rows("populations"),
        sites: Sites {
            position: c.take("sites/position")?,
            ancestral_state: c.take_ragged("sites/ancestral_state")?,
        },
        mutations: Mutations {
            node: c.take("mutations/node")?,
            parent: c.take("mutations/parent")?,
            time: c.optional("mutations/time").unwrap_or_else(|| vec![UNKNOWN_TIME; site.len()]),
            derived_state: c.take_ragged("mutations/derived_state")?,
            site,
        },
        extras: columns,
    };
    Ok(Arg::with_index(tables, index)?)
}

/// Every column that tskit requires, in its type.
pub fn from_arg(arg: &Arg) -> BTreeMap<String, Column> {
    use Column::{F64, I32, U32};
    let tables = arg.tables();
    let Tables { nodes, edges, sites, mutations, .. } = tables;
    let mut all = tables.extras.clone();
    complete_extras(&mut all, tables);
    all.set_ragged("sites/ancestral_state", &sites.ancestral_state);
    all.set_ragged("mutations/derived_state", &mutations.derived_state);
    let index = arg.index.clone().map(|edges| I32(bytemuck::cast_vec(edges)));
    let time_units = if tables.time_units.is_empty() { "unknown" } else { &tables.time_units };
    let typed = [
        ("sequence_length", F64(vec![tables.sequence_length])),
        ("time_units", Column::text(time_units)),
        ("nodes/flags", U32(nodes.flags.clone())),
        ("nodes/time", F64(nodes.time.clone())),
        ("nodes/population", I32(nodes.population.clone())),
        ("nodes/individual", I32(nodes.individual.clone())),
        ("edges/left", F64(edges.left.clone())),
        ("edges/right", F64(edges.right.clone())),
        ("edges/parent", I32(edges.parent.clone())),
        ("edges/child", I32(edges.child.clone())),
        ("sites/position", F64(sites.position.clone())),
        ("mutations/site", I32(mutations.site.clone())),
        ("mutations/node", I32(mutations.node.clone())),
        ("mutations/parent", I32(mutations.parent.clone())),
        ("mutations/time", F64(mutations.time.clone())),
    ];
    let typed = typed.into_iter().chain(INDEX.into_iter().zip(index));
    all.0.extend(typed.map(|(name, column)| (name.to_owned(), column)));
    all.0
}

/// Gives the other columns tskit's types, and blanks those that are absent or whose table has
/// since gained or lost rows.
fn complete_extras(extras: &mut Extras, tables: &Tables) {
    type Cast = fn(Column) -> Column;
    let bytes: Cast = |column| Column::U8(u8::from_column(column));
    let text: Cast = |column| Column::I8(i8::from_column(column));
    let flags: Cast = |column| Column::U32(u32::from_column(column));
    let ids: Cast = |column| Column::I32(i32::from_column(column));
    let floats: Cast = |column| Column::F64(f64::from_column(column));
    let len = |name: &str| extras.0.get(name).map_or(0, Column::len);
    let (migrations, provenances) =
        (len("migrations/left"), len("provenances/record_offset").max(1) - 1);
    for (name, rows, cast) in [
        ("edges/metadata", tables.edges.left.len(), bytes),
        ("individuals/location", tables.individuals, floats),
        ("individuals/metadata", tables.individuals, bytes),
        ("individuals/parents", tables.individuals, ids),
        ("migrations/metadata", migrations, bytes),
        ("mutations/metadata", tables.mutations.site.len(), bytes),
        ("nodes/metadata", tables.nodes.time.len(), bytes),
        ("populations/metadata", tables.populations, bytes),
        ("provenances/record", provenances, bytes),
        ("provenances/timestamp", provenances, bytes),
        ("sites/metadata", tables.sites.position.len(), bytes),
    ] {
        let offsets_name = format!("{name}_offset");
        let (values, offsets) = match (extras.0.remove(name), extras.0.remove(&offsets_name)) {
            (Some(values), Some(offsets)) if offsets.len() == rows + 1 => (values, offsets),
            _ => (Column::U8(Vec::new()), Column::U32(vec![0; rows + 1])),
        };
        let offsets = if matches!(offsets, Column::U64(_)) { offsets } else { flags(offsets) };
        extras.0.extend([(name.to_owned(), cast(values)), (offsets_name, offsets)]);
    }
    for (name, rows, cast) in [
        ("individuals/flags", tables.individuals, flags),
        ("migrations/left", migrations, floats),
        ("migrations/right", migrations, floats),
        ("migrations/time", migrations, floats),
        ("migrations/node", migrations, ids),
        ("migrations/source", migrations, ids),
        ("migrations/dest", migrations, ids),
    ] {
        let stored = extras.0.remove(name).filter(|column| column.len() == rows);
        extras.0.insert(name.to_owned(), cast(stored.unwrap_or(Column::U8(vec![0; rows]))));
    }
    for (name, column) in &mut extras.0 {
        if name == "metadata" || name == "metadata_schema" {
            *column = text(column.clone());
        } else if name.ends_with("/metadata_schema") || name.starts_with("reference_sequence/") {
            *column = bytes(column.clone());
        }
    }
}
