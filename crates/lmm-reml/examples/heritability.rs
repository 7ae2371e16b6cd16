//! Prints the heritability of a table's first trait, under a matrix file of any format.
//!
//! `cargo run -p argkin-lmm-reml --example heritability MATRIX TABLE`

use base::Progress;
use grm_core::formats::MatrixFile;
use lmm_reml::{Design, Model, Records};
use samples::table::{JoinOptions, SampleTable};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let [matrix, table] = &words[..] else { return Err("usage: heritability MATRIX TABLE".into()) };
    let (matrix, _settings) = MatrixFile::find(matrix.as_ref())?.read()?;
    let table =
        SampleTable::open(table.as_ref())?.join(matrix.samples(), &JoinOptions::default())?;
    let first = table.phenotype(table.column("1")?)?;
    let measured = table.samples().iter().zip(&first.values);
    let (rows, values): (Vec<_>, Vec<_>) =
        measured.filter_map(|(&row, &value)| Some((row, value?))).unzip();

    let intercept = Design::intercept(rows.len())?;
    let records = Records::new(rows, values, intercept);
    let fit = Model::new([("genetic", &matrix as _)]).fit(&records, Progress::NONE)?;
    let heritability = fit.traits[0].heritability;
    println!("{:.4} (SE {:.4})", heritability.value, heritability.standard_error);
    Ok(())
}
