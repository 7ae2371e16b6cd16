//! `argkin sim pedigree`: a random or a given pedigree, its exact kinship, and genotypes dropped down it.

use std::path::{Path, PathBuf};

use base::output::Outputs;
use base::words::{count, number};
use base::{InFile, Progress};
use genotypes::Filter;
use grm_core::formats::{MatrixFile, PairsFile, PairsFormat, Settings};
use grm_core::{Kind, Pair, Relatedness};
use sim_genealogy::pedigree::{GeneDrop, Generation, Selfing};
use sim_genealogy::{Pedigree, formats};

use super::Seed;
use super::mutations::{GENOTYPES, ends_in};
use crate::convert::check_output;
use crate::destination::note_pairs;
use crate::{Error, MatrixOutput, Summary, ranges};

const MOST_GENERATIONS: i64 = 100_000;

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(group = clap::ArgGroup::new("origin").required(true).args(["plan", "generations", "from"]))]
pub struct Options {
    /// The pedigree (.fam), kinships (.pairs), twice the kinship as a matrix (.npy, .grm.bin, …), or genotypes (.bed, .vcf, .vcf.gz); may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    pub output: Vec<PathBuf>,
    /// NAToRA's parameter file: for each generation men, women, share unrelated, share with half-siblings
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// This many generations alike, in place of a plan
    #[arg(long, value_name = "N", requires = "size", value_parser = clap::value_parser!(u32).range(1..=MOST_GENERATIONS))]
    pub generations: Option<u32>,
    /// The members of each, half of them men
    #[arg(long, value_name = "N", requires = "generations", value_parser = ranges::whole)]
    pub size: Option<u64>,
    /// The share of each that has no parents [default: 0]
    #[arg(long, value_name = "SHARE", requires = "generations", value_parser = ranges::share)]
    pub unrelated: Option<f64>,
    /// The share of each that has half-siblings [default: 0]
    #[arg(long, value_name = "SHARE", requires = "generations", value_parser = ranges::share)]
    pub half_siblings: Option<f64>,
    /// Your own pedigree, in any row order: a .fam, or a table of ID, father and mother
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// Let a member of it be both a father and a mother
    #[arg(long, requires = "from")]
    pub allow_selfing: bool,
    /// List only the pairs with at least this kinship [default: all that are related]
    #[arg(long, value_name = "X", value_parser = ranges::share)]
    pub cutoff: Option<f64>,
    /// The variants to drop down the pedigree [default: 10000]
    #[arg(long, value_name = "N", value_parser = ranges::whole)]
    pub variants: Option<u64>,
    /// Their chromosomes [default: 22]
    #[arg(long, value_name = "N")]
    pub chromosomes: Option<usize>,
    /// The genetic length of each chromosome [default: 160]
    #[arg(long, value_name = "CM")]
    pub centimorgans: Option<f64>,
    /// Let all variants segregate independently
    #[arg(long, conflicts_with = "centimorgans")]
    pub unlinked: bool,
    /// The seed.
    #[command(flatten)]
    pub seed: Seed,
}

/// What an output's name asks for.
enum Wanted {
    Members,
    Genotypes,
    Pairs(PairsFile),
    Matrix(MatrixFile),
}

impl Wanted {
    fn of(path: &Path) -> Result<Self, Error> {
        match (PairsFile::named(path), MatrixFile::named(path)) {
            _ if ends_in(path, &[".fam"]) => Ok(Self::Members),
            _ if ends_in(path, GENOTYPES) => Ok(Self::Genotypes),
            (Some(file), _) => Ok(Self::Pairs(file)),
            (_, Some(file)) => Ok(Self::Matrix(file)),
            _ => Err(Error::usage(format!(
                "{}: end the name in .fam, .pairs, .bed, .vcf or a matrix's extension",
                path.display()
            ))),
        }
    }
}

/// Reads a pedigree, and says what was made of it.
pub(crate) fn open(
    path: &Path,
    allow_selfing: bool,
    summary: &mut Summary,
) -> Result<Pedigree, Error> {
    let loaded = formats::pedigree::open(
        path,
        if allow_selfing { Selfing::Allowed } else { Selfing::Forbidden },
    )?;
    summary.note(format!("Read {}: {}", path.display(), describe(&loaded.pedigree)));
    summary.tally(loaded.added_parents, "parent", "Added as founders, for having no row");
    summary.tally(loaded.repeats, "row", "Left out as repeats");
    Ok(loaded.pedigree)
}

fn describe(pedigree: &Pedigree) -> String {
    let (members, generations) =
        (count(pedigree.samples().len(), "member"), count(pedigree.generations(), "generation"));
    format!("{members} in {generations}, {} of them founders", number(pedigree.founders()))
}

impl Options {
    fn plan(&self) -> Result<Vec<Generation>, Error> {
        if let Some(path) = &self.plan {
            return Ok(formats::generations::open(path)?);
        }
        let size = self.size.unwrap_or(0) as usize;
        let (unrelated, half_siblings) =
            (self.unrelated.unwrap_or(0.0), self.half_siblings.unwrap_or(0.0));
        Ok(vec![
            Generation { men: size / 2, women: size - size / 2, unrelated, half_siblings };
            self.generations.unwrap_or(0) as usize
        ])
    }

    fn gene_drop(&self) -> GeneDrop {
        let default = GeneDrop::default();
        GeneDrop {
            variants: self.variants.map_or(default.variants, |variants| variants as usize),
            chromosomes: self.chromosomes.unwrap_or(default.chromosomes),
            centimorgans: self.centimorgans.or(default.centimorgans).filter(|_| !self.unlinked),
            ..default
        }
    }
}

/// Draws or reads a pedigree, and writes what each output's name asks for.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let wanted =
        options.output.iter().map(|path| Wanted::of(path)).collect::<Result<Vec<_>, _>>()?;
    let (mut outputs, mut summary) = (Outputs::default(), Summary::default());
    outputs.protect(options.plan.iter().chain(&options.from));
    for (path, wanted) in options.output.iter().zip(&wanted) {
        match wanted {
            Wanted::Members | Wanted::Genotypes => check_output(path, &mut outputs)?,
            Wanted::Pairs(_) | Wanted::Matrix(_) => {
                MatrixOutput::from(path.clone()).check(&mut outputs)?
            }
        }
    }
    let is_random =
        options.from.is_none() || wanted.iter().any(|wanted| matches!(wanted, Wanted::Genotypes));
    let seed = if is_random { options.seed.or_drawn(&mut summary) } else { 0 };
    let pedigree = match &options.from {
        Some(path) => open(path, options.allow_selfing, &mut summary)?,
        None => {
            let pedigree = Pedigree::simulate(&options.plan()?, seed, progress)?.pedigree;
            summary.note(format!("Simulated {}", describe(&pedigree)));
            pedigree
        }
    };
    for (path, wanted) in options.output.iter().zip(wanted) {
        match wanted {
            Wanted::Members => {
                formats::pedigree::write(&pedigree, outputs.create(path)?).in_file(path)?
            }
            Wanted::Genotypes => {
                options.gene_drop().simulate(&pedigree, seed)?.write(
                    path,
                    &Filter::default(),
                    &mut outputs,
                    progress,
                )?;
            }
            Wanted::Matrix(file) => {
                file.write(&pedigree.dense(progress)?, &Settings::new(), &mut outputs, progress)?
            }
            Wanted::Pairs(file) => {
                let cutoff = options.cutoff.unwrap_or(0.0);
                let mut pairs = pedigree.pairs(2.0 * cutoff, progress)?;
                note_pairs(&pairs, options.cutoff.unwrap_or(f64::NEG_INFINITY), &mut summary);
                if file.format() == PairsFormat::GrmSp {
                    let diagonal = (0..).zip(pedigree.inbreeding(progress)?).map(|(i, f)| Pair {
                        i,
                        j: i,
                        value: 1.0 + f,
                    });
                    pairs.pairs.extend(diagonal);
                    pairs.pairs.sort_by_key(|pair| (pair.i, pair.j));
                } else {
                    pairs.kind = Kind::Kinship;
                    pairs.pairs.iter_mut().for_each(|pair| pair.value /= 2.0);
                }
                file.write(&pairs, &[], &Settings::new(), &mut outputs, progress)?;
            }
        }
    }
    summary.written = outputs.commit()?;
    Ok(summary)
}
