//! Where a matrix is written: whole, or as a list of pairs.

mod passes;
mod portion;
mod writer;

use std::path::PathBuf;

use base::Progress;
use base::output::{Outputs, with_suffix, without_suffix};
use base::words::count;
use grm_core::formats::{Format, MatrixFile, PairsFile, PairsFormat, Settings};
use grm_core::{Kind, Matrix, Pairs};
use popstruct::Overview;

use crate::{Draft, Error, Summary, ranges};
pub(crate) use passes::{Passes, Work, note_passes};
pub(crate) use portion::Needs;
pub use portion::Portion;
pub(crate) use writer::Writer;

/// The usual limit of a sparse GRM in GCTA.
const SPARSE_CUTOFF: f64 = 0.05;

/// Each file of IDs, and the formats that share it when their names start alike.
const SHARED_IDS: [(&str, &[Format]); 2] = [
    (".grm.id", &[Format::GrmBin, Format::GrmGz, Format::GrmList, Format::GrmSp]),
    (".rel.id", &[Format::Rel, Format::RelBin]),
];

/// The cells along each side of a heat map.
pub(crate) const OVERVIEW_SIDE: usize = 250;

/// Each matrix that was written, at the size of a picture, with the tag of its epoch or part.
pub type Overviews = Vec<(Option<String>, Overview)>;

/// The file that a matrix goes to.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct MatrixOutput {
    /// The matrix (.npy, .grm.bin, .grm.gz, .grm, .rel, .rel.bin, .tsv) or list of pairs (.grm.sp, .kin0, .pairs)
    #[arg(id = "output", short, long, value_name = "K")]
    pub path: PathBuf,
    /// List only the pairs with at least this value [default: 0.05 in a .grm.sp, else all]
    #[arg(long, value_name = "X", value_parser = ranges::number, allow_negative_numbers = true)]
    pub cutoff: Option<f64>,
    /// Whether to return an overview of each matrix, for a heat map.
    #[arg(skip)]
    pub overview: bool,
}

impl From<PathBuf> for MatrixOutput {
    fn from(path: PathBuf) -> Self {
        Self { path, cutoff: None, overview: false }
    }
}

impl MatrixOutput {
    /// The list of pairs that the name picks, if it picks one, and its cutoff.
    pub(crate) fn list(&self) -> Option<(PairsFile, f64)> {
        let file = PairsFile::named(&self.path)?;
        let default =
            if file.format() == PairsFormat::GrmSp { SPARSE_CUTOFF } else { f64::NEG_INFINITY };
        Some((file, self.cutoff.unwrap_or(default)))
    }

    /// Fails unless the name picks a format that can hold this kind of matrix.
    pub(crate) fn check_format(&self, kind: Kind) -> Result<(), Error> {
        match self.list() {
            Some((file, _)) if file.format() == PairsFormat::Kin0 && kind != Kind::King => {
                Err(Error::usage(
                    "a .kin0 holds KING kinship; for other values write .pairs or .grm.sp",
                ))
            }
            Some(_) => Ok(()),
            None if self.cutoff.is_some() => {
                Err(Error::usage("--cutoff is for a .grm.sp, .kin0 or .pairs file"))
            }
            None => MatrixFile::to_write(&self.path).map(drop).map_err(Error::usage),
        }
    }

    /// Finds out, before the work, whether all its files can be written.
    pub fn check(&self, outputs: &mut Outputs) -> Result<(), Error> {
        outputs.check(&self.path)?;
        let whole = || MatrixFile::named(&self.path).map(|file| file.paths());
        let paths = self.list().map(|(file, _)| file.paths()).or_else(whole).unwrap_or_default();
        paths.iter().skip(1).try_for_each(|path| outputs.check_companion(path))?;
        self.spare_neighbours(outputs);
        Ok(())
    }

    /// Writing `k.grm.sp` must not give the rows of an earlier `k.grm.bin` other names.
    fn spare_neighbours(&self, outputs: &mut Outputs) {
        let Some(prefix) = self.prefix() else { return };
        for (ids, formats) in SHARED_IDS {
            for format in formats {
                outputs.share(&with_suffix(&prefix, ids), with_suffix(&prefix, format.extension()));
            }
        }
    }

    fn prefix(&self) -> Option<PathBuf> {
        without_suffix(&self.path, self.extension()?)
    }

    fn extension(&self) -> Option<&'static str> {
        let whole = MatrixFile::named(&self.path).map(|file| file.format().extension());
        whole.or(self.list().map(|(file, _)| file.format().extension()))
    }

    /// Whether the format can be written a few rows at a time.
    pub(crate) fn takes_rows(&self) -> bool {
        self.extension() != Some(Format::Tsv.extension())
    }

    /// The same output with a tag before its extension: `k.npy` and `chr7` give `k.chr7.npy`.
    pub(crate) fn tagged(&self, tag: Option<&str>) -> Self {
        let tagged = self.extension().zip(tag).and_then(|(extension, tag)| {
            Some(with_suffix(&self.prefix()?, &format!(".{tag}{extension}")))
        });
        Self { path: tagged.unwrap_or(self.path.clone()), ..*self }
    }

    pub(crate) fn write(
        &self,
        matrix: &Matrix,
        tag: Option<&str>,
        settings: &Settings,
        Draft { result, outputs, summary }: &mut Draft<Overviews>,
        progress: Progress,
    ) -> Result<(), Error> {
        self.check_format(matrix.kind)?;
        if crate::held::keep(&self.path, matrix, tag, settings)? {
            return Ok(());
        }
        self.spare_neighbours(outputs);
        if self.overview {
            let order: Vec<_> = (0..matrix.samples().len()).collect();
            result.push((
                tag.map(str::to_owned),
                Overview::new(matrix, &order, OVERVIEW_SIDE, progress)?,
            ));
        }
        let Some((file, cutoff)) = self.list() else {
            return Ok(
                MatrixFile::to_write(&self.path)?.write(matrix, settings, outputs, progress)?
            );
        };
        let pairs = matrix.sparse(cutoff);
        note_pairs(&pairs, cutoff, summary);
        Ok(file.write(&pairs, &[], settings, outputs, progress)?)
    }
}

pub(crate) fn note_pairs(pairs: &Pairs, cutoff: f64, summary: &mut Summary) {
    let listed = pairs.pairs.iter().filter(|pair| pair.i != pair.j).count();
    note_listed(listed, pairs.samples.len(), cutoff, summary);
}

pub(crate) fn note_listed(pairs: usize, samples: usize, cutoff: f64, summary: &mut Summary) {
    let listed = count(pairs, "pair");
    let limit = if cutoff.is_finite() { format!(" at or above {cutoff}") } else { String::new() };
    summary.note(format!("Listed {listed}{limit}, among {}", count(samples, "sample")));
}
