//! The matrices of genotypes.

use super::job::Rival::{Job as Own, Plink, Stated};
use super::job::{JOB, Job};

pub const GRM: &[Job] = &[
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
    Job {
        name: "KING of the same",
        arguments: "grm sequence.bed --method king --threads 1 -o out/k.grm.bin",
        rivals: &[("PLINK 2", Plink("--bfile sequence --make-king triangle bin4"), Some(2.0))],
        ..JOB
    },
    Job {
        name: "LDAK weights and matrix of `mouse`",
        arguments: "grm reference/lmm/mouse.bed --method ldak --threads 1 -o out/k.grm.bin --save-weights out/weights",
        rivals: &[("LDAK, as stated", Stated(2.9), Some(2.0))],
        ..JOB
    },
];
