//! Opening genotypes, and choosing among their variants.

use std::ops::Range;
use std::path::{Path, PathBuf};

use arg_core::formats::{Content, GenealogyFile};
use base::words::{count, number};
use base::{FileError, InFile};
use genotypes::formats::{Format, kmers};
use genotypes::ld::{Pruning, Window};
use genotypes::{Chromosomes, Filter, Genotypes, VariantList};
use samples::IdList;

use crate::cohort::{Cohort, differs_from_first};
use crate::input::{Source, check_distinct};
use crate::{Error, Input, SampleOptions, Summary, VariantWeights, ranges};

const DEFAULT_LD_WINDOW: Window = Window::Bases(100_000);

/// Which variants to use, and how to read their calls.
#[derive(Debug, Clone, PartialEq, Default, clap::Args)]
#[command(next_help_heading = "Variants")]
pub struct VariantOptions {
    /// The species' number of autosomes, needed where a chromosome's number is above 22
    #[arg(long, value_name = "N")]
    pub autosomes: Option<u32>,
    /// Only these chromosomes, or X, autosomes or all [default for a matrix: autosomes]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub chr: Vec<String>,
    /// Only the variants whose IDs this file lists
    #[arg(long, value_name = "FILE")]
    pub extract: Option<PathBuf>,
    /// Not the variants whose IDs this file lists
    #[arg(long, value_name = "FILE")]
    pub exclude: Option<PathBuf>,
    /// Only variants whose FILTER is PASS or .
    #[arg(long)]
    pub passed_only: bool,
    /// Only variants with at most one alternate allele [default: pool the alternates]
    #[arg(long)]
    pub biallelic_only: bool,
    /// Only variants with at most this share of missing calls
    #[arg(long, value_name = "SHARE", value_parser = ranges::share)]
    pub max_missing: Option<f64>,
    /// Only alternate allele frequencies of at least X, or from X up to Y
    #[arg(long, value_name = "X[:Y]", value_parser = ranges::at_least)]
    pub frequency: Option<Range<f64>>,
    /// Leave out a variant whose r² with a kept one in its window is above this
    #[arg(long, value_name = "R2", value_parser = ranges::share)]
    pub ld_prune: Option<f64>,
    /// That window: a number of variants, or a length such as 250kb [default: 100kb]
    #[arg(long, value_name = "SIZE", value_parser = window, requires = "ld_prune")]
    pub ld_window: Option<Window>,
    /// The samples are haploid though written as 1/1; a heterozygous call is then missing
    #[arg(long)]
    pub haploid: bool,
    /// The males, for --chr X; all others are female [default: the sexes of the .fam or .psam]
    #[arg(long, value_name = "FILE")]
    pub males: Option<PathBuf>,
}

fn window(text: &str) -> Result<Window, String> {
    let text = text.to_ascii_lowercase();
    let length = [("kb", 1e3), ("mb", 1e6), ("bp", 1.0)]
        .into_iter()
        .find_map(|(unit, bases)| Some((text.strip_suffix(unit)?, bases)));
    match length {
        Some((size, bases)) => Ok(Window::Bases((ranges::at_least(size)?.start * bases) as u64)),
        None => Ok(Window::Variants(ranges::whole(&text)?)),
    }
}

impl VariantOptions {
    pub(crate) fn filter(&self, weights: &VariantWeights) -> Result<Filter, Error> {
        let (all, list) = (Filter::default(), |path: &Option<PathBuf>| {
            path.as_deref().map(VariantList::open).transpose()
        });
        let chromosomes = match &self.chr.join(",").to_ascii_lowercase()[..] {
            "" => None,
            "all" => Some(Chromosomes::All),
            "autosomes" => Some(Chromosomes::Autosomes),
            "x" | "chrx" => Some(Chromosomes::X),
            _ => Some(Chromosomes::Named(self.chr.clone())),
        };
        let window = self.ld_window.unwrap_or(DEFAULT_LD_WINDOW);
        Ok(Filter {
            chromosomes,
            autosomes: self.autosomes,
            extract: list(&self.extract)?,
            exclude: list(&self.exclude)?,
            passed_only: self.passed_only,
            biallelic_only: self.biallelic_only,
            max_missing: self.max_missing.unwrap_or(all.max_missing),
            maf: weights.maf.clone().unwrap_or(all.maf),
            frequency: self.frequency.clone().unwrap_or(all.frequency),
            minor_count: weights
                .mac
                .as_ref()
                .map_or(all.minor_count, |mac| mac.start.ceil() as u32..mac.end.ceil() as u32),
            pruning: self.ld_prune.map(|r_squared| Pruning { window, r_squared }),
            haploid: self.haploid,
        })
    }

    /// The inputs as one set of genotypes, and every file that is read for them.
    pub(crate) fn open(
        &self,
        inputs: &[Input],
        samples: &SampleOptions,
        summary: &mut Summary,
    ) -> Result<(Genotypes, Vec<PathBuf>), Error> {
        let main_file =
            |input: &Input| Format::find(&input.path).map_or(input.path.clone(), |(path, _)| path);
        inputs.iter().try_for_each(|input| Source::of(&input.path).map(drop))?;
        check_distinct(inputs.iter().map(main_file).filter(|path| base::held::is_file(path)))?;
        let (cohort, mut all) = (Cohort::open(samples)?, None::<Genotypes>);
        for (index, Input { chromosome, path }) in inputs.iter().enumerate() {
            let genotypes = match (Source::of(path)?, chromosome) {
                (Source::Genealogy, Some(chromosome)) => {
                    mutations(path, chromosome, &cohort, summary)
                }
                (Source::Genealogy, None) if inputs.len() == 1 => {
                    mutations(path, "1", &cohort, summary)
                }
                // A made-up number could pass for the real chromosome.
                (Source::Genealogy, None) => {
                    mutations(path, &format!("input{}", index + 1), &cohort, summary)
                }
                (_, None) if samples.ploidy.is_none() => calls(path, &cohort, summary),
                _ => Err(Error::usage(
                    "CHR=FILE and --ploidy are for an ARG; genotype files give their own",
                )),
            };
            let genotypes = genotypes.map_err(|error| error.in_file(path))?;
            all = Some(match all {
                Some(all) => all.chain(genotypes).map_err(differs_from_first).in_file(path)?,
                None => genotypes,
            });
        }
        let mut all = all.ok_or_else(|| Error::usage("give at least one file of genotypes"))?;
        if let Some(path) = &self.males {
            let (males, _) =
                IdList::open(path)?.rows_of(all.samples()).map_err(FileError::new).in_file(path)?;
            summary.note(format!(
                "Took {} for males, as {} lists",
                count(males.len(), "sample"),
                path.display()
            ));
            all = all.with_males(&males);
        }
        let lists = [&self.extract, &self.exclude, &self.males]
            .into_iter()
            .flatten()
            .chain(samples.paths());
        let paths = inputs
            .iter()
            .map(|input| &input.path)
            .chain(all.paths())
            .chain(lists)
            .cloned()
            .collect();
        Ok((all, paths))
    }
}

fn mutations(
    path: &Path,
    chromosome: &str,
    cohort: &Cohort,
    summary: &mut Summary,
) -> Result<Genotypes, Error> {
    let arg = tree_sequence(path)?;
    if arg.tables().sites.position.is_empty() {
        return Err(FileError::new(
            "the ARG has no mutations; use argkin egrm, or add some with argkin sim mutations",
        )
        .into());
    }
    let (individuals, samples) = cohort.rows(arg.individuals(), summary)?;
    Ok(Genotypes::from_arg(arg, &individuals, samples, chromosome)?)
}

/// About the memory that an input of genotypes takes while it is open. Most are streamed.
pub(crate) fn open_bytes(input: &Input) -> f64 {
    match Source::of(&input.path) {
        Ok(Source::Genealogy) => crate::genealogies::open_bytes(input),
        _ if is_alignment(input) => input.path.metadata().map_or(0.0, |file| file.len() as f64),
        _ => 0.0,
    }
}

pub(crate) fn is_alignment(input: &Input) -> bool {
    matches!(Format::find(&input.path), Ok((_, Format::Alignment)))
}

/// The tree sequence in a file, where no other kind of genealogy will do.
pub(crate) fn tree_sequence(path: &Path) -> Result<arg_core::Arg, FileError> {
    match GenealogyFile::open(path)?.content {
        Content::Arg(arg) => Ok(*arg),
        _ => {
            Err(FileError::new("mutations need a tree sequence; give a .trees, .tsz or .argn file")
                .in_file(path))
        }
    }
}

fn calls(path: &Path, cohort: &Cohort, summary: &mut Summary) -> Result<Genotypes, Error> {
    let genotypes = match Format::find(path)? {
        // A k-mer file has no order of samples, and lacks those that carry nothing.
        (path, Format::Kmers) => kmers::open(genotypes::formats::Input::file(&path), cohort.ids())?,
        _ => Genotypes::open(&[path])?,
    };
    let names = cohort.rename(genotypes.samples())?;
    let genotypes = genotypes.renamed(names)?;
    Ok(match cohort.kept(genotypes.samples(), summary)? {
        Some(rows) => genotypes.select(&rows),
        None => genotypes,
    })
}

/// Says what a pass read, and what became of it.
pub(crate) fn note_pass(pass: &genotypes::Summary, summary: &mut Summary) {
    let variants = |n| count(n, "variant");
    summary.note(format!(
        "Read {} of {}, and used {}",
        variants(pass.read),
        count(pass.samples, "sample"),
        number(pass.used)
    ));
    for (reason, &n) in &pass.left_out {
        summary.note(format!("Left out {} {}", variants(n), reason.describe()));
    }
    let share = 100.0 * pass.missing_calls as f64 / (pass.used * pass.samples) as f64;
    summary.tally(pass.constant_sites, "site", "Left out as constant");
    summary.tally(pass.multiallelic, "variant", "Alternate alleles pooled");
    summary.tally(pass.monomorphic, "variant", "Not varying among these samples");
    summary.tally(pass.missing_calls as usize, "call", &format!("Missing ({share:.2}%)"));
    summary.tally(
        pass.heterozygous_haploid_calls as usize,
        "call",
        "Missing because heterozygous in a haploid",
    );
}
