//! Bayesian sampling of trees under a strict clock, from DNA or binary sequences.
//!
//! An alignment is compressed into [`Sites`]. A [`Sampler`] runs two chains from distance trees until
//! they agree, and returns the [`Posterior`]. Chains that do not agree are an error.
//!
//! ```
//! use base::Progress;
//! use tree_mcmc::{Constants, Sampler, Sites};
//!
//! let sequences = ["AAAAAAAACCGT", "AAAAAAAACCGA", "GGGGGAAACCGT", "GGGGGAAACCGT"];
//! let sequences = sequences.map(|text| text.as_bytes().to_vec()).into();
//! let alignment = genotypes::Alignment::new(samples::Samples::unnamed(4), sequences)?;
//! let sites = Sites::new(&alignment, Constants::Included)?;
//!
//! let sampler = Sampler { model: "jc69".parse()?, draws: 100, ..Sampler::default() };
//! let posterior = sampler.sample(&sites, 1, Progress::NONE)?;
//! let joins_last_two = |tree: &&arg_core::Tree| tree.parents()[2] == tree.parents()[3];
//! assert!(posterior.trees.trees().iter().filter(joins_last_two).count() > 90);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Method
//!
//! Related genomes differ at few sites, so a small part of their tree shows few distinct patterns.
//! Each iteration uses that twice:
//!
//! 1. The model's parameters and the tree's scale are updated on the whole likelihood, which is
//!    computed once for each distinct pattern *below each node* (site repeats).
//! 2. The states at a few nodes, and each site's rate, are drawn from their exact distribution. Given
//!    those, the tree falls into independent blocks of up to 31 leaves. In each, subtrees leap along
//!    the branches at a cost that depends on neither the tree's size nor the alignment's length.
//!
//! The nodes are chosen anew each time. Nothing is approximated: every step keeps the posterior.

mod ancestors;
mod block;
mod chain;
mod clock;
mod convergence;
mod error;
mod likelihood;
mod model;
mod posterior;
mod prior;
mod process;
mod repeats;
mod sampler;
mod sites;
mod start;

pub use convergence::{Convergence, effective_size};
pub use error::Error;
pub use likelihood::log_likelihood;
pub use model::{Model, Parameters, Substitutions};
pub use posterior::{Posterior, Trace};
pub use prior::Prior;
pub use sampler::Sampler;
pub use sites::{Constants, Sites};

use rand_chacha::ChaCha8Rng as Generator;
