//! Who is sampled, where and when.

use base::words::{examples, quoted};

use crate::{Demography, Error};

/// The sampled individuals. They are the ARG's first, in this order.
#[derive(Debug, Clone, PartialEq)]
pub enum Sampling {
    /// This many in all, spread over the demes that live today, or else over the last to die out.
    /// The first demes take what does not divide evenly.
    Evenly(usize),
    /// These groups.
    Sets(Vec<SampleSet>),
}

/// Individuals from one deme and time.
#[derive(Debug, Clone, PartialEq)]
pub struct SampleSet {
    /// The name of the deme.
    pub deme: String,
    /// How many.
    pub individuals: usize,
    /// How many generations ago they lived. By default, at the deme's end time.
    pub time: Option<f64>,
}

/// A [`SampleSet`] that has been found in the demography.
pub struct Cohort {
    pub deme: usize,
    pub individuals: usize,
    pub time: f64,
}

impl Sampling {
    pub(super) fn cohorts(&self, demography: &Demography) -> Result<Vec<Cohort>, Error> {
        let mut cohorts = match self {
            Self::Evenly(total) => spread(*total, demography),
            Self::Sets(sets) => {
                sets.iter().map(|set| set.locate(demography)).collect::<Result<_, _>>()?
            }
        };
        cohorts.retain(|cohort| cohort.individuals > 0);
        Ok(cohorts)
    }
}

fn spread(total: usize, Demography { demes, .. }: &Demography) -> Vec<Cohort> {
    let time = demes.iter().map(|deme| deme.end_time()).fold(f64::INFINITY, f64::min);
    let living: Vec<_> = (0..demes.len()).filter(|&deme| demes[deme].exists_at(time)).collect();
    let cohort = |(rank, &deme)| {
        let individuals = total / living.len() + usize::from(rank < total % living.len());
        Cohort { deme, individuals, time }
    };
    living.iter().enumerate().map(cohort).collect()
}

impl SampleSet {
    fn locate(&self, Demography { demes, .. }: &Demography) -> Result<Cohort, Error> {
        let name = quoted(&self.deme);
        let Some(deme) = demes.iter().position(|deme| deme.name == self.deme) else {
            let known = examples(demes.iter().map(|deme| &deme.name));
            return Err(Error::Model(format!("no deme is named {name}; the model has {known}")));
        };
        let (start, end) = (demes[deme].start_time, demes[deme].end_time());
        let time = self.time.unwrap_or(end);
        if !demes[deme].exists_at(time) {
            return Err(Error::Model(format!(
                "the deme {name} does not exist at time {time}; sample it at least {end} and \
                 less than {start} generations ago"
            )));
        }
        Ok(Cohort { deme, individuals: self.individuals, time })
    }
}
