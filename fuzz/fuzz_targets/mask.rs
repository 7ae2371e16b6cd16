//! Any mask and positions, with 0xFE between them, apply to an alignment or give an error.

#![no_main]

use std::ops::ControlFlow;

const ALIGNMENT: &str = ">a\nACGTACGT\n>b\nACGTTCGA\n>c\nAGGTACCT\n>d\nTCGAACGT\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (names, line): (&[_], _) = match data.contains(&0xFE) {
        true => (&["mask", "places"], "./a.fasta --mask ./mask --positions ./places -o ./out"),
        false => (&["mask"], "./a.fasta --mask ./mask -o ./out"),
    };
    let only_read = |stage: &str, _| match stage {
        "reading" => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    argkin_fuzz::with_files(data, names, |mask| {
        std::fs::write(mask.with_file_name("a.fasta"), ALIGNMENT).unwrap();
        let options = argkin_fuzz::options(line, mask);
        let _ = commands::phylo::run(&options, base::Progress::new(&only_read));
    });
});
