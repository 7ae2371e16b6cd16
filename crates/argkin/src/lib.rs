//! argkin's command line: flags, a progress bar and exit codes, over the `commands` crate.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let [tree, matrix] = ["tree.nwk", "k.tsv"].map(|name| folder.path().join(name).display().to_string());
//! std::fs::write(&tree, "((a:1,b:1):2,c:3);")?;
//! assert_eq!(argkin::run(["argkin", "egrm", &tree, "-o", &matrix]), 0);
//! assert_eq!(std::fs::read_to_string(matrix)?.lines().count(), 4);
//!
//! assert_eq!(argkin::run(["argkin", "info", "no-such-file.trees"]), 1);
//! # Ok::<(), std::io::Error>(())
//! ```

mod flags;
mod lmm;
mod manual;
mod pictures;
mod plots;
mod prune;
mod terminal;

use std::ffi::OsString;
use std::io::{self, Write};

use base::{FileError, Progress};
use clap::{CommandFactory, Parser};
use commands::{Error, Summary, sim};

use flags::{Command, Flags, Simulation};
use terminal::Terminal;

/// Every command and flag, from which the help, the completions and the man pages are made.
pub fn command() -> clap::Command {
    Flags::command()
}

/// Runs a command line, whose first word is the program's name. Returns the exit code: 0, 1 for
/// bad input, or 2 for bad usage. Ctrl-C ends the process, which a shell shows as 130.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let flags = match Flags::try_parse_from(words) {
        Ok(flags) => flags,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let (message, code) = match on_threads(&flags) {
        Ok(_) if flags.quiet => (String::new(), 0),
        Ok(summary) => (summary.to_string(), 0),
        Err(Error::Cancelled(_)) => {
            ("Stopped; nothing was written\n".into(), terminal::INTERRUPTED)
        }
        Err(error @ Error::Input(_)) => (format!("error: {error}\n"), 1),
        Err(error @ Error::Usage(_)) => (format!("error: {error}\n"), 2),
    };
    // If standard error is closed, there is nobody to tell.
    let _ = io::stderr().write_all(message.as_bytes());
    terminal::pass_on_signal();
    code
}

fn on_threads(flags: &Flags) -> Result<Summary, Error> {
    let terminal = Terminal::new(flags.quiet);
    let report = |stage: &str, done| terminal.report(stage, done);
    let threads = flags.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::Usage(format!("{error}; ask for fewer --threads")))?;
    pool.install(|| dispatch(&flags.command, Progress::new(&report)))
}

fn dispatch(command: &Command, progress: Progress) -> Result<Summary, Error> {
    match command {
        Command::Egrm(options) => {
            options.run(|all| &mut all.output.overview, commands::egrm::run, progress)
        }
        Command::Grm(options) => {
            options.run(|all| &mut all.output.overview, commands::grm::run, progress)
        }
        Command::Pca(options) => options.run(progress),
        Command::Compare(options) => {
            let (report, summary) = commands::compare::run(options, progress)?;
            print(report).map(|()| summary)
        }
        Command::Prune(command) => command.run(progress),
        Command::Lmm(command) => command.run(progress),
        Command::Phylo(options) => Ok(commands::phylo::run(options, progress)?.commit()?.1),
        Command::Convert(options) => commands::convert::run(options, progress),
        Command::Sim(simulation) => match &**simulation {
            Simulation::Arg(options) => sim::arg::run(options, progress),
            Simulation::Mutations(options) => sim::mutations::run(options, progress),
            Simulation::Pedigree(options) => sim::pedigree::run(options, progress),
            Simulation::Trait(options) => sim::traits::run(options, progress),
            Simulation::Alignment(options) => sim::alignment::run(options, progress),
        },
        Command::Merge(options) => options.merge(progress),
        Command::Info(options) => {
            print(commands::info::run(options, progress)?).map(|()| Summary::default())
        }
        Command::Manual(command) => command.run(),
    }
}

/// A reader that has closed the pipe has all that it wants.
fn print(report: impl std::fmt::Display) -> Result<(), Error> {
    match write!(io::stdout(), "{report}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(FileError::from(error).in_file("standard output").into())
        }
        _ => Ok(()),
    }
}
