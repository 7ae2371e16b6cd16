//! What the fuzz targets share. A reader may refuse any input, but must not panic or hang, and
//! what it accepts must be usable.

use std::path::{Path, PathBuf};

use arg_core::{Genealogy, Request};

/// Builds the clade graphs of a genealogy that was accepted.
pub fn sweep(genealogy: &dyn Genealogy) {
    let request = Request::all(genealogy.individuals().haplotype_count());
    for graph in genealogy.clades(&request).flatten() {
        assert!(graph.sizes().iter().all(|&size| size as usize <= graph.leaves()));
    }
}

/// Runs `read` on the first of a set of files, which hold the parts of `data` between bytes 0xFE.
pub fn with_files(data: &[u8], names: &[&str], read: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<PathBuf> = names.iter().map(|name| folder.path().join(name)).collect();
    for (path, part) in paths.iter().rev().zip(data.rsplitn(names.len(), |&byte| byte == 0xFE)) {
        std::fs::write(path, part).unwrap();
    }
    read(&paths[0]);
}

/// The options that `line` spells. A word that starts with `./` is a file beside `first`.
pub fn options<T: clap::Args>(line: &str, first: &Path) -> T {
    let words = line.split(' ').map(|word| match word.strip_prefix("./") {
        Some(name) => first.with_file_name(name),
        None => word.into(),
    });
    let grammar = T::augment_args(clap::Command::new("argkin").no_binary_name(true));
    T::from_arg_matches(&grammar.try_get_matches_from(words).unwrap()).unwrap()
}
