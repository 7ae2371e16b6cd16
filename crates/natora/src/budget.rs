//! Work that is counted in steps, so that a search ends at the same place on any machine.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use base::{Cancelled, Progress};

/// The steps between two looks at the clock and the caller: a few milliseconds.
const POLL: u64 = 1 << 22;

/// What the searches of one stage share: their progress, and the reasons to stop early.
pub struct Supervisor<'a> {
    progress: Progress<'a>,
    stage: &'static str,
    expected: u64,
    deadline: Option<Instant>,
    spent: AtomicU64,
    cancelled: AtomicBool,
}

impl<'a> Supervisor<'a> {
    pub fn new(progress: Progress<'a>, stage: &'static str, expected: u64) -> Self {
        let (spent, cancelled) = Default::default();
        Self { progress, stage, expected, deadline: None, spent, cancelled }
    }

    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    pub fn budget(&self, steps: u64) -> Budget<'_> {
        let left = if self.must_stop() { 0 } else { steps };
        Budget { supervisor: self, left, unreported: 0 }
    }

    pub fn must_stop(&self) -> bool {
        self.cancelled.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Reports the steps that were taken, and fails if the caller has ever cancelled.
    pub fn report(&self, steps: u64) -> Result<(), Cancelled> {
        let spent = self.spent.fetch_add(steps, Relaxed) + steps;
        if self.progress.report(self.stage, spent as f64 / self.expected.max(1) as f64).is_err() {
            self.cancelled.store(true, Relaxed);
        }
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}

/// The steps that one search has left.
pub struct Budget<'a> {
    supervisor: &'a Supervisor<'a>,
    left: u64,
    unreported: u64,
}

impl Budget<'_> {
    #[inline]
    pub fn spend(&mut self, steps: usize) {
        self.left = self.left.saturating_sub(steps as u64);
        self.unreported += steps as u64;
        if self.unreported >= POLL {
            self.poll();
        }
    }

    #[cold]
    fn poll(&mut self) {
        let steps = std::mem::take(&mut self.unreported);
        if self.supervisor.report(steps).is_err() || self.supervisor.must_stop() {
            self.left = 0;
        }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}
