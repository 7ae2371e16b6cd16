#![no_main]

use arg_core::formats::newick;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(file) = newick::parse(data) {
        argkin_fuzz::sweep(&file.phylogenies);
    }
});
