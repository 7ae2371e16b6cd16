//! tskit's `.trees` files, format 12, with or without an index.

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Seek, Write};

use base::FileError;

use super::{columns, kastore};
use crate::column::Column;
use crate::{Arg, Extras};

const FORMAT_NAME: &str = "tskit.trees";
const FORMAT_VERSION: [u32; 2] = [12, 7];

/// Reads and checks a tree sequence.
pub fn read(reader: impl Read + Seek) -> Result<Arg, FileError> {
    let mut columns = Extras(kastore::read(reader)?);
    if columns.take::<u8>("format/name")? != FORMAT_NAME.as_bytes() {
        return Err(FileError::new("this kastore file does not hold a tree sequence"));
    }
    let version: Vec<u32> = columns.take("format/version")?;
    if version.first() != FORMAT_VERSION.first() {
        return Err(FileError::new(format!(
            "this is file format {version:?}, and argkin reads format 12; load and dump it with \
             a tskit from 0.2 to 1.0"
        )));
    }
    columns.0.remove("uuid");
    columns::to_arg(columns)
}

/// Writes a tree sequence with its index. The same ARG always gives the same bytes.
pub fn write(arg: &Arg, writer: impl Write) -> io::Result<()> {
    let mut arrays = columns::from_arg(arg);
    let mut hasher = DefaultHasher::new();
    arrays.values().for_each(|column| hasher.write(column.bytes()));
    let uuid = uuid::Builder::from_random_bytes(bytemuck::cast([hasher.finish(); 2])).into_uuid();
    arrays.insert("uuid".into(), Column::text(&uuid.to_string()));
    arrays.insert("format/name".into(), Column::text(FORMAT_NAME));
    arrays.insert("format/version".into(), Column::U32(FORMAT_VERSION.to_vec()));
    kastore::write(&arrays, writer)
}
