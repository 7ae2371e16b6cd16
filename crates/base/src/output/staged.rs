//! One output while it is written, and putting several in place together.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::{FileError, InFile};

/// A file that is not yet in its place, and goes away when it is dropped.
#[derive(Debug)]
pub(super) enum Staged {
    /// In no folder, so that not even a kill leaves it behind. It lasts while it is open.
    Nameless(File),
    /// Under a hidden name beside its place.
    Hidden(TempPath),
}

impl Staged {
    /// Starts a file in `folder`: a nameless one if that is wanted and the file system has them.
    pub fn create(folder: &Path, wants_nameless: bool) -> io::Result<(File, Self)> {
        // A file that can be made but not named would lose all the work, so a first one is tried.
        if wants_nameless && nameless(folder).and_then(|trial| name(&trial, folder)).is_ok() {
            let file = nameless(folder)?;
            return Ok((file.try_clone()?, Self::Nameless(file)));
        }
        let (file, path) = hidden(folder, |path| File::create_new(path))?.into_parts();
        Ok((file, Self::Hidden(path)))
    }

    /// The finished file, under a hidden name in `folder`.
    pub fn finish(self, folder: &Path) -> io::Result<TempPath> {
        match self {
            Self::Nameless(file) => name(&file, folder),
            Self::Hidden(path) => {
                // A network file system may not tell of a full disk until it is asked.
                File::options().write(true).open(&path)?.sync_data()?;
                Ok(path)
            }
        }
    }
}

/// `make_in` lets the umask set the permissions, where `tempfile_in` would keep them private.
fn hidden<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".argkin-").suffix(".part").make_in(folder, make)
}

cfg_select! {
    target_os = "linux" => {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, Mode, OFlags};

        fn nameless(folder: &Path) -> io::Result<File> {
            let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
            Ok(rustix::fs::open(folder, flags, Mode::from(0o666))?.into())
        }

        fn name(file: &File, folder: &Path) -> io::Result<TempPath> {
            let (open, follow) = (format!("/proc/self/fd/{}", file.as_raw_fd()), AtFlags::SYMLINK_FOLLOW);
            let link = |path: &Path| Ok(rustix::fs::linkat(CWD, &open, CWD, path, follow)?);
            Ok(hidden(folder, link)?.into_temp_path())
        }
    }
    _ => {
        fn nameless(_: &Path) -> io::Result<File> {
            Err(io::ErrorKind::Unsupported.into())
        }

        fn name(_: &File, _: &Path) -> io::Result<TempPath> {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}

/// Renames each file to its path. If one cannot be, the earlier files of those before it come back.
pub(super) fn replace_all(files: Vec<(TempPath, PathBuf)>) -> Result<(), FileError> {
    // The second links also put off freeing the earlier files, which is slow, until all are renamed.
    let with_earlier = |(new, path): (TempPath, PathBuf)| {
        if let Some(earlier) = path.symlink_metadata().ok().filter(|earlier| earlier.is_file()) {
            // What was private stays so, on file systems that have permissions.
            let _ = fs::set_permissions(&new, earlier.permissions());
        }
        let earlier = hidden(super::folder_of(&path), |link| fs::hard_link(&path, link));
        (new, path, earlier)
    };
    let mut replaced = Vec::new();
    for (new, path, earlier) in files.into_iter().map(with_earlier).collect::<Vec<_>>() {
        if let Err(refusal) = new.persist(&path) {
            replaced.into_iter().for_each(restore);
            return Err(refusal.error).in_file(path);
        }
        replaced.push((path, earlier));
    }
    Ok(())
}

/// The run has failed already, and there is no more to do if this fails too.
fn restore((path, earlier): (PathBuf, io::Result<NamedTempFile<()>>)) {
    match earlier {
        Ok(earlier) => drop(earlier.persist(path)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => drop(fs::remove_file(path)),
        Err(_) => {}
    }
}
