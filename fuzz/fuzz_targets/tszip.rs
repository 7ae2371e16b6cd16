#![no_main]

use arg_core::formats::tszip;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(arg) = tszip::read(std::io::Cursor::new(data)) {
        argkin_fuzz::sweep(&arg);
    }
});
