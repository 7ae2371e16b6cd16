//! Association tests that average over uncertain trees: LiMU (Wang et al., *Genome-wide association
//! with uncertainty in the genetic similarity matrix*).
//!
//! Each sampled tree's eGRM is the covariance of a mixed model. [`Brownian`] gives `lmm_reml`'s tests
//! that covariance in O(N) time and memory. Variants with the same calls are one of the [`Patterns`],
//! and tested once. A [`Pool`] combines the trees' results.
//!
//! ```
//! use arg_core::Tree;
//! use base::Progress;
//! use genotypes::{Block, Variant};
//! use limu::{Brownian, Patterns, Pool};
//! use lmm_reml::{Design, association::Method};
//!
//! // Three pairs of tips, and a variant that arose in each.
//! let tree = |depth| Tree::new(6, vec![6, 6, 7, 7, 8, 8, 9, 9, 9], [vec![1.0; 6], vec![depth; 3]].concat());
//! let mut calls = Block::new(6);
//! calls.push(Variant { haploid: true, ..Variant::default() }, &[0, 1, 0, 1, 0, 1])?;
//! let mut patterns = Patterns::new(6);
//! patterns.add(&calls)?;
//!
//! let growth = [0.0, 1.1, 5.0, 5.9, -3.0, -2.0];
//! let mut pool = Pool::new(&patterns, 2)?;
//! for tree in [tree(2.0)?, tree(5.0)?] {
//!     let covariance = Brownian::new(&tree, &[0, 1, 2, 3, 4, 5], -1.0)?;
//!     let test = covariance.test(Design::intercept(6)?, &growth, Method::Linear, Progress::NONE)?;
//!     pool.add(&*test, Some(&covariance), Progress::NONE)?;
//! }
//! let found = pool.finish().of_variant(0).unwrap();
//! assert!((found.beta - 1.0).abs() < 1e-9);
//! assert_eq!(found.origins, Some(3.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod brownian;
mod error;
mod origins;
mod patterns;
mod pool;
mod pruning;
mod splits;

pub use brownian::Brownian;
pub use error::Error;
pub use patterns::Patterns;
pub use pool::{Combination, Combined, PValues, Pool, Results};
pub use splits::{Splits, path_lengths};
