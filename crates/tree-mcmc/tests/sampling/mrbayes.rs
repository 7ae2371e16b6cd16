//! MrBayes 3.2.7a's samples for 30 tips.

use std::fs;
use std::path::PathBuf;

use arg_core::formats::newick;
use base::Progress;
use genotypes::Alignment;
use tree_mcmc::{Constants, Parameters, Prior, Sampler, Sites, log_likelihood};

use crate::{clades, mean};

fn reference(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ARGKIN_REFERENCE").expect("ARGKIN_REFERENCE names the folder"))
        .join("limu/sim30")
        .join(name)
}

fn rows(name: &str) -> Vec<Vec<String>> {
    fs::read_to_string(reference(name))
        .unwrap()
        .lines()
        .map(|line| line.split('\t').map(String::from).collect())
        .collect()
}

fn sites(data: &str) -> Sites {
    Sites::new(&Alignment::open(&reference(&format!("{data}.fasta"))).unwrap(), Constants::Included)
        .unwrap()
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn its_trees_have_its_likelihoods() {
    let (sites, trees) = (
        sites("binary"),
        newick::parse(&fs::read(reference("mb.run1.t")).unwrap()).unwrap().phylogenies,
    );
    assert!(
        sites.samples().iter().map(|id| &id.iid).eq(trees.names()) && trees.trees().len() == 101
    );
    let parameters =
        Parameters { frequencies: vec![0.5; 2], rates: vec![1.0], shape: None, invariant: 0.0 };
    for (tree, row) in trees.trees().iter().zip(&rows("mb.run1.p")[2..]) {
        let (found, expected) =
            (log_likelihood(&sites, tree, &parameters).unwrap(), row[1].parse::<f64>().unwrap());
        assert!((found - expected).abs() < 1e-3, "{found} should be {expected}");
    }
}

#[test]
#[ignore = "needs ARGKIN_REFERENCE"]
fn the_clades_and_the_means_are_its_own() {
    for (data, model) in [("binary", "binary"), ("dna", "jc69")] {
        let sampler = Sampler {
            model: model.parse().unwrap(),
            prior: Prior::Uniform,
            draws: 4000,
            ..Sampler::default()
        };
        let found = sampler.sample(&sites(data), 1, Progress::NONE).unwrap();
        let all: Vec<_> = found.trees.trees().iter().flat_map(clades).collect();
        for row in &rows(&format!("{data}_clades.tsv"))[1..] {
            let clade: u64 = row[3]
                .split(',')
                .map(|name| 1 << found.trees.names().iter().position(|own| own == name).unwrap())
                .sum();
            let share = all.iter().filter(|&&own| own == clade).count() as f64 / 4000.0;
            assert!((share - row[0].parse::<f64>().unwrap()).abs() < 0.03, "{share} for {row:?}");
        }
        for row in rows("posterior_summary.tsv").iter().filter(|row| row[0] == data) {
            let (own, [theirs, deviation]) = (
                mean(found.trace.column(&row[1]).unwrap()),
                [2, 3].map(|at| row[at].parse::<f64>().unwrap()),
            );
            assert!((own - theirs).abs() < 0.1 * deviation, "{own} for {row:?}");
        }
    }
}
