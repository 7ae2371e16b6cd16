//! REML and association, on the reference mice and on simulated cohorts.

use xshell::cmd;

use super::job::Rival::{Job as Own, Plink, Prints, Program, Stated};
use super::job::{JOB, Job};
use super::peers::Peers;

pub fn prepare(peers: &Peers) -> anyhow::Result<()> {
    let shell = peers.shell;
    let argkin = |line: &str| peers.argkin(line).map(drop);
    peers.debian(&["libopenblas0-pthread", "gemma"])?;
    peers.environment("fastlmm", &["fastlmm"])?;
    peers.once("gaston", || {
        let prefix = shell.current_dir().join("gaston");
        Ok(cmd!(shell, "micromamba create -q -y -p {prefix} -c conda-forge r-gaston").run()?)
    })?;
    peers.once("mouse", || {
        for extension in ["bed", "bim", "fam", "pheno", "covar"] {
            cmd!(shell, "ln -sf reference/lmm/mouse.{extension} .").run()?;
        }
        Ok(())
    })?;
    peers.once("cohort", || {
        for half in 1..=2 {
            argkin(&format!("sim arg --individuals 5000 --length 2200000 --mutation-rate 1.25e-8 --seed {half} -o half{half}.trees"))?;
        }
        argkin("convert 1=half1.trees 10=half2.trees --maf 0.01 -o cohort.bed")?;
        for (file, model) in [("pheno", "--heritability 0.5 --seed 1"), ("covar", "--heritability 0 --prevalence 0.5 --seed 2")] {
            argkin(&format!("sim trait cohort.bed {model} -o cohort.tsv"))?;
            let table = shell.read_file("cohort.tsv")?;
            shell.write_file(format!("cohort.{file}"), table.split_once('\n').unwrap_or_default().1)?;
        }
        Ok(())
    })?;
    peers.once("sequenced", || {
        argkin("convert 1=half1.trees 10=half2.trees -o sequenced.bed")?;
        argkin("sim trait cohort.bed --heritability 0.5 --prevalence 0.2 --seed 3 -o cohort.cases")
    })?;
    for name in ["mouse", "cohort"] {
        peers.once(&format!("{name}.matrices"), || {
            argkin(&format!("grm {name}.bed -o {name}.grm.bin"))?;
            argkin(&format!("merge {name}.grm.bin -o {name}.npy"))?;
            for (half, chromosomes) in
                [(1, "1,2,3,4,5,6,7,8,9"), (2, "10,11,12,13,14,15,16,17,18,19")]
            {
                argkin(&format!("grm {name}.bed --chr {chromosomes} -o {name}{half}.grm.bin"))?;
            }
            // GEMMA's tables have no IDs, and its covariates include the mean.
            for (file, mean) in [("pheno", ""), ("covar", "1 ")] {
                let table = shell.read_file(format!("{name}.{file}"))?;
                let cells = table.lines().filter_map(|line| line.split_whitespace().nth(2));
                let rows: String = cells.flat_map(|cell| [mean, cell, "\n"]).collect();
                shell.write_file(format!("{name}.gemma.{file}"), rows)?;
            }
            let gemma =
                cmd!(shell, "gemma -bfile {name} -p {name}.gemma.pheno -gk 1 -outdir . -o {name}");
            Ok(gemma.ignore_stdout().run()?)
        })?;
    }
    peers.once("biobank", || {
        argkin("sim arg --individuals 100000 --length 1e7 --seed 1 -o biobank.trees")?;
        argkin("sim trait biobank.trees --heritability 0.5 --seed 1 -o biobank.pheno")
    })
}

/// The four jobs of a cohort, each with any further rivals.
macro_rules! jobs {
    ($name:literal, $title:literal, [$($one:expr)?], [$($two:expr)?], [$($scan:expr)?]) => {
        [
            Job {
                name: concat!("REML, one matrix, ", $title),
                arguments: concat!("reml ", $name, ".grm.bin -o out/fit.hsq", jobs!(tables $name)),
                rivals: &[("gaston", Prints(concat!(jobs!(gaston "reml" $name), $name)), Some(2.0)), $($one)?],
                ..JOB
            },
            Job {
                name: concat!("REML, two matrices, ", $title),
                arguments: concat!("reml ", $name, "1.grm.bin --component ", $name, "2.grm.bin -o out/fit.hsq", jobs!(tables $name)),
                rivals: &[("gaston", Prints(concat!(jobs!(gaston "reml" $name), $name, "1 ", $name, "2")), Some(2.0)), $($two)?],
                ..JOB
            },
            Job {
                name: concat!("`gwas --refit`, ", $title),
                arguments: concat!("gwas ", $name, ".bed --grm ", $name, ".grm.bin --refit -o out/tests.tsv", jobs!(tables $name)),
                rivals: &[
                    ("GEMMA `-lmm 4`", Program(concat!(
                        "gemma -bfile ", $name, " -p ", $name, ".gemma.pheno -c ", $name, ".gemma.covar -k ", $name,
                        ".cXX.txt -lmm 4 -miss 1 -maf 0 -outdir out"
                    ), 1.0), Some(7.0)),
                    ("gaston, Wald only", Prints(concat!(jobs!(gaston "refit" $name), $name)), Some(3.0)),
                ],
                ..JOB
            },
            Job {
                name: concat!("`gwas`, ", $title),
                arguments: concat!("gwas ", $name, ".bed --grm ", $name, ".grm.bin -o out/tests.tsv", jobs!(tables $name)),
                rivals: &[("FaST-LMM", Prints(concat!("fastlmm/bin/python scripts/fastlmm_scan.py ", $name)), Some(2.0)), $($scan)?],
                ..JOB
            },
        ]
    };
    (tables $name:literal) => {
        concat!(" --pheno ", $name, ".pheno --covar ", $name, ".covar --threads 1")
    };
    (gaston $job:literal $name:literal) => {
        concat!("gaston/bin/Rscript scripts/gaston.R ", $job, " ", $name, " ")
    };
}

pub const JOBS: &[Job] = &{
    let [a, b, c, d] = jobs!(
        "mouse",
        "`mouse`",
        [("GCTA, as stated", Stated(1.6), Some(2.0))],
        [("GCTA, as stated", Stated(3.0), Some(2.0))],
        [("GCTA, as stated", Stated(4.0), Some(2.0))]
    );
    let [e, f, g, h] = jobs!("cohort", "5,000 samples", [], [], []);
    let loco = Job {
        name: "`gwas`, `mouse`, leaving out each of 19 chromosomes",
        arguments: concat!("gwas mouse.bed -o out/tests.tsv", jobs!(tables "mouse")),
        rivals: &[("one stored matrix", Own("`gwas`, `mouse`"), None)],
        ..JOB
    };
    let sequenced = Job {
        name: "the same with the rare variants too",
        arguments: concat!(
            "gwas sequenced.bed --grm cohort.grm.bin -o out/tests.tsv",
            jobs!(tables "cohort")
        ),
        ..JOB
    };
    let linear = Job {
        name: "`gwas --no-grm` of those",
        arguments: concat!("gwas sequenced.bed --no-grm -o out/tests.tsv", jobs!(tables "cohort")),
        rivals: &[(
            "PLINK 2 `--glm`",
            Plink("--bfile sequenced --pheno cohort.pheno --covar cohort.covar --glm hide-covar"),
            Some(2.0),
        )],
        ..JOB
    };
    let logistic = Job {
        name: "the same with a binary trait",
        arguments: "gwas sequenced.bed --no-grm --pheno cohort.cases --covar cohort.covar --threads 1 -o out/tests.tsv",
        rivals: &[(
            "PLINK 2 `--glm`",
            Plink("--bfile sequenced --pheno cohort.cases --covar cohort.covar --glm hide-covar"),
            Some(2.0),
        )],
        ..JOB
    };
    let biobank = Job {
        name: "REML, 100,000 diploids from a 10 Mb ARG",
        arguments: "reml biobank.trees --pheno biobank.pheno --threads 1 -o out/fit.json",
        memory: Some(4e9),
        rivals: &[("five minutes", Stated(300.0), Some(1.0))],
        ..JOB
    };
    [a, b, c, d, loco, e, f, g, h, sequenced, linear, logistic, biobank]
};
