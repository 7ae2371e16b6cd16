//! BGZF: gzip in small members that state their size, and so inflate and deflate in parallel.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};

use base::FileError;
use base::text::Stream;
use libdeflater::{CompressionLvl, Compressor, Decompressor};
use rayon::prelude::*;

use super::input::{little_endian, read_bytes};

/// A member's header up to its size, as every writer lays it out.
const HEADER: [u8; 16] = [31, 139, 8, 4, 0, 0, 0, 0, 0, 255, 6, 0, b'B', b'C', 2, 0];
/// The most text in a member that we write, which leaves room for text that does not shrink.
const TEXT: usize = 0xff00;
const MEMBERS_PER_THREAD: usize = 16;

/// The bytes of `raw`, inflated if they are BGZF or gzip.
pub fn inflate(mut raw: Stream<'static>) -> Result<Stream<'static>, FileError> {
    let mut head = Vec::new();
    raw.by_ref().take(16).read_to_end(&mut head)?;
    let is_bgzf = is_header(&head);
    let raw: Stream = Box::new(Cursor::new(head).chain(raw));
    if !is_bgzf {
        return base::text::inflate(raw);
    }
    let raw = BufReader::with_capacity(1 << 17, raw);
    Ok(Box::new(Inflater { raw, members: Vec::new(), filled: 0, current: 0, whole: false }))
}

fn is_header(bytes: &[u8]) -> bool {
    bytes.starts_with(&HEADER[..4]) && bytes.get(10..16) == Some(&HEADER[10..])
}

struct Inflater {
    raw: BufReader<Stream<'static>>,
    members: Vec<Member>,
    filled: usize,
    current: usize,
    /// Whether the last member was the empty one that marks the end.
    whole: bool,
}

#[derive(Default)]
struct Member {
    packed: Vec<u8>,
    text: Cursor<Vec<u8>>,
}

impl Inflater {
    fn refill(&mut self) -> io::Result<()> {
        self.members
            .resize_with(MEMBERS_PER_THREAD * rayon::current_num_threads(), Member::default);
        (self.filled, self.current) = (0, 0);
        for member in &mut self.members {
            if io::BufRead::fill_buf(&mut self.raw)?.is_empty() {
                break;
            }
            let mut header = [0; 18];
            self.raw.read_exact(&mut header)?;
            let len =
                (little_endian(&header[16..]) + 1).checked_sub(18).filter(|_| is_header(&header));
            read_bytes(&mut self.raw, len.ok_or_else(corrupt)?, &mut member.packed)?;
            self.whole = member.packed.ends_with(&[0; 4]);
            self.filled += 1;
        }
        if self.filled == 0 && !self.whole {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let members = self.members[..self.filled].par_iter_mut();
        members.try_for_each_init(Decompressor::new, |inflater, member| {
            member.inflate(inflater).ok_or_else(corrupt)
        })
    }
}

fn corrupt() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "a BGZF block is damaged")
}

impl Member {
    fn inflate(&mut self, inflater: &mut Decompressor) -> Option<()> {
        let (packed, trailer) = self.packed.split_last_chunk::<8>()?;
        let len = Some(little_endian(&trailer[4..]) as usize).filter(|&len| len <= 1 << 16)?;
        self.text.set_position(0);
        let text = self.text.get_mut();
        text.resize(len, 0);
        let whole = inflater.deflate_decompress(packed, text).ok()? == len;
        (whole && libdeflater::crc32(text).to_le_bytes() == trailer[..4]).then_some(())
    }
}

impl Read for Inflater {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            if self.current == self.filled {
                self.refill()?;
                if self.filled == 0 {
                    break;
                }
            }
            match self.members[self.current].text.read(buffer)? {
                0 => self.current += 1,
                len => return Ok(len),
            }
        }
        Ok(0)
    }
}

/// The members that hold `text`. No text gives the member that ends a file.
pub fn deflate(text: &[u8]) -> Vec<u8> {
    let member = |deflater: &mut Compressor, text: &[u8]| {
        let mut packed = vec![0; deflater.deflate_compress_bound(text.len())];
        let len = deflater.deflate_compress(text, &mut packed).expect("the bound is enough");
        let size = (len as u16 + 25).to_le_bytes();
        let [crc, text_len] = [libdeflater::crc32(text), text.len() as u32].map(u32::to_le_bytes);
        [&HEADER[..], &size, &packed[..len], &crc, &text_len].concat()
    };
    if text.is_empty() {
        // Readers compare these very bytes.
        return [&HEADER[..], &[27, 0, 3], &[0; 9]].concat();
    }
    let fast = || Compressor::new(CompressionLvl::new(2).unwrap_or_default());
    text.par_chunks(TEXT).map_init(fast, member).collect::<Vec<_>>().concat()
}
