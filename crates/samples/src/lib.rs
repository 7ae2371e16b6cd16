//! Sample IDs, and the lists and tables that people keep of them, joined by ID and never by row.
//!
//! ```
//! use samples::{SampleId, Samples};
//!
//! let cohort = Samples::new([SampleId::with_family("F1", "ann"), SampleId::with_family("F2", "bo")])?;
//! let found = cohort.locate(&[SampleId::new("bo"), SampleId::with_family("F9", "ann")])?;
//! assert_eq!(found, [Some(1), None]);
//! # Ok::<(), samples::Error>(())
//! ```

mod id;
mod index;
#[cfg(feature = "files")]
mod list;
mod set;
mod spelling;
#[cfg(feature = "files")]
pub mod table;

pub use id::SampleId;
#[cfg(feature = "files")]
pub use list::IdList;
pub use set::{Error, Samples};
pub use spelling::likeness;
#[cfg(feature = "files")]
pub use table::SampleTable;
