//! Inputs and outputs in memory, under names that stand in for paths.
//!
//! Options name their data by path, and so do messages. A front end whose data is in memory
//! [holds](Held) it under a name such as `<pheno>`, and the readers look here before they look on disk.
//! ```
//! use base::held::{self, Held};
//!
//! let numbers = Held::new("numbers", "", || Ok(vec![1, 2]));
//! let path = numbers.path().to_owned();
//! assert_eq!(held::load(&path), Some(Ok(vec![1, 2])));
//! drop(numbers);
//! assert!(!held::holds(&path));
//! ```

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{FileError, InFile};

type Loader<T> = Box<dyn Fn() -> Result<T, FileError> + Send + Sync>;

static HELD: Mutex<BTreeMap<PathBuf, Arc<dyn Any + Send + Sync>>> = Mutex::new(BTreeMap::new());

/// No change to the locked collections can be left half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A name that is taken until this is dropped.
#[derive(Debug)]
pub struct Held(PathBuf);

impl Held {
    /// Holds what `load` makes each time that it is opened, as `<name>extension`. A name that is
    /// taken gets a number.
    pub fn new<T: 'static>(
        name: &str,
        extension: &str,
        load: impl Fn() -> Result<T, FileError> + Send + Sync + 'static,
    ) -> Self {
        let (mut all, mut path) = (lock(&HELD), PathBuf::from(format!("<{name}>{extension}")));
        let mut number = 1;
        while all.contains_key(&path) {
            number += 1;
            path = format!("<{name} {number}>{extension}").into();
        }
        all.insert(path.clone(), Arc::new(Box::new(load) as Loader<T>));
        Self(path)
    }

    /// What to give in place of a path.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // The value's own destructor may wait for a lock, so it runs after this one is released.
        let value = lock(&HELD).remove(&self.0);
        drop(value);
    }
}

fn loader<T: 'static>(path: &Path) -> Option<Arc<Loader<T>>> {
    let value = lock(&HELD).get(path).cloned()?;
    value.downcast().ok()
}

/// Whether anything is held under this name.
pub fn holds(path: &Path) -> bool {
    lock(&HELD).contains_key(path)
}

/// Whether a `T` is held under this name.
pub fn is<T: 'static>(path: &Path) -> bool {
    loader::<T>(path).is_some()
}

/// Whether this names a regular file, or something held in place of one.
pub fn is_file(path: &Path) -> bool {
    holds(path) || path.is_file()
}

/// The `T` that is held under this name, if one is.
pub fn load<T: 'static>(path: &Path) -> Option<Result<T, FileError>> {
    loader(path).map(|load| load().in_file(path))
}

/// The content of a text file. If it is a table, tabs separate its cells and decimals have points.
#[derive(Debug, Clone)]
pub struct Text(pub Arc<[u8]>);

/// A file's name, and the [`File`] or the value that stands for it.
pub type Entry = (String, Box<dyn Any + Send>);

/// A folder whose files are given back to the caller. Hold it in an [`Arc`].
#[derive(Debug)]
pub struct Folder {
    make: fn() -> io::Result<File>,
    entries: Mutex<Vec<Entry>>,
}

impl Folder {
    /// An empty folder, which gets its nameless files from `make`.
    pub fn new(make: fn() -> io::Result<File>) -> Self {
        Self { make, entries: Mutex::default() }
    }

    /// The held folder that `path` is in, if it is in one.
    pub fn of(path: &Path) -> Option<Arc<Self>> {
        load(path.parent()?)?.ok()
    }

    /// Keeps a value in place of the file that it would be written to.
    pub fn put(&self, path: &Path, value: impl Any + Send) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        lock(&self.entries).push((name, Box::new(value)));
    }

    /// Starts a file.
    pub fn create(&self, path: &Path) -> io::Result<File> {
        let file = (self.make)()?;
        self.put(path, file.try_clone()?);
        Ok(file)
    }

    /// Removes and returns the entries, oldest first.
    pub fn take(&self) -> Vec<Entry> {
        std::mem::take(&mut lock(&self.entries))
    }
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let [first, second] = [1, 2].map(|value| Held::new("twin", ".fam", move || Ok(value)));
    assert_eq!(second.path(), Path::new("<twin 2>.fam"));
    assert_eq!([load(first.path()), load(second.path())], [Some(Ok(1)), Some(Ok(2))]);
    assert!(!is::<Text>(first.path()));
}
