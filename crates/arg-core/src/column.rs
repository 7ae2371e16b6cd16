//! Arrays as files store them: of any numeric type, or with a run of bytes for each row.

/// A run of bytes for each row of a table, such as the sites' alleles.
/// ```
/// let alleles: arg_core::Ragged = ["A", "GT"].into_iter().collect();
/// assert_eq!((alleles.len(), alleles.get(1)), (2, &b"GT"[..]));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Ragged {
    bytes: Vec<u8>,
    ends: Vec<u64>,
}

impl Ragged {
    /// The rows that `offsets` cut `bytes` into, if they rise from 0 to its end.
    pub fn from_offsets(bytes: Vec<u8>, offsets: &[u64]) -> Option<Self> {
        let fits = offsets.first() == Some(&0)
            && offsets.last() == Some(&(bytes.len() as u64))
            && offsets.is_sorted();
        fits.then(|| Self { bytes, ends: offsets[1..].to_vec() })
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The bytes of a row.
    pub fn get(&self, row: usize) -> &[u8] {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[row] as usize]
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(row.as_ref());
        self.ends.push(self.bytes.len() as u64);
    }

    /// The bytes and the offsets, which have 32 bits where that is enough, as in tskit's files.
    pub(crate) fn to_columns(&self) -> [Column; 2] {
        let offsets = std::iter::once(0).chain(self.ends.iter().copied());
        let offsets = match u32::try_from(self.bytes.len()) {
            Ok(_) => Column::U32(offsets.map(|offset| offset as u32).collect()),
            Err(_) => Column::U64(offsets.collect()),
        };
        [Column::U8(self.bytes.clone()), offsets]
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Ragged {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut ragged = Self::default();
        rows.into_iter().for_each(|row| ragged.push(row));
        ragged
    }
}

/// A type that a [`Column`] can hold.
pub(crate) trait Element: bytemuck::Pod {
    /// The values of `column` as this type. tszip narrows integers, so they are cast.
    fn from_column(column: Column) -> Vec<Self>;
}

macro_rules! columns {
    ($($code:literal $variant:ident $type:ident),*) => {
        /// An array of numbers.
        #[derive(Debug, Clone, PartialEq)]
        pub(crate) enum Column {
            $($variant(Vec<$type>)),*
        }

        #[cfg_attr(not(feature = "trees"), allow(dead_code))]
        impl Column {
            /// The bytes in one element of the type that kastore numbers `code`.
            pub fn width(code: u8) -> Option<usize> {
                match code {
                    $($code => Some(size_of::<$type>()),)*
                    _ => None,
                }
            }

            /// `len` zeros of the type `code`, which has a [width](Self::width).
            pub fn zeros(code: u8, len: usize) -> Result<Self, base::memory::OutOfMemory> {
                match code {
                    $($code => base::memory::zeroed(len).map(Self::$variant),)*
                    _ => unreachable!("the type has a width"),
                }
            }

            pub fn code(&self) -> u8 {
                match self { $(Self::$variant(_) => $code),* }
            }

            pub fn len(&self) -> usize {
                match self { $(Self::$variant(values) => values.len()),* }
            }

            pub fn bytes(&self) -> &[u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice(values)),* }
            }

            pub fn bytes_mut(&mut self) -> &mut [u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice_mut(values)),* }
            }
        }

        columns!(@casts [$($variant)*] $($type)*);
    };
    (@casts $variants:tt $($type:ident)*) => { $(columns!(@cast $type $variants);)* };
    (@cast $type:ident [$($variant:ident)*]) => {
        impl Element for $type {
            // Collecting into the same type reuses the vector.
            #[allow(clippy::unnecessary_cast)]
            fn from_column(column: Column) -> Vec<Self> {
                match column {
                    $(Column::$variant(values) => values.into_iter().map(|x| x as Self).collect()),*
                }
            }
        }
    };
}

columns!(
    0 I8 i8, 1 U8 u8, 2 I16 i16, 3 U16 u16, 4 I32 i32, 5 U32 u32, 6 I64 i64, 7 U64 u64,
    8 F32 f32, 9 F64 f64
);

impl Column {
    /// Text as tskit stores it outside its tables.
    #[cfg(feature = "trees")]
    pub fn text(text: &str) -> Self {
        Self::I8(bytemuck::cast_slice(text.as_bytes()).to_vec())
    }
}
