//! Prints the most people of a list of pairs, such as KING's, of whom no two are related.
//!
//! `cargo run -p argkin-natora --example keep_unrelated PAIRS CUTOFF`

use natora::base::{Progress, table::Table};
use natora::formats::{PairReader, PairTable};
use natora::{Network, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [path, cutoff] = &words[..] else {
        return Err("usage: keep_unrelated PAIRS CUTOFF".into());
    };
    let cutoff = cutoff.parse()?;
    let mut reader = PairReader::new(cutoff);
    reader.read(PairTable::new(Table::open(path.as_ref())?)?, Progress::NONE)?;
    let network = Network::new(reader.finish()?, cutoff)?;

    let selection = natora::prune(&network, &Options::default(), Progress::NONE)?;
    for (id, _) in network.samples().iter().zip(&selection.kept).filter(|(_, kept)| **kept) {
        println!("{}", id.iid);
    }
    eprintln!("Kept {}; no selection has more than {}", selection.count(), selection.upper_bound);
    Ok(())
}
