//! A .psam, a .pvar and a .pgen, with a form feed between them, load or give an error.

#![no_main]

use genotypes::formats::{Input, pgen};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(3, |&byte| byte == 0x0c);
    let [psam, pvar, calls] =
        ["psam", "pvar", "pgen"].map(|name| Input::bytes(name, parts.next().unwrap_or_default()));
    let opened = pgen::open(calls, pvar, psam);
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
