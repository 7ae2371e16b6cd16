//! Sampling trees beside MrBayes, and a whole study from alignment to hits.

use super::job::Rival::Prints;
use super::job::{JOB, Job};
use super::peers::Peers;

pub fn prepare(peers: &Peers) -> anyhow::Result<()> {
    peers.debian(&["mrbayes"])?;
    peers.environment("numpy", &["numpy"])?;
    peers.once("alignments", || {
        for (name, tips, evolution) in [
            ("close", 100, "--sites 2000 --rate 0.15"),
            ("saturated", 100, "--sites 2000 --rate 3"),
            ("bits", 467, "--sites 100000 --rate 0.013 --model binary"),
            ("bases", 467, "--sites 100000 --rate 0.013"),
        ] {
            peers.coalescent(tips, 1, "clock.trees")?;
            peers.argkin(&format!(
                "sim alignment clock.trees {evolution} --seed 1 -o {name}.fasta"
            ))?;
        }
        for file in ["bits.fasta", "bases.fasta"] {
            let genomes = peers.sequences(file)?;
            peers.write_columns(file, &genomes, &Peers::variable_sites(&genomes)[..9848])?;
        }
        peers.argkin("sim trait bases.fasta --causal 5 --seed 1 -o bases.pheno").map(drop)
    })
}

macro_rules! job {
    ($name:literal, $file:literal, $model:literal, $generations:literal) => {
        Job {
            name: $name,
            arguments: concat!(
                "phylo ",
                $file,
                " --prior uniform --threads 1 -o out/trees.nex --model ",
                $model
            ),
            rivals: &[(
                "MrBayes, for the same ESS",
                Prints(concat!(
                    "./numpy/bin/python scripts/mrbayes.py ",
                    $file,
                    " out/trees.nex ",
                    $generations
                )),
                Some(5.0),
            )],
            ..JOB
        }
    };
}

pub const JOBS: &[Job] = &[
    job!("30 × 500, binary", "reference/limu/sim30/binary.fasta", "binary", 800000),
    job!("100 × 2,000, JC69", "close.fasta", "jc69", 200000),
    job!("the same, saturated", "saturated.fasta", "jc69", 120000),
    job!("467 × 9,848 SNPs, binary", "bits.fasta", "binary", 240000),
    Job {
        name: "`limu` from 467 × 9,848 SNPs to hits, GTR+G, two threads",
        arguments: "limu bases.fasta --pheno bases.pheno --threads 2 -o out/tests.tsv",
        ..JOB
    },
];
