//! Prints a table of any dialect, gzipped or not, with tabs between its cells.
//!
//! `cargo run -p argkin-base --example to_tsv TABLE`

use base::table::Table;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: to_tsv TABLE")?;
    let mut table = Table::open(path.as_ref())?;
    table.skip_title();
    for row in table.rows()? {
        println!("{}", row.cells().collect::<Vec<_>>().join("\t"));
    }
    Ok(())
}
