//! Reading genotypes back as plain lists.

#![allow(dead_code, reason = "each test file uses a part")]

use base::Progress;
use genotypes::{Block, Error, Filter, Genotypes, Variant};
use proptest::test_runner::{Config, RngSeed};

pub const M: u8 = genotypes::MISSING;

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn load(opened: Result<Genotypes, impl Into<Error>>) -> Result<Block, Error> {
    Ok(opened.map_err(Into::into)?.load(&Filter::default(), Progress::NONE)?.0)
}

/// For each variant, each sample's call.
pub fn calls(block: &Block) -> Vec<Vec<u8>> {
    (0..block.len()).map(|variant| block.calls(variant).iter().collect()).collect()
}

/// The variants are `v0`, `v1`, …, 1 kb apart on chromosome 1.
pub fn genotypes(calls: &[impl AsRef<[u8]>]) -> Genotypes {
    let mut block = Block::new(calls[0].as_ref().len());
    for (v, calls) in calls.iter().enumerate() {
        block
            .push(Variant::new("1", 1000 * (v as u64 + 1), &format!("v{v}")), calls.as_ref())
            .unwrap();
    }
    Genotypes::in_memory(samples::Samples::unnamed(block.samples()), block).unwrap()
}

#[track_caller]
pub fn assert_fails(
    result: Result<impl std::fmt::Debug, impl ToString + std::fmt::Debug>,
    words: &str,
) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
