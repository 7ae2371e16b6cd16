//! Each filter takes what it should, and says so.

mod common;

use base::Progress;
use base::table::Table;
use common::*;
use genotypes::ld::{Pruning, Window};
use genotypes::{Chromosomes, Filter, Reason, VariantList};

#[test]
fn each_filter_takes_its_variants() {
    let all = genotypes(&[
        [0, 0, 0, 0, 0],
        [0, 0, 0, 0, 1],
        [2, 2, 2, 2, 1],
        [0, 1, 2, M, M],
        [0, 0, 0, 0, 2],
    ]);
    let list = |text: &str| VariantList::read(Table::new(text.as_bytes()).unwrap()).ok();
    let pruning = |window| Some(Pruning { window, r_squared: 0.9 });
    let none = Filter::default;
    for (filter, kept, reason) in [
        (Filter { maf: 0.1..0.5, ..none() }, "v1 v2 v4", Reason::Maf),
        (Filter { frequency: 0.2..0.9, ..none() }, "v3 v4", Reason::Frequency),
        (Filter { minor_count: 1..2, ..none() }, "v1 v2", Reason::MinorCount),
        (Filter { max_missing: 0.2, ..none() }, "v0 v1 v2 v4", Reason::MissingRate),
        (Filter { extract: list("v1 v4\nrs9\n"), ..none() }, "v1 v4", Reason::NotListed),
        (
            Filter { exclude: list("Near,SNP\nv0,v1\nv0,v2\n"), ..none() },
            "v0 v3 v4",
            Reason::Excluded,
        ),
        (Filter { pruning: pruning(Window::Bases(3000)), ..none() }, "v0 v1 v3", Reason::Linked),
        (Filter { pruning: pruning(Window::Variants(2)), ..none() }, "v0 v1 v3 v4", Reason::Linked),
    ] {
        let (block, summary) = all.load(&filter, Progress::NONE).unwrap();
        assert_eq!(Vec::from_iter(block.variants().iter().map(|v| v.id.as_str())).join(" "), kept);
        assert_eq!(summary.left_out, [(reason, 5 - block.len())].into());
    }
    let strict = Filter { max_missing: 0.0, maf: 0.4..1.0, ..none() };
    assert_fails(
        all.load(&strict, Progress::NONE),
        "1 over the limit on the missing rate, and 4 outside the range of minor allele frequency",
    );

    let (_, summary) =
        all.select(&[0, 1, 3]).load(&Filter { haploid: true, ..none() }, Progress::NONE).unwrap();
    assert_eq!(
        (summary.monomorphic, summary.missing_calls, summary.heterozygous_haploid_calls),
        (5, 2, 1)
    );
}

#[test]
fn windows_need_sorted_variants() {
    let all = genotypes(&[[0, 1], [1, 0]]);
    let filter = Filter {
        pruning: Some(Pruning { window: Window::Bases(1), r_squared: 0.5 }),
        ..Filter::default()
    };
    assert_fails(
        all.clone().chain(all).unwrap().load(&filter, Progress::NONE),
        "\"v0\" is out of order",
    );
}

#[test]
fn chromosomes_are_known_by_any_name() {
    let autosome = |name, autosomes| Chromosomes::Autosomes.contains(name, autosomes);
    for name in ["1", "chr22", "0", "2L", "NC_000962.3", "III"] {
        assert!(autosome(name, None).unwrap(), "{name}");
    }
    for name in ["X", "chrx", "Y", "XY", "PAR1", "chrM", "MT", "Z", "W", "30", "33"] {
        assert!(!autosome(name, Some(29)).unwrap(), "{name}");
    }
    assert_fails(autosome("23", None), "--autosomes N");
    assert_fails(autosome("27", Some(22)), "no chromosome 27");
    let named = Chromosomes::Named(vec!["chr07".into(), "x".into()]);
    assert_eq!(
        ["7", "23", "17"].map(|name| named.contains(name, Some(22)).unwrap()),
        [true, true, false]
    );
}
