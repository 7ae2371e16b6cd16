//! The classic relationship matrices of genotypes: GCTA's, VanRaden's two, LDAK's, dominance and
//! KING-robust kinship.
//!
//! [`grm`] computes one matrix and [`grm_parts`] one for each chromosome or frequency bin.
//! [`grm_rows`] computes some rows of a matrix that is larger than memory.
//! [`king_pairs`] lists relatives with no N×N array, and [`Packed`] multiplies by a GRM without
//! forming it. All give the same bits on any number of threads.
//!
//! ```
//! use genotypes::{Block, Filter, Genotypes, Variant};
//! use grm_canonical::{Options, grm};
//!
//! let mut calls = Block::new(4);
//! calls.push(Variant::new("1", 100, "rs1"), &[0, 0, 2, 2])?;
//! calls.push(Variant::new("1", 200, "rs2"), &[0, 1, 1, 2])?;
//! let genotypes = Genotypes::in_memory(samples::Samples::unnamed(4), calls)?;
//!
//! let (matrix, report) = grm(&genotypes, &Filter::default(), &Options::default(), base::Progress::NONE)?;
//! assert!((matrix.values().get(3, 0) + 2.0).abs() < 1e-6);
//! assert_eq!(report.genotypes.used, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bytes;
mod coding;
mod compute;
mod direct;
mod error;
mod gaps;
mod kernel;
mod king;
pub mod ldak;
mod options;
mod packed;
mod patterns;
mod sum;
mod supplied;
mod tally;

pub use compute::{Part, Report, Split, grm, grm_parts, grm_rows};
pub use error::Error;
pub use king::{KingPairs, Sharing, king_pairs, king_pairs_of_rows};
pub use options::{Dosage, Method, Options};
pub use packed::Packed;
pub use supplied::{Frequencies, Weights};
