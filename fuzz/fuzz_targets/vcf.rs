//! Any bytes, as a VCF, load or give an error.

#![no_main]

use genotypes::formats::{Input, vcf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = vcf::open(Input::bytes("vcf", bytes));
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
