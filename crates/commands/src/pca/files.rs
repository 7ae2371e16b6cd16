//! The files of a PCA, which share the prefix of its `.eigenvec`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base::FileError;
use base::output::{Outputs, with_suffix, without_suffix};
use popstruct::Coordinates;
use samples::Samples;

use super::{Epoch, Options, Space};
use crate::Error;
use crate::text::{id_cells, write_text};

pub(super) struct Files {
    prefix: PathBuf,
}

impl Files {
    pub fn named(eigenvec: &Path) -> Result<Self, Error> {
        let prefix = without_suffix(eigenvec, ".eigenvec");
        Ok(Self {
            prefix: prefix.ok_or_else(|| Error::usage("end the output's name in .eigenvec"))?,
        })
    }

    /// Finds out, before the work, whether all of them can be written.
    pub fn check(&self, options: &Options, outputs: &mut Outputs) -> Result<(), FileError> {
        let asked = [options.mds.then_some(".mds"), options.umap.then_some(".umap")];
        for tag in options.source.genealogy.epoch_tags() {
            let always = [".eigenvec", ".eigenval", ".eigenvec.json"].into_iter();
            let mut all = always.chain(asked.into_iter().flatten());
            all.try_for_each(|extension| outputs.check(&self.path(tag.as_deref(), extension)))?;
        }
        Ok(())
    }

    fn path(&self, tag: Option<&str>, extension: &str) -> PathBuf {
        let tag = tag.map_or(String::new(), |tag| format!(".{tag}"));
        with_suffix(&self.prefix, &format!("{tag}{extension}"))
    }

    pub fn write(
        &self,
        epoch: &Epoch,
        samples: &Samples,
        mds: bool,
        outputs: &mut Outputs,
    ) -> Result<(), FileError> {
        let Epoch { tag, pca, space, umap, .. } = epoch;
        let mut write = |extension: &str, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            write_text(outputs, &self.path(tag.as_deref(), extension), |file| content(file))
        };
        write(".eigenvec", &|out| table(samples, &pca.vectors, "PC", out))?;
        write(".eigenval", &|out| {
            pca.eigenvalues.iter().try_for_each(|&value| writeln!(out, "{}", value as f32))
        })?;
        if mds {
            write(".mds", &|out| table(samples, &space.points, "C", out))?;
        }
        if let Some(umap) = umap {
            write(".umap", &|out| table(samples, &umap.points, "UMAP", out))?;
        }
        write(".eigenvec.json", &|out| writeln!(out, "{:#}", report(epoch)))
    }
}

fn table(
    samples: &Samples,
    points: &Coordinates,
    axis: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let names: String =
        (1..=points.dimensions()).map(|number| format!("\t{axis}{number}")).collect();
    writeln!(out, "#FID\tIID{names}")?;
    let mut digits = zmij::Buffer::new();
    for (id, point) in samples.iter().zip(points.points()) {
        write!(out, "{}", id_cells(id))?;
        point.iter().try_for_each(|&value| write!(out, "\t{}", digits.format(value as f32)))?;
        writeln!(out)?;
    }
    Ok(())
}

fn report(Epoch { tag, pca, space, umap, .. }: &Epoch) -> serde_json::Value {
    let of = |space: &Space, part: fn(&popstruct::Estimate) -> f64| {
        Some(space.separation.iter().map(part).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    let entries = crate::summary::settings(serde_json::json!({
        "format_version": 1,
        "epoch": tag,
        "eigenvalues": pca.eigenvalues,
        "shares": pca.shares(),
        "total_variance": pca.total_variance.value,
        "total_variance_error": pca.total_variance.error,
        "projection_corrections": Some(&pca.corrections).filter(|all| !all.is_empty()),
        "separation": of(space, |index| index.value),
        "separation_errors": of(space, |index| index.error),
        "umap_separation": umap.as_ref().and_then(Space::in_plane),
    }));
    serde_json::json!(entries)
}
