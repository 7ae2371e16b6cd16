#![no_main]

use base::FileError;
use base::table::Table;
use samples::table::{Covariates, JoinOptions, SampleTable};
use samples::{SampleId, Samples};

fn read(data: &[u8]) -> Result<(), FileError> {
    let ids = ["a", "b", "c", "1", "2", "x y"].map(SampleId::new);
    let samples = Samples::new(ids.into_iter().chain([SampleId::with_family("F", "d")])).unwrap();
    let missing = data.len().is_multiple_of(3).then(|| "-9".to_owned());
    let options = JoinOptions { repeated: data.len().is_multiple_of(2), missing };
    let table = SampleTable::read(Table::new(data)?)?.join(&samples, &options)?;
    let columns = table.columns(&[""; 0])?;
    let _ = (table.summary(), table.labels(None));
    for &column in &columns {
        let _ = (table.phenotype(column), table.labels(Some(column)));
    }
    let covariates = Covariates::read(&table, &[(&table, columns)], &[])?;
    let records = (0..table.samples().len()).filter(|&record| covariates.is_complete(record));
    let design = covariates.design(&records.collect::<Vec<_>>())?;
    assert_eq!(design.values.len(), design.rows * design.names.len());
    assert!(design.values.iter().all(|value| value.is_finite()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = read(data);
});
