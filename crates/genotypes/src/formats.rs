//! Genotype files. [`Genotypes::open`] reads any of them, and [`Genotypes::write`] writes some.
//! Each format's module also reads from memory, through an [`Input`].
//!
//! ```
//! use base::{Progress, output::Outputs};
//! use genotypes::formats::{Input, vcf};
//! use genotypes::{Filter, Genotypes};
//!
//! let text = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tann\tbo\n\
//!             chr1\t9\trs1\tA\tG\t.\t.\t.\tGT\t0|1\t1/1\n";
//! let genotypes = vcf::open(Input::bytes("calls.vcf", text))?;
//!
//! let (folder, mut outputs) = (tempfile::tempdir()?, Outputs::default());
//! genotypes.write(&folder.path().join("x.bed"), &Filter::default(), &mut outputs, Progress::NONE)?;
//! outputs.commit()?;
//! assert_eq!(Genotypes::open(&[folder.path().join("x")])?.samples(), genotypes.samples());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "vcf")]
mod bcf;
#[cfg(feature = "plink")]
pub mod bed;
#[cfg(feature = "vcf")]
mod bgzf;
#[cfg(feature = "alignments")]
mod fasta;
mod input;
#[cfg(feature = "presence")]
pub mod kmers;
#[cfg(feature = "alignments")]
mod nexus;
#[cfg(feature = "plink")]
pub mod pgen;
#[cfg(feature = "plink")]
mod plink;
#[cfg(feature = "presence")]
pub mod rtab;
#[cfg(feature = "vcf")]
pub mod vcf;

use std::io::Read;
use std::path::{Path, PathBuf};

use base::output::{Outputs, with_suffix, without_suffix};
use base::{FileError, InFile, Progress, held};

use crate::{Error, Filter, Genotypes, Summary};
pub use input::Input;

/// A layout of genotypes on disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PLINK 1's `.bed`, with `.bim` and `.fam`.
    Bed,
    /// PLINK 2's `.pgen`, with `.pvar` and `.psam`.
    Pgen,
    /// VCF or BCF.
    Vcf,
    /// A table of genes by samples, as Roary and Panaroo write.
    Rtab,
    /// pyseer's list of k-mers with their carriers.
    Kmers,
    /// FASTA or NEXUS sequences.
    Alignment,
    /// No file, but [`Genotypes`] that are [`held`] in place of one.
    Held,
}

/// The ends of names that make a prefix whole.
const EXTENSIONS: [(&str, Format); 8] = [
    (".bed", Format::Bed),
    (".pgen", Format::Pgen),
    (".vcf", Format::Vcf),
    (".vcf.gz", Format::Vcf),
    (".vcf.bgz", Format::Vcf),
    (".bcf", Format::Vcf),
    (".Rtab", Format::Rtab),
    (".Rtab.gz", Format::Rtab),
];

impl Format {
    /// The format of an existing file, by its name or else by how it starts.
    pub fn of(path: &Path) -> Option<Self> {
        let named = EXTENSIONS.into_iter().find(|(end, _)| without_suffix(path, end).is_some());
        named.map(|(_, format)| format).or_else(|| Self::of_content(path))
    }

    fn of_content(path: &Path) -> Option<Self> {
        if held::is::<Genotypes>(path) {
            return Some(Self::Held);
        }
        // Opening a pipe would wait, and reading it would take its bytes.
        let file = held::is_file(path).then(|| base::text::open(path))?.ok()?;
        let mut head = Vec::new();
        // What was read before a fault still tells the format, whose reader reports the fault.
        let _ = base::text::decode(file).ok()?.take(1 << 16).read_to_end(&mut head);
        let head = String::from_utf8_lossy(&head).to_ascii_uppercase();
        let head = head.trim_start();
        let first = head.lines().next()?;
        let starts = |start| head.starts_with(start);
        // A NEXUS file may hold trees alone.
        let has_data = || ["DATA;", "CHARACTERS;"].iter().any(|block| head.contains(block));
        match () {
            () if starts("##FILEFORMAT=VCF") || starts("BCF\u{2}") => Some(Self::Vcf),
            () if starts(">") || (starts("#NEXUS") && (has_data() || !head.contains("TREES;"))) => {
                Some(Self::Alignment)
            }
            () if starts("GENE\t") => Some(Self::Rtab),
            () => (first.split_whitespace().nth(1) == Some("|")).then_some(Self::Kmers),
        }
    }

    /// The main file and format of the genotypes that `path` names, as a file or as a prefix.
    pub fn find(path: &Path) -> Result<(PathBuf, Self), FileError> {
        let fault = |message: String| Err(FileError::new(message).in_file(path));
        if held::holds(path) || path.exists() && !path.is_dir() {
            input::require_file(path)?;
            return match Self::of(path) {
                Some(format) => Ok((path.to_owned(), format)),
                None => fault(
                    "this is no known kind of genotypes; give a .bed, .pgen, VCF, BCF, .Rtab, \
                     k-mer, FASTA or NEXUS file"
                        .to_owned(),
                ),
            };
        }
        let mut found = Self::with_prefix(path);
        match (found.next(), found.next()) {
            (None, _) => Err(std::io::Error::from(std::io::ErrorKind::NotFound)).in_file(path),
            (Some(only), None) => Ok(only),
            (Some((a, _)), Some((b, _))) => {
                fault(format!("both {} and {} exist; name one", a.display(), b.display()))
            }
        }
    }

    /// The main files that have this prefix, and their formats.
    pub fn with_prefix(prefix: &Path) -> impl Iterator<Item = (PathBuf, Self)> {
        let named = EXTENSIONS.map(|(end, format)| (with_suffix(prefix, end), format));
        named.into_iter().filter(|(path, _)| path.is_file())
    }
}

impl Genotypes {
    /// Opens files, each named by its main file or its prefix, as the chromosomes or shards of
    /// one set. Their samples are matched by ID, and take the order of the first.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self, FileError> {
        let (mut all, mut seen) = (None::<Self>, rustc_hash::FxHashSet::default());
        for path in paths {
            let (path, format) = Format::find(path.as_ref())?;
            if !seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                return Err(FileError::new("this file is named twice; name it once").in_file(&path));
            }
            let next = open(&path, format)?;
            let unlike = |error| FileError::new(format!("beside the first file, {error}"));
            all = Some(match all {
                Some(all) => all.chain(next).map_err(unlike).in_file(&path)?,
                None => next,
            });
        }
        all.ok_or_else(|| FileError::new("no genotype file is named"))
    }

    /// Writes the variants that `filter` keeps into `outputs`, as `.bed` (with `.bim` and `.fam`),
    /// `.vcf` or `.vcf.gz`, by the end of `path`.
    #[allow(unused_variables, reason = "a build may have no format that is written")]
    pub fn write(
        &self,
        path: &Path,
        filter: &Filter,
        outputs: &mut Outputs,
        progress: Progress,
    ) -> Result<Summary, Error> {
        let ends = |end| without_suffix(path, end).is_some();
        match () {
            #[cfg(feature = "plink")]
            () if ends(".bed") => bed::write(self, path, filter, outputs, progress),
            #[cfg(feature = "vcf")]
            () if ends(".vcf") || ends(".vcf.gz") => {
                vcf::write(self, path, filter, outputs, progress)
            }
            () => {
                let message = "the name picks the format; end it in .bed, .vcf or .vcf.gz";
                Err(FileError::new(message).in_file(path).into())
            }
        }
    }

    /// The same genotypes, known to read `inputs`.
    #[allow(dead_code, reason = "a build may have no format")]
    fn reading<'a>(self, inputs: impl IntoIterator<Item = &'a Input>) -> Self {
        let mut all = self;
        all.paths.extend(inputs.into_iter().filter_map(Input::file_path));
        all
    }
}

fn open(path: &Path, format: Format) -> Result<Genotypes, FileError> {
    #[allow(unused_variables, reason = "a build may have no format")]
    let (input, beside) = (Input::file(path), |end: &str| Input::file(&path.with_extension(end)));
    match format {
        Format::Held if let Some(genotypes) = held::load(path) => genotypes,
        #[cfg(feature = "plink")]
        Format::Bed => bed::open(input, beside("bim"), beside("fam")),
        #[cfg(feature = "plink")]
        Format::Pgen => {
            let either =
                |ends: [_; 2]| ends.into_iter().find(|end| path.with_extension(end).exists());
            if either(["pvar", "pvar.zst"]) == Some("pvar.zst") {
                let message = "Zstandard is not read; unpack it with plink2 --zst-decompress";
                return Err(FileError::new(message).in_file(path.with_extension("pvar.zst")));
            }
            let [variants, samples] = [["pvar", "bim"], ["psam", "fam"]]
                .map(|ends| beside(either(ends).unwrap_or(ends[0])));
            pgen::open(input, variants, samples)
        }
        #[cfg(feature = "vcf")]
        Format::Vcf => vcf::open(input),
        #[cfg(feature = "presence")]
        Format::Rtab => rtab::open(input),
        #[cfg(feature = "presence")]
        Format::Kmers => kmers::open(input, None),
        #[cfg(feature = "alignments")]
        Format::Alignment => Ok(Genotypes::from(crate::Alignment::open(path)?).reading([&input])),
        #[allow(unreachable_patterns, reason = "a build may lack formats")]
        _ => Err(FileError::new(format!("this build cannot read {format:?} files")).in_file(path)),
    }
}

/// A name as one word, for the formats whose cells white space separates.
#[cfg(any(feature = "plink", feature = "vcf", feature = "alignments"))]
fn word(text: &str) -> std::borrow::Cow<'_, str> {
    match text {
        "" => ".".into(),
        _ if text.contains(char::is_whitespace) => text.replace(char::is_whitespace, "_").into(),
        _ => text.into(),
    }
}

/// One word for each sample: its IID, or `FID_IID` if IIDs repeat.
#[cfg(any(feature = "vcf", feature = "alignments"))]
fn labels(all: &samples::Samples) -> Result<samples::Samples, FileError> {
    let labels = |name: fn(&samples::SampleId) -> String| {
        samples::Samples::new(all.iter().map(|id| word(&name(id)).into_owned()))
    };
    labels(|id| id.iid.clone()).or_else(|_| labels(ToString::to_string)).map_err(FileError::new)
}

/// The alternate allele to write. Pooled calls no longer say which of several a sample has.
#[cfg(any(feature = "plink", feature = "vcf"))]
fn written_alternate(variant: &crate::Variant) -> std::borrow::Cow<'_, str> {
    word(if variant.is_multiallelic() { "<NON_REF>" } else { &variant.alternate })
}
