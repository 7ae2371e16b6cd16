//! A graph that shrinks under exact reductions, and the log that undoes them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use crate::budget::{Budget, Supervisor};
use crate::graph::Graph;

/// The costly rules stop after this many steps, and this many more for each edge and vertex.
const STEPS: u64 = 1 << 30;
const STEPS_PER_EDGE: u64 = 64;
/// Passes of the costliest rule go on while one test in this many removes a vertex. In a large
/// graph, that is judged after each stretch of tests.
const WORTHWHILE: usize = 100;
const LONGEST_PASS: usize = 1 << 15;

/// All that the rules ask of a vertex, in half a cache line.
#[derive(Clone, Copy)]
pub struct Vertex {
    /// 0 once it is gone.
    pub weight: u64,
    /// Its neighbours' place in the arena. Those that are gone are dropped when next seen.
    pub start: usize,
    pub listed: u32,
    pub degree: u32,
    pub mark: u32,
    pub is_queued: bool,
}

impl Vertex {
    #[inline]
    pub fn places(&self) -> Range<usize> {
        self.start..self.start + self.listed as usize
    }
}

/// How to decide a vertex, once all that were left after it are decided.
pub enum Step {
    /// Keep it, unless one of these is kept.
    KeepUnless(usize, Vec<u32>),
    /// One neighbour of `middle` came to stand for both; keep either them or it.
    Fold { middle: usize, merged: usize, absorbed: usize },
}

pub struct Reducer<'a> {
    pub vertices: Vec<Vertex>,
    pub arena: Vec<u32>,
    pub budget: Budget<'a>,
    /// Scratch space, one for each vertex.
    pub pressure: Vec<u64>,
    queue: VecDeque<u32>,
    log: Vec<Step>,
    mark: u32,
    left: usize,
    gained: u128,
}

impl<'a> Reducer<'a> {
    pub fn new(graph: &Graph, weights: &[u64], supervisor: &'a Supervisor) -> Self {
        let vertex = |v| {
            let (start, degree) = (graph.starts[v], graph.degree(v) as u32);
            Vertex { weight: weights[v], start, listed: degree, degree, mark: 0, is_queued: true }
        };
        // A vertex with few neighbours is quick to test, and likely to settle those with many.
        let mut queue: Vec<_> = (0..graph.len() as u32).collect();
        queue.sort_by_key(|&v| graph.degree(v as usize));
        let mut reducer = Self {
            vertices: (0..graph.len()).map(vertex).collect(),
            arena: graph.targets.clone(),
            budget: supervisor.budget(STEPS + STEPS_PER_EDGE * graph.size()),
            pressure: vec![0; graph.len()],
            queue: queue.into(),
            log: Vec::new(),
            mark: 0,
            left: graph.len(),
            gained: 0,
        };
        (0..graph.len()).filter(|&v| weights[v] == 0).for_each(|v| reducer.remove(v));
        reducer
    }

    /// Applies every rule until little or nothing changes.
    pub fn reduce(&mut self) {
        let mut scratch = Vec::new();
        self.settle(&mut scratch);
        let mut turns = (0..self.vertices.len()).cycle();
        while self.left > 0 && !self.budget.is_spent() {
            let (before, mut tested) = (self.left, 0);
            for v in turns.by_ref().take(self.vertices.len()) {
                if !self.is_left(v) {
                    continue;
                }
                if self.is_unconfined(v, &mut scratch) {
                    self.remove(v);
                    self.settle(&mut scratch);
                }
                tested += 1;
                if tested == LONGEST_PASS || self.budget.is_spent() {
                    break;
                }
            }
            if (before - self.left) * WORTHWHILE < tested {
                break;
            }
        }
    }

    /// An independent set, by removing the vertex with most neighbours for its weight whenever no
    /// quick rule applies (Chang, Li and Zhang 2017).
    pub fn peel(mut self) -> Vec<bool> {
        let cost = |vertex: &Vertex| (vertex.degree as f32 / vertex.weight as f32).to_bits();
        let costs = self.vertices.iter().map(cost).zip((0u32..).map(Reverse));
        let (mut costliest, mut scratch) = (BinaryHeap::from_iter(costs), Vec::new());
        while self.left > 0
            && let Some((queued, Reverse(v))) = costliest.pop()
        {
            match &self.vertices[v as usize] {
                Vertex { weight: 0, .. } => {}
                vertex if cost(vertex) < queued => costliest.push((cost(vertex), Reverse(v))),
                _ => {
                    self.remove(v as usize);
                    self.settle(&mut scratch);
                }
            }
        }
        let mut kept = vec![false; self.vertices.len()];
        self.lift(&mut kept);
        kept
    }

    /// Applies the quick rules to each vertex whose surroundings have changed.
    fn settle(&mut self, scratch: &mut Vec<usize>) {
        while let Some(v) = self.queue.pop_front().map(|v| v as usize) {
            self.vertices[v].is_queued = false;
            if self.is_left(v) && (self.vertices[v].degree < 2 || !self.budget.is_spent()) {
                self.apply_quick_rules(v, scratch);
            }
        }
    }

    /// The vertices that are left, their graph and their weights.
    pub fn kernel(&self) -> (Vec<usize>, Graph, Vec<u64>) {
        let left: Vec<_> = (0..self.vertices.len()).filter(|&v| self.is_left(v)).collect();
        let mut places = vec![None; self.vertices.len()];
        left.iter().zip(0..).for_each(|(&v, place)| places[v] = Some(place));
        let graph =
            Graph::from_lists(left.iter().map(|&v| self.listed(v).filter_map(|u| places[u])));
        let weights = left.iter().map(|&v| self.vertices[v].weight).collect();
        (left, graph, weights)
    }

    /// The weight that [`lift`](Self::lift) adds to any independent set of the kernel.
    pub fn gained(&self) -> u128 {
        self.gained
    }

    /// Turns an independent set of the kernel into one of the whole graph.
    pub fn lift(&self, kept: &mut [bool]) {
        for step in self.log.iter().rev() {
            match *step {
                Step::KeepUnless(v, ref rivals) => {
                    kept[v] = !rivals.iter().any(|&u| kept[u as usize]);
                }
                Step::Fold { middle, merged, absorbed } => {
                    (kept[absorbed], kept[middle]) = (kept[merged], !kept[merged]);
                }
            }
        }
    }

    pub fn record(&mut self, step: Step, gain: u64) {
        self.log.push(step);
        self.gained += u128::from(gain);
    }

    #[inline]
    pub fn is_left(&self, v: usize) -> bool {
        self.vertices[v].weight > 0
    }

    /// The neighbours, and perhaps some that are gone.
    #[inline]
    pub fn listed(&self, v: usize) -> impl Iterator<Item = usize> + use<'_> {
        self.arena[self.vertices[v].places()].iter().map(|&u| u as usize)
    }

    /// Drops from a vertex's list those that are gone.
    #[inline]
    pub fn tidy(&mut self, v: usize) {
        let Vertex { start, listed, degree, .. } = self.vertices[v];
        if listed > degree {
            let mut end = start;
            for at in self.vertices[v].places() {
                self.arena[end] = self.arena[at];
                end += usize::from(self.is_left(self.arena[at] as usize));
            }
            self.vertices[v].listed = degree;
        }
    }

    /// A mark that no vertex has yet.
    pub fn new_mark(&mut self) -> u32 {
        if self.mark == u32::MAX {
            self.vertices.iter_mut().for_each(|vertex| vertex.mark = 0);
            self.mark = 0;
        }
        self.mark += 1;
        self.mark
    }

    #[inline]
    pub fn enqueue(&mut self, v: usize) {
        if !std::mem::replace(&mut self.vertices[v].is_queued, true) {
            self.queue.push_back(v as u32);
        }
    }

    pub fn remove(&mut self, v: usize) {
        self.vertices[v].weight = 0;
        self.left -= 1;
        for at in self.vertices[v].places() {
            let u = self.arena[at] as usize;
            if self.is_left(u) {
                self.vertices[u].degree -= 1;
                self.enqueue(u);
            }
        }
    }
}
