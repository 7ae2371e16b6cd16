//! Population structure from any [`Relatedness`](grm_core::Relatedness), dense or matrix-free.
//!
//! [`pca`] finds the principal components, and with them the coordinates of classical MDS.
//! [`umap`] lays those out in the plane, and [`separation`] says how well any coordinates tell labels
//! apart. [`compare`] correlates two matrices, and [`Overview`] shrinks one to a picture's size.
//!
//! ```
//! use grm_core::{Kind, Matrix, Triangle};
//!
//! // Two groups of three.
//! let values = Triangle::from_fn(6, |i, j| f64::from(i == j) + f64::from(i / 3 == j / 3))?;
//! let matrix = Matrix::new(samples::Samples::unnamed(6), values, Kind::Unknown);
//! let found = popstruct::pca(&matrix, &Default::default(), base::Progress::NONE)?;
//! assert!((found.eigenvalues[0] - 4.0).abs() < 1e-12);
//!
//! let labels = [0, 0, 0, 1, 1, 1].map(Some);
//! let on_first = popstruct::separation(&found.vectors, &labels, base::Progress::NONE)?[0];
//! assert_eq!(on_first.value, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compare;
mod coordinates;
mod covariance;
mod error;
mod estimate;
mod lanczos;
mod overview;
mod pca;
mod projection;
mod separation;
mod umap;

pub use compare::{Comparison, compare};
pub use coordinates::Coordinates;
pub use covariance::{Treatment, holds_distances};
pub use error::Error;
pub use estimate::Estimate;
pub use overview::Overview;
pub use pca::{Pca, PcaOptions, mds, pca};
pub use separation::separation;
pub use umap::{UmapOptions, umap};
