#![no_main]

use base::Progress;
use base::table::Table;
use natora::formats::{PairReader, PairTable};
use natora::{Error, Network, Options};

fn read(data: &[u8]) -> Result<Network, Error> {
    let mut reader = PairReader::new(0.0);
    reader.read(PairTable::new(Table::new(data)?)?, Progress::NONE)?;
    Network::new(reader.finish()?, 0.1)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(network) = read(data) {
        let options = Options { effort: 1e-4, ..Options::default() };
        let selection = natora::prune(&network, &options, Progress::NONE).unwrap();
        assert!(
            (network.families().families.len()..=selection.upper_bound)
                .contains(&selection.count())
        );
    }
});
