//! Wang et al., *Genome-wide association with uncertainty in the genetic similarity matrix*.

mod data;

use super::{Study, Table, header, replicate};
use crate::bench::peers::Peers;
use data::{Data, Model, Tests};

const TABLES: &[(&str, Table)] = &[
    ("scenarios", scenarios),
    ("heritability", heritability),
    ("polygenic", polygenic),
    ("calibration", calibration),
    ("sites", sites),
];

/// The paper's rivals and its LiMU, all with its refitted test; then argkin's default test.
const METHODS: [(&str, &str); 7] = [
    ("LM", "--structure none"),
    ("FIXED", "--trees @trees.nex --burnin 0 --structure mds --dimensions 4"),
    ("LMM", "--structure grm --refit"),
    ("LiMU", "--trees @trees.nex --burnin 0 --refit --combine mean"),
    ("CLMM", "--trees @trees.nex --burnin 0 --structure consensus --refit"),
    ("true tree", "--grm @true.tsv --refit"),
    ("default", "--trees @trees.nex --burnin 0 --combine mean"),
];
const SAMPLED: &str = "--trees @trees.nex --burnin 0";

const SMALL: Model = Model { causal: 1, effects: (0.2, 0.2), tree: 0.6, noise: 0.5 };

pub fn run(wanted: &[String]) -> anyhow::Result<()> {
    super::print(TABLES, wanted)
}

impl Study<'_> {
    /// Writes a coalescent tree, and sequences evolved on it.
    fn evolve(&self, tips: usize, sequences: &str, seed: usize) -> anyhow::Result<()> {
        self.0.coalescent(tips, seed, "paper/true.trees")?;
        self.argkin(&format!("sim alignment @true.trees {sequences} --seed {seed} -o @clean.fasta"))
            .map(drop)
    }

    /// The same, with this chance that a base is drawn again before the trees and the tests see it.
    fn data(
        &self,
        tips: usize,
        sequences: &str,
        error: f64,
        seed: usize,
    ) -> anyhow::Result<Data<'_>> {
        self.evolve(tips, sequences, seed)?;
        let misread = 0.75 * error;
        self.argkin(&format!("sim alignment @true.trees {sequences} --error-rate {misread} --seed {seed} -o @seen.fasta"))?;
        self.argkin("egrm @true.trees -o @true.tsv")?;
        Data::open(self, seed)
    }

    /// Fifty trees need no more than that effective sample size.
    fn sample(&self, options: &str) -> anyhow::Result<()> {
        self.argkin(&format!("phylo @seen.fasta {options} --draws 50 --ess 25 -o @trees.nex"))
            .map(drop)
    }
}

fn names(methods: &[(&str, &str)]) -> String {
    methods.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" | ")
}

fn each(data: &Data, methods: &[(&str, &str)]) -> anyhow::Result<Vec<Tests>> {
    Ok(methods
        .iter()
        .map(|(_, options)| data.test(options, ["p_value"]))
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// Simulation 1.
fn scenarios(study: &Study) -> anyhow::Result<()> {
    header(&format!("scenario | measure | {}", names(&METHODS)));
    let (large, plain) =
        (Model { tree: 0.4, noise: 0.2, ..SMALL }, Model { tree: 0.0, noise: 0.2, ..SMALL });
    for (name, tips, sites, model, error, sets, traits) in [
        ("A", 30, 500, SMALL, 0.0, 25, 12),
        ("B", 100, 2000, large, 0.0, 10, 10),
        ("C", 100, 2000, plain, 0.005, 10, 10),
        ("D", 100, 2000, plain, 0.1, 10, 10),
    ] {
        let figures = replicate(sets, |seed| {
            let mut data = study.data(tips, &format!("--sites {sites} --rate 3"), error, seed)?;
            study.sample("--model f81")?;
            data.draw(model, traits)?;
            let tests = each(&data, &METHODS)?;
            Ok(tests.iter().map(Tests::area).chain(tests.iter().map(Tests::power)).collect())
        })?;
        let (areas, powers) = figures.split_at(METHODS.len());
        println!("| {name} | AUC | {} |\n| | TPR | {} |", areas.join(" | "), powers.join(" | "));
    }
    Ok(())
}

/// Simulation 2.
fn heritability(study: &Study) -> anyhow::Result<()> {
    const LEVELS: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];
    header(&format!("σ of the tree | {} | LiMU, mean | median | min | max", names(&METHODS[..3])));
    let figures = replicate(50, |seed| {
        let (mut data, mut areas) =
            (study.data(15, "--sites 100 --rate 3", 0.0, seed)?, Vec::new());
        study.sample("--model f81")?;
        for tree in LEVELS {
            data.draw(Model { causal: 1, effects: (0.1, 0.1), tree, noise: 0.1 }, 2)?;
            let combined = data.test(METHODS[3].1, ["p_mean", "p_median", "p_min", "p_max"])?;
            areas.extend(each(&data, &METHODS[..3])?.iter().chain(&combined).map(Tests::area));
        }
        Ok(areas)
    })?;
    LEVELS
        .iter()
        .zip(figures.chunks(7))
        .for_each(|(level, row)| println!("| {level} | {} |", row.join(" | ")));
    Ok(())
}

/// Simulation 3. Each data set has 50 of 467 genomes, at some of the sites that vary among all.
fn polygenic(study: &Study) -> anyhow::Result<()> {
    const CAUSES: [(usize, f64); 4] = [(1, 0.3), (2, 0.3), (5, 0.5), (10, 0.3)];
    header(&format!("sites | causal | {}", names(&METHODS[..4])));
    study.evolve(467, "--sites 100000 --rate 0.012", 1)?;
    let genomes = study.0.sequences("paper/clean.fasta")?;
    let snps = Peers::variable_sites(&genomes);
    for sites in [100, 300, 1000] {
        // The genomes are exchangeable and the sites independent, so stretches are random samples.
        let figures = replicate(18, |seed| {
            let (chosen, columns) = (&genomes[23 * seed..][..50], &snps[400 * seed..][..sites]);
            for file in ["paper/clean.fasta", "paper/seen.fasta"] {
                study.0.write_columns(file, chosen, columns)?;
            }
            study.0.shell.write_file(
                "paper/keep.txt",
                String::from_iter(chosen.iter().map(|(name, _)| format!("{name}\n"))),
            )?;
            study.argkin("egrm @true.trees --keep @keep.txt -o @true.tsv")?;
            study.sample("--model f81")?;
            let (mut data, mut areas) = (Data::open(study, seed)?, Vec::new());
            for (causal, most) in CAUSES {
                data.draw(Model { causal, effects: (0.0, most), tree: 0.4, noise: 0.2 }, 3)?;
                areas.extend(each(&data, &METHODS[..4])?.iter().map(Tests::area));
            }
            Ok(areas)
        })?;
        CAUSES.iter().zip(figures.chunks(4)).for_each(|((causal, _), row)| {
            println!("| {sites} | {causal} | {} |", row.join(" | "))
        });
    }
    Ok(())
}

/// The type I error where 100 binary sites leave the tree vague.
fn calibration(study: &Study) -> anyhow::Result<()> {
    const COMBINED: [&str; 4] = ["p_mean", "p_median", "p_geometric_mean", "p_max"];
    header(
        "samples | rate | prior | true tree | one sampled tree | mean p | median | geometric mean | max | mean eGRM | mean p, `--refit`",
    );
    for (tips, rate, sets) in [(30, 3.0, 24), (30, 0.3, 24), (100, 0.3, 16), (467, 0.3, 8)] {
        let figures = replicate(sets, |seed| {
            let mut data = study.data(
                tips,
                &format!("--model binary --sites 100 --rate {rate}"),
                0.0,
                seed,
            )?;
            data.draw(Model { causal: 0, ..SMALL }, 20)?;
            let (truth, mut rates) = (data.test("--grm @true.tsv", ["p_value"])?, Vec::new());
            for prior in ["uniform", "coalescent"] {
                study.sample(&format!("--prior {prior}"))?;
                study.argkin("egrm @trees.nex --burnin 0 -o @mean.npy")?;
                let one = data.test(&format!("{SAMPLED} --max-trees 1"), ["p_value"])?;
                let (combined, others) = (
                    data.test(SAMPLED, COMBINED)?,
                    each(&data, &[("", "--grm @mean.npy"), METHODS[3]])?,
                );
                rates.extend(
                    truth
                        .iter()
                        .chain(&one)
                        .chain(&combined)
                        .chain(&others)
                        .flat_map(Tests::false_positives),
                );
            }
            Ok(rates)
        })?;
        let cells: Vec<_> = figures.chunks(2).map(|levels| levels.join(" / ")).collect();
        for (prior, row) in ["uniform", "coalescent"].iter().zip(cells.chunks(8)) {
            println!("| {tips} | {rate} | {prior} | {} |", row.join(" | "));
        }
    }
    Ok(())
}

/// The type I error of 467 samples under the coalescent, as more sites settle the tree.
fn sites(study: &Study) -> anyhow::Result<()> {
    header("sites | variable | true tree | mean p | max | default for `--trees`");
    for sites in [400, 1200, 3600, 12_000] {
        let figures = replicate(4, |seed| {
            let mut data = study.data(
                467,
                &format!("--model binary --sites {sites} --rate 0.08"),
                0.0,
                seed,
            )?;
            data.draw(Model { causal: 0, ..SMALL }, 12)?;
            study.sample("")?;
            let (truth, combined) = (
                data.test("--grm @true.tsv", ["p_value"])?,
                data.test(SAMPLED, ["p_mean", "p_max", "p_value"])?,
            );
            let variable =
                Peers::variable_sites(&study.0.sequences("paper/seen.fasta")?).len() as f64;
            Ok([variable]
                .into_iter()
                .chain(truth.iter().chain(&combined).flat_map(Tests::false_positives))
                .collect())
        })?;
        let cells: Vec<_> = figures[1..].chunks(2).map(|levels| levels.join(" / ")).collect();
        println!("| {sites} | {} | {} |", figures[0], cells.join(" | "));
    }
    Ok(())
}
