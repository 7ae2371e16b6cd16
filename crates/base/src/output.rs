//! Sets of files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::held::Folder;
use crate::{FileError, InFile};

/// The files that one run writes.
///
/// Each is written under a hidden name beside its place. [`commit`](Self::commit) renames them
/// all; dropping the set removes them and leaves earlier files of those names as they were.
/// A file in a held [`Folder`] goes there, and never to disk.
/// ```
/// use std::io::Write;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("ids.txt");
/// let mut outputs = base::output::Outputs::default();
/// outputs.create(&path)?.write_all(b"tsk_0\n")?;
/// assert!(!path.exists());
/// outputs.commit()?;
/// assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    staged: Vec<(TempPath, PathBuf)>,
}

impl Outputs {
    /// Names files that the run reads, which it must therefore not change.
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.inputs.extend(inputs.into_iter().map(Into::into));
    }

    /// The files that were [protected](Self::protect).
    pub fn protected(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Finds out, before the work, whether `path` can be written and is not an input.
    pub fn check(&self, path: &Path) -> Result<(), FileError> {
        if self.is_input(path) {
            return Err(overwrites_input(path));
        }
        if Folder::of(path).is_some() { Ok(()) } else { stage(path).map(drop) }
    }

    /// Starts the file that will become `path`.
    pub fn create(&mut self, path: &Path) -> Result<File, FileError> {
        if let Some(folder) = Folder::of(path) {
            return folder.create(path).in_file(path);
        }
        if self.staged.iter().any(|(_, taken)| taken == path) {
            let message = "two outputs have this name; give each its own";
            return Err(FileError::new(message).in_file(path));
        }
        let (file, temporary) = stage(path)?.into_parts();
        self.staged.push((temporary, path.to_owned()));
        Ok(file)
    }

    /// Puts every file in its place, and returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, FileError> {
        // Converting x.grm.bin to x.grm.gz writes x.grm.id again, which is fine if it is the same.
        for (temporary, path) in &self.staged {
            if self.is_input(path) && fs::read(temporary).ok() != fs::read(path).ok() {
                return Err(overwrites_input(path));
            }
        }
        let persist = |(temporary, path): (TempPath, PathBuf)| {
            temporary.persist(&path).map_err(|e| e.error).in_file(&path).map(|()| path)
        };
        self.staged.into_iter().map(persist).collect()
    }

    fn is_input(&self, path: &Path) -> bool {
        path.is_file()
            && self.inputs.iter().any(|input| {
                input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
            })
    }
}

fn overwrites_input(path: &Path) -> FileError {
    FileError::new("this output is also an input; choose another name").in_file(path)
}

fn stage(path: &Path) -> Result<NamedTempFile, FileError> {
    if path.exists() && !path.is_file() {
        let message = "this is a folder or a device; name a file to write";
        return Err(FileError::new(message).in_file(path));
    }
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        let message = format!("the folder {} does not exist; create it first", folder.display());
        return Err(FileError::new(message).in_file(path));
    }
    // `make_in` lets the umask set the permissions, where `tempfile_in` would keep them private.
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(".argkin-")
        .suffix(".part")
        .make_in(folder, |p| File::create_new(p))
        .in_file(path)
}

/// `path` with `suffix` added to its last part: `x.grm.bin` and `.json` give `x.grm.bin.json`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

/// `path` without `suffix`, if it ends so in any letter case.
pub fn without_suffix(path: &Path, suffix: &str) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix).then(|| path.with_file_name(stem))
}
