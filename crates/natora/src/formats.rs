//! Files: lists of pairs with the feature `pair-files`, GraphML and GML with `export`.

#[cfg(feature = "export")]
mod export;
#[cfg(feature = "pair-files")]
mod layout;
#[cfg(feature = "pair-files")]
mod reader;

#[cfg(feature = "export")]
pub use export::{write_gml, write_graphml};
#[cfg(feature = "pair-files")]
pub use layout::{Layout, PairTable};
#[cfg(feature = "pair-files")]
pub use reader::{PairReader, Tally};
