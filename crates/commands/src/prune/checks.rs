//! What pruning does to the allele frequencies and to the first two principal components.

use base::Progress;
use base::output::Outputs;
use genotypes::{Calls, Chromosomes, LOW_BITS};
use grm_canonical::Method;
use natora::Selection;
use natora::diversity::{Hull, Spectra};

use super::Options;
use crate::{Error, Summary};

const BLOCK: usize = 1024;

/// The two checks of Leal et al. (2022).
#[derive(Debug, Clone, PartialEq)]
pub struct Checks {
    /// The minor allele frequencies before and after.
    pub spectra: Spectra,
    /// Each sample on the first two components of everyone's GRM.
    pub points: Vec<[f64; 2]>,
    /// The hull of everyone, and of those kept.
    pub hulls: [Hull; 2],
}

impl Checks {
    /// The share of the hull's area that those kept still span.
    pub fn area_kept(&self) -> f64 {
        let [before, after] = self.hulls.each_ref().map(Hull::area);
        if before > 0.0 { after / before } else { 1.0 }
    }
}

pub fn run(
    options: &Options,
    selection: &Selection,
    outputs: &mut Outputs,
    progress: Progress,
) -> Result<Checks, Error> {
    let spectra = spectra(options, &selection.kept, progress)?;
    let mut source = options.source.clone();
    source.definition.method = source.definition.method.filter(|&method| method != Method::King);
    source.definition.method.get_or_insert_default();
    // What there is to say of the genotypes was said when they were first read.
    let slices =
        source.open(&options.inputs, &|_, _| false, outputs, &mut Summary::default(), progress)?;
    let two = popstruct::PcaOptions { components: 2, ..Default::default() };
    let pca = popstruct::pca(&*slices[0].relatedness, &two, progress)?;
    let in_plane = |point: &[f64]| [0, 1].map(|axis| point.get(axis).copied().unwrap_or(0.0));
    let points: Vec<_> = pca.vectors.points().map(in_plane).collect();
    let kept =
        points.iter().zip(&selection.kept).filter_map(|(&point, &kept)| kept.then_some(point));
    let hulls = [Hull::new(points.iter().copied()), Hull::new(kept)];
    Ok(Checks { spectra, points, hulls })
}

fn spectra(options: &Options, kept: &[bool], progress: Progress) -> Result<Spectra, Error> {
    let source = &options.source;
    let mut filter = source.variants.filter(&source.weights)?;
    filter.chromosomes.get_or_insert(Chromosomes::Autosomes);
    let (genotypes, _) =
        source.variants.open(&options.inputs, &source.samples, &mut Summary::default())?;
    let word = |kept: &[bool]| kept.iter().rfold(0, |word, &kept| word << 2 | u64::from(kept));
    let [everyone, kept] =
        [&vec![true; kept.len()], kept].map(|kept| kept.chunks(32).map(word).collect::<Vec<_>>());
    let (mut stream, mut spectra) = (genotypes.stream(&filter, progress)?, Spectra::default());
    while let Some(block) = stream.next(BLOCK)? {
        for calls in (0..block.len()).map(|variant| block.calls(variant)) {
            spectra.push(maf(calls, &everyone), maf(calls, &kept));
        }
    }
    Ok(spectra)
}

/// The minor allele frequency among the samples whose low bit is set in `chosen`.
fn maf(calls: Calls, chosen: &[u64]) -> f64 {
    let (mut alleles, mut alternate) = (0, 0);
    for (word, chosen) in calls.words().iter().zip(chosen) {
        let (low, high) = (word & LOW_BITS, word >> 1 & LOW_BITS);
        let called = chosen & !(low & high);
        alleles += 2 * called.count_ones();
        alternate += (low & called).count_ones() + 2 * (high & called).count_ones();
    }
    f64::from(alternate.min(alleles - alternate)) / f64::from(alleles.max(1))
}
