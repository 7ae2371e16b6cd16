//! Whole-process timings beside the peers, in one run. Peers and inputs are kept in `target/bench`.

mod alignments;
mod egrm;
mod grm;
mod job;
mod limu;
mod lmm;
mod pca;
pub mod peers;
mod phylo;
mod prune;
mod sim;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, ensure};
use xshell::{Shell, cmd};

use job::{Job, Rival};
use peers::Peers;

/// Installs a group's peers, and makes the inputs that no script does.
type Prepare = fn(&Peers) -> anyhow::Result<()>;

const GROUPS: &[(&str, Prepare, &[Job])] = &[
    ("egrm", peers::common, egrm::EGRM),
    ("formats", peers::common, egrm::FORMATS),
    ("grm", peers::common, grm::GRM),
    ("pca", pca::prepare, pca::JOBS),
    ("sim", peers::common, sim::SIM),
    ("prune", prune::prepare, prune::JOBS),
    ("lmm", lmm::prepare, lmm::JOBS),
    ("limu", limu::prepare, limu::JOBS),
    ("phylo", phylo::prepare, phylo::JOBS),
];

/// A time is the least of this many runs, or of as many as start within the seconds.
const RUNS: usize = 5;
const PATIENCE: f64 = 10.0;

fn least(mut once: impl FnMut() -> anyhow::Result<f64>) -> anyhow::Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < RUNS && start.elapsed().as_secs_f64() < PATIENCE {
        times.push(once()?);
    }
    Ok(times.into_iter().fold(f64::MAX, f64::min))
}

pub fn run(wanted: &[String]) -> anyhow::Result<()> {
    let names: Vec<_> = GROUPS.iter().map(|(name, ..)| *name).collect();
    ensure!(wanted.iter().all(|name| names.contains(&name.as_str())), "the groups are {names:?}");
    let shell = Shell::new()?;
    let peers = Peers::new(&shell)?;
    let mut bench = Bench { shell: &shell, peers, seconds: HashMap::new() };
    println!("| job | argkin | peak memory | beside | its time | argkin is | target |");
    println!("| --- | ---: | ---: | --- | ---: | ---: | --- |");
    for (name, prepare, jobs) in
        GROUPS.iter().filter(|(name, ..)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        prepare(&bench.peers)?;
        jobs.iter().flat_map(|job| job.inputs).try_for_each(|input| bench.peers.make(input))?;
        println!("| **`{name}`** | | | | | | |");
        jobs.iter().try_for_each(|job| bench.print_rows(job))?;
    }
    Ok(())
}

struct Bench<'a> {
    shell: &'a Shell,
    peers: Peers<'a>,
    /// The time of each job so far, and of each peer's script.
    seconds: HashMap<&'static str, f64>,
}

impl Bench<'_> {
    /// The seconds and peak bytes of a command that writes into the folder `out`.
    fn time(&self, command: &str) -> anyhow::Result<(f64, f64)> {
        self.shell.remove_path("out")?;
        self.shell.create_dir("out")?;
        let (words, start) = (command.split_whitespace(), Instant::now());
        cmd!(self.shell, "time -f %M -o out/peak {words...}").quiet().ignore_stdout().run()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((seconds, 1024.0 * self.shell.read_file("out/peak")?.trim().parse::<f64>()?))
    }

    fn time_rival(&mut self, rival: Rival) -> anyhow::Result<f64> {
        match rival {
            Rival::Job(name) => {
                self.seconds.get(name).copied().context("a job is compared with a later one")
            }
            Rival::Plink(arguments) => {
                least(|| Ok(self.time(&format!("plink2 {arguments} --threads 1 --out out/k"))?.0))
            }
            Rival::Program(command, times) => least(|| Ok(times * self.time(command)?.0)),
            Rival::Prints(command) => least(|| self.peers.seconds(command)),
            Rival::Stated(seconds) => Ok(seconds),
            Rival::Script(arguments, times) => {
                if !self.seconds.contains_key(arguments) {
                    let command = format!("./peers/bin/python scripts/timings.py {arguments}");
                    self.seconds.insert(arguments, least(|| self.peers.seconds(&command))?);
                }
                Ok(times * self.seconds[arguments])
            }
        }
    }

    fn print_rows(&mut self, job: &Job) -> anyhow::Result<()> {
        let mut peak: f64 = 0.0;
        let seconds = least(|| {
            let (seconds, bytes) = self.time(&format!("./argkin {} --quiet", job.arguments))?;
            peak = peak.max(bytes);
            Ok(seconds)
        })?;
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
