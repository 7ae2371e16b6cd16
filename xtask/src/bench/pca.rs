//! PCA and UMAP.

use super::job::Rival::{Plink, Prints, Script};
use super::job::{JOB, Job};
use super::peers::{self, Peers};

pub fn prepare(peers: &Peers) -> anyhow::Result<()> {
    peers::common(peers)?;
    peers.environment("umap", &["umap-learn"])?;
    peers.once("structure", || {
        peers.argkin("sim arg --individuals 100000 --length 10e6 --seed 1 -o biobank.trees")?;
        peers.argkin(
            "sim arg --demography grid --individuals 10000 --length 10e6 --seed 1 -o grid.trees",
        )?;
        peers.argkin("pca grid.trees -o grid.eigenvec").map(drop)
    })
}

pub const JOBS: &[Job] = &[
    Job {
        name: "ARG of 2,644 diploids, α = 0",
        inputs: &[("inputs.py", "cohort.trees")],
        arguments: "pca cohort.trees --alpha 0 --threads 1 -o out/k.eigenvec",
        rivals: &[
            ("tskit, 30 iterations", Script("tskit-pca-close cohort.trees", 1.0), Some(2.0)),
            ("tskit's default, 5 iterations", Script("tskit-pca cohort.trees", 1.0), None),
        ],
        ..JOB
    },
    Job {
        name: "the same with α = -1",
        arguments: "pca cohort.trees --threads 1 -o out/k.eigenvec",
        ..JOB
    },
    Job {
        name: "ARG of 100,000 diploids × 10 Mb",
        arguments: "pca biobank.trees --threads 1 -o out/k.eigenvec",
        memory: Some(2e9),
        ..JOB
    },
    Job {
        name: "`.bed`, 5,000 × 50,000, no structure",
        inputs: &[("genotype_inputs.py", "complete.bed")],
        arguments: "pca complete.bed --threads 1 -o out/k.eigenvec",
        rivals: &[
            ("PLINK 2 `--pca`", Plink("--bfile complete --pca 10"), Some(2.0)),
            ("PLINK 2 `--pca approx`", Plink("--bfile complete --pca 10 approx"), Some(2.0)),
        ],
        ..JOB
    },
    Job {
        name: "PCA and UMAP of 10,000 diploids",
        arguments: "pca grid.trees --umap --threads 1 -o out/k.eigenvec",
        rivals: &[(
            "umap-learn, UMAP alone",
            Prints("./umap/bin/python scripts/umap_peer.py time grid"),
            Some(2.0),
        )],
        ..JOB
    },
];
