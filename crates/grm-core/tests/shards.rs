//! Shares of a job.

use grm_core::Shard;
use proptest::prelude::*;

proptest! {
    #[test]
    fn shards_tile_the_rows_and_cost_alike(n in 0..3000_usize, count in 1..40_u32, overhead in 0.0..4.0) {
        let cost = |row: usize| row as f64 + 0.5 + overhead * n as f64;
        let (mean, mut end) = ((0..n).map(cost).sum::<f64>() / f64::from(count), 0);
        for index in 1..=count {
            let rows = Shard::new(index, count)?.rows(n, overhead);
            prop_assert_eq!(std::mem::replace(&mut end, rows.end), rows.start);
            prop_assert!((rows.map(cost).sum::<f64>() - mean).abs() <= cost(n));
        }
        prop_assert_eq!(end, n);
    }
}
