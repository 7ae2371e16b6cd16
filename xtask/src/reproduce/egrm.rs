//! Fan, Mancuso and Chiang (2022), *A genealogical estimate of genetic relationships*.

use anyhow::Context;
use xshell::cmd;

use super::{Study, Table, header, replicate};
use crate::bench::peers::INFERENCE_PACKAGES;

const TABLES: &[(&str, Table)] = &[
    ("accuracy", accuracy),
    ("inferred", inferred),
    ("sweeps", sweeps),
    ("tmrca", tmrca),
    ("grid", grid),
    ("epochs", epochs),
    ("umap", umap),
    ("inflation", inflation),
];

const EUROPEAN: &str = "--demography european --individuals 1000 --length 30e6";
const GRID: &str = "--demography grid --individuals 1250 --length 30e6";

pub fn run(wanted: &[String]) -> anyhow::Result<()> {
    super::print(TABLES, wanted)
}

#[derive(Clone, Copy)]
struct Agreement {
    pearson: f64,
    spearman: f64,
    slope: f64,
}

impl Study<'_> {
    /// Writes `true.trees`, with its mutations, and an array of this share of them.
    fn simulate(&self, model: &str, share: f64, seed: usize) -> anyhow::Result<()> {
        self.argkin(&format!("sim arg {model} --mutation-rate 1e-8 --seed {seed} -o @true.trees"))?;
        self.array(share, seed)
    }

    fn array(&self, share: f64, seed: usize) -> anyhow::Result<()> {
        self.argkin(&format!(
            "sim mutations @true.trees --array={share} --seed {seed} -o @array.bed"
        ))
        .map(drop)
    }

    fn compare(&self, arguments: &str) -> anyhow::Result<Vec<Agreement>> {
        let row = |line: &str| {
            let numbers: Vec<f64> =
                line.split('\t').skip(2).map(str::parse).collect::<Result<_, _>>()?;
            Ok(Agreement { pearson: numbers[0], spearman: numbers[1], slope: numbers[2] })
        };
        self.argkin(&format!("compare {arguments}"))?.lines().skip(1).map(row).collect()
    }

    /// How each source agrees with the GRM of all variants.
    fn beside_all(&self, sources: &[&str]) -> anyhow::Result<Vec<Agreement>> {
        self.argkin("grm @true.trees -o @all.npy")?;
        sources.iter().map(|source| Ok(self.compare(&format!("@all.npy {source}"))?[0])).collect()
    }

    /// The separation index of the demes on two components, and after UMAP of ten.
    fn separation(&self, source: &str) -> anyhow::Result<[f64; 2]> {
        self.argkin(&format!("pca {source} --labels @true.trees --umap -o @pca.eigenvec"))?;
        let report: serde_json::Value =
            serde_json::from_str(&self.0.shell.read_file("paper/pca.eigenvec.json")?)?;
        let both = report["separation"][1].as_f64().zip(report["umap_separation"].as_f64());
        Ok(both.context("the report lacks an index")?.into())
    }
}

fn correlations_and_slopes(found: Vec<Agreement>) -> Vec<f64> {
    found.iter().flat_map(|each| [each.pearson, each.slope]).collect()
}

fn accuracy(study: &Study) -> anyhow::Result<()> {
    let ours = replicate(20, |seed| {
        study.simulate(EUROPEAN, 0.2, seed)?;
        Ok(correlations_and_slopes(study.beside_all(&["@true.trees", "@array.bed"])?))
    })?;
    header("matrix | runs | correlation | paper | slope | paper");
    println!("| eGRM | 20 | {} | 0.98 | {} | 0.95 |", ours[0], ours[1]);
    println!("| array GRM | 20 | {} | 0.81 | {} | 2.69 |", ours[2], ours[3]);
    Ok(())
}

fn inferred(study: &Study) -> anyhow::Result<()> {
    study.0.environment("inference", &[INFERENCE_PACKAGES])?;
    let ours = replicate(3, |seed| {
        study.simulate(EUROPEAN, 0.2, seed)?;
        let infer =
            "scripts/infer.py paper/true.trees paper/array.bim paper/inferred.trees".split(' ');
        cmd!(study.0.shell, "./inference/bin/python {infer...}").quiet().ignore_stderr().run()?;
        Ok(correlations_and_slopes(study.beside_all(&["@inferred.trees"])?))
    })?;
    println!(
        "| eGRM of tsinfer + tsdate on the array | 3 | {} | 0.91 (Relate) | {} | 0.96 |",
        ours[0], ours[1]
    );
    Ok(())
}

fn sweeps(study: &Study) -> anyhow::Result<()> {
    header("individuals | recombination rate | array's share | eGRM | array GRM");
    let shares = [0.01, 0.05, 0.2, 0.5, 1.0].map(|share| (1000, 1e-8, share));
    let rates = [1e-10, 1e-9, 3e-8].map(|rate| (1000, rate, 0.2));
    let sizes = [100, 300, 3000].map(|size| (size, 1e-8, 0.2));
    for (size, rate, share) in shares.into_iter().chain(rates).chain(sizes) {
        let model = format!(
            "--demography european --individuals {size} --length 30e6 --recombination-rate {rate}"
        );
        let ours = replicate(5, |seed| {
            study.simulate(&model, share, seed)?;
            Ok(study
                .beside_all(&["@true.trees", "@array.bed"])?
                .iter()
                .map(|each| each.pearson)
                .collect())
        })?;
        println!("| {size} | {rate:e} | {share} | {} |", ours.join(" | "));
    }
    Ok(())
}

fn tmrca(study: &Study) -> anyhow::Result<()> {
    header(
        "1,000 of | runs | eGRM | array GRM | share of runs in which the eGRM is better | paper",
    );
    // Haploids coalesce twice as fast, which twice the mutation rate makes up for.
    for (rows, ploidy, rate) in [("diploids", 2, 1e-8), ("haplotypes", 1, 2e-8)] {
        let ours = replicate(200, |seed| {
            let model = format!(
                "--demography european --individuals 1000 --ploidy {ploidy} --length 1e6 --recombination-rate 0"
            );
            study.argkin(&format!(
                "sim arg {model} --mutation-rate {rate} --seed {seed} -o @true.trees"
            ))?;
            study.array(0.2, seed)?;
            study.argkin("egrm @true.trees --tmrca -o @tmrca.npy")?;
            let egrm = -study.compare("@tmrca.npy @true.trees")?[0].spearman;
            let array = -study.compare("@tmrca.npy @array.bed")?[0].spearman;
            Ok(vec![egrm, array, f64::from(egrm > array)])
        })?;
        println!("| {rows} | 200 | {} | 0.975 |", ours.join(" | "));
    }
    Ok(())
}

fn grid(study: &Study) -> anyhow::Result<()> {
    const ARRAY: (&str, &str) = ("array GRM", "@array.bed");
    const EGRM: (&str, &str) = ("eGRM", "@true.trees");
    let recent: &[_] = &[
        (ARRAY, ["0.07–0.08", "about 0.1"]),
        (("all variants", "@true.trees --method gcta"), ["0.20", "about 0.8"]),
        (("rare variants", "@true.trees --method gcta --mac 2:6"), ["0.25", "about 0.8"]),
        (EGRM, ["0.22", "about 0.8"]),
        (("eGRM of 0–100 generations", "@true.trees --time 0:100"), ["0.44", "0.94"]),
    ];
    let older: &[_] = &[(ARRAY, ["0.13", ""]), (EGRM, ["0.38", ""])];
    let oldest: &[_] = &[(ARRAY, ["0.31", ""]), (EGRM, ["0.55", ""])];
    header("split | migration | matrix | two PCs | paper | UMAP of ten | paper");
    // The last model has the paper's rate as a deme's total, shared among four neighbours.
    let models =
        [(100, 0.01, recent), (200, 0.01, older), (500, 0.01, oldest), (100, 0.0025, recent)];
    for (split, rate, rows) in models {
        let ours = replicate(8, |seed| {
            study.simulate(
                &format!("{GRID} --split-time {split} --migration-rate {rate}"),
                0.2,
                seed,
            )?;
            let each = rows.iter().map(|((_, source), _)| study.separation(source));
            Ok(each.collect::<anyhow::Result<Vec<_>>>()?.concat())
        })?;
        for (((name, _), paper), ours) in rows.iter().zip(ours.chunks(2)) {
            println!(
                "| {split} | {rate} | {name} | {} | {} | {} | {} |",
                ours[0], paper[0], ours[1], paper[1]
            );
        }
    }
    Ok(())
}

fn epochs(study: &Study) -> anyhow::Result<()> {
    const TIMES: &str = "0,100,500,1000,2000,3000,4000,5000,inf";
    let ours = replicate(8, |seed| {
        study.simulate(GRID, 0.2, seed)?;
        let found = study.compare(&format!("@array.bed @true.trees --epochs {TIMES}"))?;
        Ok(found.iter().map(|each| each.pearson).collect())
    })?;
    header("generations | correlation with the array GRM");
    for ((from, to), ours) in TIMES.split(',').zip(TIMES.split(',').skip(1)).zip(ours) {
        println!("| {from} to {to} | {ours} |");
    }
    Ok(())
}

fn umap(study: &Study) -> anyhow::Result<()> {
    study.0.environment("umap", &["umap-learn"])?;
    let ours = replicate(4, |seed| {
        study.simulate(GRID, 0.2, seed)?;
        study.separation("@true.trees")?;
        let judge =
            cmd!(study.0.shell, "./umap/bin/python scripts/umap_peer.py judge paper/pca 25");
        Ok(judge.quiet().read()?.split(' ').map(str::parse).collect::<Result<_, _>>()?)
    })?;
    header("measure | argkin | umap-learn");
    println!("| trustworthiness, 15 neighbours | {} | {} |", ours[0], ours[1]);
    println!("| separation index | {} | {} |", ours[2], ours[3]);
    Ok(())
}

fn inflation(study: &Study) -> anyhow::Result<()> {
    const CORRECTIONS: [(&str, &str); 4] = [
        ("none", ""),
        ("PCs of common variants", "--method gcta --maf 0.05"),
        ("PCs of the eGRM", "--alpha -1"),
        ("PCs of the eGRM of 0–100 generations", "--time 0:100"),
    ];
    let ours = replicate(4, |seed| {
        study.argkin(&format!("sim arg --demography grid --individuals 6250 --length 30e6 --mutation-rate 1e-8 --seed {seed} -o @true.trees"))?;
        study.argkin("convert @true.trees --mac 5 -o @tested.bed")?;
        study.argkin(&format!("sim trait @true.trees --sharp 12 --seed {seed} -o @trait.tsv"))?;
        let mut figures = Vec::new();
        for (_, matrix) in CORRECTIONS {
            let mut covariates = "";
            if !matrix.is_empty() {
                study.argkin(&format!("pca @true.trees {matrix} -k 40 -o @pca.eigenvec"))?;
                covariates = "--covar @pca.eigenvec";
            }
            study.argkin(&format!(
                "gwas @tested.bed --no-grm --pheno @trait.tsv {covariates} -o @tests.tsv"
            ))?;
            figures.extend(excess(&study.0.shell.read_file("paper/tests.tsv")?)?);
        }
        Ok(figures)
    })?;
    header(
        "correction | median χ² over its expectation | p-values below 0.001, over their expectation",
    );
    for ((name, _), ours) in CORRECTIONS.iter().zip(ours.chunks(2)) {
        println!("| {name} | {} |", ours.join(" | "));
    }
    Ok(())
}

/// How far the middle and the tail of a scan's statistics exceed those of χ².
fn excess(table: &str) -> anyhow::Result<[f64; 2]> {
    const MEDIAN: f64 = 0.454_936;
    const THOUSANDTH: f64 = 10.827_566;
    let statistic = |line: &str| {
        let mut numbers = line.split('\t').skip(5).map(|cell| cell.parse::<f64>().ok());
        Some((numbers.next()?? / numbers.next()??).powi(2))
    };
    let mut all: Vec<_> = table.lines().filter_map(statistic).collect();
    all.sort_by(f64::total_cmp);
    let tail = all.iter().filter(|&&statistic| statistic > THOUSANDTH).count() as f64;
    Ok([
        all.get(all.len() / 2).context("nothing was tested")? / MEDIAN,
        1e3 * tail / all.len() as f64,
    ])
}
