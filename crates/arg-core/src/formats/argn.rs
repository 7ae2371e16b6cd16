//! ARG-Needle's `.argn` files, which are HDF5. Positions are shifted by the file's offset, so that
//! they are positions on the chromosome.

use std::fmt::Display;

use base::FileError;
use hdf5_pure::File;

use crate::{Arg, Edges, Mutations, NULL, Nodes, Sites, Tables, UNKNOWN_TIME};

/// gzip shrinks nothing by more than this, so a dataset that claims more is corrupt.
const MOST_SHRINKAGE: u64 = 1032;

fn broken(part: &str, error: impl Display) -> FileError {
    FileError::new(format!(
        "{part} cannot be read ({error}); this is not a whole .argn file, so copy or make it again"
    ))
}

/// Reads and checks the ARG in a file's bytes.
pub fn read(bytes: Vec<u8>) -> Result<Arg, FileError> {
    let most_values = MOST_SHRINKAGE * bytes.len() as u64;
    let file = File::from_bytes(bytes).map_err(|error| broken("the file", error))?;
    let attributes = file.root().attrs().map_err(|error| broken("the root group", error))?;
    let attribute = |name: &str| {
        let value = attributes.get(name)?;
        value.as_f64().or(value.as_i64().map(|whole| whole as f64))
    };
    let Some(end) = attribute("end").or(attribute("sequence_length")) else {
        return Err(FileError::new("this HDF5 file is not an ARG-Needle .argn file"));
    };
    let offset = attribute("offset").unwrap_or(0.0);
    macro_rules! dataset {
        ($name:literal, $type:ty) => {{
            let dataset = file.dataset($name).map_err(|error| broken($name, error))?;
            let shape = dataset.shape().map_err(|error| broken($name, error))?;
            if shape.iter().fold(1_u64, |size, &side| size.saturating_mul(side)) > most_values {
                return Err(broken($name, format!("it claims the shape {shape:?}")));
            }
            dataset.read::<$type>().map_err(|error| broken($name, error))?
        }};
    }
    let (flags, time) = (dataset!("flags", i8), dataset!("times", f64));
    let (ids, ranges) = (dataset!("edge_ids", i32), dataset!("edge_ranges", f64));
    let (child, parent) = ids.as_chunks().0.iter().map(|&[child, parent]| (child, parent)).unzip();
    let (left, right) = ranges.as_chunks().0.iter().map(|&[a, b]| (a + offset, b + offset)).unzip();
    let none = vec![NULL; time.len()];
    let flags = flags.iter().map(|&flag| u32::from(flag != 0)).collect();
    let mut tables = Tables {
        sequence_length: end + offset,
        time_units: "generations".into(),
        nodes: Nodes { flags, time, population: none.clone(), individual: none },
        edges: Edges { left, right, parent, child },
        ..Tables::default()
    };
    if file.dataset("mutations/positions").is_ok() {
        let (positions, edges) =
            (dataset!("mutations/positions", f64), dataset!("mutations/edge_ids", i32));
        let nodes = edges.as_chunks().0.iter().map(|&[child, _]| child);
        (tables.sites, tables.mutations) =
            mutations(positions.iter().map(|at| at + offset).zip(nodes).collect());
    }
    let mut arg = Arg::new(tables)?;
    arg.start = offset + attribute("start").unwrap_or(0.0);
    Ok(arg)
}

/// ARG-Needle's mutations have no alleles, so each turns 0 into 1. One with no edge leaves its site bare.
fn mutations(mut placed: Vec<(f64, i32)>) -> (Sites, Mutations) {
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut sites, mut mutations) = (Sites::default(), Mutations::default());
    for (site, here) in (0..).zip(placed.chunk_by(|a, b| a.0 == b.0)) {
        sites.position.push(here[0].0);
        sites.ancestral_state.push("0");
        for &(_, node) in here.iter().filter(|(_, node)| *node != NULL) {
            mutations.site.push(site);
            mutations.node.push(node);
            mutations.parent.push(NULL);
            mutations.time.push(UNKNOWN_TIME);
            mutations.derived_state.push("1");
        }
    }
    (sites, mutations)
}
