//! A genealogy's genotypes are those of a walk from each sample to its root.

mod common;

use arg_core::{Arg, Individuals, NODE_IS_SAMPLE, NULL, Tables, UNKNOWN_TIME};
use common::*;
use genotypes::Genotypes;
use proptest::collection::vec;
use proptest::prelude::*;
use samples::Samples;

const SAMPLES: usize = 8;
const NODES: usize = 14;

proptest! {
    #![proptest_config(config(200))]

    /// Each unit of sequence has a forest and a site. A node's parent is a later node or none, so
    /// some samples are ancestors and some are isolated.
    #[test]
    fn calls_match_the_walk_to_the_root(
        sites in prop_oneof![19 => 1..6_usize, 1 => 250..600_usize]
            .prop_flat_map(|count| vec((vec(1..8_usize, NODES), vec((0..NODES, 0..3_usize), 0..4)), count)),
        ploidy in 1..=2_usize,
    ) {
        let mut tables = Tables { sequence_length: sites.len() as f64, ..Tables::default() };
        for node in 0..NODES {
            tables.nodes.push(if node < SAMPLES { NODE_IS_SAMPLE } else { 0 }, node as f64, NULL, NULL);
        }
        let mut expected = Vec::new();
        for (site, (steps, mut mutations)) in sites.into_iter().enumerate() {
            let parent = |node: usize| Some(node + steps[node]).filter(|&parent| parent < NODES && steps[node] < 7);
            for (child, parent) in (0..NODES).filter_map(|child| Some((child, parent(child)?))) {
                tables.edges.push(site as f64, site as f64 + 1.0, parent as i32, child as i32);
            }
            tables.sites.position.push(site as f64);
            tables.sites.ancestral_state.push("A");
            mutations.sort_by_key(|&(node, _)| NODES - node);
            for &(node, allele) in &mutations {
                tables.mutations.site.push(site as i32);
                tables.mutations.node.push(node as i32);
                tables.mutations.parent.push(NULL);
                tables.mutations.time.push(UNKNOWN_TIME);
                tables.mutations.derived_state.push(["A", "C", "T"][allele]);
            }
            let allele = |sample: usize| {
                let mut path = std::iter::successors(Some(sample), |&node| parent(node));
                let last = path.find_map(|node| mutations.iter().rfind(|(at, _)| *at == node));
                let attached = parent(sample).is_some() || (0..NODES).any(|node| parent(node) == Some(sample));
                last.map(|&(_, allele)| u8::from(allele > 0)).or(attached.then_some(0))
            };
            let call = |first| allele(first).zip(allele(first + ploidy - 1)).map_or(M, |(a, b)| a + b);
            expected.push(Vec::from_iter((0..SAMPLES).step_by(ploidy).map(call)));
        }
        let individuals = Individuals::haploid(SAMPLES).with_ploidy(ploidy).unwrap();
        let samples = Samples::unnamed(individuals.len());
        let block = load(Genotypes::from_arg(Arg::new(tables).unwrap(), &individuals, samples, "1")).unwrap();
        prop_assert_eq!((calls(&block), block.variants()[0].haploid), (expected, ploidy == 1));
    }
}
