//! Any bytes after the first, which picks a flag of `prune`, give a selection or an error.

#![no_main]

const FLAGS: [&str; 4] = ["--prefer", "--must-keep", "--ids", "--keep"];
const PAIRS: &str = "a\tb\t0.5\nb\tc\t0.25\n1\t2\t0.5\nd\te\t0\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, data @ ..] = data {
        let flag = FLAGS[usize::from(*choice) % FLAGS.len()];
        argkin_fuzz::with_files(data, &["list"], |list| {
            std::fs::write(list.with_file_name("k.pairs"), PAIRS).unwrap();
            let line = format!("./k.pairs --cutoff 0.1 {flag} ./list -o ./out");
            let _ = commands::prune::run(&argkin_fuzz::options(&line, list), base::Progress::NONE);
        });
    }
});
