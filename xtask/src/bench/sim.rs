//! The simulators.

use super::job::Rival::Script;
use super::job::{JOB, Job};

pub const SIM: &[Job] = &[
    Job {
        name: "2,644 diploids × 33 Mb",
        arguments: "sim arg --individuals 2644 --length 33e6 --seed 1 --threads 1 -o out/a.trees",
        rivals: &[("msprime", Script("msprime cohort", 1.0), Some(2.0))],
        ..JOB
    },
    Job {
        name: "`grid`, 1,250 diploids × 30 Mb",
        arguments: "sim arg --demography grid --individuals 1250 --length 30e6 --seed 1 --threads 1 -o out/a.trees",
        rivals: &[("msprime", Script("msprime grid", 1.0), Some(2.0))],
        ..JOB
    },
    Job {
        name: "100,000 diploids × 10 Mb",
        arguments: "sim arg --individuals 100000 --length 10e6 --seed 1 --threads 1 -o out/a.trees",
        memory: Some(2e9),
        ..JOB
    },
    Job {
        name: "pair list of 100,000 people in 5 generations",
        arguments: "sim pedigree --generations 5 --size 20000 --unrelated 0.2 --half-siblings 0.1 --seed 1 --threads 1 -o out/k.pairs",
        ..JOB
    },
];
