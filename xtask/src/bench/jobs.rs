//! What is timed, beside what, and how much faster argkin must be.

use Rival::{Job as Own, Plink, Script};

/// What a job is compared with.
#[derive(Clone, Copy)]
pub enum Rival {
    /// The arguments of `timings.py`, and a factor on the time that it prints.
    Script(&'static str, f64),
    /// The arguments of PLINK 2, which runs on one thread.
    Plink(&'static str),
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

const JOB: Job = Job { name: "", inputs: &[], arguments: "", memory: None, rivals: &[] };

pub const GROUPS: &[(&str, &[Job])] =
    &[("egrm", EGRM), ("formats", FORMATS), ("grm", GRM), ("sim", SIM)];

const fn matrices(count: f64, rows: f64) -> Option<f64> {
    Some(count * 8.0 * rows * rows + 300e6)
}

const COHORT: (&str, &str) = ("inputs.py", "cohort.trees");
const MAIN: &str = "5,288 haplotypes, 110,718 trees";
const EGRM_PER_TREE: &str = "egrm cohort.trees";

const EGRM: &[Job] = &[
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

const FORMATS: &[Job] = &[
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

const GRM: &[Job] = &[
    Job {
        name: "GRM, 5,000 × 50,000",
        inputs: &[("genotype_inputs.py", "complete.bed")],
        arguments: "grm complete.bed --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile complete --make-grm-bin"), Some(2.5))],
        ..JOB
    },
    Job {
        name: "the same on two threads",
        arguments: "grm complete.bed --threads 2 -o out/k.grm.bin",
        rivals: &[("one thread", Own("GRM, 5,000 × 50,000"), None)],
        ..JOB
    },
    Job {
        name: "GRM, 1% missing",
        inputs: &[("genotype_inputs.py", "missing.bed")],
        arguments: "grm missing.bed --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile missing --make-grm-bin"), Some(2.5))],
        ..JOB
    },
    Job {
        name: "GRM, 1% missing, from VCF",
        inputs: &[("genotype_inputs.py", "text.vcf.gz")],
        arguments: "grm text.vcf.gz --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--vcf text.vcf.gz --make-grm-bin"), Some(2.0))],
        ..JOB
    },
    Job {
        name: "KING, 5,000 × 50,000",
        arguments: "grm complete.bed --method king --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile complete --make-king triangle bin4"), Some(3.0))],
        ..JOB
    },
    Job {
        name: "KING, 1% missing",
        arguments: "grm missing.bed --method king --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile missing --make-king triangle bin4"), Some(3.0))],
        ..JOB
    },
    Job {
        name: "GRM, 200 × 500,000",
        inputs: &[("genotype_inputs.py", "few.bed")],
        arguments: "grm few.bed --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile few --make-grm-bin"), Some(2.0))],
        ..JOB
    },
    Job {
        name: "KING, 200 × 500,000",
        arguments: "grm few.bed --method king --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile few --make-king triangle bin4"), Some(2.0))],
        ..JOB
    },
    Job {
        name: "GRM, 20,000 × 10,000",
        inputs: &[("genotype_inputs.py", "many.bed")],
        arguments: "grm many.bed --threads 1 -o out/k.grm.bin",
        ..JOB
    },
    Job {
        name: "GRM of sequence data, mostly rare",
        inputs: &[("genotype_inputs.py", "sequence.bed")],
        arguments: "grm sequence.bed --threads 1 -o out/k.grm.bin",
        ..JOB
    },
];

const SIM: &[Job] = &[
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
