//! Lists of pairs are written as other programs read them, and a sparse matrix reads back.

use std::fs;
use std::path::Path;

use base::Progress;
use base::output::Outputs;
use grm_core::formats::{MatrixFile, PairsFile, Settings};
use grm_core::{Kind, Matrix, Pairs, Triangle};
use samples::{SampleId, Samples};

fn close_pairs() -> Pairs {
    let ids = [SampleId::with_family("F1", "ann"), SampleId::new("bo"), SampleId::new("cy jr")];
    let values = Triangle::from_fn(3, |i, j| [0.5, 0.01, 0.25][i - j]).unwrap();
    Matrix::new(Samples::new(ids).unwrap(), values, Kind::King).sparse(0.05)
}

fn write(path: &Path) -> String {
    let (file, mut outputs) = (PairsFile::named(path).unwrap(), Outputs::default());
    let columns = [("NSNP", vec![9.0; 4]), ("IBS0", vec![0.1; 4])];
    file.write(&close_pairs(), &columns, &Settings::new(), &mut outputs, Progress::NONE).unwrap();
    assert_eq!(outputs.commit().unwrap(), file.paths());
    fs::read_to_string(path).unwrap()
}

#[test]
fn each_format_has_its_layout() {
    let folder = tempfile::tempdir().unwrap();
    let text = |name| write(&folder.path().join(name));
    assert_eq!(text("k.grm.sp"), "0\t0\t0.5\n1\t1\t0.5\n2\t0\t0.25\n2\t2\t0.5\n");
    assert_eq!(text("k.pairs"), "cy jr\tann\t0.25\n");
    assert_eq!(
        text("k.kin0"),
        "#FID1\tIID1\tFID2\tIID2\tNSNP\tIBS0\tKINSHIP\n0\tcy_jr\tF1\tann\t9\t0.1\t0.25\n"
    );
}

#[test]
fn a_sparse_matrix_reads_back_as_pairs_or_in_full() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.grm.sp");
    write(&path);
    let read = || PairsFile::named(&path).unwrap().read().map(|(pairs, _)| pairs);
    assert_eq!(read().unwrap(), close_pairs());
    let (matrix, _) = MatrixFile::find(&folder.path().join("k")).unwrap().read().unwrap();
    assert_eq!(matrix.values().values(), [0.5, 0.0, 0.5, 0.25, 0.0, 0.5]);

    fs::write(&path, "2 2 .5\r\n0 2 .25\r\n2 0 .25\r\n\r\n1 1 .5\r\n0 0 .5\r\n").unwrap();
    assert_eq!(read().unwrap(), close_pairs());
    for (text, cause) in [
        ("0 0 1\n1 1 1\n", "2 2 is missing"),
        ("1 1 1\n2 2 1\n3 3 1\n", "counted from 0"),
        ("0 0 1\n0 0 2\n", "two values"),
        ("0 0 nan\n", "not a finite number"),
    ] {
        fs::write(&path, text).unwrap();
        assert!(read().unwrap_err().message.contains(cause), "{text}");
    }
}
