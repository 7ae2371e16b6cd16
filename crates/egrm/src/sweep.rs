//! Taking genealogies one after another: the checks and totals that all results share.

use arg_core::{CladeGraph, Coverage, Genealogy, Genome, Individuals, Outline, Request};
use base::Progress;
use grm_core::Interrupted;
use samples::Samples;

use crate::rows::Rows;
use crate::{Error, Options};

/// The stage that progress is reported under.
pub const STAGE: &str = "computing";

/// An eGRM's weight is its expected number of mutations at this rate, as in the `egrm` package.
const NOMINAL_RATE: f64 = 1e-8;

/// The varGRM counts a row's haplotypes in a byte.
const HIGHEST_PLOIDY: usize = u8::MAX as usize;

/// One genealogy's share of a matrix: a chromosome, or a run of a sampler.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The trees.
    pub genealogy: &'a dyn Genealogy,
    /// The haplotypes of each sample of the matrix. Frequencies are counted among these alone.
    pub individuals: &'a Individuals,
    /// The part of the genome to use.
    pub genome: &'a Genome,
}

pub struct Sweep {
    pub samples: Samples,
    pub options: Options,
    /// As the first genealogy has them.
    pub rows: Rows,
    first: Option<Outline>,
    /// For each epoch.
    pub areas: Vec<f64>,
    pub coverage: Coverage,
}

impl Sweep {
    pub fn new(samples: Samples, options: &Options) -> Result<Self, Error> {
        options.check()?;
        if samples.len() < 2 {
            return Err(Error::TooFewSamples(samples.len()));
        }
        let (areas, coverage) = (vec![0.0; options.epoch_count()], Coverage::default());
        Ok(Self {
            samples,
            options: options.clone(),
            rows: Rows::haploid(0),
            first: None,
            areas,
            coverage,
        })
    }

    /// Whether the trees are alternatives for one genome, and not stretches of it.
    pub fn has_phylogenies(&self) -> bool {
        self.first.as_ref().is_some_and(|first| first.extent.is_none())
    }

    /// Checks that a part fits those before it, and says what to ask of its genealogy.
    pub fn admit(&mut self, part: Part) -> Result<Request, Error> {
        let (outline, haplotypes) = (part.genealogy.outline(), part.individuals.haplotypes());
        let mut unused = vec![true; outline.haplotypes];
        let mut claim =
            |&haplotype: &u32| unused.get_mut(haplotype as usize).is_some_and(std::mem::take);
        let fits = |own: &Vec<u32>| {
            (1..=HIGHEST_PLOIDY).contains(&own.len()) && own.iter().all(&mut claim)
        };
        if haplotypes.len() != self.samples.len() || !haplotypes.iter().all(fits) {
            return Err(Error::Haplotypes);
        }
        if outline.time_units == "uncalibrated" {
            return Err(Error::Uncalibrated);
        }
        if outline.extent.is_none()
            && *part.genome != (Genome { keep_gaps: part.genome.keep_gaps, ..Genome::default() })
        {
            return Err(Error::NoPositions);
        }
        let first = self.first.get_or_insert_with(|| {
            self.rows = Rows::new(haplotypes.iter().map(Vec::len));
            outline.clone()
        });
        if first.extent.is_some() != outline.extent.is_some() {
            return Err(Error::Mixed);
        }
        if first.time_units.is_empty() {
            first.time_units = outline.time_units;
        } else if !outline.time_units.is_empty() && outline.time_units != first.time_units {
            return Err(Error::TimeUnits(outline.time_units, first.time_units.clone()));
        }
        if let Some(row) = (0..self.rows.len())
            .find(|&row| haplotypes[row].len() != self.rows.leaves_of(row).len())
        {
            return Err(Error::Ploidy(self.samples[row].clone()));
        }
        Ok(Request {
            haplotypes: haplotypes.concat(),
            genome: part.genome.clone(),
            epochs: self.options.epochs.clone(),
            minor_counts: self.options.minor_counts(self.rows.leaves()),
            ..Request::all(self.rows.leaves())
        })
    }

    /// Gives each clade graph to `consume`, while another thread builds the next.
    pub fn run(
        &mut self,
        genealogy: &dyn Genealogy,
        request: &Request,
        progress: Progress,
        mut consume: impl FnMut(&CladeGraph, &Rows, Progress) -> Result<(), Interrupted> + Send,
    ) -> Result<(), Error> {
        let mut graphs = genealogy.clades(request);
        progress.report(STAGE, 0.0)?;
        let (mut next, mut done) = (graphs.next(), 0.0);
        while let Some(graph) = next.transpose()? {
            self.coverage += graph.coverage;
            for (epoch, total) in self.areas.iter_mut().enumerate() {
                *total += graph.areas(epoch).sum::<f64>();
            }
            let (share, consumed) = (progress.within(done..graph.done), &mut consume);
            let outcome;
            (next, outcome) = rayon::join(|| graphs.next(), || consumed(&graph, &self.rows, share));
            outcome?;
            done = graph.done;
            progress.report(STAGE, done)?;
        }
        Ok(())
    }

    /// Fails if an epoch has nothing to average over.
    pub fn check_areas(&self) -> Result<(), Error> {
        let limits = &self.options.epochs;
        match self.areas.iter().position(|&area| area == 0.0) {
            Some(epoch) => Err(Error::NoBranches(limits[epoch], limits[epoch + 1])),
            // A sum over the matrix's rows must stay finite too.
            None if self.areas.iter().all(|&area| area < 1e200) => Ok(()),
            None => Err(Error::Overflow),
        }
    }

    /// The weight of an epoch's eGRM. Phylogenies have an area of 1 each.
    pub fn weight(&self, epoch: usize) -> f64 {
        if self.has_phylogenies() {
            self.areas[epoch].round()
        } else {
            NOMINAL_RATE * self.areas[epoch]
        }
    }
}
