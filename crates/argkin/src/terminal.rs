//! The progress bar, and stopping on a signal.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The exit code that shells give a command that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

/// A run that is shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);
const STEPS: u64 = 1000;

static STOP: AtomicBool = AtomicBool::new(false);

/// If a signal came, dies as by Ctrl-C. A shell goes on with its loop or script after any exit code.
pub fn pass_on_signal() {
    #[cfg(unix)]
    if STOP.load(Ordering::Relaxed) {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}

/// Watches one run.
pub struct Terminal {
    quiet: bool,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Terminal {
    /// A first signal cancels the work, so that half-written files are removed. A second one exits.
    pub fn new(quiet: bool) -> Self {
        STOP.store(false, Ordering::Relaxed);
        // This fails only where a handler is set already, and that one then stays.
        let _ = ctrlc::try_set_handler(|| {
            if STOP.swap(true, Ordering::Relaxed) {
                pass_on_signal();
                std::process::exit(INTERRUPTED.into());
            }
        });
        // With a handler, a write past `ulimit -f` fails as on a full disk, and does not end the process.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(
            signal_hook::consts::SIGXFSZ,
            std::sync::Arc::new(AtomicBool::new(false)),
        );
        Self { quiet, started: Instant::now(), bar: OnceLock::new() }
    }

    /// Shows the progress, if standard error is a terminal, and says whether to go on.
    pub fn report(&self, stage: &str, done: f64) -> ControlFlow<()> {
        if !self.quiet && self.started.elapsed() > PATIENCE {
            let bar = self.bar.get_or_init(|| {
                let style =
                    ProgressStyle::with_template("{msg:>10} {wide_bar} {percent:>3}% {elapsed}");
                ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
            });
            if bar.message() != stage {
                bar.set_message(stage.to_owned());
            }
            bar.set_position((done * STEPS as f64) as u64);
        }
        if STOP.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
