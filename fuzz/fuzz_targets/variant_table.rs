//! Any bytes, as a list of variants, their weights or their frequencies, load or give an error.

#![no_main]

use base::table::Table;
use genotypes::VariantList;
use grm_canonical::{Frequencies, Weights};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = Table::new(data).and_then(VariantList::read);
    let _ = Table::new(data).and_then(Weights::read);
    let _ = Table::new(data).and_then(Frequencies::read);
});
