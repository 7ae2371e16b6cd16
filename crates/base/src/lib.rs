//! What argkin needs that knows no genetics: progress and cancelling, memory checks, the one
//! text-table reader, and sets of files that appear whole or not at all.
//!
//! ```
//! use base::table::Table;
//!
//! let saved = "\u{feff}Heights\r\nid;cm\r\n\r\n\"Anne Marie\";171,5\r\n";
//! let mut table = Table::new(saved.as_bytes())?;
//! table.skip_title();
//! let rows = table.rows()?;
//! assert_eq!(rows[1].cell(0), "Anne Marie");
//! assert_eq!(rows[1].number(1)?, 171.5);
//! # Ok::<(), base::FileError>(())
//! ```

mod file_error;
pub mod hash;
pub mod held;
pub mod memory;
#[cfg(feature = "files")]
pub mod output;
mod progress;
#[cfg(feature = "simd")]
pub mod simd;
#[cfg(feature = "reading")]
pub mod table;
#[cfg(feature = "reading")]
pub mod text;
pub mod words;

pub use file_error::{FileError, InFile};
pub use progress::{Cancelled, Progress};
