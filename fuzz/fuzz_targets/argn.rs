#![no_main]

use arg_core::formats::argn;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(arg) = argn::read(data.to_vec()) {
        argkin_fuzz::sweep(&arg);
    }
});
