#![no_main]

use arg_core::formats::trees;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(arg) = trees::read(std::io::Cursor::new(data)) {
        argkin_fuzz::sweep(&arg);
        trees::write(&arg, std::io::sink()).unwrap();
    }
});
