//! The expected genetic relationship matrix of a genealogy (Fan, Mancuso and Chiang 2022), its
//! variance, and the mean time to the most recent common ancestor.
//!
//! The eGRM is the GRM that mutations falling at random on the branches would give, on average:
//!
//! ```text
//! K = Σ w (p(1-p))^α (x - p)(x - p)ᵀ / Σ w
//! ```
//!
//! The sum is over the branches; `x` marks the haplotypes below one, `p` is their share, and `w` is
//! the branch's span times its length. [`egrm`] gives K for one genealogy. [`Dense`] takes several
//! chromosomes, epochs and the other statistics, and [`MatrixFree`] multiplies by K in time
//! proportional to the number of distinct clades, with no N×N array.
//!
//! ```
//! use arg_core::{Phylogenies, Tree};
//!
//! // ((a:1,b:1):2,c:3);
//! let tree = Tree::new(3, vec![3, 3, 4, 4], vec![1.0, 1.0, 3.0, 2.0])?;
//! let genealogy = Phylogenies::new(["a", "b", "c"].map(String::from).into(), vec![tree])?;
//! let matrix = egrm::egrm(&genealogy, &egrm::Options::default())?;
//! assert_eq!(matrix.samples()[2].iid, "c");
//! assert!((matrix.values().get(0, 1) - 1.0 / 14.0).abs() < 1e-15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dag;
mod dense;
mod error;
mod gram;
mod matrix_free;
mod moment;
mod options;
mod rows;
mod sweep;
mod variance;

pub use dense::{Dense, Statistic, egrm};
pub use error::Error;
pub use matrix_free::{Forest, MatrixFree, Operator};
pub use options::Options;
pub use sweep::Part;
// The crates whose types are in this one's interface.
pub use {arg_core, base, grm_core, samples};
