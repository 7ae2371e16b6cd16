//! Prints the pairs at or above a cutoff in a matrix file of any format.
//!
//! `cargo run -p argkin-grm-core --example close_pairs MATRIX CUTOFF`

use grm_core::formats::MatrixFile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [path, cutoff] = &words[..] else { return Err("usage: close_pairs MATRIX CUTOFF".into()) };
    let (matrix, _settings) = MatrixFile::find(path.as_ref())?.read()?;
    let name = |row: u32| &matrix.samples()[row as usize].iid;
    for pair in matrix.pairs(cutoff.parse()?).pairs {
        println!("{}\t{}\t{:.4}", name(pair.i), name(pair.j), pair.value);
    }
    Ok(())
}
