//! The words and marks of Newick and NEXUS, between blanks and comments.

use std::borrow::Cow;
use std::fmt::Display;

use base::FileError;
use base::memory::Gathered;

pub type Word<'a> = Cow<'a, [u8]>;

pub struct Scanner<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    /// The memory of the trees so far.
    pub gathered: Gathered,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, rest: text, gathered: Gathered::default() }
    }

    /// An error on the line that the scanner has reached.
    pub fn error(&self, message: impl Display) -> FileError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let breaks = |byte| memchr::memchr_iter(byte, read).count() as u64;
        FileError::at_line(1 + breaks(b'\n').max(breaks(b'\r')), message)
    }

    /// Whether no statement ends in the rest of the text.
    pub fn is_in_last_statement(&self) -> bool {
        !self.rest.contains(&b';')
    }

    /// The next byte that is not blank or in a comment.
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>, FileError> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.first() {
                Some(b'[') => self.skip_comment()?,
                next => return Ok(next.copied()),
            }
        }
    }

    /// Takes the next byte if it is `mark`.
    #[inline]
    pub fn eat(&mut self, mark: u8) -> Result<bool, FileError> {
        let found = self.peek()? == Some(mark);
        self.rest = &self.rest[usize::from(found)..];
        Ok(found)
    }

    fn skip_comment(&mut self) -> Result<(), FileError> {
        let mut depth = 0_usize;
        for at in memchr::memchr2_iter(b'[', b']', self.rest) {
            depth = if self.rest[at] == b'[' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                self.rest = &self.rest[at + 1..];
                return Ok(());
            }
        }
        Err(self.error("a comment's [ has no ]; is the file cut short?"))
    }

    /// A quoted word, or else the text up to a comment or a byte that `ends` it. It may be empty.
    #[inline]
    pub fn word(&mut self, ends: impl Fn(u8) -> bool) -> Result<Word<'a>, FileError> {
        if let Some(quote @ (b'\'' | b'"')) = self.peek()? {
            return self.quoted(quote);
        }
        let length = self.rest.iter().position(|&byte| byte == b'[' || ends(byte));
        let word;
        (word, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        Ok(word.trim_ascii_end().into())
    }

    /// Inside quotes, two quotes stand for one.
    fn quoted(&mut self, quote: u8) -> Result<Word<'a>, FileError> {
        let mut word = Vec::new();
        loop {
            let Some(end) = memchr::memchr(quote, &self.rest[1..]) else {
                return Err(
                    self.error("a quoted name has no closing quote; is the file cut short?")
                );
            };
            word.extend_from_slice(&self.rest[1..=end]);
            self.rest = &self.rest[end + 2..];
            if self.rest.first() != Some(&quote) {
                return Ok(word.into());
            }
            word.push(quote);
        }
    }
}
