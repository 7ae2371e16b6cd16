//! kastore, the container of `.trees` files: a header, a descriptor for each array, the arrays'
//! names, and the arrays, all little-endian.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};

use base::FileError;
use base::words::{number, quoted};

use crate::column::Column;

pub const MAGIC: &[u8; 8] = b"\x89KAS\r\n\x1a\n";
const MAJOR_VERSION: u16 = 1;
/// The size of the header and of each descriptor.
const BLOCK: usize = 64;
/// tskit writes about 70 arrays, with names of under 40 bytes.
const MOST_ARRAYS: u64 = 1000;
const LONGEST_NAME: u64 = 1000;

const _: () = assert!(cfg!(target_endian = "little"), "arrays are read as they are stored");

fn word(block: &[u8; BLOCK], index: usize) -> u64 {
    u64::from_le_bytes(block.as_chunks().0[index])
}

fn corrupt(fault: impl std::fmt::Display) -> FileError {
    FileError::new(format!("the file is corrupt ({fault}); copy or make it again"))
}

pub fn read(mut reader: impl Read + Seek) -> Result<BTreeMap<String, Column>, FileError> {
    let found = reader.seek(SeekFrom::End(0))?;
    reader.rewind()?;
    let mut header = [0; BLOCK];
    reader.read_exact(&mut header)?;
    if !header.starts_with(MAGIC) {
        return Err(FileError::new("this is not a tskit .trees file"));
    }
    let (version, count, size) =
        (word(&header, 1) as u16, word(&header, 1) >> 32, word(&header, 2));
    if version != MAJOR_VERSION || count > MOST_ARRAYS {
        return Err(corrupt(format!("kastore version {version} with {count} arrays")));
    }
    if size > found {
        let (found, size) = (number(found as usize), number(size as usize));
        let message =
            format!("the file is cut short, to {found} of {size} bytes; copy or make it again");
        return Err(FileError::new(message));
    }
    let mut descriptors = vec![[0; BLOCK]; count as usize];
    reader.read_exact(descriptors.as_flattened_mut())?;
    // Arrays do not overlap, so together they cannot ask for more memory than the file's size.
    let mut unclaimed = size;
    let array = |descriptor: &[u8; BLOCK]| {
        let [name_start, name_len, start, len] = [1, 2, 3, 4].map(|index| word(descriptor, index));
        let mut name = Vec::new();
        reader.seek(SeekFrom::Start(name_start.min(size)))?;
        reader.by_ref().take(name_len.min(LONGEST_NAME)).read_to_end(&mut name)?;
        let name = String::from_utf8_lossy(&name).into_owned();
        let bytes = Column::width(descriptor[0]).and_then(|width| len.checked_mul(width as u64));
        let Some(bytes) = bytes.filter(|&bytes| bytes <= unclaimed.min(size.saturating_sub(start)))
        else {
            return Err(corrupt(format!("the array {} does not fit in it", quoted(name))));
        };
        unclaimed -= bytes;
        let mut column = Column::zeros(descriptor[0], len as usize)?;
        reader.seek(SeekFrom::Start(start))?;
        reader.read_exact(column.bytes_mut())?;
        Ok((name, column))
    };
    descriptors.iter().map(array).collect()
}

pub fn write(arrays: &BTreeMap<String, Column>, mut writer: impl Write) -> io::Result<()> {
    let block = |words: &[u64]| {
        let mut block = [0; BLOCK];
        block[..8 * words.len()].copy_from_slice(bytemuck::cast_slice(words));
        block
    };
    let names: String = arrays.keys().map(String::as_str).collect();
    let mut name_start = BLOCK * (1 + arrays.len());
    let mut end = name_start + names.len();
    let (mut descriptors, mut paddings) = (Vec::new(), Vec::new());
    for (name, column) in arrays {
        let start = end.next_multiple_of(8);
        let words = [column.code().into(), name_start, name.len(), start, column.len()];
        descriptors.push(block(&words.map(|word| word as u64)));
        paddings.push(start - end);
        (name_start, end) = (name_start + name.len(), start + column.bytes().len());
    }
    let version_and_count = u64::from(MAJOR_VERSION) | (arrays.len() as u64) << 32;
    writer.write_all(&block(&[u64::from_le_bytes(*MAGIC), version_and_count, end as u64]))?;
    writer.write_all(descriptors.as_flattened())?;
    writer.write_all(names.as_bytes())?;
    for (column, padding) in arrays.values().zip(paddings) {
        writer.write_all(&[0; 8][..padding])?;
        writer.write_all(column.bytes())?;
    }
    writer.flush()
}
