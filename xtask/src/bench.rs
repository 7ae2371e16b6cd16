//! Whole-process timings beside the peers, in one run. Peers and inputs are kept in `target/bench`.

mod jobs;
mod peers;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, ensure};
use xshell::{Shell, cmd};

use jobs::{GROUPS, Job, Rival};
use peers::Peers;

/// argkin's time is the least of this many runs, and so is that of a peer that is quick.
const RUNS: usize = 5;
const QUICK_SECONDS: f64 = 5.0;

pub fn run(wanted: &[String]) -> anyhow::Result<()> {
    let names: Vec<_> = GROUPS.iter().map(|(name, _)| *name).collect();
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the groups are {names:?}");
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
    let shell = Shell::new()?;
    cmd!(shell, "cargo build --release --package argkin").run()?;
    shell.change_dir(shell.create_dir(metadata.target_directory.join("bench"))?);
    let peers = Peers::install(&shell, metadata.workspace_root.join("benches/peers").into())?;
    let argkin = metadata.target_directory.join("release/argkin").into_string();
    let mut bench = Bench { shell: &shell, peers, argkin, seconds: HashMap::new() };
    for (name, jobs) in
        GROUPS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        jobs.iter().flat_map(|job| job.inputs).try_for_each(|input| bench.peers.make(input))?;
        println!(
            "\n`{name}`:\n\n| job | argkin | peak memory | beside | its time | argkin is | target |"
        );
        println!("| --- | ---: | ---: | --- | ---: | ---: | --- |");
        jobs.iter().try_for_each(|job| bench.print_rows(job))?;
    }
    Ok(())
}

struct Bench<'a> {
    shell: &'a Shell,
    peers: Peers<'a>,
    argkin: String,
    /// The time of each job so far, and of each peer's script.
    seconds: HashMap<&'static str, f64>,
}

impl Bench<'_> {
    /// The seconds and peak bytes of a command that writes into the folder `out`.
    fn time(&self, program: &str, arguments: &str) -> anyhow::Result<(f64, f64)> {
        self.shell.remove_path("out")?;
        self.shell.create_dir("out")?;
        let (arguments, start) = (arguments.split_whitespace(), Instant::now());
        cmd!(self.shell, "time -f %M -o out/peak {program} {arguments...}")
            .quiet()
            .ignore_stdout()
            .run()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((seconds, 1024.0 * self.shell.read_file("out/peak")?.trim().parse::<f64>()?))
    }

    fn time_rival(&mut self, rival: Rival) -> anyhow::Result<f64> {
        let least = |once: &dyn Fn() -> anyhow::Result<f64>| {
            let first = once()?;
            (1..if first < QUICK_SECONDS { RUNS } else { 1 })
                .try_fold(first, |least, _| Ok(least.min(once()?)))
        };
        match rival {
            Rival::Job(name) => {
                self.seconds.get(name).copied().context("a job is compared with a later one")
            }
            Rival::Plink(arguments) => {
                let arguments = format!("{arguments} --threads 1 --out out/k");
                least(&|| Ok(self.time("plink2", &arguments)?.0))
            }
            Rival::Script(arguments, times) => {
                if !self.seconds.contains_key(arguments) {
                    self.seconds.insert(arguments, least(&|| self.peers.seconds(arguments))?);
                }
                Ok(times * self.seconds[arguments])
            }
        }
    }

    fn print_rows(&mut self, job: &Job) -> anyhow::Result<()> {
        let arguments = format!("{} --quiet", job.arguments);
        let runs = (0..RUNS)
            .map(|_| self.time(&self.argkin, &arguments))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let (seconds, peak) =
            runs.iter().fold((f64::MAX, 0.0), |(a, b), run| (run.0.min(a), run.1.max(b)));
        self.seconds.insert(job.name, seconds);
        let verdict = |met| if met { "met" } else { "**missed**" };
        let limit = job.memory.map_or(String::new(), |most| {
            format!(" of {:.0} ({})", most / 1e6, verdict(peak <= most))
        });
        let mut ours =
            format!("{} | {} s | {:.0} MB{limit}", job.name, digits(seconds), peak / 1e6);
        for &(name, rival, target) in job.rivals {
            let theirs = self.time_rival(rival)?;
            let ratio = theirs / seconds;
            let target = target.map_or(String::new(), |target| {
                format!("{target}× ({})", verdict(ratio >= target))
            });
            println!("| {ours} | {name} | {} s | {}× | {target} |", digits(theirs), digits(ratio));
            ours = "| |".into();
        }
        if job.rivals.is_empty() {
            println!("| {ours} | | | | |");
        }
        Ok(())
    }
}

/// Three significant digits, or all that stand before the point.
fn digits(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize)
}
