//! Networks of relatives, and the most people that can be kept with no two of them related.
//!
//! The problem is that of NAToRA (Leal et al. 2022): a maximum independent set. [`prune`] solves it
//! exactly where it can and says so, [`unrelated_sets`] places everyone, and [`scan`] shows what each
//! cutoff costs. Results depend on the IDs and values alone, not on their order or the threads.
//!
//! ```
//! use natora::grm_core::{Kind, Pair, Pairs};
//! use natora::{Network, Options, base::Progress, samples::Samples};
//!
//! let samples = Samples::new(["mother", "father", "child"])?;
//! let pairs = vec![Pair { i: 2, j: 0, value: 0.25 }, Pair { i: 2, j: 1, value: 0.25 }];
//! let network = Network::new(Pairs { samples, kind: Kind::Kinship, pairs }, 0.0884)?;
//! let selection = natora::prune(&network, &Options::default(), Progress::NONE)?;
//! assert_eq!(selection.kept, [true, true, false]);
//! assert!(selection.optimal);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budget;
pub mod diversity;
mod error;
mod families;
pub mod formats;
mod graph;
mod heuristic;
mod network;
mod priorities;
mod scale;
mod scan;
mod selection;
mod sets;
mod solver;

pub use error::Error;
pub use families::{Families, Family};
pub use network::Network;
#[cfg(feature = "petgraph")]
pub use petgraph;
pub use scale::Scale;
pub use scan::{Loss, scan};
pub use selection::{Method, Options, Selection, prune};
pub use sets::{Sets, unrelated_sets};
// The crates whose types are in this one's interface.
pub use {base, grm_core, samples};
