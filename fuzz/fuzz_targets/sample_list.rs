#![no_main]

use base::table::Table;
use samples::{IdList, Samples};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(list) = Table::new(data).and_then(IdList::read) {
        let _ = list.rows_of(&Samples::unnamed(3));
    }
});
