//! Opening any genealogy file. Its content tells the format, since tskit and BEAST both write `.trees`.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use base::{FileError, InFile, held, text};

use super::newick::{self, TreeFile};
use super::relate::Relate;
use super::{argn, kastore, trees, tszip};
use crate::{Arg, Genealogy};

/// A format of genealogy files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// tskit's `.trees`.
    Trees,
    /// tszip's `.tsz`.
    Tszip,
    /// ARG-Needle's `.argn`.
    Argn,
    /// Relate's `.anc` and `.mut`.
    Relate,
    /// Trees in Newick's notation.
    Newick,
    /// A NEXUS file, which may hold trees.
    Nexus,
}

impl Format {
    /// The name that messages use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trees => "tskit tree sequence",
            Self::Tszip => "tszip tree sequence",
            Self::Argn => "ARG-Needle ARG",
            Self::Relate => "Relate genealogy",
            Self::Newick => "Newick tree file",
            Self::Nexus => "NEXUS tree file",
        }
    }

    /// The format of the file or file set that `path` names, if it is a genealogy.
    pub fn of(path: &Path) -> Option<Self> {
        match is_relate(path) {
            true => Some(Self::Relate),
            false if held::is::<Arg>(path) => Some(Self::Trees),
            false => Self::of_head(&head(path).ok()?.0),
        }
    }

    fn of_head(head: &[u8]) -> Option<Self> {
        let text = head.trim_ascii_start().to_ascii_uppercase();
        let formats = [
            (Self::Trees, head.starts_with(kastore::MAGIC)),
            (Self::Tszip, head.starts_with(b"PK\x03\x04")),
            (Self::Argn, head.starts_with(b"\x89HDF")),
            (Self::Relate, text.starts_with(b"NUM_HAPLOTYPES")),
            (Self::Nexus, text.starts_with(b"#NEXUS")),
            (Self::Newick, text.starts_with(b"(") || text.starts_with(b"[")),
        ];
        formats.into_iter().find_map(|(format, fits)| fits.then_some(format))
    }
}

fn is_relate(path: &Path) -> bool {
    let paths = Relate::paths(path);
    paths[0].is_file() && (!path.is_file() || paths.iter().any(|own| own == path))
}

/// The first bytes of a file, inflated, and the stream of the rest.
fn head(path: &Path) -> Result<(Vec<u8>, text::Stream<'static>), FileError> {
    let (mut head, mut rest) = (Vec::new(), text::decode(text::open(path)?)?);
    rest.by_ref().take(1024).read_to_end(&mut head)?;
    Ok((head, rest))
}

/// The genealogy in a file.
#[derive(Debug)]
pub enum Content {
    /// A tree sequence.
    Arg(Box<Arg>),
    /// Relate's trees, which stay on disk.
    Relate(Relate),
    /// Phylogenies.
    Trees(TreeFile),
}

/// An opened genealogy file.
#[derive(Debug)]
pub struct GenealogyFile {
    /// Its format.
    pub format: Format,
    /// What it holds.
    pub content: Content,
}

impl GenealogyFile {
    /// The files that opening `path` reads.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        if is_relate(path) { Relate::paths(path).into() } else { vec![path.to_owned()] }
    }

    /// Opens a file in any [`Format`], gzipped or not. Relate's may be named by their prefix.
    /// An [`Arg`] or text may be [`held`] in place of the file.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::read(path).in_file(path)
    }

    fn read(path: &Path) -> Result<Self, FileError> {
        if let Some(arg) = held::load(path) {
            return Ok(Self { format: Format::Trees, content: Content::Arg(Box::new(arg?)) });
        }
        if is_relate(path) {
            return Ok(Self {
                format: Format::Relate,
                content: Content::Relate(Relate::open(path)?),
            });
        }
        let (mut bytes, mut rest) = head(path)?;
        let Some(format) = Format::of_head(&bytes) else {
            let found =
                if bytes.is_empty() { "the file is empty" } else { "this is not a genealogy" };
            return Err(FileError::new(format!(
                "{found}; give a .trees, .tsz or .argn file, Relate's .anc, or Newick or NEXUS trees"
            )));
        };
        let mut whole =
            || text::read_to_end(&mut rest, &mut bytes).map(|()| std::mem::take(&mut bytes));
        let arg = |arg| Content::Arg(Box::new(arg));
        let content = match format {
            // A plain file's arrays go straight to their places, with no copy of the whole.
            Format::Trees if is_plain_kastore(path) => arg(trees::read(File::open(path)?)?),
            Format::Trees => arg(trees::read(Cursor::new(whole()?))?),
            Format::Tszip => arg(tszip::read(Cursor::new(whole()?))?),
            Format::Argn => arg(argn::read(whole()?)?),
            Format::Newick | Format::Nexus => Content::Trees(newick::parse(&whole()?)?),
            Format::Relate => {
                return Err(FileError::new(
                    "name Relate's two files NAME.anc and NAME.mut, gzipped or not",
                ));
            }
        };
        Ok(Self { format, content })
    }

    /// The genealogy, whatever its format.
    pub fn genealogy(&self) -> &dyn Genealogy {
        match &self.content {
            Content::Arg(arg) => &**arg,
            Content::Relate(relate) => relate,
            Content::Trees(file) => &file.phylogenies,
        }
    }
}

fn is_plain_kastore(path: &Path) -> bool {
    let mut magic = [0; 8];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *kastore::MAGIC
}
