//! A tree sequence as named arrays in memory, which is how tskit's Python module gives and takes one.
//!
//! The names are those of a `.trees` file, such as `edges/left`. Text is an array of bytes.

use base::FileError;

use super::columns;
use crate::column::Column;
use crate::{Arg, Extras};

/// The arrays' types as NumPy spells them, in the order of kastore's codes.
const TYPES: [&str; 10] = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"];

/// One array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Array<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type as NumPy spells it, such as `f8`.
    pub dtype: &'a str,
    /// Its elements, in this machine's byte order.
    pub bytes: &'a [u8],
}

/// Copies and checks a tree sequence.
pub fn read<'a>(arrays: impl IntoIterator<Item = Array<'a>>) -> Result<Arg, FileError> {
    let column = |Array { name, dtype, bytes }| {
        let code = (0..).zip(TYPES).find(|&(_, known)| known == dtype).map(|(code, _)| code);
        let typed = code.zip(code.and_then(Column::width));
        let Some((code, width)) = typed.filter(|&(_, width)| bytes.len() % width == 0) else {
            return Err(columns::damaged(name, "does not hold numbers"));
        };
        let mut column = Column::zeros(code, bytes.len() / width)?;
        column.bytes_mut().copy_from_slice(bytes);
        Ok((name.to_owned(), column))
    };
    columns::to_arg(Extras(arrays.into_iter().map(column).collect::<Result<_, _>>()?))
}

/// What `convert` makes of each array that tskit requires.
pub fn write<T>(arg: &Arg, mut convert: impl FnMut(Array) -> T) -> Vec<T> {
    let each = |(name, column): (String, Column)| {
        convert(Array {
            name: &name,
            dtype: TYPES[usize::from(column.code())],
            bytes: column.bytes(),
        })
    };
    columns::from_arg(arg).into_iter().map(each).collect()
}
