//! argkin's commands as functions. Each has one options type, whose fields are the command line's
//! flags, and a `run` that opens the inputs, joins them by ID, calls the methods, writes the outputs
//! and returns a [`Summary`]. Nothing here prints.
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
//! let summary = commands::egrm::run(&options, base::Progress::NONE)?;
//! assert_eq!(summary.written[0], options.output.path);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cohort;
pub mod convert;
mod definition;
mod destination;
mod draft;
pub mod egrm;
mod error;
mod genealogies;
pub mod grm;
pub mod info;
mod input;
pub mod lmm;
pub mod merge;
mod ranges;
pub mod sim;
mod source;
mod stored;
mod summary;
mod variants;

pub use cohort::SampleOptions;
pub use definition::GrmDefinition;
pub use destination::MatrixOutput;
pub use draft::Draft;
pub use error::Error;
pub use genealogies::ArgOptions;
pub use input::Input;
pub use ranges::VariantWeights;
pub use source::SourceOptions;
pub use summary::Summary;
pub use variants::VariantOptions;
