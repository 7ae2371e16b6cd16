//! Prints the area of the branches above each number of haplotypes: the expected frequency spectrum.
//!
//! `cargo run -p argkin-arg-core --example branch_spectrum GENEALOGY`

use arg_core::Request;
use arg_core::formats::GenealogyFile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: branch_spectrum GENEALOGY")?;
    let file = GenealogyFile::open(path.as_ref())?;
    let haplotypes = file.genealogy().outline().haplotypes;
    let mut spectrum = vec![0.0; haplotypes + 1];
    for graph in file.genealogy().clades(&Request::all(haplotypes)) {
        let graph = graph?;
        for (&size, area) in graph.sizes().iter().zip(graph.areas(0)) {
            spectrum[size as usize] += area;
        }
    }
    for (size, area) in spectrum.iter().enumerate().take(haplotypes).skip(1) {
        println!("{size}\t{area}");
    }
    Ok(())
}
