//! Prints each variant's alternate allele frequency, holding one block at a time.
//!
//! `cargo run -p argkin-genotypes --example frequencies GENOTYPES`

use base::Progress;
use genotypes::{Filter, Genotypes};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: frequencies GENOTYPES")?;
    let (genotypes, filter) = (Genotypes::open(&[path])?, Filter::default());
    let mut stream = genotypes.stream(&filter, Progress::NONE)?;
    while let Some(block) = stream.next(1024)? {
        for (variant, counts) in block.variants().iter().zip(block.counts()) {
            println!("{}\t{:.4}", variant.name(), counts.frequency());
        }
    }
    Ok(())
}
