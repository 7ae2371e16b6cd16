//! Opening text, gzipped or not, and reading it line by line.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{FileError, InFile, held, memory, words};

/// The longest line that is read: far above a tree of a million tips.
const LONGEST_LINE: usize = 1 << 30;

const UNENDED: &str = "the last line has no line ending, so it may be cut short; copy or make the \
                       file again, or end the line if it is whole";

/// A stream of bytes that can move between threads.
pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The bytes of a file, or of the text that is [`held`] under its name.
pub fn open(path: &Path) -> Result<Stream<'static>, FileError> {
    Ok(match held::load::<held::Text>(path) {
        Some(text) => Box::new(std::io::Cursor::new(text?.0)),
        None if held::holds(path) => {
            let message =
                "this is another kind of data than is read here; see the help for what to give";
            return Err(FileError::new(message).in_file(path));
        }
        None => Box::new(File::open(path).in_file(path)?),
    })
}

/// The bytes of `reader`, inflated if they are gzip.
pub fn inflate<'a>(mut reader: impl Read + Send + 'a) -> Result<Stream<'a>, FileError> {
    // niffler refuses a stream of under five bytes, and a one-name list can be that short.
    let mut head = Vec::new();
    reader.by_ref().take(5).read_to_end(&mut head)?;
    let short = head.len() < 5;
    let whole = Box::new(std::io::Cursor::new(head).chain(reader));
    if short {
        return Ok(whole);
    }
    match niffler::send::get_reader(whole) {
        Ok((inflated, _)) => Ok(inflated),
        Err(niffler::Error::IOError(error)) => Err(error.into()),
        Err(_) => Err(FileError::new("only gzip compression is read; decompress the file first")),
    }
}

/// The text of `reader`, inflated, without its byte-order mark, and as UTF-8 if that mark says UTF-16.
pub fn decode<'a>(reader: impl Read + Send + 'a) -> Result<Stream<'a>, FileError> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.utf8_passthru(true).strip_bom(true).build(inflate(reader)?)))
}

/// Appends all that is left of `reader`, unless the memory runs out first.
pub fn read_to_end(mut reader: impl Read, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    loop {
        memory::reserve(bytes, 1 << 16)?;
        let room = bytes.capacity() - bytes.len();
        // A vector that is filled to the brim would be doubled in search of more.
        if reader.by_ref().take(room as u64 - 1).read_to_end(bytes)? < room - 1 {
            return Ok(());
        }
    }
}

/// Reads lines that end in LF, CRLF or CR, and counts them.
pub struct Lines<'a> {
    reader: BufReader<Stream<'a>>,
    number: u64,
    after_cr: bool,
    terminated: bool,
    needs_ending: bool,
}

impl<'a> Lines<'a> {
    /// Opens a file as [`decode`] reads it.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::new(open(path)?).in_file(path)
    }

    /// Reads a stream as [`decode`] does.
    pub fn new(reader: impl Read + Send + 'a) -> Result<Self, FileError> {
        let reader = BufReader::with_capacity(1 << 18, decode(reader)?);
        Ok(Self { reader, number: 0, after_cr: false, terminated: true, needs_ending: false })
    }

    /// The number of the last line read, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the last line read had a line ending, or was blank.
    pub fn terminated(&self) -> bool {
        self.terminated
    }

    /// Makes it an error to reach the end of text whose last line has no ending. People leave that
    /// out, but a program's output that lacks it was cut.
    pub fn require_ending(&mut self) {
        self.needs_ending = true;
    }

    /// Replaces `line` by the next line, without its ending. Returns false at the end of the text.
    pub fn read(&mut self, line: &mut Vec<u8>) -> Result<bool, FileError> {
        line.clear();
        loop {
            let here = self.number + 1;
            let buffer =
                self.reader.fill_buf().map_err(|e| FileError { line: Some(here), ..e.into() })?;
            if std::mem::take(&mut self.after_cr) && buffer.starts_with(b"\n") {
                self.reader.consume(1);
                continue;
            }
            if buffer.is_empty() && line.is_empty() {
                if self.needs_ending && !self.terminated {
                    return Err(FileError::at_line(self.number, UNENDED));
                }
                return Ok(false);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            if line.len() + taken > LONGEST_LINE {
                let limit = words::bytes(LONGEST_LINE as f64);
                return Err(FileError::at_line(
                    here,
                    format!("longer than {limit}; is this text?"),
                ));
            }
            memory::reserve(line, taken).map_err(|e| FileError { line: Some(here), ..e.into() })?;
            line.extend_from_slice(&buffer[..taken]);
            let finished = end.is_some() || buffer.is_empty();
            self.after_cr = buffer.get(taken) == Some(&b'\r');
            self.reader.consume(taken + usize::from(end.is_some()));
            if finished {
                (self.number, self.terminated) =
                    (here, end.is_some() || line.trim_ascii().is_empty());
                return Ok(true);
            }
        }
    }

    /// As [`read`](Self::read), skipping lines that hold only white space.
    pub fn read_nonblank(&mut self, line: &mut Vec<u8>) -> Result<bool, FileError> {
        while self.read(line)? {
            if !line.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The bytes of line `line` as a string, or an error that asks for UTF-8.
pub fn utf8(bytes: &[u8], line: u64) -> Result<&str, FileError> {
    let message = "this is not UTF-8 text; save the file as UTF-8, or a spreadsheet as CSV UTF-8";
    str::from_utf8(bytes).map_err(|_| FileError::at_line(line, message))
}
