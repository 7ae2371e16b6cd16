//! The sequences that trees are sampled from: an alignment, or haploid calls spelled out as one.

use base::output::Outputs;
use base::words::number;
use base::{FileError, Progress, memory};
use genotypes::formats::Format;
use genotypes::{Alignment, Block, Filter, Variant};
use samples::Samples;
use tree_mcmc::Constants;

use super::Data;
use crate::cohort::Cohort;
use crate::input::Source;
use crate::positions::Place;
use crate::{Error, Summary};

pub struct Sequences {
    pub samples: Samples,
    pub rows: Vec<Vec<u8>>,
    /// The columns' coordinates, unless they are 1, 2, ….
    pub places: Option<Vec<Place>>,
    /// Judged on the whole input, before any sample or region is left out.
    pub constants: Constants,
}

impl Sequences {
    pub fn open(
        data: &Data,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Self, Error> {
        let path = &data.input.path;
        let format =
            (Source::of(path)? == Source::Genotypes).then(|| Format::find(path)).transpose()?;
        let sequences = match format.map(|(_, format)| format) {
            Some(Format::Alignment) => {
                outputs.protect([path].into_iter().chain(data.samples.paths()));
                Self::aligned(Alignment::open(path)?, data, summary)?
            }
            Some(Format::Rtab | Format::Kmers) => {
                let message = "genes and k-mers do not follow one tree; sample it from the core alignment, \
                               which limu takes as --alignment, or give limu --trees";
                return Err(FileError::new(message).into());
            }
            Some(_) if data.positions.is_some() => {
                return Err(Error::usage("--positions is for an alignment; drop it"));
            }
            Some(_) => Self::called(data, outputs, summary, progress)?,
            None => {
                return Err(FileError::new(
                    "trees are sampled from an alignment or from haploid calls; give one",
                )
                .into());
            }
        };
        // A tip has no family, so the IIDs alone must differ.
        Samples::new(sequences.samples.iter().map(|id| id.iid.as_str())).map_err(FileError::new)?;
        Ok(sequences)
    }

    fn aligned(alignment: Alignment, data: &Data, summary: &mut Summary) -> Result<Self, Error> {
        let places = data
            .positions
            .map(|all| all.of_columns(alignment.sites()).map(<[_]>::to_vec))
            .transpose()?;
        let (cohort, constants) = (Cohort::open(data.samples)?, Constants::of(&alignment));
        let (mut samples, mut rows) =
            (cohort.rename(alignment.samples())?, alignment.into_sequences());
        if let Some(kept) = cohort.kept(&samples, summary)? {
            (samples, rows) = (
                samples.select(&kept),
                kept.iter().map(|&row| std::mem::take(&mut rows[row])).collect(),
            );
        }
        Ok(Self { samples, rows, places, constants })
    }

    fn called(
        data: &Data,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Self, Error> {
        let (genotypes, paths) =
            data.variants.open(std::slice::from_ref(data.input), data.samples, summary)?;
        outputs.protect(paths);
        let (block, _) = genotypes.load(
            &Filter { passed_only: data.variants.passed_only, ..Filter::default() },
            progress,
        )?;
        check_haploid(&block, data.variants.haploid, summary)?;
        // Where no allele is a base, the calls are binary data.
        let is_dna = block.variants().iter().any(|variant| bases(variant).is_some());
        let spell = |variant| if is_dna { bases(variant) } else { Some(*b"01") };
        let spelled: Vec<_> = block
            .variants()
            .iter()
            .enumerate()
            .filter_map(|(index, variant)| Some((index, spell(variant)?)))
            .collect();
        summary.tally(
            block.len() - spelled.len(),
            "variant",
            "Left out of the trees for not being SNPs",
        );
        memory::require(spelled.len() as f64 * block.samples() as f64)?;
        let mut rows = vec![Vec::with_capacity(spelled.len()); block.samples()];
        for &(index, [reference, alternate]) in &spelled {
            let codes = [reference, b'?', alternate, b'?'];
            rows.iter_mut()
                .zip(block.calls(index).iter())
                .for_each(|(row, call)| row.push(codes[usize::from(call)]));
        }
        let used = spelled.iter().map(|&(index, _)| &block.variants()[index]);
        let has_all_sites =
            2 * used.clone().filter(|variant| alternates(variant).next().is_none()).count()
                > spelled.len();
        Ok(Self {
            samples: genotypes.samples().clone(),
            rows,
            places: Some(
                used.map(|variant| (Some(variant.chromosome.to_string()), variant.position))
                    .collect(),
            ),
            constants: if has_all_sites { Constants::Included } else { Constants::Omitted },
        })
    }

    pub fn into_alignment(self) -> Result<Alignment, Error> {
        Ok(Alignment::new(self.samples, self.rows)?)
    }
}

/// Callers leave some heterozygous calls in haploids. In diploids they are most of the alternate calls.
fn check_haploid(block: &Block, is_stated: bool, summary: &mut Summary) -> Result<(), FileError> {
    let [mixed, pure] = [1, 2]
        .map(|call| block.counts().iter().map(|counts| counts.calls[call] as usize).sum::<usize>());
    if 2 * mixed > pure && !is_stated {
        return Err(FileError::new(format!(
            "{} calls are heterozygous and {} homozygous, so the samples look diploid and have no one \
             tree; infer an ARG, or give --haploid",
            number(mixed),
            number(pure)
        )));
    }
    summary.tally(mixed, "call", "Unknown to the trees because heterozygous");
    Ok(())
}

fn alternates(variant: &Variant) -> impl Iterator<Item = &str> {
    variant.alternate.split(',').filter(|allele| !matches!(*allele, "" | "." | "*"))
}

/// A SNP's two characters. Pooled alternate alleles become the IUPAC code that allows each.
fn bases(variant: &Variant) -> Option<[u8; 2]> {
    let bit = |allele: &str| {
        Some(1 << ["A", "C", "G", "T"].iter().position(|base| allele.eq_ignore_ascii_case(base))?)
    };
    let alternate =
        alternates(variant).try_fold(0_usize, |mask, allele| Some(mask | bit(allele)?))?;
    // Who has a deletion over the site cannot be told from who has the base.
    let alternate = if variant.alternate.contains('*') { 0 } else { alternate };
    Some([bit(&variant.reference)?, alternate].map(|mask| genotypes::Alphabet::IUPAC[mask]))
}
