//! As much of Zarr 2 as tszip uses: flat arrays in Blosc chunks, some stored as differences.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use base::FileError;
use serde::Deserialize;

use crate::column::Column;
use crate::formats::columns::damaged;

/// NumPy's names of the types, in the order of kastore's codes.
const TYPES: [&str; 10] = ["|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f4", "<f8"];

/// Chunks of zeros are not stored, so a small file can claim any size. Real ones shrink far less.
const MOST_SHRINKAGE: u64 = 10_000;

#[derive(Deserialize)]
struct Array {
    shape: [usize; 1],
    chunks: [usize; 1],
    dtype: String,
    fill_value: Option<f64>,
    filters: Option<Vec<Codec>>,
    compressor: Codec,
}

#[derive(Deserialize)]
struct Codec {
    id: String,
}

pub struct Group<R> {
    /// Where a name repeats, this finds the last entry, which is the one that counts.
    archive: zip::ZipArchive<R>,
    /// The bytes that the arrays may still claim.
    allowance: u64,
}

fn broken(error: impl std::fmt::Display) -> FileError {
    FileError::new(format!("the file is cut short or corrupt ({error}); copy or make it again"))
}

impl<R: Read + Seek> Group<R> {
    pub fn open(mut reader: R) -> Result<Self, FileError> {
        let allowance = reader.seek(std::io::SeekFrom::End(0))?.saturating_mul(MOST_SHRINKAGE);
        Ok(Self { archive: zip::ZipArchive::new(reader).map_err(broken)?, allowance })
    }

    fn entry(&mut self, name: &str) -> Result<Option<Vec<u8>>, FileError> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        let read = self.archive.by_index(index).map_err(broken)?.read_to_end(&mut bytes);
        read.map_err(|error| damaged(name, &format!("cannot be read ({error})")))?;
        Ok(Some(bytes))
    }

    pub fn attributes(&mut self) -> Option<serde_json::Value> {
        serde_json::from_slice(&self.entry(".zattrs").ok()??).ok()
    }

    pub fn arrays(&mut self) -> Result<BTreeMap<String, Column>, FileError> {
        let names = self.archive.file_names().flatten();
        let names: Vec<_> =
            names.filter_map(|name| Some(name.strip_suffix("/.zarray")?.to_owned())).collect();
        names.into_iter().map(|name| self.array(&name).map(|column| (name, column))).collect()
    }

    fn array(&mut self, name: &str) -> Result<Column, FileError> {
        let json = self.entry(&format!("{name}/.zarray"))?.unwrap_or_default();
        let unknown = || damaged(name, "is not stored as tszip stores its arrays");
        let Array { shape: [len], chunks: [chunk_len], dtype, fill_value, filters, compressor } =
            serde_json::from_slice(&json).map_err(|_| unknown())?;
        let code = TYPES.iter().position(|known| *known == dtype).ok_or_else(unknown)? as u8;
        let (width, filters) =
            (Column::width(code).ok_or_else(unknown)?, filters.unwrap_or_default());
        let usual = compressor.id == "blosc" && filters.iter().all(|filter| filter.id == "delta");
        if !usual || chunk_len == 0 || fill_value.is_some_and(|fill| fill != 0.0) {
            return Err(unknown());
        }
        let left = self.allowance.checked_sub((len as u64).saturating_mul(width as u64));
        self.allowance = left.ok_or_else(|| {
            damaged(name, &format!("claims {len} values, too many for this file"))
        })?;
        let mut column = Column::zeros(code, len)?;
        for (index, out) in
            column.bytes_mut().chunks_mut(chunk_len.saturating_mul(width)).enumerate()
        {
            if let Some(frame) = self.entry(&format!("{name}/{index}"))? {
                decompress(&frame, out).ok_or_else(|| damaged(name, "cannot be decompressed"))?;
            }
        }
        filters.iter().try_for_each(|_| undo_delta(&mut column)).ok_or_else(unknown)?;
        Ok(column)
    }
}

/// Fills `out` from the start of a frame. The rest is padding, up to 64 MB of it.
fn decompress(frame: &[u8], out: &mut [u8]) -> Option<()> {
    let size = blusc::blosc1_cbuffer_validate(frame, frame.len()).ok()?;
    let (width, _) = blusc::blosc1_cbuffer_metainfo(frame)?;
    let (_, _, block) = blusc::blosc1_cbuffer_sizes(frame);
    let items = i32::try_from(out.len().checked_div(width)?).ok()?;
    let sane = size >= out.len() && (1..=size.min(1 << 28)).contains(&block);
    (sane && blusc::blosc1_getitem(frame, 0, items, out) as usize == out.len()).then_some(())
}

fn undo_delta(column: &mut Column) -> Option<()> {
    macro_rules! running_sums {
        ($($variant:ident)*) => {
            match column {
                $(Column::$variant(values) => {
                    (1..values.len()).for_each(|i| values[i] = values[i].wrapping_add(values[i - 1]))
                })*
                _ => return None,
            }
        };
    }
    running_sums!(I8 U8 I16 U16 I32 U32 I64 U64);
    Some(())
}
