//! Outputs appear whole or not at all, and never replace an input.

use std::fs;
use std::io::Write;

use base::output::Outputs;

#[test]
fn a_dropped_set_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old");
    fs::write(&old, "kept").unwrap();
    let mut outputs = Outputs::default();
    outputs.create(&old).unwrap().write_all(b"half").unwrap();
    outputs.create(&folder.path().join("new")).unwrap().write_all(b"half").unwrap();
    drop(outputs);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(old).unwrap(), "kept");
}

#[test]
fn an_input_is_never_changed() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("input");
    fs::write(&input, "kept").unwrap();
    let alias = folder.path().join(".").join("input");
    for (text, allowed) in [("kept", true), ("lost", false)] {
        let mut outputs = Outputs::default();
        outputs.protect([&input]);
        assert!(outputs.check(&alias).is_err());
        outputs.create(&alias).unwrap().write_all(text.as_bytes()).unwrap();
        assert_eq!(outputs.commit().is_ok(), allowed);
        assert_eq!(fs::read_to_string(&input).unwrap(), "kept");
    }
}

#[test]
fn a_missing_folder_is_found_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    let error = Outputs::default().check(&folder.path().join("absent/k.npy")).unwrap_err();
    assert!(error.message.contains("create it first"), "{error}");
}
