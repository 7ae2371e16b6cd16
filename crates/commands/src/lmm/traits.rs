//! Traits and covariates, joined to the samples as the records of a model.

use std::path::PathBuf;

use base::output::Outputs;
use base::words::{count, number, quoted};
use base::{FileError, InFile};
use lmm_reml::association::Method;
use lmm_reml::{Design, Records};
use samples::Samples;
use samples::table::{Covariates, JoinOptions, Joined, SampleTable};

use crate::{Error, Summary};

/// Which traits, and what they are adjusted for.
#[derive(Debug, Clone, PartialEq, Eq, Default, clap::Args)]
#[command(next_help_heading = "Traits and covariates")]
pub struct TraitOptions {
    /// A table of IDs and traits
    #[arg(long, value_name = "FILE")]
    pub pheno: PathBuf,
    /// A column of it, where 1 is the first after the IDs; reml takes several, or all [default: 1]
    #[arg(long = "trait", value_name = "NAME|NUMBER", value_delimiter = ',')]
    pub traits: Vec<String>,
    /// A table of covariates, such as an .eigenvec; may be repeated
    #[arg(long, value_name = "FILE")]
    pub covar: Vec<PathBuf>,
    /// Columns of the table of traits to use as covariates
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub adjust: Vec<String>,
    /// Numeric covariates that are levels of a factor
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    pub factor: Vec<String>,
    /// A further code for a missing value; -9 is then a value unless it is the code
    #[arg(long, value_name = "CODE", allow_hyphen_values = true)]
    pub missing: Option<String>,
}

/// A trait, with the records that have it and every covariate.
pub(crate) struct Trait {
    pub name: String,
    pub records: Records,
    /// The share of cases, if it is binary.
    pub cases: Option<f64>,
}

impl Trait {
    /// Its test of association, given `--linear` and `--refit`.
    pub fn method(&self, linear: bool, refit: bool) -> Result<Method, Error> {
        match (self.cases.is_some() && !linear, refit) {
            (true, true) => Err(Error::usage(format!(
                "the trait {} is binary, and --refit is for the linear model; drop it or add --linear",
                quoted(&self.name)
            ))),
            (true, false) => Ok(Method::Logistic),
            (false, true) => Ok(Method::Refit),
            (false, false) => Ok(Method::Linear),
        }
    }
}

/// The tables, which are read before any long work and joined after.
pub(crate) struct Tables<'a> {
    options: &'a TraitOptions,
    traits: SampleTable,
    covariates: Vec<SampleTable>,
}

impl TraitOptions {
    pub(crate) fn open(&self, outputs: &mut Outputs) -> Result<Tables<'_>, Error> {
        outputs.protect([&self.pheno].into_iter().chain(&self.covar));
        let covariates =
            self.covar.iter().map(|path| SampleTable::open(path)).collect::<Result<_, _>>()?;
        Ok(Tables { options: self, traits: SampleTable::open(&self.pheno)?, covariates })
    }

    /// Names the trait, and its file, in a model's error.
    pub(crate) fn blame(&self, name: &str, error: lmm_reml::Error) -> Error {
        match error.into() {
            Error::Input(error) => {
                FileError::new(format!("for the trait {}, {error}", quoted(name)))
                    .in_file(&self.pheno)
                    .into()
            }
            other => other,
        }
    }
}

/// The one trait of a command that takes no more.
pub(crate) fn only(traits: Vec<Trait>) -> Result<Trait, Error> {
    let [only] = traits.try_into().map_err(|_| Error::usage("give one --trait at a time"))?;
    Ok(only)
}

impl Tables<'_> {
    /// The chosen traits of `samples`. `weights` names a column of the table of traits.
    pub fn join(
        self,
        samples: &Samples,
        repeated: bool,
        weights: Option<&str>,
        summary: &mut Summary,
    ) -> Result<Vec<Trait>, Error> {
        let (options, joining) =
            (self.options, JoinOptions { repeated, missing: self.options.missing.clone() });
        let table = self.traits.join(samples, &joining)?;
        let others = self.covariates.into_iter().map(|other| other.join(samples, &joining));
        let others = others.collect::<Result<Vec<_>, _>>()?;
        [&table].into_iter().chain(&others).for_each(|table| summary.note(table.summary()));

        let adjusted =
            options.adjust.iter().map(|name| table.column(name)).collect::<Result<Vec<_>, _>>()?;
        let weights = weights.map(|name| table.column(name)).transpose()?;
        let mut sources: Vec<_> =
            others.iter().map(|other| (other, (0..other.names().len()).collect())).collect();
        sources.extend((!adjusted.is_empty()).then(|| (&table, adjusted.clone())));
        let covariates = Covariates::read(&table, &sources, &options.factor)?;
        covariates.notes.iter().for_each(|note| summary.note(note));

        let columns = match &options.traits[..] {
            [] => vec![0],
            [all] if all == "all" && table.column(all).is_err() => (0..table.names().len())
                .filter(|&at| !adjusted.contains(&at) && weights != Some(at))
                .collect(),
            names => table.columns(names)?,
        };
        let weights =
            weights.map(|column| table.numbers(column)).transpose()?.map(|column| column.values);
        let read = |column| read(options, &table, column, &covariates, weights.as_deref(), summary);
        columns.into_iter().map(read).collect()
    }
}

fn read(
    options: &TraitOptions,
    table: &Joined,
    column: usize,
    covariates: &Covariates,
    weights: Option<&[Option<f64>]>,
    summary: &mut Summary,
) -> Result<Trait, Error> {
    let phenotype = table.phenotype(column)?;
    phenotype.notes.iter().for_each(|note| summary.note(note));
    let (name, all) = (phenotype.name.clone(), 0..table.samples().len());
    let measured: Vec<_> = all.filter(|&at| phenotype.values[at].is_some()).collect();
    let is_complete = |&at: &usize| {
        covariates.is_complete(at) && weights.is_none_or(|weights| weights[at].is_some())
    };
    let analysed: Vec<_> = measured.iter().copied().filter(is_complete).collect();
    let design =
        covariates.design(&analysed).in_file(options.covar.last().unwrap_or(&options.pheno))?;
    let values = phenotype.select(&analysed)?;

    let mut sentence =
        format!("Analysed {} of the trait {}", count(analysed.len(), "record"), quoted(&name));
    let cases = phenotype.binary.as_ref().map(|coding| {
        let cases = values.iter().sum::<f64>();
        sentence += &format!(", with {} ({})", count(cases as usize, "case"), quoted(&coding.case));
        cases / values.len() as f64
    });
    let left_out = [
        (table.samples().len() - measured.len(), "it"),
        (measured.len() - analysed.len(), "a covariate or weight"),
    ];
    for (records, lack) in left_out.into_iter().filter(|&(records, _)| records > 0) {
        sentence += &format!("; left out {} that lack {lack}", number(records));
    }
    summary.note(sentence);

    let columns =
        (1..design.names.len()).map(|at| (design.names[at].clone(), design.column(at).to_vec()));
    let full_rank =
        Design::new(analysed.len(), columns).map_err(|error| options.blame(&name, error))?;
    for dropped in design.dropped.iter().chain(full_rank.dropped()) {
        summary.note(format!(
            "Dropped the covariate {}, which is constant or collinear with others",
            quoted(dropped)
        ));
    }
    let records = Records {
        weights: weights.map(|weights| analysed.iter().filter_map(|&at| weights[at]).collect()),
        ..Records::new(analysed.iter().map(|&at| table.samples()[at]).collect(), values, full_rank)
    };
    Ok(Trait { name, records, cases })
}
