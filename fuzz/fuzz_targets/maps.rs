#![no_main]

use arg_core::formats::maps::Maps;
use base::table::Table;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(map) = Table::new(data).and_then(Maps::read).and_then(|maps| maps.of(None)) {
        map.centimorgans_at(1000.0);
    }
});
