//! The labelled relationship matrix, its file formats, and [`Relatedness`], the one trait behind
//! which an ARG, genotypes and a stored matrix look alike.
//!
//! ```
//! use grm_core::{Kind, Matrix, Relatedness, Triangle};
//! use samples::Samples;
//!
//! let values = Triangle::from_fn(2, |i, j| if i == j { 1.0 } else { 0.5 })?;
//! let siblings = Matrix::new(Samples::new(["ann", "bo"])?, values, Kind::Unknown);
//! assert_eq!(siblings.multiply(&[1.0, 2.0], 1), [2.0, 2.5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(any(feature = "faer", feature = "nalgebra"))]
mod convert;
#[cfg(feature = "formats")]
pub mod formats;
#[cfg(feature = "linalg")]
pub mod linalg;
mod matrix;
mod merge;
mod pairs;
mod product;
mod relatedness;
mod section;
mod shard;
mod subset;
mod trapezoid;
mod triangle;

#[cfg(any(feature = "faer", feature = "nalgebra"))]
pub use convert::ConvertError;
#[cfg(feature = "faer")]
pub use faer;
pub use matrix::{Kind, Matrix};
pub use merge::MergeError;
#[cfg(feature = "nalgebra")]
pub use nalgebra;
pub use pairs::{Pair, Pairs};
pub use relatedness::{Interrupted, Relatedness};
pub use section::Section;
pub use shard::{NotAShard, Shard};
pub use subset::Subset;
pub use trapezoid::{Band, Trapezoid};
pub use triangle::Triangle;
