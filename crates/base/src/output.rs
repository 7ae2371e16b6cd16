//! Sets of files that appear whole or not at all.

mod staged;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::held::Folder;
use crate::{FileError, InFile};
use staged::Staged;

/// A nameless file must stay open, and a process may have few that are.
const MOST_NAMELESS: usize = 128;

/// The files that one run writes.
///
/// Each is written with no name, or under a hidden one where the file system needs that.
/// [`commit`](Self::commit) puts them all in place; dropping the set removes them and leaves earlier
/// files of those names as they were.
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
    /// The outputs that may not be inputs even if they stay the same.
    checked: Vec<PathBuf>,
    /// The places of the files that were checked, and of those that were created.
    promised: HashSet<PathBuf>,
    taken: HashSet<PathBuf>,
    /// Each output that an earlier file depends on, and that file.
    shared: Vec<(PathBuf, PathBuf)>,
    staged: Vec<(Staged, PathBuf)>,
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

    /// Finds out, before the work, whether `path` can be written and is neither an input nor another
    /// output. Call it once for each.
    pub fn check(&mut self, path: &Path) -> Result<(), FileError> {
        self.refuse_input(path)?;
        self.checked.push(path.to_owned());
        self.check_companion(path)
    }

    /// As [`check`](Self::check), for a file that goes with an output. It may be an input if it stays
    /// the same: converting `x.grm.bin` to `x.grm.gz` writes `x.grm.id` again.
    pub fn check_companion(&mut self, path: &Path) -> Result<(), FileError> {
        if Folder::of(path).is_none() {
            let place = self.place(path)?;
            claim(&mut self.promised, place).in_file(path)?;
            stage(path, true)?;
        }
        Ok(())
    }

    /// Fails if an output is among the inputs that were protected after it was checked.
    pub fn check_again(&self) -> Result<(), FileError> {
        self.checked.iter().try_for_each(|path| self.refuse_input(path))
    }

    /// Says that the file `user`, if there is one, needs `path` as it is unless both are replaced.
    pub fn share(&mut self, path: &Path, user: PathBuf) {
        if user.is_file() && path.is_file() {
            self.shared.push((path.to_owned(), user));
        }
    }

    /// Starts the file that will become `path`.
    pub fn create(&mut self, path: &Path) -> Result<File, FileError> {
        if let Some(folder) = Folder::of(path) {
            return folder.create(path).in_file(path);
        }
        let place = self.place(path)?;
        claim(&mut self.taken, place).in_file(path)?;
        let (file, staged) = stage(path, self.staged.len() < MOST_NAMELESS)?;
        self.staged.push((staged, path.to_owned()));
        Ok(file)
    }

    /// Puts every file in its place, and returns their paths.
    pub fn commit(mut self) -> Result<Vec<PathBuf>, FileError> {
        let (mut files, mut paths) = (Vec::new(), Vec::new());
        for (staged, path) in std::mem::take(&mut self.staged) {
            let new = staged.finish(folder_of(&path)).in_file(&path)?;
            match self.refuse_input(&path).and_then(|()| self.refuse_shared(&path)) {
                Ok(()) => files.push((new, path.clone())),
                Err(_) if is_same_content(&new, &path).in_file(&path)? => {}
                Err(refusal) => return Err(refusal),
            }
            paths.push(path);
        }
        staged::replace_all(files).map(|()| paths)
    }

    fn refuse_input(&self, path: &Path) -> Result<(), FileError> {
        let is_same = |input: &PathBuf| {
            input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
        };
        if path.is_file() && self.inputs.iter().any(is_same) {
            let message = "this output is also an input; choose another name";
            return Err(FileError::new(message).in_file(path));
        }
        Ok(())
    }

    fn refuse_shared(&self, path: &Path) -> Result<(), FileError> {
        let stays = |user| !self.place(user).is_ok_and(|place| self.taken.contains(&place));
        let Some((_, user)) = self.shared.iter().find(|(own, user)| own == path && stays(user))
        else {
            return Ok(());
        };
        let user = user.display();
        let message = format!(
            "this would change, and {user} needs it; choose another name, or delete {user}"
        );
        Err(FileError::new(message).in_file(path))
    }

    /// Where `path` is, however its folder is spelled, if a file may be put there.
    fn place(&self, path: &Path) -> Result<PathBuf, FileError> {
        let (folder, spelled) = (folder_of(path), path.as_os_str().as_encoded_bytes());
        let name = path.file_name().filter(|name| spelled.ends_with(name.as_encoded_bytes()));
        // Such a link as /dev/stdout would be replaced, and not written to.
        let is_stream = spelled == b"-" || path.read_link().is_ok_and(|to| to.starts_with("/proc"));
        let Some(name) = name.filter(|_| !is_stream && (path.is_file() || !path.exists())) else {
            let message = "this is a folder, a device or a stream; name a file to write";
            return Err(FileError::new(message).in_file(path));
        };
        let shown = folder.display();
        let fault = match path.symlink_metadata() {
            _ if folder.is_file() => format!("{shown} is a file; name a folder to write in"),
            _ if !folder.is_dir() => format!("the folder {shown} does not exist; create it first"),
            Ok(earlier) if earlier.permissions().readonly() && self.refuse_input(path).is_ok() => {
                "this file is read-only; choose another name, or delete it".into()
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => {
                "this name is too long; choose a shorter one".into()
            }
            _ => return Ok(folder.canonicalize().in_file(path)?.join(name)),
        };
        Err(FileError::new(fault).in_file(path))
    }
}

fn claim(places: &mut HashSet<PathBuf>, place: PathBuf) -> Result<(), FileError> {
    let is_new = places.insert(place).then_some(());
    is_new.ok_or_else(|| FileError::new("two outputs have this name; give each its own"))
}

fn is_same_content(a: &Path, b: &Path) -> io::Result<bool> {
    Ok(a.metadata()?.len() == b.metadata()?.len() && fs::read(a)? == fs::read(b)?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn stage(path: &Path, wants_nameless: bool) -> Result<(File, Staged), FileError> {
    let folder = folder_of(path);
    Staged::create(folder, wants_nameless).map_err(|error| {
        let (folder, cause) = (folder.display(), error.kind());
        let message = format!("the folder {folder} takes no file ({cause}); choose another");
        FileError::new(message).in_file(path)
    })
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
