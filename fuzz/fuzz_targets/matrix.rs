#![no_main]

use grm_core::formats::MatrixFile;

const FILE_SETS: [&[&str]; 6] = [
    &["k.npy", "k.npy.json"],
    &["k.tsv"],
    &["k.grm", "k.grm.id"],
    &["k.grm.bin", "k.grm.N.bin", "k.grm.id"],
    &["k.rel", "k.rel.id"],
    &["k.rel.bin", "k.rel.id"],
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, data @ ..] = data {
        argkin_fuzz::with_files(data, FILE_SETS[usize::from(*choice) % FILE_SETS.len()], |path| {
            if let Ok((matrix, _)) = MatrixFile::find(path).and_then(|file| file.read()) {
                assert!(matrix.values().values().iter().all(|value| value.is_finite()));
            }
        });
    }
});
