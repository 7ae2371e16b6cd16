//! tszip's `.tsz` files: tskit's columns as Zarr 2 arrays, in a zip archive.

mod zarr;

use std::io::{Read, Seek};

use base::FileError;

use super::columns::{self, damaged};
use crate::column::Column;
use crate::{Arg, Extras};
use zarr::Group;

/// The columns that hold indexes into the array `coordinates`.
const POSITIONS: [&str; 5] =
    ["edges/left", "edges/right", "migrations/left", "migrations/right", "sites/position"];

/// Reads and checks a compressed tree sequence.
pub fn read(reader: impl Read + Seek) -> Result<Arg, FileError> {
    let mut group = Group::open(reader)?;
    let attributes = group.attributes().unwrap_or_default();
    if attributes["format_name"] != "tszip" {
        return Err(FileError::new(
            "this zip archive is not a tszip file; unpack it, or give the .tsz",
        ));
    }
    if attributes["format_version"][0] != 1 {
        return Err(FileError::new("this is not tszip's format 1; decompress it with tsunzip"));
    }
    let mut columns = Extras(group.arrays()?);
    columns.0.remove("encoding_version");
    let coordinates: Vec<f64> = columns.take("coordinates")?;
    for name in POSITIONS {
        let indexes = columns.take::<u32>(name)?;
        let positions = indexes.iter().map(|&index| coordinates.get(index as usize).copied());
        let positions =
            positions.collect::<Option<_>>().ok_or_else(|| damaged(name, "is out of range"))?;
        columns.0.insert(name.into(), Column::F64(positions));
    }
    let length = attributes["sequence_length"].as_f64().unwrap_or(f64::NAN);
    columns.0.insert("sequence_length".into(), Column::F64(vec![length]));
    columns::to_arg(columns)
}
