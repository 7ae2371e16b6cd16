//! Genotypes from any common source, packed into two bits a call and streamed in blocks, so that
//! memory does not grow with the number of variants.
//!
//! A call is the number of alleles that are not the reference: 0, 1, 2 or [`MISSING`]. Several
//! alternate alleles are pooled, and a haploid call is stored as a homozygous one.
//!
//! ```
//! use base::Progress;
//! use genotypes::{Block, Filter, Genotypes, MISSING, Variant};
//!
//! let mut calls = Block::new(3);
//! calls.push(Variant::new("1", 100, "rs1"), &[0, 1, 2])?;
//! calls.push(Variant::new("1", 200, "rs2"), &[0, 0, MISSING])?;
//! let genotypes = Genotypes::in_memory(samples::Samples::unnamed(3), calls)?;
//!
//! let common = Filter { maf: 0.05..1.0, ..Filter::default() };
//! let mut stream = genotypes.stream(&common, Progress::NONE)?;
//! while let Some(block) = stream.next(1024)? {
//!     assert_eq!(block.calls(0).iter().collect::<Vec<_>>(), [0, 1, 2]);
//! }
//! assert_eq!((stream.summary().read, stream.summary().used), (2, 1));
//! # Ok::<(), genotypes::Error>(())
//! ```

mod alignment;
mod block;
mod chromosome;
mod error;
mod filter;
#[cfg(feature = "files")]
pub mod formats;
pub mod ld;
#[cfg(feature = "arg")]
mod mutations;
mod set;
mod source;
mod stream;
mod variant;
mod variant_list;

pub use alignment::{Alignment, Alphabet};
pub use block::{Block, Calls, LOW_BITS, MISSING};
pub use chromosome::Chromosomes;
pub use error::Error;
pub use filter::{Filter, Reason, Summary};
pub use set::Genotypes;
pub use source::{Reader, Sex, Source};
pub use stream::{STAGE, Stream};
pub use variant::{Counts, Variant};
pub use variant_list::VariantList;
