//! The event loop: lineages coalesce, recombine and migrate, backwards in time.
//!
//! No count of the lineages at each base is kept. A base that has found its common ancestor is
//! carried by one lineage, so it can add no edge, and leaving it in changes nothing for the other
//! bases. Such bases are swept out in batches, which costs far less than counting at each event.

use arg_core::{NULL, Tables};
use base::{Progress, memory};
use rand::RngExt;
use rand_distr::Exp1;

use super::genome::Genome;
use super::lineages::Lineages;
use super::segments::Segment;
use super::sum_tree::SumTree;
use super::timeline::{Change, Destinations, Kind, PairRate};
use super::{EDGE_BYTES, Events};
use crate::Error;
use crate::random::Generator;

const STAGE: &str = "simulating";
/// Events between sweeps, for each segment that a sweep must sort.
const EVENTS_PER_SEGMENT: u64 = 4;
const EVENTS_PER_REPORT: u64 = 1 << 16;

#[derive(Default, Clone)]
struct Deme<'a> {
    /// The slots of its lineages.
    members: Vec<u32>,
    pair_rate: PairRate,
    routes: Option<&'a Destinations>,
    /// The sum of the routes' rates.
    leaving: f64,
}

impl Deme<'_> {
    fn migration_rate(&self) -> f64 {
        self.members.len() as f64 * self.leaving
    }

    fn rate(&self) -> f64 {
        let count = self.members.len() as f64;
        self.migration_rate() + 0.5 * count * (count - 1.0) * self.pair_rate.bound
    }
}

pub struct Hudson<'a> {
    tables: &'a mut Tables,
    rng: Generator,
    time: f64,
    lineages: Lineages<'a>,
    demes: Vec<Deme<'a>>,
    deme_rates: SumTree,
    /// The sample nodes whose time has not come.
    unsampled: usize,
    /// The children of the latest common ancestor.
    edges: Vec<Segment>,
    events: Events,
}

impl<'a> Hudson<'a> {
    /// Starts from `tables`, which hold the populations and the sample nodes.
    pub fn new(tables: &'a mut Tables, genome: &'a Genome, rng: Generator) -> Self {
        let demes = vec![Deme::default(); tables.populations];
        Self {
            unsampled: tables.nodes.time.len(),
            tables,
            rng,
            time: 0.0,
            lineages: Lineages::new(genome),
            deme_rates: SumTree::new(demes.iter().map(Deme::rate)),
            demes,
            edges: Vec::new(),
            events: Events::default(),
        }
    }

    pub fn run(
        mut self,
        mut timeline: &'a [Change],
        idle_limit: u64,
        progress: Progress,
    ) -> Result<Events, Error> {
        let haplotypes = self.unsampled as f64;
        let (mut until_sweep, mut idle, mut done, mut vouched) = (0, 0, 0.0, 0);
        loop {
            if until_sweep == 0 {
                self.sweep();
                if self.unsampled == 0 && self.lineages.len() == 0 {
                    return Ok(self.events);
                }
                let segments = self.lineages.segments().count() + self.unsampled;
                until_sweep = EVENTS_PER_SEGMENT * (segments + self.demes.len()) as u64;
                // The deep part of the run, with few lineages at each base, takes the longest.
                done = 1.0 - self.lineages_per_base().ln_1p() / haplotypes.ln_1p();
            }
            progress.report(STAGE, done)?;
            let (batch, nodes) = (until_sweep.min(EVENTS_PER_REPORT), self.tables.nodes.time.len());
            until_sweep -= batch;
            if !(0..batch).all(|_| self.step(&mut timeline)) {
                until_sweep = 0;
            }
            idle = if self.tables.nodes.time.len() == nodes { idle + batch } else { 0 };
            if idle > idle_limit {
                return Err(Error::Stalled(idle_limit));
            }
            let size = self.tables.edges.left.len() + self.lineages.slots.len();
            if size > vouched {
                vouched = size + size / 2;
                memory::require(EDGE_BYTES * size as f64)?;
            }
        }
    }

    fn lineages_per_base(&self) -> f64 {
        let bases: f64 = self.lineages.segments().map(|s| f64::from(s.right - s.left)).sum();
        self.unsampled as f64 + bases / self.tables.sequence_length
    }

    /// Moves on to the next event or change, unless nothing more can happen.
    fn step(&mut self, timeline: &mut &'a [Change]) -> bool {
        let recombination = self.lineages.recombination_rate();
        let total = recombination + self.deme_rates.total();
        let time = self.time + self.rng.sample::<f64, _>(Exp1) / total;
        if time < timeline.first().map_or(f64::INFINITY, |change| change.time) {
            // A parent must be older than its child, however short the wait.
            self.time = if time > self.time { time } else { time.next_up() };
            let point = self.rng.random::<f64>() * total;
            if point < recombination {
                self.recombine(point);
            } else if let Some((deme, point)) = self.deme_rates.find(point - recombination) {
                match self.demes[deme].routes {
                    Some(routes) if point < self.demes[deme].migration_rate() => {
                        self.migrate(deme, routes);
                    }
                    _ => self.coalesce(deme),
                }
            }
            return true;
        }
        // All the changes of one moment come together, since none may be seen without the others.
        let Some(moment) = timeline.chunk_by(|a, b| a.time == b.time).next() else {
            return false;
        };
        *timeline = &timeline[moment.len()..];
        self.time = self.time.max(moment[0].time);
        moment.iter().for_each(|change| self.apply(change));
        true
    }

    fn apply(&mut self, &Change { deme, ref kind, .. }: &'a Change) {
        match kind {
            Kind::Sample(nodes) => {
                self.unsampled -= nodes.len();
                let slots = nodes.clone().map(|node| self.lineages.add(node, deme));
                self.demes[deme].members.extend(slots);
            }
            Kind::Move(shares) => {
                for slot in std::mem::take(&mut self.demes[deme].members) {
                    let to = shares.draw(&mut self.rng);
                    self.settle(slot, to);
                }
            }
            Kind::Migration(routes) => {
                self.demes[deme].routes = Some(routes);
                self.demes[deme].leaving = routes.total();
            }
            Kind::Size(rate) => self.demes[deme].pair_rate = *rate,
        }
        self.update_rate(deme);
    }

    fn recombine(&mut self, point: f64) {
        if let Some(slot) = self.lineages.recombine(point) {
            self.events.recombinations += 1;
            self.settle(slot, self.lineages.slots[slot as usize].deme);
        }
    }

    fn migrate(&mut self, deme: usize, routes: &Destinations) {
        self.events.migrations += 1;
        let (slot, to) = (self.remove_any(deme), routes.draw(&mut self.rng));
        self.update_rate(deme);
        self.settle(slot, to);
    }

    fn coalesce(&mut self, deme: usize) {
        if !self.demes[deme].pair_rate.accepts(self.time, &mut self.rng) {
            return;
        }
        self.events.common_ancestors += 1;
        let gone = self.remove_any(deme);
        let members = &self.demes[deme].members;
        let kept = members[self.rng.random_range(0..members.len())];
        let parent = self.tables.nodes.time.len() as u32;
        self.lineages.merge(kept, gone, parent, &mut self.edges);
        self.update_rate(deme);
        if !self.edges.is_empty() {
            let parent = self.tables.nodes.push(0, self.time, deme as i32, NULL);
            for edge in &self.edges {
                let (left, right) = (edge.left.into(), edge.right.into());
                self.tables.edges.push(left, right, parent, edge.node as i32);
            }
        }
    }

    fn remove_any(&mut self, deme: usize) -> u32 {
        let members = &mut self.demes[deme].members;
        members.swap_remove(self.rng.random_range(0..members.len()))
    }

    fn settle(&mut self, slot: u32, deme: usize) {
        self.lineages.slots[slot as usize].deme = deme;
        self.demes[deme].members.push(slot);
        self.update_rate(deme);
    }

    fn update_rate(&mut self, deme: usize) {
        self.deme_rates.set(deme, self.demes[deme].rate());
    }

    fn sweep(&mut self) {
        // While samples are still to come, no base is finished.
        self.lineages.tidy(self.unsampled == 0);
        self.demes.iter_mut().for_each(|deme| deme.members.clear());
        for (slot, lineage) in (0..).zip(&self.lineages.slots) {
            self.demes[lineage.deme].members.push(slot);
        }
        self.deme_rates = SumTree::new(self.demes.iter().map(Deme::rate));
    }
}
