//! What is timed, beside what, and how much faster argkin must be.

/// What a job is compared with. Commands run in `target/bench`, where `scripts` is `benches/peers`
/// and `reference` is `ARGKIN_REFERENCE`.
#[derive(Clone, Copy)]
pub enum Rival {
    /// The arguments of `timings.py`, and a factor on the time that it prints.
    Script(&'static str, f64),
    /// A command that prints the seconds that it took, its start-up left out.
    Prints(&'static str),
    /// A command, timed as a whole, and how often it would have to run.
    Program(&'static str, f64),
    /// The arguments of PLINK 2, which runs on one thread.
    Plink(&'static str),
    /// The seconds of a program that is not packaged, and was timed once on a like machine.
    Stated(f64),
    /// An earlier job of argkin's.
    Job(&'static str),
}

pub struct Job {
    pub name: &'static str,
    /// Each input's script and file, in the order in which they must be made.
    pub inputs: &'static [(&'static str, &'static str)],
    pub arguments: &'static str,
    /// The most bytes that it may take.
    pub memory: Option<f64>,
    /// Each with its name and the least ratio of its time to ours.
    pub rivals: &'static [(&'static str, Rival, Option<f64>)],
}

pub const JOB: Job = Job { name: "", inputs: &[], arguments: "", memory: None, rivals: &[] };
