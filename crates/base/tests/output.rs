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

#[test]
fn a_file_that_cannot_be_put_in_place_takes_the_others_back() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
    fs::write(&old, "kept").unwrap();
    let mut outputs = Outputs::default();
    for path in [&old, &new, &blocked] {
        outputs.create(path).unwrap().write_all(b"whole").unwrap();
    }
    fs::create_dir(&blocked).unwrap();
    assert_eq!(outputs.commit().unwrap_err().path, Some(blocked));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(old).unwrap(), "kept");
}

#[test]
fn more_files_than_may_be_open_are_all_written() {
    let (folder, mut outputs) = (tempfile::tempdir().unwrap(), Outputs::default());
    for number in (0..200).map(|number| number.to_string()) {
        outputs.create(&folder.path().join(&number)).unwrap().write_all(number.as_bytes()).unwrap();
    }
    for (number, path) in outputs.commit().unwrap().into_iter().enumerate() {
        assert_eq!(fs::read_to_string(path).unwrap(), number.to_string());
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 200);
}

#[test]
#[cfg(unix)]
fn a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;

    let (folder, mut outputs) = (tempfile::tempdir().unwrap(), Outputs::default());
    let path = folder.path().join("private");
    fs::File::create(&path).unwrap().set_permissions(fs::Permissions::from_mode(0o600)).unwrap();
    outputs.create(&path).unwrap().write_all(b"new").unwrap();
    outputs.commit().unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::read_to_string(path).unwrap(), "new");
}
