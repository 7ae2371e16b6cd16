//! Any bytes, as a k-mer file, load or give an error.

#![no_main]

use genotypes::formats::{Input, kmers};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = kmers::open(Input::bytes("kmers", bytes), None);
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
