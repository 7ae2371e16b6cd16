//! The size of clade graphs. Their areas are tested through the eGRM.

use arg_core::{Arg, Genealogy, NODE_IS_SAMPLE, NULL, Request, Tables};

#[test]
fn moving_one_child_of_a_wide_polytomy_adds_few_clades() {
    const SAMPLES: i32 = 4096;
    const MOVES: i32 = 500;
    let mut tables = Tables { sequence_length: f64::from(MOVES + 1), ..Tables::default() };
    (0..SAMPLES).for_each(|_| _ = tables.nodes.push(NODE_IS_SAMPLE, 0.0, NULL, NULL));
    let [first, second] = [1.0, 2.0].map(|time| tables.nodes.push(0, time, NULL, NULL));
    for sample in 0..SAMPLES {
        let leaves_at = f64::from(sample.min(MOVES) + 1);
        tables.edges.push(0.0, leaves_at, first, sample);
        if sample < MOVES {
            tables.edges.push(leaves_at, tables.sequence_length, second, sample);
        }
    }
    let (arg, request) = (Arg::new(tables).unwrap(), Request::all(SAMPLES as usize));
    let clades: usize = arg.clades(&request).map(|graph| graph.unwrap().children().len()).sum();
    assert!(clades < (SAMPLES + MOVES * 2 * SAMPLES.ilog2() as i32) as usize, "{clades}");
}
