//! Any bytes, as a Demes file, give a model or an error.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = sim_genealogy::formats::demes::read(data);
});
