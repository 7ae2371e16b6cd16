//! Prints the eGRM of a tskit file as a square, a named row on each line.
//!
//! `cargo run -p argkin-egrm --features trees --example trees_to_egrm ARG.trees`

use std::fs::File;

use egrm::arg_core::formats::trees;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: trees_to_egrm ARG.trees")?;
    let arg = trees::read(File::open(path)?)?;
    let matrix = egrm::egrm(&arg, &egrm::Options::default())?;
    let samples = matrix.samples();
    for (i, id) in samples.iter().enumerate() {
        let row = (0..samples.len()).map(|j| format!("\t{:.6}", matrix.values().get(i, j)));
        println!("{}{}", id.iid, row.collect::<String>());
    }
    Ok(())
}
