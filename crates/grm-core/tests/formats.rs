//! Every format gives back what was written, and refuses a damaged file by name.

use std::fs;
use std::path::Path;

use base::Progress;
use base::output::Outputs;
use grm_core::formats::{MatrixFile, Settings};
use grm_core::{Kind, Matrix, Triangle};
use samples::{SampleId, Samples};

/// Each extension, and the relative error of its numbers.
const FORMATS: [(&str, f64); 8] = [
    ("npy", 0.0),
    ("grm.bin", 1e-7),
    ("grm.gz", 2e-7),
    ("grm", 2e-7),
    ("grm.sp", 0.0),
    ("rel", 0.0),
    ("rel.bin", 0.0),
    ("tsv", 0.0),
];

fn matrix(samples: Samples) -> Matrix {
    let values = Triangle::from_fn(samples.len(), |i, j| ((31 * i + j) as f64).sin()).unwrap();
    Matrix::new(samples, values, Kind::Egrm).with_weight(323.798_370_395_213_96)
}

fn write(matrix: &Matrix, path: &Path) -> MatrixFile {
    let (file, mut outputs) = (MatrixFile::to_write(path).unwrap(), Outputs::default());
    let settings = Settings::from_iter([("alpha".to_owned(), (-1.0).into())]);
    file.write(matrix, &settings, &mut outputs, Progress::NONE).unwrap();
    let mut written = outputs.commit().unwrap();
    written.sort_by_key(|path| file.paths().iter().position(|listed| listed == path));
    assert_eq!(written, file.paths());
    file
}

#[test]
fn matrices_survive_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let odd = ["007", "Homo sapiens", "<b>&\"", "a\tb", "Zoë"].map(SampleId::new);
    let families = [SampleId::with_family("F1", "1"), SampleId::with_family("F2", "1")];
    let sets =
        [Samples::new(odd), Samples::new(families), Samples::new(["a"]), Ok(Samples::unnamed(700))];
    for samples in sets {
        let original = matrix(samples.unwrap());
        for (extension, tolerance) in FORMATS {
            let (read, settings) =
                write(&original, &folder.path().join(format!("k.{extension}"))).read().unwrap();
            assert_eq!(read.samples(), original.samples(), "{extension}");
            assert_eq!((read.kind, read.weight), (original.kind, original.weight));
            assert_eq!(settings["alpha"], -1.0);
            let pairs = read.values().values().iter().zip(original.values().values());
            assert!(
                pairs.into_iter().all(|(a, b)| (a - b).abs() <= tolerance * b.abs()),
                "{extension}"
            );
        }
    }
}

#[test]
fn gctas_formats_keep_the_weight_of_each_pair() {
    let folder = tempfile::tempdir().unwrap();
    let original = matrix(Samples::unnamed(2)).with_pair_weights(vec![9.0, 7.0, 8.0]);
    for name in ["k.grm.bin", "k.grm.gz"] {
        let (read, _) = write(&original, &folder.path().join(name)).read().unwrap();
        assert_eq!(read.pair_weights(), Some(&[9.0, 7.0, 8.0][..]));
    }
}

#[test]
fn a_cut_file_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, _) in FORMATS {
        let file =
            write(&matrix(Samples::unnamed(9)), &folder.path().join(format!("k.{extension}")));
        let whole = fs::read(file.path()).unwrap();
        for kept in [0, 3, whole.len() / 3, whole.len() - 30] {
            fs::write(file.path(), &whole[..kept]).unwrap();
            assert_eq!(
                file.read().unwrap_err().path.as_deref(),
                Some(file.path()),
                "{extension} {kept}"
            );
        }
    }
}

#[test]
fn other_programs_tables_open_without_a_json_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("k.tsv");
    let read = |text: &str| {
        fs::write(&path, text).unwrap();
        MatrixFile::find(&folder.path().join("k")).unwrap().read().map(|(matrix, _)| matrix)
    };
    for text in [
        "\ta\tb\na\t1\t0.5\nb\t0.5\t2\n",
        "\"a\" \"b\"\n\"a\" 1 0.5\n\"b\" 0.5 2\n",
        "K;;\r\n;a;b\r\na;1;0,5\r\nb;0,5;2",
    ] {
        let matrix = read(text).unwrap();
        assert_eq!(matrix.values().values(), [1.0, 0.5, 2.0]);
        assert_eq!((matrix.kind, matrix.weight), (Kind::Unknown, None));
    }
    assert!(read("\ta\tb\na\t1\t0.4\nb\t0.5\t2\n").unwrap_err().message.contains("symmetric"));
    assert!(read("\ta\tb\nb\t0.5\t2\na\t1\t0.5\n").unwrap_err().message.contains("same order"));
}

#[test]
fn the_json_file_never_overrides_the_matrix() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&matrix(Samples::unnamed(2)), &folder.path().join("k.grm.bin"));
    fs::write(folder.path().join("k.grm.id"), "F ann\nF bo\n").unwrap();
    assert_eq!(file.read().unwrap().0.samples()[1], SampleId::with_family("F", "bo"));
    fs::write(folder.path().join("k.grm.N.bin"), [5f32.to_le_bytes(); 3].concat()).unwrap();
    assert!(file.read().unwrap_err().message.contains("another matrix"));
}

#[test]
fn a_missing_last_line_ending_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&matrix(Samples::unnamed(3)), &folder.path().join("k.rel"));
    fs::write(file.path(), fs::read_to_string(file.path()).unwrap().trim_end()).unwrap();
    let error = file.read().unwrap_err();
    assert!(error.line == Some(3) && error.message.contains("no line ending"), "{error}");
}
