//! Working with the GIL released, until Ctrl-C.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use base::Progress;
use commands::Error;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::raised;

/// How often Python's signal handlers get to run.
const PATIENCE: Duration = Duration::from_millis(50);

/// New threads. A pool that outlived a call would hang a child that `multiprocessing` forks.
pub fn pool(threads: Option<NonZero<u16>>) -> PyResult<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.map_or(0, |all| all.get().into()));
    builder
        .build()
        .map_err(|error| raised(Error::Usage(format!("{error}; ask for fewer --threads"))))
}

/// Runs `job` on the pool. Handlers run only on Python's main thread, so this one waits and asks
/// them; if one raises, the job is cancelled, and that exception is raised once it has stopped.
pub fn run<T: Send>(
    py: Python,
    pool: &ThreadPool,
    job: impl FnOnce(Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let stop = AtomicBool::new(false);
    let report = |_: &str, _| match stop.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let (mut outcome, mut signal) = (None, None);
    py.detach(|| {
        let (working, finished) = channel::<()>();
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _until_done = working;
                outcome = Some(job(Progress::new(&report)));
            });
            while signal.is_none()
                && finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
            {
                signal = Python::attach(|py| py.check_signals().err());
            }
            stop.store(true, Ordering::Relaxed);
        });
    });
    match signal {
        Some(signal) => Err(signal),
        None => outcome.expect("the scope ends after its job").map_err(raised),
    }
}
