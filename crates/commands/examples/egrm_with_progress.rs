//! Does what `argkin egrm` does, and shows the progress in its own way.
//!
//! `cargo run -p argkin-commands --example egrm_with_progress GENEALOGY OUT`

use std::ops::ControlFlow;
use std::path::PathBuf;

use base::Progress;
use commands::egrm;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output]: [_; 2] =
        words.try_into().map_err(|_| "usage: egrm_with_progress GENEALOGY OUT")?;
    let options =
        egrm::Options { inputs: vec![input.into()], output: output.into(), ..Default::default() };
    let show = |stage: &str, done: f64| {
        eprintln!("{stage}: {:.0}%", 100.0 * done);
        ControlFlow::Continue(())
    };
    let (_, summary) = egrm::run(&options, Progress::new(&show))?.commit()?;
    eprint!("{summary}");
    Ok(())
}
