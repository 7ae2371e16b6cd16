//! The lists and tables that `prune` writes.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::PathBuf;

use base::FileError;
use base::output::{Outputs, without_suffix};
use base::table::cell;
use natora::diversity::CLASSES;
use natora::formats::{write_gml, write_graphml};
use natora::{Families, Loss};
use samples::SampleId;

use super::{Options, Pruning, Solution};
use crate::text::write_text;

/// The columns that name a sample in a list or table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// Only the IID, as the input had.
    Iid,
    /// The FID, or 0 if there is none, a tab and the IID.
    FidAndIid,
}

impl Spelling {
    pub(super) fn new(samples: &[SampleId], has_fid_column: bool) -> Self {
        let has_fids = has_fid_column || samples.iter().any(|id| id.fid.is_some());
        if has_fids { Self::FidAndIid } else { Self::Iid }
    }

    /// A sample's columns.
    pub fn of(self, id: &SampleId) -> impl Display {
        fmt::from_fn(move |f| {
            if self == Self::FidAndIid {
                write!(f, "{}\t", cell(id.fid_or_zero()))?;
            }
            f.write_str(&cell(&id.iid))
        })
    }

    fn header(self) -> &'static str {
        match self {
            Self::Iid => "IID",
            Self::FidAndIid => "FID\tIID",
        }
    }
}

/// Every file that the options ask for.
pub fn paths(options: &Options) -> Vec<PathBuf> {
    let asked = [
        (true, &[".keep", ".remove", ".families.tsv", ".json"][..]),
        (options.sets, &[".sets.tsv"]),
        (options.scan, &[".scan.tsv"]),
        (options.checks, &[".maf.tsv", ".pca.tsv"]),
    ];
    let endings = asked.into_iter().filter(|&(asked, _)| asked).flat_map(|(_, endings)| endings);
    endings.map(|ending| options.path(ending)).chain(options.export.iter().cloned()).collect()
}

pub fn write(
    options: &Options,
    pruning: &Pruning,
    families: &Families,
    outputs: &mut Outputs,
) -> Result<(), FileError> {
    let Solution { network, selection } = &pruning.chosen;
    let (rows, header) = (0..network.samples().len(), pruning.spelling.header());
    let id = |row: usize| pruning.spelling.of(&network.samples()[row]);
    let kept = |row: usize| u8::from(selection.kept[row]);
    for (ending, wanted) in [(".keep", 1), (".remove", 0)] {
        let mut listed = rows.clone().filter(|&row| kept(row) == wanted);
        write_text(outputs, &options.path(ending), |out| {
            listed.try_for_each(|row| writeln!(out, "{}", id(row)))
        })?;
    }
    write_text(outputs, &options.path(".families.tsv"), |out| {
        writeln!(out, "{header}\tfamily\tfamily_size\trelatives\tkept\trepresentative")?;
        rows.clone().try_for_each(|row| {
            let (name, size) = (families.name(row), families.families[families.of[row]].size);
            let (relatives, central) =
                (network.relatives(row).len(), u8::from(families.represents(row)));
            writeln!(out, "{}\t{name}\t{size}\t{relatives}\t{}\t{central}", id(row), kept(row))
        })
    })?;
    if let Some(sets) = &pruning.sets {
        let mut members =
            (0..sets.count).flat_map(|set| sets.members(set).map(move |row| (row, set + 1)));
        write_text(outputs, &options.path(".sets.tsv"), |out| {
            writeln!(out, "{header}\tset")?;
            members.try_for_each(|(row, set)| writeln!(out, "{}\t{set}", id(row)))
        })?;
    }
    if let Some(losses) = &pruning.scan {
        write_text(outputs, &options.path(".scan.tsv"), |out| {
            writeln!(out, "cutoff\tpairs\tkept\tremoved\tupper_bound\toptimal")?;
            losses.iter().try_for_each(
                |&Loss { cutoff, pairs, kept, removed, upper_bound, optimal }| {
                    writeln!(
                        out,
                        "{cutoff}\t{pairs}\t{kept}\t{removed}\t{upper_bound}\t{}",
                        u8::from(optimal)
                    )
                },
            )
        })?;
    }
    if let Some(checks) = &pruning.checks {
        let mut classes = CLASSES.into_iter().zip(checks.spectra.classes());
        write_text(outputs, &options.path(".maf.tsv"), |out| {
            writeln!(out, "class\tlargest_maf\tbefore\tafter")?;
            classes.try_for_each(|((name, most), [before, after])| {
                writeln!(out, "{name}\t{most}\t{before}\t{after}")
            })
        })?;
        write_text(outputs, &options.path(".pca.tsv"), |out| {
            writeln!(out, "{header}\tPC1\tPC2\tkept")?;
            rows.clone().zip(&checks.points).try_for_each(|(row, &[x, y])| {
                writeln!(out, "{}\t{}\t{}\t{}", id(row), x as f32, y as f32, kept(row))
            })
        })?;
    }
    options.export.iter().try_for_each(|path| {
        write_text(outputs, path, |out| match without_suffix(path, ".gml") {
            Some(_) => write_gml(network, selection, out),
            None => write_graphml(network, selection, out),
        })
    })
}
