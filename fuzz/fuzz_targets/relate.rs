#![no_main]

use arg_core::formats::relate::Relate;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    argkin_fuzz::with_files(data, &["x.anc", "x.mut"], |path| {
        if let Ok(relate) = Relate::open(path) {
            argkin_fuzz::sweep(&relate);
        }
    });
});
