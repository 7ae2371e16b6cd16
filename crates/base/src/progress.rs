//! Reporting progress, and cancelling through the same callback.

use std::ops::{ControlFlow, Range};

/// The caller's callback asked to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

type Callback<'a> = &'a (dyn Fn(&str, f64) -> ControlFlow<()> + Sync);

/// Where a long computation reports its stage and the share of that stage that is done.
///
/// The callback may be called from any thread, and cancels the work by returning `Break`.
/// ```
/// use std::ops::ControlFlow;
///
/// let stop_late = |_: &str, done| if done > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
/// let second_half = base::Progress::new(&stop_late).part(1, 2);
/// assert!(second_half.report("sweeping", 0.0).is_ok());
/// assert!(second_half.report("sweeping", 0.1).is_err());
/// ```
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    callback: Option<Callback<'a>>,
    start: f64,
    width: f64,
}

impl<'a> Progress<'a> {
    /// Reports to nobody and never cancels.
    pub const NONE: Self = Self { callback: None, start: 0.0, width: 1.0 };

    /// Reports to `callback`.
    pub fn new(callback: Callback<'a>) -> Self {
        Self { callback: Some(callback), ..Self::NONE }
    }

    /// The progress of step `index` of `count` equal steps.
    pub fn part(self, index: usize, count: usize) -> Self {
        let count = count.max(1) as f64;
        self.within(index as f64 / count..(index + 1) as f64 / count)
    }

    /// The progress of a step that takes the whole from one share to another.
    pub fn within(self, shares: Range<f64>) -> Self {
        let width = self.width * (shares.end - shares.start);
        Self { start: self.start + self.width * shares.start, width, ..self }
    }

    /// Says that the share `done`, from 0 to 1, of `stage` is finished.
    pub fn report(self, stage: &str, done: f64) -> Result<(), Cancelled> {
        let done = self.start + self.width * done.clamp(0.0, 1.0);
        match self.callback.map(|callback| callback(stage, done)) {
            Some(ControlFlow::Break(())) => Err(Cancelled),
            _ => Ok(()),
        }
    }
}
