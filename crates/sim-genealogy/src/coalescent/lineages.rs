//! The lineages that are being traced, and the rate at which they recombine.

use std::mem::{swap, take};

use super::genome::Genome;
use super::segments::{self, Segment};
use super::sum_tree::SumTree;

#[derive(Default)]
pub struct Lineage {
    segments: Vec<Segment>,
    /// The genetic positions of its first and last base. A crossover between them splits it, in
    /// a gap too.
    span: [f64; 2],
    pub deme: usize,
}

impl Lineage {
    fn morgans(&self) -> f64 {
        (self.span[1] - self.span[0]).max(0.0)
    }
}

/// Lineages in numbered slots. A freed slot keeps its buffer, so events seldom allocate.
pub struct Lineages<'a> {
    genome: &'a Genome<'a>,
    pub slots: Vec<Lineage>,
    free: Vec<u32>,
    morgans: SumTree,
    spare: Vec<Segment>,
}

impl<'a> Lineages<'a> {
    pub fn new(genome: &'a Genome) -> Self {
        let morgans = SumTree::new(std::iter::empty());
        Self { genome, slots: Vec::new(), free: Vec::new(), morgans, spare: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.slots.iter().flat_map(|lineage| &lineage.segments)
    }

    /// The crossovers that split a lineage, per generation.
    pub fn recombination_rate(&self) -> f64 {
        self.morgans.total()
    }

    /// Starts the lineage of a sample, and returns its slot.
    pub fn add(&mut self, node: u32, deme: usize) -> u32 {
        let slot = self.vacancy();
        let segments = vec![Segment { left: 0, right: self.genome.length, node }];
        let span = self.genome.span(&segments);
        self.slots[slot as usize] = Lineage { segments, span, deme };
        self.reweigh(slot);
        slot
    }

    /// Splits the lineage that covers `point` of the recombination rate, and returns the slot of
    /// its right part.
    pub fn recombine(&mut self, point: f64) -> Option<u32> {
        let (slot, offset) = self.morgans.find(point)?;
        let new = self.vacancy();
        let [head, tail] = self.slots.get_disjoint_mut([slot, new as usize]).ok()?;
        let (first, end) = (head.segments[0].left, head.segments[head.segments.len() - 1].right);
        let breakpoint = self.genome.base_after(head.span[0] + offset).clamp(first + 1, end - 1);
        segments::split(&mut head.segments, breakpoint, &mut tail.segments);
        tail.deme = head.deme;
        tail.span = [self.genome.morgans_at(tail.segments[0].left), head.span[1]];
        head.span[1] = self.genome.morgans_at(head.segments[head.segments.len() - 1].right - 1);
        self.reweigh(slot as u32);
        self.reweigh(new);
        Some(new)
    }

    /// Replaces the lineage `kept` by its common ancestor with `gone`. See [`segments::merge`].
    pub fn merge(&mut self, kept: u32, gone: u32, parent: u32, edges: &mut Vec<Segment>) {
        let pair = self.slots.get_disjoint_mut([kept as usize, gone as usize]);
        let [a, b] = pair.expect("a lineage does not merge with itself");
        segments::merge([&mut a.segments, &mut b.segments], parent, &mut self.spare, edges);
        swap(&mut a.segments, &mut self.spare);
        b.segments.clear();
        let [start, end] = take(&mut b.span);
        a.span = [a.span[0].min(start), a.span[1].max(end)];
        self.free.push(gone);
        self.reweigh(kept);
        self.reweigh(gone);
    }

    /// Drops the bases that have found their common ancestor, if `drop_finished`, and packs the
    /// lineages that are left into the first slots.
    pub fn tidy(&mut self, drop_finished: bool) {
        let finished = if drop_finished { segments::covered_once(self.segments()) } else { vec![] };
        if !finished.is_empty() {
            for lineage in &mut self.slots {
                segments::subtract(&lineage.segments, &finished, &mut self.spare);
                swap(&mut lineage.segments, &mut self.spare);
                lineage.span = self.genome.span(&lineage.segments);
            }
        }
        self.slots.retain(|lineage| !lineage.segments.is_empty());
        self.free.clear();
        self.rebuild();
    }

    fn vacancy(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.slots.push(Lineage::default());
            if self.slots.len() > self.morgans.capacity() {
                self.rebuild();
            }
            self.slots.len() as u32 - 1
        })
    }

    fn reweigh(&mut self, slot: u32) {
        self.morgans.set(slot as usize, self.slots[slot as usize].morgans());
    }

    fn rebuild(&mut self) {
        self.morgans = SumTree::new(self.slots.iter().map(Lineage::morgans));
    }
}
