//! Some rows of a matrix, against its definition and against the whole.

mod common;

use base::Progress;
use common::{cohort, error, genotypes, grm, method, naive_grm};
use genotypes::Filter;
use grm_canonical::{Error, Method, Split, grm_rows};

#[test]
fn any_rows_are_those_of_the_whole() {
    // Enough samples for common variants to take the tables, and for several strips of each kernel.
    let calls = cohort(1, 900, 40, 0.02);
    let genotypes = genotypes(&calls);
    let defined = naive_grm(&calls, &method(Method::Gcta), &[1.0; 40]);
    for options in [Method::Gcta, Method::VanRaden1, Method::King].map(method) {
        let whole = grm(&genotypes, &options).unwrap();
        for rows in [0..1, 7..7, 13..200, 192..384, 601..900] {
            let (places, mut found) = (whole.values().places(rows.clone()), Vec::new());
            let (filter, keep) = (Filter::default(), |_, section| {
                found.push(section);
                Ok::<_, Error>(())
            });
            grm_rows(&genotypes, &filter, &options, &Split::Whole, rows, Progress::NONE, keep)
                .unwrap();
            let values = found[0].values().values();
            assert!(*values == whole.values().values()[places.clone()]);
            assert_eq!(
                found[0].pair_weights(),
                whole.pair_weights().map(|all| &all[places.clone()])
            );
            if options.method == Method::Gcta && !values.is_empty() {
                assert!(error(values, &defined[places]) < 2e-6);
            }
        }
    }
}
