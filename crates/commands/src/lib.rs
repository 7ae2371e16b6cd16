//! argkin's commands as functions. Each has one options type, whose fields are the command line's
//! flags, and a `run` that opens the inputs, joins them by ID, calls the methods, writes the outputs
//! and returns a [`Summary`], or a [`Draft`] that a front end may add plots to. Nothing here prints.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let tree = folder.path().join("tree.nwk");
//! std::fs::write(&tree, "((a:1,b:1):2,c:3);")?;
//! let options = commands::egrm::Options {
//!     inputs: vec![tree.into()],
//!     output: folder.path().join("k.tsv").into(),
//!     ..Default::default()
//! };
//! let (_, summary) = commands::egrm::run(&options, base::Progress::NONE)?.commit()?;
//! assert_eq!(summary.written[0], options.output.path);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cohort;
pub mod compare;
pub mod convert;
mod definition;
mod destination;
mod draft;
pub mod egrm;
mod error;
mod genealogies;
pub mod grm;
pub mod held;
pub mod info;
mod input;
mod labels;
pub mod limu;
pub mod lmm;
pub mod merge;
pub mod operator;
pub mod pca;
pub mod phylo;
mod positions;
pub mod prune;
mod ranges;
pub mod sim;
mod source;
mod stored;
mod summary;
mod text;
mod variants;

pub use cohort::SampleOptions;
pub use definition::GrmDefinition;
pub use destination::{MatrixOutput, Overviews};
pub use draft::Draft;
pub use error::Error;
pub use genealogies::ArgOptions;
pub use input::Input;
pub use labels::Labels;
pub use ranges::VariantWeights;
pub use source::SourceOptions;
pub use summary::Summary;
pub use variants::VariantOptions;
