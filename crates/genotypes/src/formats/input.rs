//! A file or bytes in memory, which can be read from the start any number of times.

#![allow(dead_code, reason = "each format uses a part of this, and a build may have few")]

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base::text::Stream;
use base::{FileError, InFile};

use crate::{Block, Reader};

/// Where the bytes of a format come from.
#[derive(Debug, Clone)]
pub struct Input {
    name: PathBuf,
    bytes: Option<Arc<[u8]>>,
}

impl Input {
    /// A file.
    pub fn file(path: &Path) -> Self {
        Self { name: path.to_owned(), bytes: None }
    }

    /// Bytes in memory, under a name for errors to show.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { name: name.into(), bytes: Some(bytes.as_ref().into()) }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.name
    }

    pub(crate) fn file_path(&self) -> Option<PathBuf> {
        self.bytes.is_none().then(|| self.name.clone())
    }

    pub(crate) fn len(&self) -> Result<u64, FileError> {
        match &self.bytes {
            Some(bytes) => Ok(bytes.len() as u64),
            None => Ok(self.name.metadata().in_file(&self.name)?.len()),
        }
    }

    pub(crate) fn open(&self) -> Result<Stream<'static>, FileError> {
        if let Some(bytes) = &self.bytes {
            return Ok(Box::new(Cursor::new(Arc::clone(bytes))));
        }
        require_file(&self.name)?;
        Ok(Box::new(File::open(&self.name).in_file(&self.name)?))
    }

    /// A reader whose progress is the share of the bytes that were taken, and whose errors name
    /// this input. `start` is given the bytes, and returns what adds variants to a block.
    pub(crate) fn reader<'a, F>(
        &'a self,
        start: impl FnOnce(Stream<'static>) -> Result<F, FileError>,
    ) -> Result<Box<dyn Reader + 'a>, FileError>
    where
        F: FnMut(&mut Block) -> Result<(), FileError> + Send + 'a,
    {
        let (taken, len) = (Arc::new(AtomicU64::new(0)), self.len()?.max(1));
        let counting = Counting { inner: self.open()?, taken: Arc::clone(&taken) };
        let mut read = start(Box::new(counting)).in_file(&self.name)?;
        Ok(Box::new(move |block: &mut Block| {
            read(block).in_file(&self.name)?;
            Ok(taken.load(Ordering::Relaxed) as f64 / len as f64)
        }))
    }
}

pub fn require_file(path: &Path) -> Result<(), FileError> {
    if base::held::holds(path) || path.metadata().in_file(path)?.is_file() {
        return Ok(());
    }
    let message = "genotypes are read more than once, so a pipe or folder will not do; give a file";
    Err(FileError::new(message).in_file(path))
}

struct Counting {
    inner: Stream<'static>,
    taken: Arc<AtomicU64>,
}

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.inner.read(buffer)?;
        self.taken.fetch_add(len as u64, Ordering::Relaxed);
        Ok(len)
    }
}

/// Replaces `bytes` by the next `len`. It grows as they come, so a false length costs nothing.
pub fn read_bytes(reader: &mut impl Read, len: u64, bytes: &mut Vec<u8>) -> io::Result<()> {
    bytes.clear();
    let read = reader.take(len).read_to_end(bytes)?;
    if read as u64 == len { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// A little-endian number of up to eight bytes.
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
