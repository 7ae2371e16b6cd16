//! Any bytes, as FASTA or NEXUS, load or give an error.

#![no_main]

use genotypes::{Alignment, Genotypes};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = Alignment::read(bytes).map(Genotypes::from);
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
