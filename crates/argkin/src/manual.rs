//! Shell completions and man pages, made from the flag definitions.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base::output::Outputs;
use base::words::count;
use base::{FileError, InFile};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use commands::{Error, Summary};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a script with which a shell completes commands and flags
    #[command(
        after_help = "Example:\n  argkin completions bash > ~/.local/share/bash-completion/completions/argkin"
    )]
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Write a man page for each command
    #[command(after_help = "Example:\n  argkin man -o ~/.local/share/man/man1")]
    Man {
        /// The folder for the pages, which is made if it is missing
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
}

impl Command {
    pub fn run(&self) -> Result<Summary, Error> {
        match self {
            Self::Completions { shell } => {
                // Writing to the terminal directly would panic on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut crate::command(), "argkin", &mut script);
                crate::print(String::from_utf8_lossy(&script)).map(|()| Summary::default())
            }
            Self::Man { output } => {
                let pages = count(write_pages(output)?, "page");
                let notes = vec![format!("Wrote {pages} in {}", output.display())];
                Ok(Summary { notes, ..Summary::default() })
            }
        }
    }
}

fn write_pages(folder: &Path) -> Result<usize, FileError> {
    fs::create_dir_all(folder).in_file(folder)?;
    let mut root = crate::command().disable_help_subcommand(true);
    root.build();
    let (mut waiting, mut outputs) = (vec![&root], Outputs::default());
    while let Some(command) = waiting.pop() {
        waiting.extend(command.get_subcommands());
        let page = Man::new(command.clone().after_help(None))
            .source(concat!("argkin ", env!("CARGO_PKG_VERSION")));
        let path = folder.join(page.get_filename());
        let mut file = io::BufWriter::new(outputs.create(&path)?);
        page.render(&mut file)
            .and_then(|()| example(command).to_writer(&mut file))
            .and_then(|()| file.flush())
            .in_file(&path)?;
    }
    Ok(outputs.commit()?.len())
}

/// The help's example with its lines unfilled; left to itself, `Man` would run them together.
fn example(command: &clap::Command) -> Roff {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    roff.control("SH", ["EXAMPLE"]).control("nf", []);
    for line in text.lines().skip(1) {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
    roff
}
