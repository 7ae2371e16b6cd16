//! ID lists in their usual layouts, and the rule that joins them to samples.

use std::assert_matches;

use base::table::Table;
use samples::{Error, IdList, SampleId, Samples};

fn list(text: &str) -> IdList {
    IdList::read(Table::new(text.as_bytes()).unwrap()).unwrap()
}

fn names(text: &str) -> Vec<String> {
    list(text).ids.iter().map(ToString::to_string).collect()
}

#[test]
fn layouts_give_the_same_ids() {
    for text in [
        "007\n1e5\nZoë\n",
        "\u{feff}IID\r\n007\r\n\r\n1e5\r\nZoë",
        "Samples to keep\n007\n1e5\nZoë\n",
        "List of all samples\n\nSample\n007\n1e5\nZoë\n",
        "0 007 0 0 1 -9\n0 1e5 0 0 2 -9\n0 Zoë 0 0 2 -9\n",
        "sample population group sex\n007 A a NA\n1e5 A a NA\nZoë B b NA\n",
        "ID_1 ID_2 missing\n0 0 0\n007 NA 0\n1e5 NA 0\nZoë NA 0\n",
        "Cohort;\nAge;Name\n31;007\n45;1e5\n28;Zoë\n",
        "\"\",\"id\"\n\"1\",\"007\"\n\"2\",\"1e5\"\n\"3\",\"Zoë\"\n",
        "\"id\"\n\"1\" \"007\"\n\"2\" \"1e5\"\n\"3\" \"Zoë\"\n",
    ] {
        assert_eq!(names(text), ["007", "1e5", "Zoë"], "{text:?}");
    }
}

#[test]
fn the_egrm_packages_ids_are_not_a_header() {
    assert_eq!(names("0\tid_0\n0\tid_1\n0\tid_2\n"), ["id_0", "id_1", "id_2"]);
}

#[test]
fn names_with_blanks_find_their_samples() {
    let samples =
        Samples::new(["1", "Homo sapiens", "Pan", "sample 1", "sample 2", "Pongo"]).unwrap();
    for (text, rows) in [
        ("Homo sapiens\nPan\nPongo\n", &[1, 2, 5][..]),
        ("Pan\nHomo sapiens\nPongo\nsample 2\n", &[1, 2, 4, 5]),
        ("sample 1\nsample 2\n", &[3, 4]),
        ("name\nHomo sapiens\n", &[1]),
    ] {
        assert_eq!(list(text).rows_of(&samples).unwrap(), (rows.to_vec(), vec![]), "{text:?}");
    }
}

#[test]
fn families_count_only_where_both_sides_have_them() {
    let id = SampleId::with_family;
    let samples =
        Samples::new([id("F1", "a"), id("F2", "a"), id("F1", "b"), id("0", "c")]).unwrap();
    let asked = [id("F2", "a"), id("F2", "b"), id("0", "b"), id("F7", "c")];
    assert_eq!(samples.locate(&asked).unwrap(), [Some(1), None, Some(2), Some(3)]);
    assert_matches!(samples.locate(&["a".into()]), Err(Error::Ambiguous(_)));
    assert_matches!(samples.locate(&[id("F1", "c"), id("F2", "c")]), Err(Error::Ambiguous(_)));
}

#[test]
fn mismatches_show_examples() {
    let samples = Samples::new(["a", "b", "c"]).unwrap();
    assert_eq!(samples.rows_in(&Samples::new(["c", "a", "b"]).unwrap()).unwrap(), [1, 2, 0]);
    assert_eq!(
        samples.rows_in(&Samples::new(["a", "b", "x"]).unwrap()).unwrap_err().to_string(),
        "the samples differ: 1 sample missing (\"c\") and 1 sample extra (\"x\")"
    );
    assert_matches!(list("x\ny\n").rows_of(&samples), Err(Error::NoneInCommon { .. }));
    assert_matches!(Samples::new(["a", "a"]), Err(Error::Duplicate(_)));
}
