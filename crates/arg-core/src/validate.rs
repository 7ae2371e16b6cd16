//! The rules that make tables a genealogy.

use crate::Tables;

/// Why tables are not a genealogy.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is and holds")]
pub enum Invalid {
    #[error("the sequence length {0} is not a positive number")]
    SequenceLength(f64),
    #[error("the columns of the {0} differ in length, or have more than 2 billion rows")]
    Lengths(&'static str),
    #[error("{column} holds {found} in row {row}, which is out of range")]
    Reference { column: &'static str, row: usize, found: i32 },
    #[error("the time of node {0} is not a finite number")]
    Time(usize),
    #[error("edge {edge} covers [{left}, {right}), which is empty or outside the sequence")]
    Interval { edge: usize, left: f64, right: f64 },
    #[error(
        "in edge {edge}, the parent (node {parent}) is not older than its child (node {child})"
    )]
    ParentTooYoung { edge: usize, parent: i32, child: i32 },
    #[error("edges overlap: node {child} has two parents at position {position}")]
    Overlap { child: i32, position: f64 },
    #[error("site {0} is outside the sequence or left of the site before it")]
    Site(usize),
    #[error("mutation {0} is at an earlier site than the mutation before it")]
    MutationOrder(usize),
}

impl From<Invalid> for base::FileError {
    fn from(fault: Invalid) -> Self {
        Self::new(format!("{fault}; this is not a valid genealogy, so make the file again"))
    }
}

/// Checks every rule but that edges do not overlap, which takes a sweep.
pub(crate) fn check(tables: &Tables) -> Result<(), Invalid> {
    let Tables { sequence_length: length, nodes, edges, sites, mutations, .. } = tables;
    if !(*length > 0.0 && length.is_finite()) {
        return Err(Invalid::SequenceLength(*length));
    }
    check_lengths(tables)?;
    for (column, values, least, rows) in [
        ("nodes/population", &nodes.population, -1, tables.populations),
        ("nodes/individual", &nodes.individual, -1, tables.individuals),
        ("edges/parent", &edges.parent, 0, nodes.time.len()),
        ("edges/child", &edges.child, 0, nodes.time.len()),
        ("mutations/site", &mutations.site, 0, sites.position.len()),
        ("mutations/node", &mutations.node, 0, nodes.time.len()),
        ("mutations/parent", &mutations.parent, -1, mutations.site.len()),
    ] {
        let outside = |&value: &i32| !(least..rows as i64).contains(&value.into());
        if let Some(row) = values.iter().position(outside) {
            return Err(Invalid::Reference { column, row, found: values[row] });
        }
    }
    if let Some(node) = nodes.time.iter().position(|time| !time.is_finite()) {
        return Err(Invalid::Time(node));
    }
    for edge in 0..edges.left.len() {
        let (left, right) = (edges.left[edge], edges.right[edge]);
        let (parent, child) = (edges.parent[edge], edges.child[edge]);
        if !(0.0 <= left && left < right && right <= *length) {
            return Err(Invalid::Interval { edge, left, right });
        }
        if nodes.time[parent as usize] <= nodes.time[child as usize] {
            return Err(Invalid::ParentTooYoung { edge, parent, child });
        }
    }
    let mut last = 0.0;
    let misplaced = |&at: &f64| !(std::mem::replace(&mut last, at)..*length).contains(&at);
    if let Some(site) = sites.position.iter().position(misplaced) {
        return Err(Invalid::Site(site));
    }
    match mutations.site.array_windows().position(|[before, site]| site < before) {
        Some(before) => Err(Invalid::MutationOrder(before + 1)),
        None => Ok(()),
    }
}

fn check_lengths(tables: &Tables) -> Result<(), Invalid> {
    let Tables { nodes: n, edges: e, sites: s, mutations: m, .. } = tables;
    let check = |table, lengths: &[usize]| {
        let even = lengths.iter().all(|&len| len == lengths[0] && len <= i32::MAX as usize);
        if even { Ok(()) } else { Err(Invalid::Lengths(table)) }
    };
    check("nodes", &[n.flags.len(), n.time.len(), n.population.len(), n.individual.len()])?;
    check("edges", &[e.left.len(), e.right.len(), e.parent.len(), e.child.len()])?;
    check("sites", &[s.position.len(), s.ancestral_state.len()])?;
    let states = m.derived_state.len();
    check("mutations", &[m.site.len(), m.node.len(), m.parent.len(), m.time.len(), states])
}
