//! `argkin sim mutations`: infinite sites on any ARG, and the genotypes that a study would see.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use arg_core::Arg;
use arg_core::formats::trees;
use base::output::{Outputs, without_suffix};
use base::words::{count, number};
use base::{InFile, Progress};
use genotypes::{Alignment, Filter, Genotypes, Variant};
use sim_genealogy::{Ascertainment, GenotypingError, InfiniteSites};

use super::Seed;
use crate::cohort::named;
use crate::convert::check_output;
use crate::variants::tree_sequence;
use crate::{Error, Summary, ranges};

/// The options of [`run`].
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Options {
    /// A .trees, .tsz or .argn file; without --mutation-rate its own mutations are used
    #[arg(value_name = "ARG")]
    pub input: PathBuf,
    /// The mutations, and what is written.
    #[command(flatten)]
    pub observation: Observation,
    /// The seed.
    #[command(flatten)]
    pub seed: Seed,
}

/// The mutations of an ARG, how they are genotyped, and the files to write.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
pub struct Observation {
    /// The ARG (.trees), genotypes (.bed, .vcf, .vcf.gz) or haplotypes (.fasta); may be repeated
    #[arg(short, long, value_name = "OUT", required = true)]
    pub output: Vec<PathBuf>,
    /// Mutations for each base and generation, under infinite sites
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    pub mutation_rate: Option<f64>,
    /// Genotype only this share of the variants with a minor count of 5 or more, favouring common ones
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = "0.2", value_parser = ranges::share)]
    pub array: Option<f64>,
    /// The chance that each allele of the genotypes is misread
    #[arg(long, value_name = "RATE", value_parser = ranges::share)]
    pub error_rate: Option<f64>,
}

pub(super) fn ends_in(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| without_suffix(path, extension).is_some())
}

pub(super) const GENOTYPES: &[&str] = &[".bed", ".vcf", ".vcf.gz"];
pub(super) const FASTA: &[&str] = &[".fasta", ".fa"];
const TREES: &[&str] = &[".trees"];

impl Observation {
    /// Checks the outputs before the work. The ARG may have mutations of its own.
    pub(super) fn prepare<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        own_mutations: bool,
    ) -> Result<Outputs, Error> {
        if let Some(path) =
            self.output.iter().find(|path| !ends_in(path, &[TREES, GENOTYPES, FASTA].concat()))
        {
            return Err(Error::usage(format!(
                "{}: end the name in .trees, .bed, .vcf, .vcf.gz or .fasta",
                path.display()
            )));
        }
        let genotyped = self.output.iter().any(|path| !ends_in(path, TREES));
        if self.mutation_rate.is_none() && genotyped && !own_mutations {
            return Err(Error::usage("genotypes need mutations; give a --mutation-rate"));
        }
        if !genotyped && (self.array.is_some() || self.error_rate.is_some()) {
            return Err(Error::usage(
                "--array and --error-rate change genotypes, not the ARG; add -o OUT.bed",
            ));
        }
        let mut outputs = Outputs::default();
        outputs.protect(inputs);
        self.output.iter().try_for_each(|path| check_output(path, &mut outputs))?;
        Ok(outputs)
    }

    pub(super) fn write(
        &self,
        mut arg: Arg,
        seed: u64,
        outputs: &mut Outputs,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<(), Error> {
        if let Some(rate) = self.mutation_rate {
            arg = InfiniteSites { rate }.mutate(arg, seed, progress)?;
            summary
                .note(format!("Placed {}", count(arg.tables().sites.position.len(), "mutation")));
        }
        let arg = std::sync::Arc::new(arg);
        for path in &self.output {
            if ends_in(path, TREES) {
                match base::held::Folder::of(path) {
                    Some(folder) => folder.put(path, arg.clone()),
                    None => {
                        trees::write(&arg, BufWriter::new(outputs.create(path)?)).in_file(path)?
                    }
                }
                continue;
            }
            let (own, is_fasta) = (arg.individuals(), ends_in(path, FASTA));
            let (individuals, samples) =
                named(own.with_ploidy(1).ok().filter(|_| is_fasta).unwrap_or(own))?;
            let genotypes = self.observe(
                Genotypes::from_arg(arg.clone(), &individuals, samples, "1")?,
                seed,
                summary,
                progress,
            )?;
            match is_fasta {
                true => haplotypes(&genotypes, progress)?
                    .write_fasta(outputs.create(path)?)
                    .in_file(path)?,
                false => drop(genotypes.write(path, &Filter::default(), outputs, progress)?),
            }
        }
        Ok(())
    }

    fn observe(
        &self,
        mut genotypes: Genotypes,
        seed: u64,
        summary: &mut Summary,
        progress: Progress,
    ) -> Result<Genotypes, Error> {
        if let Some(share) = self.array {
            let array = Ascertainment { share, ..Ascertainment::default() }
                .apply(&genotypes, seed, progress)?;
            summary.note(format!(
                "Genotyped {} of {} common enough for an array",
                number(array.kept),
                count(array.eligible, "variant")
            ));
            genotypes = array.genotypes;
        }
        Ok(match self.error_rate {
            Some(rate) => GenotypingError { rate }.apply(&genotypes, seed)?,
            None => genotypes,
        })
    }
}

/// Haploid calls as sequences of their alleles, without the constant sites between them.
fn haplotypes(genotypes: &Genotypes, progress: Progress) -> Result<Alignment, genotypes::Error> {
    let (block, _) = genotypes.load(&Filter::default(), progress)?;
    base::memory::require(block.len() as f64 * block.samples() as f64)?;
    let letter = |allele: &str| if let &[only] = allele.as_bytes() { only } else { b'?' };
    let letters =
        |variant: &Variant| [letter(&variant.reference), b'?', letter(&variant.alternate), b'?'];
    let letters: Vec<_> = block.variants().iter().map(letters).collect();
    let sequence = |sample| {
        (0..)
            .zip(&letters)
            .map(|(site, by_call)| by_call[usize::from(block.calls(site).get(sample))])
            .collect()
    };
    Alignment::new(genotypes.samples().clone(), (0..block.samples()).map(sequence).collect())
}

/// Reads an ARG, and writes it or its genotypes.
pub fn run(options: &Options, progress: Progress) -> Result<Summary, Error> {
    let (Options { input, observation, seed }, mut summary) = (options, Summary::default());
    let arg = tree_sequence(input)?;
    let own = arg.tables().mutations.site.len();
    if own == 0 && observation.mutation_rate.is_none() {
        return Err(Error::usage("the ARG has no mutations; give a --mutation-rate"));
    }
    let (mut outputs, seed) = (observation.prepare([input], true)?, seed.or_drawn(&mut summary));
    if observation.mutation_rate.is_some() {
        summary.tally(own, "mutation", "Replaced");
    }
    observation
        .write(arg, seed, &mut outputs, &mut summary, progress)
        .map_err(|error| error.in_file(input))?;
    summary.written = outputs.commit()?;
    Ok(summary)
}
