//! Any bytes, read as a pedigree or as a simulation plan, give an error or a sound pedigree.
#![no_main]

use base::Progress;
use base::table::Table;
use grm_core::Relatedness;
use sim_genealogy::formats::{generations, pedigree};
use sim_genealogy::pedigree::{Pedigree, Selfing};

/// The pair list, the inbreeding and the product are three routes to the sum of all entries.
fn check(pedigree: &Pedigree) {
    let pairs = pedigree.pairs(0.0, Progress::NONE).unwrap().pairs;
    let inbreeding = pedigree.inbreeding(Progress::NONE).unwrap();
    let listed =
        pairs.iter().map(|pair| 2.0 * pair.value).chain(inbreeding.iter().map(|f| 1.0 + f));
    let total: f64 = pedigree.multiply(&vec![1.0; inbreeding.len()], 1).iter().sum();
    assert!((listed.sum::<f64>() - total).abs() <= 1e-9 * total);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let selfing = [Selfing::Forbidden, Selfing::Allowed][bytes.len() % 2];
    if let Ok(loaded) = Table::new(bytes).and_then(|table| pedigree::read(table, selfing)) {
        check(&loaded.pedigree);
    }
    if let Ok(plan) = Table::new(bytes).and_then(generations::read)
        && plan.iter().map(|generation| generation.men + generation.women).sum::<usize>() < 300
        && let Ok(mated) = Pedigree::simulate(&plan, 1, Progress::NONE)
    {
        check(&mated.pedigree);
    }
});
