//! Parts and stored matrices, with their JSON files, merge or give an error. The first byte picks
//! the format, and 0xFE stands between the files.

#![no_main]

/// The arguments of `merge`, and the files.
const CASES: [(&str, &str); 9] = [
    ("./1.npy ./2.npy -o ./k.npy", "1.npy 1.npy.json 2.npy 2.npy.json"),
    (
        "./1.grm.bin ./2.grm.bin -o ./k.grm.bin",
        "1.grm.bin 1.grm.N.bin 1.grm.id 1.grm.bin.json 2.grm.bin 2.grm.N.bin 2.grm.id 2.grm.bin.json",
    ),
    (
        "./1.grm.sp ./2.grm.sp -o ./k.grm.sp",
        "1.grm.sp 1.grm.id 1.grm.sp.json 2.grm.sp 2.grm.id 2.grm.sp.json",
    ),
    ("./1.kin0 ./2.kin0 -o ./k.kin0", "1.kin0 1.kin0.json 2.kin0 2.kin0.json"),
    ("./1.pairs ./2.pairs -o ./k.pairs", "1.pairs 1.pairs.json 2.pairs 2.pairs.json"),
    ("./1.tsv ./2.tsv -o ./tests.tsv", "1.tsv 1.tsv.json 2.tsv 2.tsv.json"),
    ("./w.grm.sp -o ./k.tsv", "w.grm.sp w.grm.id w.grm.sp.json"),
    ("./w.grm.bin -o ./k.grm.sp", "w.grm.bin w.grm.N.bin w.grm.id w.grm.bin.json"),
    ("./w.npy -o ./k.grm.bin", "w.npy w.npy.json"),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, data @ ..] = data {
        let (line, names) = CASES[usize::from(*choice) % CASES.len()];
        argkin_fuzz::with_files(data, &names.split(' ').collect::<Vec<_>>(), |first| {
            let _ = commands::merge::run(&argkin_fuzz::options(line, first), base::Progress::NONE);
        });
    }
});
