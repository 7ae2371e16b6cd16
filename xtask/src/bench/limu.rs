//! Association over 50 trees, at the size of the LiMU paper's tuberculosis study and far above it.

use xshell::cmd;

use super::job::Rival::{Job as Own, Program};
use super::job::{JOB, Job};
use super::peers::Peers;

pub fn prepare(peers: &Peers) -> anyhow::Result<()> {
    let shell = peers.shell;
    super::peers::common(peers)?;
    peers.debian(&["gemma"])?;
    peers.once("outbreak", || {
        for name in ["strains", "outbreak"] {
            peers.make(&("inputs.py", &format!("{name}.nwk")))?;
            peers.argkin(&format!("convert {name}.trees --ids {name}.txt -o {name}.bed"))?;
            for (file, model) in [("pheno", ""), ("cases", "--prevalence 0.3")] {
                peers.argkin(&format!("sim trait {name}.bed {model} --seed 1 -o {name}.{file}"))?;
            }
        }
        let table = shell.read_file("strains.pheno")?;
        let cells = table.lines().skip(1).filter_map(|line| line.split_whitespace().nth(2));
        shell
            .write_file("strains.gemma", cells.flat_map(|cell| [cell, "\n"]).collect::<String>())?;
        let gemma = cmd!(shell, "gemma -bfile strains -p strains.gemma -gk 1 -outdir . -o strains");
        Ok(gemma.ignore_stdout().run()?)
    })
}

macro_rules! limu {
    ($name:literal $rest:literal) => {
        concat!(
            "limu ",
            $name,
            ".bed --trees ",
            $name,
            ".nwk --burnin 0 --threads 1 -o out/tests.tsv --pheno ",
            $name,
            $rest
        )
    };
}

const GEMMA: &str =
    "gemma -bfile strains -p strains.gemma -k strains.cXX.txt -lmm 1 -miss 1 -maf 0 -outdir out";

pub const JOBS: &[Job] = &[
    Job {
        name: "467 × 9,848",
        arguments: limu!("strains" ".pheno"),
        rivals: &[("GEMMA `-lmm 1`, 50 times", Program(GEMMA, 50.0), Some(200.0))],
        ..JOB
    },
    Job {
        name: "the same with `--refit`",
        arguments: limu!("strains" ".pheno --refit"),
        rivals: &[("GEMMA `-lmm 1`, 50 times", Program(GEMMA, 50.0), Some(25.0))],
        ..JOB
    },
    Job {
        name: "the same with a binary trait",
        arguments: limu!("strains" ".cases"),
        rivals: &[("a quantity", Own("467 × 9,848"), None)],
        ..JOB
    },
    Job { name: "10,000 × 100,000", arguments: limu!("outbreak" ".pheno"), ..JOB },
];
