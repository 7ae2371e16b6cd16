//! Any bytes, as an Rtab, load or give an error.

#![no_main]

use genotypes::formats::{Input, rtab};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let opened = rtab::open(Input::bytes("rtab", bytes));
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
