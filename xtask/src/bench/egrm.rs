//! The eGRM, and reading genealogies.

use super::job::Rival::{Job as Own, Script};
use super::job::{JOB, Job};

const fn matrices(count: f64, rows: f64) -> Option<f64> {
    Some(count * 8.0 * rows * rows + 300e6)
}

const COHORT: (&str, &str) = ("inputs.py", "cohort.trees");
const MAIN: &str = "5,288 haplotypes, 110,718 trees";
const EGRM_PER_TREE: &str = "egrm cohort.trees";

pub const EGRM: &[Job] = &[
    Job {
        name: MAIN,
        inputs: &[COHORT],
        arguments: "egrm cohort.trees --ploidy 1 --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 5288.0),
        rivals: &[
            ("tskit, α = 0", Script("tskit cohort.trees", 1.0), Some(10.0)),
            ("egrm, scaled up", Script(EGRM_PER_TREE, 110_718.0), Some(5000.0)),
            (
                "arg-needle-lib, scaled up",
                Script("arg-needle cohort.trees", 110_718.0),
                Some(5000.0),
            ),
        ],
    },
    Job {
        name: "the same on two threads",
        arguments: "egrm cohort.trees --ploidy 1 --threads 2 -o out/k.grm.bin",
        memory: matrices(1.0, 5288.0),
        rivals: &[("one thread", Own(MAIN), Some(1.7))],
        ..JOB
    },
    Job {
        name: "as 2,644 diploids",
        arguments: "egrm cohort.trees --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 2644.0),
        rivals: &[("haploid", Own(MAIN), Some(1.0))],
        ..JOB
    },
    Job {
        name: "haploid, with the varGRM",
        arguments: "egrm cohort.trees --ploidy 1 --threads 1 -o out/k.grm.bin --variance out/v.grm.bin",
        memory: matrices(2.0, 5288.0),
        ..JOB
    },
    Job {
        name: "diploid, with the varGRM",
        arguments: "egrm cohort.trees --threads 1 -o out/k.grm.bin --variance out/v.grm.bin",
        memory: matrices(2.0, 2644.0),
        ..JOB
    },
    Job {
        name: "haploid, 10 epochs",
        arguments: "egrm cohort.trees --ploidy 1 --threads 1 -o out/k.grm.bin \
                    --epochs 0,30,100,300,1000,2000,5000,10000,20000,50000,inf",
        memory: matrices(10.0, 5288.0),
        ..JOB
    },
    Job {
        name: "200 haplotypes, 33 Mb",
        inputs: &[("inputs.py", "small.trees")],
        arguments: "egrm small.trees --ploidy 1 --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 200.0),
        rivals: &[("tskit, α = 0", Script("tskit small.trees", 1.0), Some(2.0))],
    },
    Job {
        name: "20,000 haplotypes, 33 Mb",
        inputs: &[("inputs.py", "large.trees")],
        arguments: "egrm large.trees --ploidy 1 --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 20_000.0),
        ..JOB
    },
    Job {
        name: "tsinfer ARG, 5,288 haplotypes, 2 Mb",
        inputs: &[("inputs.py", "tsinfer.trees")],
        arguments: "egrm tsinfer.trees --ploidy 1 --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 5288.0),
        rivals: &[("tskit, α = 0", Script("tskit tsinfer.trees", 1.0), Some(2.0))],
    },
];

const RELATE: &str = "Relate, 2,644 diploids, 554 trees, gzipped";

pub const FORMATS: &[Job] = &[
    Job {
        name: RELATE,
        inputs: &[COHORT, ("inputs.py", "relate.anc.gz")],
        arguments: "egrm relate.anc.gz --ploidy 2 --threads 1 -o out/k.grm.bin",
        memory: matrices(1.0, 2644.0),
        rivals: &[("egrm, scaled up", Script(EGRM_PER_TREE, 554.0), Some(100.0))],
    },
    Job {
        name: "the same on two threads",
        arguments: "egrm relate.anc.gz --ploidy 2 --threads 2 -o out/k.grm.bin",
        rivals: &[("one thread", Own(RELATE), None)],
        ..JOB
    },
    Job {
        name: "load a .tsz of 110,718 trees",
        inputs: &[("inputs.py", "cohort.tsz")],
        arguments: "egrm cohort.tsz --region 0:1 --ploidy 8 --threads 1 -o out/k.npy",
        rivals: &[("tszip", Script("tszip cohort.tsz", 1.0), Some(1.0))],
        ..JOB
    },
    Job {
        name: "load 1,000 Newick trees of 500 tips",
        inputs: &[("inputs.py", "trees.nwk")],
        arguments: "info trees.nwk --threads 1",
        rivals: &[("DendroPy", Script("dendropy trees.nwk", 1.0), Some(20.0))],
        ..JOB
    },
];
