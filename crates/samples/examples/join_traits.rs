//! Prints a table's first trait in the order of a list of samples, such as a `.fam`.
//!
//! `cargo run -p argkin-samples --example join_traits LIST TABLE`

use samples::table::JoinOptions;
use samples::{IdList, SampleTable, Samples};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let [list, table] = &words[..] else { return Err("usage: join_traits LIST TABLE".into()) };
    let cohort = Samples::new(IdList::open(list.as_ref())?.ids)?;
    let table = SampleTable::open(table.as_ref())?.join(&cohort, &JoinOptions::default())?;
    let first = table.phenotype(table.column("1")?)?;
    for (&row, value) in table.samples().iter().zip(&first.values) {
        let value = value.map_or("NA".into(), |value| value.to_string());
        println!("{}\t{value}", cohort[row].iid);
    }
    Ok(())
}
