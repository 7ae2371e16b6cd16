//! Prints each sample's first two principal components, from a matrix file of any format.
//!
//! `cargo run -p argkin-popstruct --example leading_components MATRIX`

use base::Progress;
use grm_core::formats::MatrixFile;
use popstruct::PcaOptions;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: leading_components MATRIX")?;
    let (matrix, _settings) = MatrixFile::find(path.as_ref())?.read()?;
    let options = PcaOptions { components: 2, ..PcaOptions::default() };
    let found = popstruct::pca(&matrix, &options, Progress::NONE)?;
    for (id, point) in matrix.samples().iter().zip(found.vectors.points()) {
        let scores = point.iter().map(|score| format!("\t{score:.4}"));
        println!("{}{}", id.iid, scores.collect::<String>());
    }
    Ok(())
}
