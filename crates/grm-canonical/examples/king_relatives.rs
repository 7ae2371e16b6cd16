//! Prints the relatives of the second degree or closer, by KING's kinship, with no N×N array.
//!
//! `cargo run -p argkin-grm-canonical --example king_relatives GENOTYPES`

use base::Progress;
use genotypes::{Filter, Genotypes};

const SECOND_DEGREE: f64 = 0.0884;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: king_relatives GENOTYPES")?;
    let (genotypes, filter) = (Genotypes::open(&[path])?, Filter::default());
    let found = grm_canonical::king_pairs(&genotypes, &filter, SECOND_DEGREE, Progress::NONE)?;
    let name = |row: u32| &genotypes.samples()[row as usize].iid;
    for pair in &found.pairs.pairs {
        println!("{}\t{}\t{:.4}", name(pair.i), name(pair.j), pair.value);
    }
    Ok(())
}
