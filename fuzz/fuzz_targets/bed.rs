//! A .fam, a .bim and a .bed, with a form feed between them, load or give an error.

#![no_main]

use genotypes::formats::{Input, bed};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(3, |&byte| byte == 0x0c);
    let [fam, bim, calls] =
        ["fam", "bim", "bed"].map(|name| Input::bytes(name, parts.next().unwrap_or_default()));
    let opened = bed::open(calls, bim, fam);
    if let Ok(genotypes) = opened {
        let _ = genotypes.load(&Default::default(), base::Progress::NONE);
    }
});
