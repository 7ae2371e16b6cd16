//! Newick and NEXUS trees, as MrBayes, BEAST, IQ-TREE and RAxML write them.
//!
//! Lengths are used as given. Comments, supports and other labels of inner nodes are skipped, and
//! underscores in names stay underscores.
//!
//! ```
//! let file = arg_core::formats::newick::read("(('E. coli':1,b:1)94.3/99:2[&rate=1],c:3e0);".as_bytes())?;
//! assert_eq!(file.phylogenies.names(), ["E. coli", "b", "c"]);
//! assert_eq!(file.phylogenies.trees()[0].lengths(), [1.0, 1.0, 3.0, 2.0]);
//! # Ok::<(), base::FileError>(())
//! ```

mod nexus;
mod scanner;
mod tips;
mod tree;
mod write;

use std::io::Read;

use base::{FileError, text};

use crate::Phylogenies;
use scanner::Scanner;
use tips::Tips;
pub use write::write_nexus;

/// What a tree file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeFile {
    /// The trees. Tips are in the order of a NEXUS file's own list, else in that of the first tree.
    pub phylogenies: Phylogenies,
    /// Whether the file stops inside one more tree, as that of a running sampler may.
    pub unfinished: bool,
}

/// Reads Newick or NEXUS text, gzipped or not.
pub fn read(reader: impl Read + Send) -> Result<TreeFile, FileError> {
    let mut bytes = Vec::new();
    text::read_to_end(text::decode(reader)?, &mut bytes)?;
    parse(&bytes)
}

/// Parses Newick or NEXUS text.
pub fn parse(text: &[u8]) -> Result<TreeFile, FileError> {
    let (mut scanner, mut tips, mut trees) = (Scanner::new(text), Tips::default(), Vec::new());
    let mut unfinished = false;
    if scanner.peek()? == Some(b'#') {
        unfinished = nexus::read(&mut scanner, &mut tips, &mut trees)?;
    } else {
        while scanner.peek()?.is_some() {
            trees.push(tree::read(&mut scanner, &mut tips)?);
        }
    }
    if trees.is_empty() {
        return Err(FileError::new("the file has no tree; give a Newick or NEXUS tree file"));
    }
    let phylogenies = Phylogenies::new(tips.into_names(), trees).map_err(FileError::new)?;
    Ok(TreeFile { phylogenies, unfinished })
}
