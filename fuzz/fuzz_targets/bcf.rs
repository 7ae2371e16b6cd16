//! Any bytes after BCF's mark load or give an error.

#![no_main]

use genotypes::formats::{Input, vcf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = vcf::open(Input::bytes("bcf", [b"BCF", bytes].concat()));
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
