//! Prints each variant's p-value for a table's first trait, averaged over all trees of a file.
//!
//! `cargo run -p argkin-limu --example scan_on_trees VARIANTS TREES TABLE`

use std::fs::File;

use base::Progress;
use genotypes::{Filter, Genotypes};
use limu::{Brownian, Patterns, Pool};
use lmm_reml::{Design, association::Method};
use samples::Samples;
use samples::table::{JoinOptions, SampleTable};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let [variants, trees, table] = &words[..] else {
        return Err("usage: scan_on_trees VARIANTS TREES TABLE".into());
    };
    let genotypes = Genotypes::open(&[variants])?;
    let table =
        SampleTable::open(table.as_ref())?.join(genotypes.samples(), &JoinOptions::default())?;
    let first = table.phenotype(table.column("1")?)?;
    let measured = table.samples().iter().zip(&first.values);
    let (rows, values): (Vec<_>, Vec<_>) =
        measured.filter_map(|(&row, &value)| Some((row, value?))).unzip();
    let genotypes = genotypes.select(&rows);

    let (calls, _) = genotypes.load(&Filter::default(), Progress::NONE)?;
    let mut patterns = Patterns::new(rows.len());
    patterns.add(&calls)?;

    let sample = arg_core::formats::newick::read(File::open(trees)?)?.phylogenies;
    let names = Samples::new(sample.names().iter().map(String::as_str))?;
    let tips: Option<Vec<_>> = names.locate(genotypes.samples())?.into_iter().collect();
    let tips = tips.ok_or("a sample is not among the tips")?;
    let mut pool = Pool::new(&patterns, sample.trees().len())?;
    for tree in sample.trees() {
        let (covariance, design) =
            (Brownian::new(tree, &tips, -1.0)?, Design::intercept(rows.len())?);
        let test = covariance.test(design, &values, Method::Linear, Progress::NONE)?;
        pool.add(&*test, Some(&covariance), Progress::NONE)?;
    }

    let results = pool.finish();
    for (index, variant) in calls.variants().iter().enumerate() {
        let p = results.of_variant(index).map_or("NA".into(), |found| found.p.mean.to_string());
        println!("{}\t{p}", variant.name());
    }
    Ok(())
}
